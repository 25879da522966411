"""What can be wrong with a source."""

from datetime import datetime
from enum import StrEnum

from opinion.model import OpinionError


class Trouble(StrEnum):
    UNREACHABLE = "unreachable"
    ERROR = "error"
    THROTTLED = "throttled"
    BLOCKED = "blocked"
    LOGIN = "login"
    ROBOTS = "robots"
    NO_LIST = "no_list"
    BUDGET = "budget"
    STALE = "stale"


class SourceFailed(OpinionError):
    """Ends a poll, and leaves the snapshot and cursor as they were."""

    def __init__(self, trouble: Trouble, message: str, retry_at: datetime | None = None) -> None:
        super().__init__(message)
        self.trouble = trouble
        self.retry_at = retry_at
