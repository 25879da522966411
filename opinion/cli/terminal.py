"""Crawled text on a terminal."""

import re

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text without the characters that steer a terminal. Tabs and line ends stay."""
    return _CONTROLS.sub(" ", text)
