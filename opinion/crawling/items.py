"""A document from the item of a user's own spider."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from itemadapter import ItemAdapter

from opinion.cells import read_count
from opinion.crawling.reading import document_of
from opinion.crawling.run import Run
from opinion.crawling.visits import Filtered
from opinion.extraction.article import read_article
from opinion.extraction.page import parse_page
from opinion.model import Document, OpinionError, Reason, wall_clock
from opinion.scoring.leads import Lead
from opinion.text.dates import parse_date


def document_from_item(run: Run, item: Any) -> Document:
    """With `html`, what the item leaves out is extracted from that. A field that cannot be read stays an extra."""
    fields, now = ItemAdapter(item).asdict(), run.clock()
    url = _text(fields.get("url"))
    if html := fields.pop("html", None):
        data, encoding = (html, None) if isinstance(html, bytes) else (_text(html).encode(), "utf-8")
        article = read_article(parse_page(data, url, encoding, now))
        if article.problem:
            raise Filtered(article.problem)
        document = document_of(run, article, Lead(url))
    elif "body" in fields:
        document = Document(run.topic.name, "", wall_clock())
    else:
        raise OpinionError(f'An item has neither "body" nor "html", only {", ".join(fields)}. Give one of the two.')

    readers: dict[str, Callable[[str], Any]] = {"published": lambda text: parse_date(text, now)}
    readers |= dict.fromkeys(("url", "id", "title", "body", "byline", "credit", "kind"), str)
    readers |= dict.fromkeys(("reposts", "comments", "likes"), _count)
    given = {name: read(text) for name, read in readers.items() if (text := _text(fields.get(name)))}
    known = {name: value for name, value in given.items() if value is not None}
    extra = {name: value for name, value in fields.items() if name not in readers or name in given.keys() - known}
    document = replace(document, **known, extra=extra)
    document.url = url or None
    if not (document.title or document.body):
        raise Filtered(Reason.NO_TEXT)
    return document


def _text(value: Any) -> str:
    """`getall()` and item loaders give lists."""
    parts = value if isinstance(value, list | tuple) else [value]
    return "\n".join(text for part in parts if part is not None and (text := str(part).strip()))


def _count(text: str) -> int | None:
    try:
        return read_count(text)
    except OpinionError:
        return None
