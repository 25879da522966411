"""The example documents that a topic learns from, in whatever files the user has them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from opinion.extraction.article import read_article
from opinion.extraction.attachments import MAX_BYTES, attachment_text
from opinion.extraction.saved import read_saved, saved_page
from opinion.files.text import read_text, reading
from opinion.imports import DocumentFile
from opinion.model import OpinionError
from opinion.store.base import moment
from opinion.topics.learning import Text

MOST_EXAMPLES = 2000
_PLAIN = (".txt", ".md")
_PAGES = (".html", ".htm", ".shtml", ".mht", ".mhtml")
_OFFICE = (".docx", ".pdf")
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".ndjson", ".gz")
_UNREAD = (".doc", ".wps", ".rtf")


def read_examples(paths: Sequence[Path], report: Callable[[str], None]) -> list[Text]:
    """A file or row that cannot be used is reported, and left out."""
    found = (text for path in paths for file in _files(path, report) for text in _texts_of(file, report))
    if len(texts := list(islice(found, MOST_EXAMPLES + 1))) > MOST_EXAMPLES:
        raise OpinionError(f"There are over {MOST_EXAMPLES:,} examples. Give fewer; more add little.")
    return texts


def _files(path: Path, report: Callable[[str], None]) -> Iterator[Path]:
    """Pictures, hidden files and the folders that browsers save beside a page are no examples."""
    for file in sorted(path.glob("[!.~]*")) if path.is_dir() else [path]:
        if file.is_dir():
            yield from () if file.is_symlink() or file.name.endswith(("_files", ".files")) else _files(file, report)
        elif file.suffix.lower() in _UNREAD:
            report(f"{file} is left out. Save it as .docx, .html or .txt.")
        elif file == path or file.suffix.lower() in _PLAIN + _PAGES + _OFFICE + _TABLES:
            yield file


def _texts_of(file: Path, report: Callable[[str], None]) -> Iterator[Text]:
    if file.suffix.lower() not in _PLAIN + _PAGES + _OFFICE:
        yield from filter(any, DocumentFile(file, report).texts())
    elif (text := _whole_file(file))[1]:
        yield text
    else:
        report(f"{file} is left out, since no text was found in it.")


def _whole_file(file: Path) -> Text:
    if file.suffix.lower() in _PLAIN:
        return "", "\n".join(filter(None, map(str.strip, read_text(file, MAX_BYTES).splitlines())))
    with reading(file), file.open("rb") as opened:
        data = read_saved(opened, file.name)
    if file.suffix.lower() in _OFFICE:
        return "", attachment_text(data, str(file)).strip()
    article = read_article(saved_page(data, file.name, moment(file.stat().st_mtime)))
    return article.title, article.body
