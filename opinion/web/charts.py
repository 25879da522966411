"""Charts as inline SVG with no script. The stylesheet colours them, so they follow light and dark mode."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import ceil
from typing import Any

import pygal
from markupsafe import Markup

Series = tuple[tuple[str, tuple[float, ...]], ...]
MOST_LABELS = 5


def bar_chart(labels: Sequence[str], series: Mapping[str, Sequence[int]], width: int = 320) -> Markup:
    """Several series are stacked."""
    return _bars(tuple(labels), tuple((name, tuple(values)) for name, values in series.items()), width)


def line_chart(name: str, points: Sequence[tuple[int, int]], width: int = 520) -> Markup:
    return _line(name, tuple(points), width)


@lru_cache(maxsize=256)
def _bars(labels: tuple[str, ...], series: Series, width: int) -> Markup:
    chart = pygal.StackedBar(_frame(width, 140), show_minor_x_labels=False, truncate_label=-1)
    chart.x_labels = labels
    chart.x_labels_major = labels[::-1][:: max(1, ceil(len(labels) / MOST_LABELS))]
    chart.y_labels = _ticks(max(map(sum, zip(*(values for _, values in series), strict=True)), default=0))
    for name, values in series:
        chart.add(name, [{"value": value, "label": label} for label, value in zip(labels, values, strict=True)])
    return _render(chart)


@lru_cache(maxsize=32)
def _line(name: str, points: tuple[tuple[int, int], ...], width: int) -> Markup:
    chart = pygal.XY(_frame(width, 220), show_dots=False, truncate_label=-1)
    chart.x_labels = _ticks(max(x for x, _ in points))
    chart.y_labels = _ticks(max(y for _, y in points))
    chart.add(name, list(points))
    return _render(chart)


def _ticks(top: float) -> list[int]:
    """A few round whole numbers that reach `top`."""
    step = next(step for power in range(12) for base in (1, 2, 5) if (step := base * 10**power) * 4 >= top)
    return list(range(0, max(1, int(top)) + step, step))


def _frame(width: int, height: int) -> Any:
    return pygal.Config(
        width=width, height=height, js=[], css=[], show_legend=False, margin=4, margin_top=8, margin_right=14, spacing=6
    )


def _render(chart: Any) -> Markup:
    chart.add_xml_filter(_without_scripts)
    return Markup(chart.render(disable_xml_declaration=True))


def _without_scripts(root: Any) -> Any:
    """Drop what pygal adds for its script, and turn its notes on each bar into the browser's own tooltips."""
    for child in root.findall("defs") + root.findall("title"):
        root.remove(child)
    for overlay in root.findall("*/g[@class='plot tooltip-overlay']"):
        overlay.clear()
    for group in root.iter("g"):
        if notes := group.findall("desc"):
            text = {note.get("class"): note.text for note in notes}
            for note in notes[1:]:
                group.remove(note)
            notes[0].tag, notes[0].text = "title", f"{text.get('label', '')}: {text.get('value', '')}"
    return root
