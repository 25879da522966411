"""The website's two languages. Texts are written in English, and `zh.toml` holds their Chinese."""

import tomllib
from functools import cache
from importlib.resources import files

from flask import request, session

LANGUAGES = ("en", "zh")


def language() -> str:
    """The one asked for in the address, else the one chosen before, else the browser's."""
    for chosen in (request.args.get("lang"), session.get("language")):
        if chosen in LANGUAGES:
            return str(chosen)
    wanted = (tag.lower()[:2] for tag, _quality in request.accept_languages)
    return next((tag for tag in wanted if tag in LANGUAGES), "en")


def remember_language() -> None:
    if request.args.get("lang") in LANGUAGES:
        session["language"] = language()
        session.permanent = True


def _(text: str, /, **values: object) -> str:
    """Translate and fill in. In "{n} story|{n} stories", `n` chooses the form."""
    if language() == "zh":
        text = chinese().get(text, text)
    one, _bar, many = text.partition("|")
    return (many if many and values.get("n") != 1 else one).format(**values)


@cache
def chinese() -> dict[str, str]:
    return tomllib.loads(files("opinion.web").joinpath("zh.toml").read_text(encoding="utf-8"))
