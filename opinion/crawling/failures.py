"""What a failed download means: its reason, and whether to try again."""

import logging

from scrapy.exceptions import DownloadCancelledError, IgnoreRequest, NotSupported
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from opinion.http_rules import asked_pause, is_transient
from opinion.model import Reason, wall_clock

OVERLOADED = (429, 502, 503, 504)
_BUGS = (AssertionError, AttributeError, ImportError, LookupError, NameError, TypeError)

logger = logging.getLogger("opinion")


class Refused(IgnoreRequest):
    """The request was not sent."""

    def __init__(self, reason: Reason, detail: str = "", *, transient: bool = False) -> None:
        super().__init__(detail)
        self.reason = reason
        self.transient = transient


class Postponed(Refused):
    """The host is resting, or the crawl is closing. This costs the URL no attempt."""

    def __init__(self, detail: str, *, transient: bool = False) -> None:
        super().__init__(Reason.NETWORK_ERROR, detail, transient=transient)


def diagnose(error: BaseException) -> tuple[Reason, str, bool]:
    """The reason, a few words on it, and whether another attempt may succeed."""
    if isinstance(error, Refused):
        return error.reason, str(error), error.transient
    if isinstance(error, HttpError):
        status = error.response.status
        reasons = {404: Reason.NOT_FOUND, 410: Reason.NOT_FOUND, 401: Reason.LOGIN_WALL, 403: Reason.BLOCKED}
        return reasons.get(status, Reason.HTTP_ERROR), f"HTTP {status}", is_transient(status)
    detail = " ".join(str(error).split())[:300]
    if isinstance(error, DownloadCancelledError) or (isinstance(error, IgnoreRequest) and "MAXSIZE" in detail):
        return Reason.TOO_LARGE, "larger than DOWNLOAD_MAXSIZE", False
    if isinstance(error, IgnoreRequest):
        return Reason.REDIRECT_LOOP if "redirections" in detail else Reason.OUT_OF_SCOPE, detail, False
    if isinstance(error, _BUGS):
        logger.error("A download raised an exception", exc_info=error)
        return Reason.CRASHED, f"{type(error).__name__}: {detail}", False
    return Reason.NETWORK_ERROR, f"{type(error).__name__}: {detail}", not isinstance(error, NotSupported)


def retry_after(response: Response) -> float:
    value, date = ((response.headers.get(name) or b"").decode("latin-1") for name in ("Retry-After", "Date"))
    return asked_pause(value, date, wall_clock())
