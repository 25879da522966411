"""A term table, as kept in a spreadsheet: a term a row, with its class, synonyms and weight."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, zip_longest
from pathlib import Path

from opinion.files.tables import NoHeader, Row, limited, read_bare_rows, read_table
from opinion.files.text import refuse_larger
from opinion.topics.definition import split_words
from opinion.topics.errors import TopicError
from opinion.topics.files import LARGEST_FILE
from opinion.topics.ontology import KIND_WEIGHTS, MAX_DEPTH, MAX_TERMS, Term, checked_term
from opinion.topics.sites import parse_weight

_COLUMNS = {
    "term": (
        *("terms", "keyword", "keywords", "word", "术语", "術語", "词", "词语", "词条", "关键词", "關鍵詞"),
        *("关键字", "關鍵字", "主题词", "监测词", "敏感词", "name", "名称"),
    ),
    "class": ("category", "section", "parent", "type", "类", "类别", "類別", "分类", "分類", "类型", "栏目", "上位词"),
    "synonyms": ("synonym", "aliases", "alias", "同义词", "同義詞", "别名", "別名", "近义词"),
    "weight": ("score", "权重", "權重", "权值", "分值"),
    "english": ("en", "英文", "英文名", "英语"),
}
_COMMENT = re.compile(r"#(?!\S+#)")  # But #话题# is a hashtag.
_ODD_SPACE = re.compile("[\v\f\x1c-\x1f]")  # Such as a line break pasted from Word.

logger = logging.getLogger(__name__)


def read_term_table(path: Path) -> list[Term]:
    """Classes come before their members. "添加剂 > 防腐剂" in the class column is a class inside another."""
    classes: dict[str, Term] = {}
    terms: dict[str, Term] = {}
    refuse_larger(path, LARGEST_FILE)
    for line, row in limited(_rows(path), path):
        if not row["term"] or _COMMENT.match(row["term"]):
            continue
        row = {column: _ODD_SPACE.sub("\n", cell) for column, cell in row.items()}
        try:
            _add_terms(row, _add_classes(row["class"], classes), terms)
            if len(terms) + len(classes) > MAX_TERMS:
                raise ValueError(f"a topic holds at most {MAX_TERMS:,} terms")
        except ValueError as error:
            raise TopicError(f"{path}, line {line}: {error}.") from error
    if not terms:
        raise TopicError(f'{path} holds no terms. Put one in each row, under the heading "term".')
    for name in classes.keys() & terms.keys():  # A term that others name as their class is one.
        term = terms.pop(name)
        parent = term.parent if term.parent not in (name, None) else classes[name].parent
        classes[name] = replace(term, kind="class", parent=parent)
    return [*classes.values(), *terms.values()]


def _add_classes(cell: str, classes: dict[str, Term]) -> str | None:
    """Return the innermost."""
    lineage = [checked_term(" ".join(step.split())) for step in re.split("[>＞]", cell) if step.strip()]
    if len(lineage) >= MAX_DEPTH:
        raise ValueError(f"a topic is at most {MAX_DEPTH} classes deep")
    parent = None
    for step in lineage:
        classes.setdefault(step, Term(step, (step,), KIND_WEIGHTS["class"], "class", parent=parent))
        parent = step
    return parent


def _add_terms(row: dict[str, str], parent: str | None, terms: dict[str, Term]) -> None:
    """A cell may list several. The row's synonyms and English name go to the first."""
    weight = parse_weight(row["weight"], lowest=-1) if row["weight"] else KIND_WEIGHTS["individual"]
    if weight is None:
        raise ValueError(f'"{row["weight"]}" is not a weight. Use a number from -1 to 1, such as 0.8')
    english, synonyms = row["english"], split_words(re.sub("[|｜/]", "、", row["synonyms"]))
    for name in split_words(re.sub("[|｜]", "、", row["term"]))[: MAX_TERMS + 1]:
        earlier = terms.get(name, Term(name, (name,), weight, english=english, parent=parent))
        if row["weight"] and earlier.weight != weight:
            raise ValueError(f"{name} already has the weight {earlier.weight}. Keep one of the two")
        labels = [checked_term(label) for label in (*earlier.labels, english, *synonyms) if label]
        terms[name] = replace(earlier, labels=tuple(dict.fromkeys(labels)))
        english, synonyms = "", ()


def _rows(path: Path) -> Iterator[Row]:
    try:
        yield from read_table(path, _COLUMNS, required=["term"])
    except NoHeader:
        yield from _rows_with_no_header(path)


def _rows_with_no_header(path: Path) -> Iterator[Row]:
    """A list of terms, down the page or along one row; or the usual columns, if a weight shows that they are."""
    rows = [row for row in limited(read_bare_rows(path, _COLUMNS), path) if not _COMMENT.match(row[1][0])]
    has_weights = any(parse_weight(cell, lowest=-1) is not None for _, cells in rows for cell in cells[1:4])
    if len(rows) == 1 and not has_weights:
        rows = [(line, [cell]) for line, cells in rows for cell in cells]
    gaps = [place for place, (above, below) in enumerate(pairwise(rows)) if below[0] > above[0] + 1]
    if len(gaps) == 1 and gaps[0] < 3:
        logger.warning(
            '%s: "%s" is read as a term. If it is a title, put the heading "term" below it.', path, rows[0][1][0]
        )
    for line, cells in rows:
        if any(cells[1:]) and (not has_weights or cells[0].isdecimal()):
            raise TopicError(
                f"{path}, line {line} has several cells, and no header row says what they are. "
                f"Add one, from: {', '.join(_COLUMNS)}."
            )
        row = dict(zip_longest(_COLUMNS, cells[: len(_COLUMNS)], fillvalue=""))
        for column in ("class", "synonyms"):  # A number can only be the weight.
            if not row["weight"] and re.fullmatch(r"[-−]?[\d.,]+%?", row[column]):
                row["weight"], row[column] = row[column], ""
        yield line, row
