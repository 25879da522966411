"""What the Official Account says to a follower: the latest events, or stories that match some words."""

import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import zip_longest

from opinion.addresses import is_private
from opinion.analysis.events import top_events
from opinion.config import Config
from opinion.delivery.entries import document_entry, facts, headline, topic_title
from opinion.delivery.message import Entry, Message, one_line, opening, split
from opinion.delivery.robots import chat_size, chat_text
from opinion.delivery.wording import listing, say
from opinion.model import OpinionError
from opinion.store.base import Store
from opinion.store.search import search
from opinion.store.topics import current_topic, enabled_topics, topic_names
from opinion.urls import host_of, web_url

logger = logging.getLogger(__name__)

DEADLINE = 4.0  # WeChat hangs up after five seconds and shows the follower an error.
_BYTES = 2000
_ENTRIES = 5
_DAYS = 3
_LATEST = ("latest", "news", "最新", "最新消息", "热点", "今日")
_HELP = ("", "help", "?", "？", "帮助")
_INTRANET_ENDINGS = (".local", ".internal", ".lan", ".corp", ".home.arpa")
_lookups = ThreadPoolExecutor(4, "wechat")


def reply_in_time(store: Store, config: Config, typed: str, now: datetime) -> str:
    words = one_line(typed, 100)
    language = "en" if words.isascii() and any(map(str.isalpha, words)) else "zh"
    lookup = _lookups.submit(_reply, store, config, words, language, now)
    try:
        return lookup.result(DEADLINE)
    except (TimeoutError, OpinionError) as error:
        lookup.cancel()
        logger.warning("A WeChat message got no result: %s", str(error) or "the store was too slow")
        return say(language, "wechat_busy")


def _reply(store: Store, config: Config, words: str, language: str, now: datetime) -> str:
    chosen = (config.get("OPINION_WECHAT_TOPICS") or "").replace(",", " ").replace("，", " ").split()
    topics = chosen or enabled_topics(store, config) or topic_names(store, config)
    if words.lower() in _HELP:
        titles = [topic_title(current_topic(store, name, config), language) for name in topics]
        return say(language, "wechat_help", topics=one_line(listing(language, titles), 300))
    if words.lower().strip("。.!！") in _LATEST:
        found, phrases = [_latest(store, name, language, now) for name in topics], ("wechat_latest", "wechat_calm")
    else:
        found = [_matching(store, config, name, words, language) for name in topics]
        phrases = ("wechat_found", "wechat_nothing")
    by_turns = {entry.url: entry for rank in zip_longest(*found) for entry in rank if entry}
    entries = tuple(replace(entry, summary=one_line(entry.summary, 50)) for entry in by_turns.values())[:_ENTRIES]
    subject = say(language, phrases[0 if entries else 1], days=_DAYS, words=one_line(words, 30))
    fitting = split(Message("reply", language, subject, entries=entries), chat_size, _BYTES)[0]
    return chat_text(replace(fitting, subject=subject))


def _latest(store: Store, topic: str, language: str, now: datetime) -> list[Entry]:
    return [
        Entry(
            headline(event.title, event.summary),
            url,
            opening(event.summary),
            facts(event.lead.site, say(language, "spread", documents=event.documents, sites=len(event.sites))),
        )
        for event in top_events(store, topic, now - timedelta(days=_DAYS), now, limit=2 * _ENTRIES)
        if (url := _public_url(event.lead.url))
    ]


def _matching(store: Store, config: Config, topic: str, words: str, language: str) -> list[Entry]:
    rows = search(store, topic, words, limit=2 * _ENTRIES).rows
    return [document_entry(config, row, language, "Asia/Shanghai") for row in rows if _public_url(row.get("url"))]


def _public_url(url: str | None) -> str | None:
    """Anyone can follow an account, so it shows no imported text without an address, and no intranet page."""
    address = web_url(url or "")
    host = host_of(address or "")
    return address if "." in host and not is_private(host) and not host.endswith(_INTRANET_ENDINGS) else None
