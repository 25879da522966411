"""From the records of one or more pages to a short XPath rule that finds them again."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from opinion.extraction.markup import Element
from opinion.extraction.page import Page
from opinion.extraction.records.blocks import find_blocks
from opinion.extraction.records.candidates import Candidate, candidates_in
from opinion.extraction.records.entries import Entry
from opinion.extraction.rules import Rule, View, entries_by_rule, select, view_of
from opinion.model import OpinionError
from opinion.urls import canonical

Example = tuple[View, list[Entry]]

# Names that a template writes on every page, and not those that hold a record's number or a build's hash.
_LASTING = re.compile(r"(?!.*\d{3})(?!(?:odd|even|first|last|active|on|clearfix|cf)$)[^\W\d][\w-]*")
_FEW = 3  # So few ticks are examples, and say nothing against the rows that were left unticked.
_MOST_PATHS = 6
_TAG = re.compile(r"[a-z][a-z0-9-]*")


def derive_rule(examples: Sequence[Example], exact: bool = True) -> Rule | None:
    """The first rule that yields just these records. Unless `exact`, else the one that adds the fewest to them."""
    entries = [entry for _, found in examples for entry in found]
    if not entries:
        return None
    wanted = [{entry.link.url for entry in found} for _, found in examples]
    closest: tuple[int, Rule] | None = None
    for rule, general in _proposals(examples, entries):
        found = [{entry.link.url for entry in entries_by_rule(view, rule)} for view, _ in examples]
        if found == wanted and (exact or general or len(entries) > _FEW):
            return rule
        if general and not exact and all(urls >= needed for urls, needed in zip(found, wanted, strict=True)):
            count = sum(map(len, found))
            closest = closest if closest and closest[0] <= count else (count, rule)
    return closest[1] if closest else None


def rule_from_ticks(pages: Sequence[Page], urls: Collection[str]) -> Rule:
    """The rule for the records that a user ticked. Two or three of a list are enough to mean the whole of it."""
    ticked = {canonical(url) for url in urls}
    examples = [(view, entries) for view in map(view_of, pages) if (entries := _ticked_entries(view, ticked))]
    if not examples:
        raise OpinionError("None of the ticked records is a link on the page. Tick at least one that is.")
    if rule := derive_rule(examples, exact=False):
        return rule
    raise OpinionError("No rule fits all of the ticked records. Tick records of one list, or write the XPath.")


def _ticked_entries(view: View, ticked: set[str]) -> list[Entry]:
    """Each ticked link in its row. Where it has several, in that of the block with the most ticks."""
    candidates = candidates_in(view.root, view.resolver)
    chosen = {link for link in candidates if canonical(link.url) in ticked}
    options = []
    for block in find_blocks(candidates, view.now):
        rows = [
            (entry, links) for entry in block.entries if (links := [link for link in entry.links if link in chosen])
        ]
        options += [
            ((len(rows), len(block.entries)), entry, links)
            for entry, links in rows
            if len({link.url for link in links}) == 1
        ]
    entries: dict[str, Entry] = {}
    for _, entry, links in sorted(options, key=lambda option: option[0], reverse=True):
        link = max(links, key=lambda link: link.weight)
        entries.setdefault(link.url, Entry(entry.element, entry.links, link, view.now))
    for link in candidates:
        if link in chosen:
            entries.setdefault(link.url, Entry(link.element, [link], link, view.now))
    return list(entries.values())


def _proposals(examples: Sequence[Example], entries: list[Entry]) -> Iterator[tuple[Rule, bool]]:
    """Rules from the plainest to the most particular, each with whether it takes every row of its parent."""
    rows = [entry.element for entry in entries]
    links = [*islice(_link_paths(entries), 3), ""]
    tried = set()
    for landmarks, placed in ((1, False), (2, False), (3, False), (1, True), (3, True)):
        parents = {(row.getparent(), _tag(row)) for row in rows}
        if placed and len(parents) > _MOST_PATHS:
            break
        paths = sorted({f"{_path_to(parent, landmarks, placed)}/{tag}" for parent, tag in parents})
        if len(paths) > _MOST_PATHS or tuple(paths) in tried:
            continue
        tried.add(tuple(paths))
        for condition in ("", *_conditions(examples, paths, entries)):
            records = " | ".join(path + condition for path in paths)
            yield from ((Rule(records, link), not condition) for link in links)


def _tag(element: Element) -> str:
    return str(element.tag) if _TAG.fullmatch(str(element.tag)) else "*"


def _classes(element: Element) -> list[str]:
    return [name for name in (element.get("class") or "").split() if _LASTING.fullmatch(name)]


def _landmark(element: Element) -> str:
    if _LASTING.fullmatch(element.get("id") or ""):
        return f"[@id='{element.get('id')}']"
    if names := _classes(element):
        return f"[@class='{names[0]}']" if element.get("class") == names[0] else f"[has-class('{names[0]}')]"
    return ""


def _path_to(element: Element | None, landmarks: int, placed: bool) -> str:
    """Down from the nth named element above. If `placed`, like-named siblings are told apart by their position."""
    steps = []
    while element is not None and element.tag != "html" and landmarks:
        mark = "" if element.tag in ("tbody", "body") else _landmark(element)
        step = _tag(element) + mark
        parent = element.getparent()
        if placed and parent is not None and len(twins := select(parent, step)) > 1:
            step += f"[{twins.index(element) + 1}]"
        steps.append(step)
        landmarks -= bool(mark)
        element = parent
    return "//" + "/".join(reversed(steps)) if steps else "/html"


def _link_paths(entries: list[Entry]) -> Iterator[str]:
    """Paths from a row to its link that hold for every row."""
    options = [list(_ways_to(entry.link, entry.element)) for entry in entries]
    yield from (path for path in options[0] if all(path in others for others in options))


def _ways_to(link: Candidate, row: Element) -> Iterator[str]:
    if link.element is row:
        yield "."
        return
    between = []
    for node in link.element.iterancestors():
        if node is row:
            break
        between.append(node)
    tag = _tag(link.element)
    yield from (f".//{_tag(node)}//{tag}" for node in between if re.fullmatch(r"h\d", str(node.tag)))
    yield from (f".//{tag}[has-class('{name}')]" for name in _classes(link.element)[:1])
    yield from (f".//{_tag(node)}[has-class('{name}')]//{tag}" for node in between[:2] for name in _classes(node)[:1])
    if between and between[-1].tag == "td":
        yield f"td[{row.findall('td').index(between[-1]) + 1}]//{tag}"
    anchors = list(row.iterdescendants(tag))
    yield f".//{tag}" if len(anchors) == 1 else f"(.//{tag})[{anchors.index(link.element) + 1}]"
    yield f".//{tag}"


def _conditions(examples: Sequence[Example], paths: list[str], entries: list[Entry]) -> Iterator[str]:
    """Tests that tell the records from the other rows beside them: headers, advertisements, the pager."""
    rows = {entry.element for entry in entries}
    matched = [row for view, _ in examples for row in select(view.root, " | ".join(paths))]
    others = [
        row for row in matched if not isinstance(row, str) and row not in rows and next(row.iter("a"), None) is not None
    ]
    if not others:
        return
    own = [set(_classes(row)) for row in rows]
    foreign = sorted({name for row in others for name in _classes(row)} - set.union(*own))
    tests = [f"not(has-class('{name}'))" for name in foreign[:2]]
    tests += [f"has-class('{name}')" for name in sorted(set.intersection(*own))[:2]]
    tests += [f".//{tag}" for tag in sorted({_tag(node) for node in entries[0].element.iterdescendants()})]
    tests += ["td[2]", "count(.//a) < 3", "string-length(normalize-space()) > 7"]
    for test in tests:
        if not any(select(row, f"self::*[{test}]") for row in others) and all(
            select(row, f"self::*[{test}]") for row in rows
        ):
            yield f"[{test}]"
            return
