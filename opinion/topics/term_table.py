"""A term table, as kept in a spreadsheet: a term a row, with its class, synonyms and weight."""

import re
from dataclasses import replace
from pathlib import Path

from opinion.tabular import read_table
from opinion.topics.definition import split_words
from opinion.topics.errors import TopicError
from opinion.topics.ontology import KIND_WEIGHTS, Term, checked_term
from opinion.topics.owl_terms import MAX_DEPTH, MAX_TERMS
from opinion.topics.sites import parse_weight

_COLUMNS = {
    "term": ("term", "terms", "keyword", "keywords", "word", "name", "术语", "词", "词语", "词条", "关键词", "名称"),
    "class": ("class", "category", "section", "parent", "type", "类", "类别", "分类", "类型", "栏目", "上位词"),
    "synonyms": ("synonyms", "synonym", "aliases", "alias", "同义词", "别名", "近义词"),
    "weight": ("weight", "score", "权重", "权值"),
    "english": ("english", "en", "英文", "英文名", "英语"),
}


def read_term_table(path: Path) -> list[Term]:
    """Classes come before their members. "添加剂 > 防腐剂" in the class column is a class inside another."""
    classes: dict[str, Term] = {}
    terms: dict[str, Term] = {}
    for line, row in read_table(path, _COLUMNS, required=("term",), headerless=True):
        if not (name := row["term"]) or name.startswith("#"):
            continue
        name, _, other_lines = name.partition("\n")
        for column in ("class", "synonyms"):  # With no header, a number can only be the weight.
            if not row["weight"] and row[column] and parse_weight(row[column], lowest=-1) is not None:
                row["weight"], row[column] = row[column], ""
        place = f"{path}, line {line}"
        weight = parse_weight(row["weight"], lowest=-1) if row["weight"] else KIND_WEIGHTS["individual"]
        if weight is None:
            raise TopicError(f'{place}: "{row["weight"]}" is not a weight. Use a number from -1 to 1, such as 0.8.')
        lineage = [step.strip() for step in re.split("[>＞]", row["class"]) if step.strip()]
        if len(terms) + len(classes) >= MAX_TERMS or len(lineage) >= MAX_DEPTH:
            raise TopicError(f"{place}: a topic holds at most {MAX_TERMS:,} terms, {MAX_DEPTH} classes deep.")
        parent = None
        for step in lineage:
            classes.setdefault(step, Term(step, (step,), KIND_WEIGHTS["class"], "class", parent=parent))
            parent = step
        earlier = terms.get(name, Term(name, (name,), weight, english=row["english"], parent=parent))
        if row["weight"] and earlier.weight != weight:
            raise TopicError(f"{place}: {name} already has the weight {earlier.weight}. Keep one of the two.")
        synonyms = split_words(re.sub("[|｜/]", "、", f"{other_lines}\n{row['synonyms']}"))
        try:
            labels = [checked_term(label) for label in (*earlier.labels, row["english"], *synonyms) if label]
        except ValueError as error:
            raise TopicError(f"{place}: {error}.") from error
        terms[name] = replace(earlier, labels=tuple(dict.fromkeys(labels)))
    if not terms:
        raise TopicError(f'{path} holds no terms. Put one in each row, under the heading "term".')
    for name in classes.keys() & terms.keys():  # A term that others name as their class is one.
        term = terms.pop(name)
        classes[name] = replace(term, kind="class", parent=term.parent if term.parent != name else classes[name].parent)
    return [*classes.values(), *terms.values()]
