"""Reading Weibo's posts, from its two kinds of JSON and from its search page."""

import re
from collections.abc import Iterator
from typing import Any

from parsel import Selector

from opinion.extraction.layout import html_text
from opinion.sources.posts import Post
from opinion.sources.replies import dig, objects_at
from opinion.sources.visit import Visit

Status = dict[str, Any]

_EMOJI = re.compile(r"""<img\b[^<>]*?\balt=["']?(\[[^\]<>]*\])[^<>]*>""")
_FOLD_LINK = re.compile(r"<a\b[^<>]*>\s*(?:全文|展开|收起)(?:全文)?\s*(?:<i\b[^<>]*>[^<>]*</i>\s*)?</a>")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ue627"))


def statuses_in(data: Any) -> list[Status]:
    return objects_at(data, "statuses") or list(_cards(objects_at(data, "data.cards")))


def _cards(cards: list[dict[str, Any]]) -> Iterator[Status]:
    for card in cards:
        if str(card.get("card_type")) == "9" and isinstance(card.get("mblog"), dict):
            yield card["mblog"]
        yield from _cards(objects_at(card, "card_group"))


def is_cut_short(status: Status) -> bool:
    return bool(status.get("isLongText")) and ("text_raw" not in status or "continue_tag" in status)


def short_id(status: Status) -> str:
    return str(status.get("mblogid") or status.get("bid") or status.get("mid") or status.get("id"))


def own_text(status: Status) -> str:
    return str(status.get("text_raw") or "").translate(_INVISIBLE).strip() or clean_text(status.get("text") or "")


def clean_text(html: str) -> str:
    return html_text(_FOLD_LINK.sub("", _EMOJI.sub(r"\1", html))).translate(_INVISIBLE).strip()


def post_from_status(visit: Visit, status: Status, texts: list[str]) -> Post:
    """`texts` are its own and, for a repost, the original's: the reposter may add nothing."""
    return Post(
        short_id(status),
        f"https://weibo.com/{dig(status, 'user.id') or 0}/{short_id(status)}",
        "\n".join(filter(None, texts)),
        visit.date(status.get("created_at")),
        dig(status, "user.screen_name") or "",
        *(count(status.get(name)) for name in ("reposts_count", "comments_count", "attitudes_count")),
    )


def posts_in_page(visit: Visit, page: Selector) -> Iterator[Post]:
    outside_original = "[not(ancestor::div[contains(@class, 'card-comment')])]"
    for card in page.css("div.card-wrap[mid]"):
        link = card.xpath(f".//*[@class='from']{outside_original}/a[1]")
        if address := re.search(r"weibo\.com/(\d+)/(\w+)", link.attrib.get("href", "")):
            own = card.xpath(f".//p[contains(@class, 'txt')]{outside_original}")
            # A folded text is followed by its hidden full form.
            texts = [clean_text(part[-1].get()) for part in (own, card.css("div.card-comment p.txt")) if part]
            counts = (
                count(card.xpath(f"string(.//a[@action-type='feed_list_{action}']{outside_original})").get())
                for action in ("forward", "comment", "like")
            )
            yield Post(
                address[2],
                f"https://{address[0]}",
                "\n".join(texts),
                visit.date(link.xpath("normalize-space()").get()),
                card.xpath(f"string(.//*[@nick-name]{outside_original}/@nick-name)").get(""),
                *counts,
            )


def count(value: object) -> int:
    """Such as 12, "1.5万" or "100万+". A label without digits means none."""
    found = re.search(r"(\d{1,12}(?:\.\d+)?)\s*([万亿]?)", str(value or "").replace(",", ""))
    return round(float(found[1]) * {"": 1, "万": 10**4, "亿": 10**8}[found[2]]) if found else 0
