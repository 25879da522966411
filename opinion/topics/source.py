"""A source as it is declared: one `[[sources]]` table of a topic file."""

from typing import Any, Literal, Self
from zoneinfo import ZoneInfo

from ada_url import URL
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from opinion.urls import web_url

Kind = Literal["auto", "page", "feed", "sitemap", "json", "form", "search", "weibo", "weibo_hot", "x"]
Engine = Literal["bing", "baidu", "sina", "chinanews", "searxng", "gdelt"]

MOST_SOURCES = 50_000
# Their addresses come from the operator's settings, so that no edit of a topic can send a credential elsewhere.
SERVICES = ("weibo", "weibo_hot", "x")


class JsonFields(BaseModel):
    """Dotted paths into a JSON reply. Those left out are worked out."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    list: str | None = None
    url: str | None = None  # Or a template of an item's fields: "https://example.org/news/{id}".
    title: str | None = None
    published: str | None = None
    summary: str | None = None


class Source(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    name: str = Field("", max_length=2000)  # Unique in its topic; by default its URL, engine or kind.
    kind: Kind = "auto"
    url: str = Field("", max_length=2000)
    enabled: bool = True
    urgent: bool = False
    on_topic: bool = False  # Everything that it lists is kept.
    render: bool = False
    ignore_robots: bool = False
    zone: str = "Asia/Shanghai"  # Of dates that name none.
    min_minutes: float | None = Field(None, ge=0.01, le=43_200)
    max_minutes: float | None = Field(None, ge=0.01, le=43_200)
    delay: float | None = Field(None, ge=0, le=600)  # Seconds between its requests, over the service's default.
    pages: int | None = Field(None, ge=1, le=1000)
    more: str | None = None  # The address of later pages, with {page} in it.
    referer: str | None = None
    post: str | None = None  # A JSON body; the list is then requested with POST.
    fields: JsonFields = JsonFields()
    engine: Engine | None = None
    queries: tuple[str, ...] = ()  # In place of the topic's keywords and watchlist.

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        kind = str(given.get("kind") or "auto").strip().lower()
        kind = {"rss": "feed", "atom": "feed", "jsonp": "json", "html": "page", "twitter": "x"}.get(kind, kind)
        if kind == "auto" and (given.get("engine") or "{query}" in str(given.get("url"))):
            kind = "search"
        name = str(given.get("name") or "").strip() or given.get("engine") or given.get("url") or kind
        return given | {"kind": kind, "name": name}

    @field_validator("url", "more", "referer")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if url and not (url.isprintable() and web_url(url)):
            raise ValueError(f"{url!r} is not a web address. Begin it with http:// or https://")
        if url and (URL(url).username or URL(url).password):
            raise ValueError("the address holds a login, which would be stored and shown. Leave it out")
        return url if not url or url.startswith(("http://", "https://")) else web_url(url)  # As a browser mends it.

    @field_validator("zone")
    @classmethod
    def _known_zone(cls, zone: str) -> str:
        try:
            ZoneInfo(zone)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"{zone!r} is not a time zone. Use a name such as Asia/Shanghai or UTC") from None
        return zone

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.kind in SERVICES:
            if self.url or self.more or self.render:
                raise ValueError(f"a {self.kind} source takes no url, more or render. Leave them out")
        elif not self.url and self.engine in (None, "searxng"):
            raise ValueError("the source has no url. Give the address of its list, feed, form or search service")
        if self.engine and self.kind != "search":
            raise ValueError('only a search has an engine. Set kind = "search"')
        if self.kind == "search" and not self.engine and "{query}" not in self.url:
            raise ValueError("a search needs an engine, or {query} in its url where the keyword goes")
        if self.more and "{page" not in self.more:
            raise ValueError("more has no {page}. Put it where the page number goes")
        if self.min_minutes and self.max_minutes and self.min_minutes > self.max_minutes:
            raise ValueError("min_minutes is above max_minutes. Swap them")
        return self

    @property
    def searches(self) -> bool:
        """Whether it is asked for the topic's keywords, rather than read as it stands."""
        return self.kind in ("form", "search", "weibo", "x")
