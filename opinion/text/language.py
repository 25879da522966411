"""Telling English text from Chinese."""


def is_english(text: str) -> bool:
    return len(text.encode("ascii", "ignore")) > 0.9 * len(text)
