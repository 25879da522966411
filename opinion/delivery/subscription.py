"""What a subscriber chooses, checked and put in one spelling."""

import hashlib
import re
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator, model_validator

from opinion.analysis.labels import SEVERITIES
from opinion.config import Config
from opinion.delivery.timetable import local_time, read_hours, read_time, read_zone, within
from opinion.model import OpinionError

Channel = Literal["mail", "wecom", "dingtalk", "feishu", "webhook"]
CHANNELS: tuple[str, ...] = get_args(Channel)
CHOICES = (
    *("channel", "address", "topics", "sections", "regions", "watchlist"),
    *("language", "alerts", "severity", "times", "zone", "quiet", "most"),
)
MAIL_ADDRESS = re.compile(r"[a-z0-9_+'-]+(\.[a-z0-9_+'-]+)*@[a-z0-9-]+(\.[a-z0-9-]+)+")
_ROBOT_VARIABLE = re.compile(r"OPINION_ROBOT_[A-Z0-9_]+(?<!_SECRET)")  # So that no other secret can be named.


class Subscription(BaseModel):
    model_config = ConfigDict(frozen=True)

    channel: Channel
    address: str = Field(max_length=254)  # For a robot: the name of the variable that holds its URL.
    topics: tuple[str, ...] = Field(min_length=1, max_length=100)
    sections: tuple[str, ...] = Field(default=(), max_length=1000)
    regions: tuple[str, ...] = Field(default=(), max_length=1000)
    watchlist: tuple[str, ...] = Field(default=(), max_length=1000)
    language: Literal["zh", "en"] = "zh"
    alerts: bool = True
    severity: str = SEVERITIES[0]
    times: tuple[str, ...] = Field(default=("08:00",), max_length=96)
    zone: str = "Asia/Shanghai"
    quiet: str = ""
    most: int | None = Field(default=None, ge=1, le=2000)

    # Kept by the product. Times are epoch seconds.
    key: str = ""
    created: float = 0
    confirmed: bool = False
    active: bool = True
    confirm_token: str = Field(default="", repr=False)
    confirm_by: float = 0
    unsubscribe_token: str = Field(default="", repr=False)
    next_digest: float | None = None
    last_digest: float = 0  # When the last digest that arrived whole was written.
    stories_since: float = 0  # Every story first seen before this moment has been dealt with.
    alerts_since: float = 0  # Likewise for alerts.
    first_alert: float = 0  # No earlier alert is ever sent.
    last_sent: float | None = None
    error: str | None = None

    @property
    def recipient(self) -> str:
        """Shared by all subscriptions of one mailbox or robot, so that none repeats another."""
        return hashlib.sha256(self.address.encode()).hexdigest()[:16]

    @property
    def story_limit(self) -> int:
        return self.most or (500 if self.channel in ("mail", "webhook") else 50)

    def choices(self) -> dict[str, Any]:
        return self.model_dump(mode="json", include=set(CHOICES))

    def is_quiet(self, now: datetime) -> bool:
        return within(self.quiet, local_time(now, self.zone, "%H:%M"))

    def wants(self, section: str | None, places: Collection[str], watched: Collection[str]) -> bool:
        filters = ((self.sections, [section]), (self.regions, places), (self.watchlist, watched))
        return all(not chosen or any(value in chosen for value in found) for chosen, found in filters)

    @field_validator("address")
    @classmethod
    def _check_address(cls, address: str, info: ValidationInfo) -> str:
        # The value is never quoted back: it may be a robot's URL.
        if info.data.get("channel", "mail") == "mail":
            if MAIL_ADDRESS.fullmatch(address.lower()):
                return address.lower()
            raise ValueError("this is not a mail address. Give one address, such as name@example.org")
        if _ROBOT_VARIABLE.fullmatch(address.upper()):
            return address.upper()
        raise ValueError(
            "a robot's URL is a secret and is never stored. Put it in the home folder's .env file under a name"
            " such as OPINION_ROBOT_DUTY (not one that ends in _SECRET), and give that name"
        )

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.severity not in SEVERITIES:
            raise ValueError(f"{self.severity!r} is not a severity. Use {', '.join(SEVERITIES)}")
        if not (self.times or self.alerts):
            raise ValueError("it would send nothing. Give a send time, or turn alerts on")
        if clash := next((time for time in self.times if within(self.quiet, time)), None):
            raise ValueError(f"the send time {clash} is within the quiet hours {self.quiet}. Move one of them")
        return self


def parse_subscription(fields: Mapping[str, Any]) -> Subscription:
    """Read a person's choices from a form or a command. Any other field is ignored."""
    choices = {}
    for name in CHOICES:
        try:
            if (value := _as_typed(name, fields.get(name))) is not None:
                choices[name] = value
        except ValueError as error:
            raise OpinionError(f"Subscription, {name}: {error}.") from None
    try:
        return Subscription(**choices)
    except ValidationError as error:
        first = error.errors()[0]
        where = ", ".join(["Subscription", *map(str, first["loc"][:1])])
        cause = "choose at least one" if first["type"] == "too_short" else first["msg"].removeprefix("Value error, ")
        raise OpinionError(f"{where}: {cause}.") from None


def _as_typed(name: str, value: Any) -> Any:
    if value is None:
        return None
    if name == "times":
        return sorted({read_time(text) for text in _listed(value)})
    if name in ("topics", "sections", "regions", "watchlist"):
        return _listed(value)
    if not isinstance(value, str):
        return value
    if not (text := value.strip()):
        return None
    readers = {"zone": read_zone, "quiet": read_hours}
    return readers[name](text) if name in readers else text.lower()


def _listed(value: Any) -> list[str]:
    """Typed text is split at separators; the items of a list are kept whole, as a name may hold a comma."""
    items = value if isinstance(value, list | tuple) else re.split(r"[,，、;；\n]", str(value))
    return list(dict.fromkeys(text for item in items if (text := str(item).strip())))


def robot_variables(config: Config) -> list[str]:
    return sorted(name for name in config.values if _ROBOT_VARIABLE.fullmatch(name) and config.get(name))
