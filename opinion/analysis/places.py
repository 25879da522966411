"""China's provinces, cities and counties, as a text names them."""

import re
from collections import Counter, defaultdict
from functools import cache

from ahocorasick_rs import AhoCorasick, MatchKind

from opinion.analysis.data import shipped_rows
from opinion.text.normalise import normalise
from opinion.text.segment import cut

Place = tuple[str, ...]  # From the province down.

_MOST = 8
_NAMED_AFTER = re.compile(
    r"[东西南北中]?(?:路|街|大道)(?![段面口边头道])|时间|烤鸭|拉面|炒饭|老窖|啤酒|火腿|小吃| time\b"
)
_DATELINE = re.compile(r"\d+月\d+日[电讯]")  # 中新网北京5月3日电 says where the reporter is.


class _Gazetteer:
    def __init__(self) -> None:
        self.places: dict[str, list[Place]] = defaultdict(list)
        self.needs_context: set[str] = set()  # Names such as 朝阳 or 城区 that are everyday words too.
        for path, names, doubtful in shipped_rows("places.tsv.gz"):
            for name in filter(None, f"{names}|{doubtful}".split("|")):
                self.places[name].append(tuple(path.split("/")))
            self.needs_context.update(doubtful.split("|"))
        self.names = list(self.places)
        self.automaton = AhoCorasick(self.names, matchkind=MatchKind.LeftmostLongest)


@cache
def _gazetteer() -> _Gazetteer:
    return _Gazetteer()


def named_places(text: str) -> list[Place]:
    """The places in normalised text, the most often named first. An ambiguous name needs its city or province."""
    gazetteer = _gazetteer()
    found = [
        gazetteer.names[index]
        for index, start, end in gazetteer.automaton.find_matches_as_indexes(text)
        if _stands_as_place(text, start, end)
    ]
    plain = {name for name in found if len(gazetteer.places[name]) == 1 and name not in gazetteer.needs_context}
    context = {part for name in plain for part in gazetteer.places[name][0]}
    counts: Counter[Place] = Counter()
    for name in found:
        support = {place: len(context.intersection(place[:-1])) for place in gazetteer.places[name]}
        best = [place for place, level in support.items() if level == max(support.values())]
        if name in plain or (len(best) == 1 and support[best[0]]):
            counts[best[0]] += 1
    return [place for place, _ in counts.most_common(_MOST)]


def _stands_as_place(text: str, start: int, end: int) -> bool:
    if _NAMED_AFTER.match(text, end) or _DATELINE.match(text, end):
        return False
    if text[start].isascii():
        return not re.search("[a-z]", text[start - 1 : start] + text[end : end + 1])
    return end - start > 3 or _begins_a_word(text, start, end)


def _begins_a_word(text: str, start: int, end: int) -> bool:
    """Whether the segmenter keeps the name's first two characters together and starts a word there: not 晚上海鲜."""
    position = max(start - 4, 0)
    for word in cut(text[position : end + 4]):
        if position >= start:
            return position == start and len(word) > 1
        if position + len(word) >= end:
            head = text[position:start]  # It may be the tail of 江苏南京 or 中国香港, but not of 佛罗里达州.
            return head == "中国" or head in _gazetteer().places
        position += len(word)
    return False


def full_place_name(name: str) -> str | None:
    """A region as a user types it (杭州, Zhejiang, 浙江省杭州市), in the form that is stored."""
    name, known = normalise(name).strip(), _gazetteer().places
    if name in known:
        return min(known[name], key=len)[-1]
    return max(named_places(name), key=len, default=[None])[-1]
