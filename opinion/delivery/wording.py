"""Everything that messages and reports say, in Chinese and in English."""

import re
import tomllib
from functools import cache
from importlib.resources import files

_PLURAL = re.compile(r"\{(\w+)\} \[([^|\]]*)\|([^\]]*)\]")  # {count} [story|stories]


@cache
def phrases() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("opinion.delivery").joinpath("wording.toml").read_text(encoding="utf-8"))


def say(language: str, phrase: str, /, **values: object) -> str:
    def agree(found: re.Match[str]) -> str:
        return f"{{{found[1]}:,}} {found[2] if values[found[1]] == 1 else found[3]}"

    return _PLURAL.sub(agree, phrases()[language][phrase]).format(**values)


def listing(language: str, items: list[str]) -> str:
    return ("、" if language == "zh" else ", ").join(items)


def sentences(language: str, items: list[str]) -> str:
    return ("" if language == "zh" else " ").join(items)
