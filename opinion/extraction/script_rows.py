"""Records that a script holds as JSON, object literals, arrays or the arguments of calls."""

import re
from collections.abc import Iterator
from datetime import datetime
from html import escape

from opinion.extraction.fields import ADDRESS, UNNAMED, is_page_address, rank_as
from opinion.extraction.script_strings import STRING, unescape
from opinion.model import CHINA

Fields = list[tuple[str, str]]  # Each value with its key; in an array the key is empty.

_TOKEN = re.compile(rf"({STRING}|[\w$]++)(\s*+[:+])?|[][{{}}()]", re.DOTALL)
_PAGE_STRINGS = (  # In lower case, and apart: either makes the search several times faster.
    re.compile(r"""/[a-z_.?=&%-]{0,40}+\d[\w.?=&%/\\-]{0,150}+["']\s*[,)\]}]"""),
    re.compile(r"""(?:url|link|href|slug|path)\\?["']?\s*:\s*\\?["']"""),
)
# How the script that shows the rows makes an address of a field: href="/a/' + row.id + '.html", or "/a/${row.id}.html".
_LINK_TEMPLATE = re.compile(
    r"""href=\\?["'](?P<before>[\w:/.?=&-]{1,200})(?:["'] ?\+ ?[\w\[\].]{0,40}\.(?P<joined>\w+) ?\+ ?["']"""
    r"""|\$\{[\w\[\].]{0,40}\.(?P<placed>\w+)\})(?P<after>[\w/.?=&-]{0,200})\\?["']"""
)
_NESTED = re.compile(r""".(?:\[ ?)?\{ ?\\?["']""")
_DAY = re.compile(r"\d{2,4}[-/.年]\d\d?(?:[-/.月]\d\d?|\b).{0,22}")
_HEADLINE = re.compile(r"[\u4e00-\u9fff]{3}|(?:\w+\W ?){3}")
_CONTROL = re.compile("[\x00-\x1f\ufffe\uffff]")
_MOST_FIELDS = 200


def rows_as_markup(script: str) -> str:
    """A `<ul>` for each run of like records."""
    template = _LINK_TEMPLATE.search(script) if "href" in script else None
    lowered = script.lower()
    if not template and not any(pattern.search(lowered) for pattern in _PAGE_STRINGS):
        return ""
    lists: dict[object, list[str]] = {}
    for place, fields in _groups(script):
        if template and (value := dict(fields).get(template["joined"] or template["placed"])):
            fields = [("url", template["before"] + value + template["after"]), *fields]
        if row := _row(fields):
            lists.setdefault(place, []).append(row)
    return "".join(f"<ul>{''.join(rows)}</ul>" for rows in lists.values() if len(rows) > 2 or "<time>" in rows[0])


def _groups(script: str) -> Iterator[tuple[object, Fields]]:
    """The values directly inside each pair of brackets, with the keys that lead to it."""
    stack: list[tuple[str, Fields]] = [("", [])]
    key, joined = "", False
    for found in _TOKEN.finditer(script):
        token, mark = found[1], (found[2] or "").strip()
        if token is None and found[0] in "[{(":
            stack.append((key, []))
        elif token is None and len(stack) > 1:
            if len(fields := stack[-1][1]) > 1:
                yield (len(stack), *(name for name, _ in stack[-4:] if not name.isdigit())), fields
            name, _ = stack.pop()
            if len(fields) <= 2 and _is_title_key(name):  # {"title": {"rendered": "…"}}
                stack[-1][1].extend((name, text) for _, text in fields[:1])
        elif token and mark == ":":
            key = token.strip("\"'")
            continue
        elif token and not (mark or joined) and len(stack[-1][1]) < _MOST_FIELDS:
            if token[0] in "\"'" and _NESTED.match(token) and len(token) < len(script):
                yield from _groups(unescape(token[1:-1]))  # JSON.parse("…")
            elif token[0] in "\"'":
                stack[-1][1].append((key, unescape(token[1:-1]).strip()))
            elif token.isdecimal():
                stack[-1][1].append((key, token))
        key, joined = "", mark == "+"


def _row(fields: Fields) -> str:
    if not (urls := _suiting("url", [field for field in fields if is_page_address(field[1])])):
        return ""
    texts = [(key, text) for key, text in fields if text and not (ADDRESS.fullmatch(text) or _DAY.fullmatch(text))]
    titles = [text for key, text in _suiting("title", texts) if _is_title_key(key) or _is_headline(text)]
    if not titles:
        return ""
    url = urls[0][1]
    date = next(filter(None, (_date(key, text) for key, text in _suiting("published", fields))), "")
    summary = next((text for key, text in _suiting("summary", texts) if rank_as("summary", key) == 0), "")
    link = f'<a href="{escape(url)}">{_plain(titles[0])}</a>'
    return f"<li>{link}{f'<time>{escape(date)}</time>' if date else ''}<p>{_plain(summary)}</p></li>"


def _suiting(field: str, fields: Fields) -> Fields:
    """Best first. The shortest key is the plainest: `url` before `shareUrl`, `title` before `subTitle`."""
    allowed = [(key, text) for key, text in fields if rank_as(field, key) is not None]
    return sorted(allowed, key=lambda pair: (rank_as(field, pair[0]), len(pair[0])))


def _is_title_key(key: str) -> bool:
    return rank_as("title", key) in (0, 1)


def _is_headline(text: str) -> bool:
    return 6 <= len(text) <= 120 and bool(_HEADLINE.search(text))


def _date(key: str, text: str) -> str:
    if rank_as("published", key) != UNNAMED and re.fullmatch(r"1[0-9]{9}(?:[0-9]{3})?", text):
        return f"{datetime.fromtimestamp(int(text[:10]), CHINA):%Y-%m-%d %H:%M}"
    return text if _DAY.fullmatch(text) else ""


def _plain(text: str) -> str:
    return _CONTROL.sub(" ", re.sub(r"<[^<>]*>", "", text)).replace("<", "&lt;")
