"""How far an article's text reaches from its core: an advertisement, a picture or a new wrapper does not end it."""

from dataclasses import dataclass

from opinion.extraction.articles.body import SENTENCE, Core
from opinion.extraction.articles.cues import is_closing, is_comments_heading, is_legal, is_prose
from opinion.extraction.articles.headline import Headline
from opinion.extraction.articles.outline import Outline
from opinion.extraction.articles.tables import table_around
from opinion.extraction.articles.teasers import is_led_by_link, row_around
from opinion.extraction.layout import Box
from opinion.extraction.markup import HEADINGS

_HOPELESS = 120  # A loss that no further text is expected to make up.


def widen(outline: Outline, weights: list[float], core: Core, headline: Headline | None) -> range:
    """Box by box outwards, take each stretch of lines that holds more text than clutter."""
    floor = headline.end if headline and headline.start <= core.first else 0
    if floor:
        headers = (box.end for box in outline.lines[floor - 1].box.outwards() if box.tag == "header")
        floor = next((end for end in headers if end <= core.first), floor)
    start, end = core.first, core.last + 1
    heaviest = max(range(start, end), key=weights.__getitem__)
    widener = _Widener(outline, weights, core, _wrapping(outline.lines[heaviest].box))
    open_before = open_after = True
    for box in core.box.outwards():
        has_headline = box.start < floor
        snug = box is core.box or not has_headline
        if open_before:
            taken, open_before = widener.reach(range(start - 1, max(box.start, floor) - 1, -1), snug)
            start -= taken
        if open_after:
            taken, open_after = widener.reach(range(end, box.end), snug)
            end += taken
        if (has_headline and box.end > end + 3) or box.tag == "article" or not (open_before or open_after):
            break
    return range(start, end)


def _wrapping(box: Box) -> tuple[str | None, ...]:
    """Paragraphs of one text are wrapped alike."""
    own = (box.tag, None if box.tag == "p" else box.element.get("class"))
    return (*own, box.parent.tag, box.parent.element.get("class")) if box.parent else own


@dataclass
class _Widener:
    """Weighs the lines beside a core: text is a gain, and clutter a loss."""

    outline: Outline
    weights: list[float]
    core: Core
    wrapping: tuple[str | None, ...]

    def reach(self, indexes: range, snug: bool) -> tuple[int, bool]:
        """How many of these lines to take, and whether the text may go on beyond them."""
        gain = best = 0.0
        taken = 0
        for count, index in enumerate(indexes, 1):
            if indexes.step > 0 and self._begins_another(index):
                return taken, False
            gain += self._gain(index, snug) + 1.3 * (snug and indexes.step < 0 and self._is_subheading(index))
            if gain > best:
                best, taken = gain, count
            elif gain < best - _HOPELESS:
                return taken, False
        return taken, True

    def _begins_another(self, index: int) -> bool:
        """Comments, or the next article: a heading that says so, or a date outside the core with text after it."""
        lines, line = self.outline.lines, self.outline.lines[index]
        if line.size > 40 or line.linked > 0.9:
            return False
        if is_comments_heading(line):
            return line.box.tag in HEADINGS or line.size > 3
        if is_prose(line) or line.box.tag == "blockquote" or self.outline.aside(line.box, self.core.first):
            return False
        if self.core.box.holds(index) and (line.box.tag == "p" or line.box is self.core.box):
            return False
        opener = lines[self.core.first - 1]
        if _wrapping(opener.box) == _wrapping(line.box) and is_prose(lines[index - 1]) and self.outline.stamps(opener):
            return False  # The next entry of a timeline.
        followed = any(map(is_prose, lines[index + 1 : index + 2])) and not table_around(self.outline, line.box)
        return followed and any(stamp.timed or stamp.complete for stamp in self.outline.stamps(line))

    def _is_subheading(self, index: int) -> bool:
        line = self.outline.lines[index]
        return not line.linked and line.size > 3 and is_prose(self.outline.lines[index + 1])

    def _gain(self, index: int, snug: bool) -> float:
        """`snug` says that the line is in the text's own wrapper, which does not hold the headline."""
        outline, line, weight = self.outline, self.outline.lines[index], self.weights[index]
        inside = self.core.box.holds(index)
        if line.linked >= 0.6 and not snug and line.box.tag not in ("td", "p"):
            return -8
        aside = outline.aside(line.box, self.core.first)
        if aside and not (snug and outline.is_folded(aside)):
            return -1
        if table_around(outline, line.box):
            return max(line.size, 3)
        if weight < SENTENCE and (is_closing(line) or is_legal(line)):
            return -40
        if line.linked >= 0.6:
            return -2 if inside else -8
        if weight >= SENTENCE and is_led_by_link(outline.lines, index, range(0)) and row_around(line, self.core.first):
            return -8
        if inside or _wrapping(line.box) == self.wrapping:
            return max(weight, 1)
        if weight >= SENTENCE:
            return weight * (0.6 if snug else 0.4) - 10
        ends_sentence = line.box.tag == "p" and line.text.endswith("。")
        return 0.3 if ends_sentence or (snug and line.box.tag != "div") else -1
