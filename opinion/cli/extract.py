"""`opinion extract`."""

import json
from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from opinion.cli.options import moment
from opinion.cli.pages import PageName, SavedFrom, load_page, print_records
from opinion.cli.terminal import printable
from opinion.config import Config, load_config
from opinion.extraction.article import read_article
from opinion.extraction.attachments import attachment_links, attachment_text
from opinion.extraction.page import Page
from opinion.extraction.saved import NOWHERE
from opinion.model import Reason, wall_clock

if TYPE_CHECKING:
    from opinion.topics.topic import Topic

_PROBLEMS = {
    Reason.NOT_FOUND: "The page says that it is missing or withdrawn.",
    Reason.LOGIN_WALL: "The page asks for a login.",
    Reason.NEEDS_SCRIPTS: "The page is empty until its scripts run.",
    Reason.BLOCKED: "The page is a challenge or a block notice.",
}
_FACTS = ("title", "published", "byline", "credit", "relevance", "terms", "next_part", "next_page")


def extract(
    name: PageName,
    url: SavedFrom = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    kind: Annotated[
        Literal["article", "list"] | None, typer.Option("--as", help="Read it as this kind of page.")
    ] = None,
    topic: Annotated[str | None, typer.Option(metavar="NAME", help="Judge an article, or filter a list.")] = None,
    now: Annotated[str | None, typer.Option(help="Count dates like 昨天 back from this time.")] = None,
) -> None:
    """Show the article, records or posts of one page, or the text of an xlsx, xls, docx or pdf file."""
    config = load_config()
    page = load_page(name, url, config, moment(now, "--now", wall_clock()))
    followed = _topic(topic, config) if topic else None
    found: dict[str, Any]
    if isinstance(page, bytes):
        found = {"kind": "file", "body": attachment_text(page, name)}
    else:
        found = _read(page, kind, followed)
    if followed and found.get("body"):
        judgment = followed.judge(found.get("title", ""), found["body"])
        found |= {
            "relevant": judgment.relevant,
            "relevance": round(judgment.relevance, 3),
            "terms": list(judgment.terms),
        }
    if as_json:
        text = json.dumps(found, ensure_ascii=False, indent=2, default=_plain)
        typer.echo(f"{printable(text)}\n".encode(errors="replace"), nl=False)  # UTF-8, whatever the console uses.
    else:
        _print(found)


def _topic(name: str, config: Config) -> "Topic":
    from opinion.store import open_store
    from opinion.store.topics import current_topic

    with open_store(config) as store:
        return current_topic(store, name, config)


def _read(page: Page, kind: str | None, topic: "Topic | None") -> dict[str, Any]:
    article = read_article(page)
    url = None if page.url.startswith(NOWHERE) else page.url
    if kind == "list" or (kind is None and article.kind in ("index", "other")):
        from opinion.extraction.lists import read_list

        listing = read_list(page, topic)
        # A list that a script carries leaves the page itself looking empty.
        if kind or ((listing.records or listing.off_topic) and article.problem in (None, Reason.NEEDS_SCRIPTS)):
            return {
                "kind": "index",
                "url": url,
                "title": article.title,
                "records": listing.records,
                "off_topic": len(listing.off_topic),
                "next_page": listing.next_page,
                "rule": listing.rule,
            }
    return {"kind": article.kind, "url": url, **asdict(article), "attachments": attachment_links(page)}


def _plain(value: Any) -> Any:
    return value.isoformat() if isinstance(value, datetime) else asdict(value)


def _print(found: dict[str, Any]) -> None:
    for fact in ("kind", *_FACTS):
        if (value := found.get(fact)) not in (None, "", []):
            shown = ", ".join(value) if isinstance(value, list) else value
            print(printable(f"{fact.replace('_', ' ').capitalize() + ':':11}{shown}"))
    for link in found.get("attachments", ()):
        print(printable(f"Attached:  {link.anchor} {link.url}"))
    print()
    if problem := found.get("problem"):
        print(_PROBLEMS[problem])
    elif "records" in found:
        print_records(found["records"])
        print(
            f"\nRecords: {len(found['records'])}"
            + (f", and {found['off_topic']} off topic" if found["off_topic"] else "")
        )
        if found["url"] is None:
            print("The page does not say where it came from. Add --url to resolve its links.")
    else:
        print(printable(found["body"]) or "No text was found.")
    if replies := found.get("replies"):
        print(f"\nReplies: {len(replies)}")
        for reply in replies:
            when = f"{reply['published']:%Y-%m-%d %H:%M}  " if reply["published"] else ""
            print(printable(f"- {when}{reply['text']}"))
