"""A search as a person types it."""

import re

from opinion.model import OpinionError
from opinion.store.phrases import Phrases, alternatives
from opinion.text.normalise import normalise

LONGEST_QUERY = 500  # Characters.
_PART = re.compile(r'(-?)(?:["“”「」]([^"“”「」]*)["“”「」]?|([^\s"“”「」,、;]+))')


def parse_query(query: str) -> Phrases:
    """Words must all occur; "quotes" keep words together, -word rules one out, and OR or | offers a choice."""
    if len(query) > LONGEST_QUERY:
        raise OpinionError(f"The search is longer than {LONGEST_QUERY} characters. Shorten it.")
    present: list[str] = []
    absent: list[str] = []
    choice = False
    query = re.sub(r"\s+AND\s+", " ", re.sub(r"\bNOT\s+", "-", re.sub(r"\s+OR\s+|[|｜]", " | ", query)))
    for minus, quoted, word in _PART.findall(normalise(query)):
        phrase = "|".join(alternatives(quoted or word.strip("+*")))
        if not re.search(r"[^\s|-]", phrase):
            choice = word == "|"
            continue
        if minus:
            absent.append(phrase)
        elif choice and present:
            present[-1] += f"|{phrase}"
        else:
            present.append(phrase)
        choice = False
    return Phrases(present, absent)
