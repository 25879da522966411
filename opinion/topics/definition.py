"""What a topic's TOML file may say, and what is wrong with one that says something else."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from opinion.topics.errors import TopicError
from opinion.topics.files import TopicText
from opinion.topics.ontology import MAX_TERMS, checked_term
from opinion.topics.sites import site_host
from opinion.topics.source import MOST_SOURCES, Source

MOST_RULES = 5000  # Required keywords, and watchlist entries: each costs a pass over a text.
_FAULTS_SHOWN = 50
# The time and memory that tomllib takes grow with the square of a key's parts.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[A-Za-z0-9_-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){100}""")
_SEPARATORS = re.compile(
    r"[，、;；\r\n]|(?<=[\u3400-\u9fff])\s++(?=[\u3400-\u9fff])"
    r"|(?<!\d),(?!(?<=\b[Nop],)[Np]['′]?-)|(?<=\d),(?!\d)"  # Not in 2,4-D or N,N-二甲基甲酰胺.
)


def split_words(value: Any) -> Any:
    """Words typed as one string or as a list, without blanks and repeats."""
    if isinstance(value, str):
        value = _SEPARATORS.split(value)
    if isinstance(value, list | tuple) and all(type(word) in (str, int) for word in value):
        return tuple(dict.fromkeys(filter(None, (str(word).strip() for word in value))))
    return value


def choices(required: str) -> list[str]:
    return [word.strip() for word in re.split("[|｜]", required) if word.strip()]


def _weighted(value: Any) -> Any:
    return dict.fromkeys(words, 1.0) if isinstance(words := split_words(value), tuple) else value


Share = Annotated[float, Field(ge=0, le=1)]
Word = Annotated[str, Field(min_length=1), AfterValidator(checked_term)]
Words = Annotated[tuple[Word, ...], BeforeValidator(split_words), Field(max_length=MAX_TERMS)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class Keywords(_Table):
    # Evidence, and the search queries.
    alternative: Annotated[dict[Word, Share], BeforeValidator(_weighted), Field(max_length=MAX_TERMS)] = {}
    required: Words = Field(default=(), max_length=MOST_RULES)  # A document must hold each; "a|b" is met by either.
    excluded: Words = ()

    @field_validator("required")
    @classmethod
    def _each_has_a_word(cls, entries: tuple[str, ...]) -> tuple[str, ...]:
        if empty := [entry for entry in entries if not choices(entry)]:
            raise ValueError(f'"{empty[0]}" holds no word. Write alternatives as "a|b"')
        return entries


class Watch(_Table):
    """An organisation, brand or product that is followed by name."""

    name: Word
    aliases: Words = ()
    exclusions: Words = ()  # Words which show that the name means something else: 小米粥 for 小米.


class Definition(_Table):
    title: str = ""
    title_en: str = ""
    alpha: Share = 0.5
    beta: Share = 0.5
    gamma: Share = 0.2
    keywords: Keywords = Keywords()
    watchlist: tuple[Watch, ...] = Field(default=(), max_length=MOST_RULES)
    sites: dict[str, Share] = {}
    sources: tuple[Source, ...] = Field(default=(), max_length=MOST_SOURCES)

    @field_validator("keywords", mode="before")
    @classmethod
    def _bare_keywords(cls, value: Any) -> Any:
        return {"alternative": value} if isinstance(value, str | list | tuple) else value

    @field_validator("watchlist", mode="before")
    @classmethod
    def _bare_names(cls, value: Any) -> Any:
        if not isinstance(value := split_words(value), list | tuple):
            return value
        return [{"name": entry} if isinstance(entry, str) else entry for entry in value]

    @field_validator("sites", mode="before")
    @classmethod
    def _hosts(cls, value: Any) -> Any:
        return {site_host(host): weight for host, weight in _undotted(value)} if isinstance(value, dict) else value

    @field_validator("watchlist", "sources")
    @classmethod
    def _named_once(cls, entries: tuple[Watch | Source, ...]) -> tuple[Watch | Source, ...]:
        if twice := [name for name, count in Counter(entry.name for entry in entries).items() if count > 1]:
            raise ValueError(f'two entries are named "{twice[0]}". Give each its own name')
        return entries


def _undotted(table: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """TOML reads an unquoted `qq.com = 1` as a table inside a table."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{rest}", weight) for rest, weight in _undotted(value))
        else:
            yield key, value


def read_definition(file: TopicText) -> Definition:
    text = re.sub("[\xa0\u3000]", " ", file.text)  # Pasted and Chinese spaces look the same as plain ones.
    too_deep = TopicError(f"{file.place}: its tables or lists are nested too deeply. Flatten them.")
    if _DEEP_KEY.search(text):
        raise too_deep
    try:
        return check_definition(tomllib.loads(text), file.place)
    except tomllib.TOMLDecodeError as error:
        remedy = 'Mend that line; text needs straight quotes ("), and lists need plain commas'
        raise TopicError(f"{file.place}: this is not valid TOML: {error}. {remedy}.") from error
    except ValueError as error:
        raise TopicError(f"{file.place}: it holds a number with too many digits. Shorten it.") from error
    except RecursionError as error:
        raise too_deep from error


def check_definition(values: Mapping[str, Any], place: str) -> Definition:
    try:
        return Definition.model_validate(values)
    except ValidationError as error:
        faults = error.errors(include_url=False)[:_FAULTS_SHOWN]
        raise TopicError("\n".join(f"{place}: {_describe(fault)}." for fault in faults)) from error


def _describe(fault: Mapping[str, Any]) -> str:
    path = (step for step in fault["loc"] if step != "[key]" and len(str(step)) < 100)
    steps = (f"[{s + 1}]" if isinstance(s, int) else f".{s}" if s.isidentifier() else f'."{s}"' for s in path)
    where, kind, found = "".join(steps).lstrip("."), fault["type"], str(fault["input"])[:60]
    if kind == "extra_forbidden":
        tables: dict[str, type[BaseModel]] = {"keywords": Keywords, "watchlist": Watch, "sources": Source}
        known = tables.get(fault["loc"][0], Definition).model_fields
        return f"{where}: there is no such setting here. Use one of {', '.join(known)}"
    if kind == "missing":
        return f"{where}: this is missing. Add it"
    if kind == "too_long":
        return f"{where}: there are over {fault['ctx']['max_length']:,} entries. Share them between topics"
    if kind == "value_error":
        return f"{where}: {str(fault['ctx']['error']).rstrip('.')}"
    if fault["loc"][0] != "sources" and kind.startswith(("float_", "greater_", "less_")):
        meaning = {"sites": "site weight", "keywords": "keyword weight"}.get(fault["loc"][0], "threshold")
        return f"{where}: {found} is not a {meaning}. Use a number from 0 to 1, such as 0.8"
    return f"{where}: found {found}. {fault['msg'].replace('Input', 'It').replace('valid tuple', 'list')}"
