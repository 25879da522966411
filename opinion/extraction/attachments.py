"""The files attached to a notice. Regulators often name the failed products only there."""

import re
import subprocess
import sys
from collections.abc import Iterable
from urllib.parse import unquote

from opinion.extraction import office
from opinion.extraction.anchors import anchor_text
from opinion.extraction.markup import Element, bare_text, names_of
from opinion.extraction.page import Page, once_per_page
from opinion.extraction.resolving import resolver_of
from opinion.model import Link, OpinionError

MAX_ATTACHMENTS = 10
MAX_BYTES = 20 * 2**20
MAX_SECONDS = 60

_FILE_SUFFIX = re.compile(r"\.(?:xlsx?|docx|pdf)", re.IGNORECASE)
_FILE = re.compile(rf"{_FILE_SUFFIX.pattern}(?:$|[&;?#\s)）】\]（(])", re.IGNORECASE)
_FURNITURE = re.compile(r"(?<![a-z])(?:foot(?:er)?|nav|menu|sidebar|header)(?![a-z])", re.IGNORECASE)
_FAILURES = re.compile(r"不合格|不符合|召回|处罚|recall", re.IGNORECASE)


class UnreadableAttachment(OpinionError):
    """The notice is stored without this file's text."""


def is_attachment(url: str) -> bool:
    return _FILE.search(url) is not None


@once_per_page
def attachment_links(page: Page) -> list[Link]:
    """The page's own files, each with its name. Those that list failures come first."""
    if not _FILE_SUFFIX.search(page.text):
        return []
    from opinion.extraction.script_lists import shown_tree

    resolver = resolver_of(page)
    links: dict[str, Link] = {}
    for element in shown_tree(page).iter("a", "iframe", "embed"):
        address = element.get("href") or element.get("src") or ""
        named = f"{address} {element.get('onclick')} {element.get('download')} {element.get('title')} "
        if not _FILE.search(named + bare_text(element)):
            continue
        url = resolver.target(element) if element.tag == "a" else resolver.resolve(address)
        if url and not links.get(url, Link(url)).anchor and not _is_furniture(element):
            links[url] = Link(url, anchor_text(element))
    named_links = [Link(url, link.anchor or _file_name(url)) for url, link in links.items()]
    return sorted(named_links, key=lambda link: not _FAILURES.search(link.anchor))[:MAX_ATTACHMENTS]


def _file_name(url: str) -> str:
    parts = re.split(r"[/?&=]", unquote(url))
    return next(filter(is_attachment, reversed(parts)), parts[-1])


def _is_furniture(element: Element) -> bool:
    """A licence in the footer, or a form in the menu, is on every page of the site."""
    for holder in element.iterancestors():
        if holder.tag == "body":
            break
        names = f"{holder.tag!s} {names_of(holder)}"
        if holder.tag == "aside" or (_FURNITURE.search(names) and not re.search("art|content|detail|with|has", names)):
            return True
    return False


def attachment_text(data: bytes, url: str) -> str:
    """One line for each paragraph or table row. The content decides the format, not the name.

    A few kilobytes can ask a parser for hours or gigabytes, so it runs in a process of its own, under limits.
    """
    if len(data) > MAX_BYTES:
        raise UnreadableAttachment(f"{url} is larger than {MAX_BYTES // 2**20} MB, the limit for an attachment.")
    if not office.is_known(data):
        raise UnreadableAttachment(f"{url} cannot be read: it is no xlsx, xls, docx or pdf file.")
    # The path is passed on because under scrapyd this package is an egg that only this process knows of.
    start = f"import sys; sys.path[:] = {sys.path!r}; from {office.__name__} import main; main()"
    try:
        reader = subprocess.run([sys.executable, "-c", start], input=data, capture_output=True, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise UnreadableAttachment(f"{url} takes over {MAX_SECONDS} s to read, the limit for an attachment.") from None
    if reader.returncode:
        cause = (
            reader.stdout.decode(errors="replace") or f"it needs more than {office.MAX_MEMORY // 2**20} MB of memory"
        )
        raise UnreadableAttachment(f"{url} cannot be read: {cause}.")
    return reader.stdout.decode()


def with_attachments(body: str, attachments: Iterable[tuple[str, str]]) -> str:
    """The notice's text, followed by the name and text of each file."""
    return "\n\n".join(filter(None, [body, *(f"{name}\n{text}" for name, text in attachments if text)]))
