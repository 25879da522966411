"""One row of a list: which of its links is the record's, and what the row says about it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from opinion.extraction.anchors import CUT, is_titled, pieces, says_nothing
from opinion.extraction.markup import Element, size
from opinion.extraction.records.candidates import LABEL, Candidate
from opinion.extraction.row_dates import date_among, without_stamp
from opinion.model import Record

_LONGEST_SUMMARY = 300


@dataclass(eq=False)
class Entry:
    element: Element
    links: list[Candidate]
    link: Candidate
    now: datetime
    beside: Sequence[str] = ()  # Text that belongs to the row but stands outside its element.

    def add_text(self, beside: Sequence[str]) -> None:
        if beside:
            self.beside = beside
            for stale in ("title", "published", "summary"):
                vars(self).pop(stale, None)

    @cached_property
    def runs(self) -> list[str]:
        return pieces(self.element)

    @cached_property
    def title(self) -> str:
        text = self.link.text
        if text.endswith(CUT) or says_nothing(text):
            texts = [link.text for link in self.links if link.url == self.link.url and not says_nothing(link.text)]
            headings = [" ".join(pieces(node)) for node in self.element.iterdescendants("*") if is_titled(node)]
            linked = {link.text for link in self.links}
            plain = [
                run
                for run in (*self.runs, *self.beside)
                if without_stamp(run) and not says_nothing(run) and run not in linked
            ]
            options = [*texts, *headings, *(run for run in plain if size(run) > 5), *plain]
            stem = text.rstrip(".…。 ") if text.endswith(CUT) else ""
            return next((option for option in options if option not in ("", text) and option.startswith(stem)), text)
        return text

    @property
    def other_text(self) -> list[str]:
        title = self.title
        return [run for run in (*self.runs, *self.beside) if run != title]

    @cached_property
    def published(self) -> datetime | None:
        return date_among(self.other_text, self.link.url, self.now)

    @cached_property
    def summary(self) -> str:
        stem = self.title[:8]
        texts = [
            run
            for run in self.other_text
            if size(run) >= 15 and not (run.startswith(stem) and run.endswith(CUT) and len(run) < len(self.title) + 4)
        ]
        return max((run for run in texts if not LABEL.fullmatch(run)), key=len, default="")[:_LONGEST_SUMMARY]

    @cached_property
    def holds_a_list(self) -> bool:
        """A column or a box is like its siblings too, but its best link is its caption, or one of several equals."""
        if len(self.links) < 2:
            return False
        link = self.link
        if size(link.text) < 7:
            headlines = {other.url: other for other in self.links if size(other.text) >= 8 and not other.is_label}
            if any(
                count >= 3 for count in Counter(other.path_from(self.element) for other in headlines.values()).values()
            ):
                return True
        path = link.path_from(self.element)
        return any(
            other.url != link.url
            and other.pattern == link.pattern
            and other.weight >= link.weight * 0.5
            and other.path_from(self.element)[:-1] == path[:-1]
            and other.element.get("class") == link.element.get("class")
            for other in self.links
        )

    def record(self) -> Record:
        return Record(self.link.url, self.title, self.published, self.summary)


def read_entries(rows: Sequence[tuple[Element, list[Candidate]]], now: datetime) -> list[Entry]:
    """One link a row. The rows vote: a short headline still wins if it stands where the others have theirs."""
    repeats = Counter(url for _, links in rows for url in {link.url for link in links})
    votes: defaultdict[object, float] = defaultdict(float)
    ballots = []
    for row, links in rows:
        urls = [link.url for link in links]
        twice = {url for url, count in Counter(urls).items() if count > 1} if len(urls) > 1 else ()
        ballot = [
            (link, link.weight * (1.5 if link.url in twice else 1) / repeats[link.url], link.path_from(row))
            for link in links
        ]
        best: dict[object, float] = {}
        for link, weight, path in ballot:
            for place in (path, link.pattern):
                best[place] = max(best.get(place, 0), weight)
        for column, weight in best.items():
            votes[column] += weight / len(rows)
        ballots.append(ballot)
    return [
        Entry(row, links, max(ballot, key=lambda vote: vote[1] / 3 + votes[vote[2]] + votes[vote[0].pattern])[0], now)
        for (row, links), ballot in zip(rows, ballots, strict=True)
    ]
