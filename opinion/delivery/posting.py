"""Posting to a robot and reading its answer. urllib does it, because httpx writes each URL to the log."""

import json
import re
from datetime import datetime
from http.client import HTTPException
from typing import Any
from urllib.parse import urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request, UnknownHandler

from opinion.config import Config
from opinion.delivery.message import UNTIL_MENDED, Message, SendFailed, one_line
from opinion.delivery.robots import ROBOTS, Robot
from opinion.delivery.subscription import Subscription
from opinion.http_rules import asked_pause, is_transient
from opinion.urls import web_url

TIMEOUT = 10
_LONGEST_PAUSE = 3600


def robot_url(config: Config, variable: str) -> str:
    url = web_url(config.get(variable) or "")
    if url and not urlsplit(url).username:
        return url.partition("#")[0]
    problem = "is not an http(s) URL without a login" if config.get(variable) else "is not set"
    raise SendFailed(f"{variable} {problem}. Put the robot's URL under that name in the .env file.", wait=UNTIL_MENDED)


def post(config: Config, subscription: Subscription, message: Message, name: str, now: datetime) -> None:
    robot = ROBOTS[subscription.channel]
    url, secret = robot_url(config, subscription.address), config.get(f"{subscription.address}_SECRET")
    call = robot.call(message, name, secret, now)
    target = f"{url}{'&' if '?' in url else '?'}{call.query}" if call.query else url
    request = Request(target, call.body, {"Content-Type": "application/json; charset=utf-8", **call.headers})
    try:
        with _open(request) as response:
            status, headers, reply = response.status, response.headers, response.read(65_536)
    except (OSError, HTTPException, UnicodeError) as error:
        cause = _without_secrets(str(getattr(error, "reason", error)), url, secret)
        raise SendFailed(f"{robot.name} cannot be reached ({cause}).", outage=True) from None
    if robot.code_field and status in (200, 400):  # Either may come with the service's own code.
        _check_reply(robot, reply, url, secret)
    if status >= 300:
        raise _bad_status(robot, status, asked_pause(headers.get("Retry-After", ""), headers.get("Date", ""), now))


def _open(request: Request) -> Any:
    opener = OpenerDirector()  # With no redirects: a redirected POST loses its body, and would still count as sent.
    for handler in (ProxyHandler(), HTTPHandler(), HTTPSHandler(), UnknownHandler()):
        opener.add_handler(handler)
    return opener.open(request, timeout=TIMEOUT)


def _bad_status(robot: Robot, status: int, pause: float) -> SendFailed:
    cause = f"{robot.name} answered with HTTP {status}."
    if not is_transient(status):
        return SendFailed(f"{cause} Check its URL.", wait=UNTIL_MENDED)
    return SendFailed(cause, wait=min(pause, _LONGEST_PAUSE) or None, outage=True, throttled=status == 429)


def _check_reply(robot: Robot, reply: bytes, url: str, secret: str | None) -> None:
    try:
        answer = json.loads(reply)
        code = int(answer[robot.code_field])
    except (ValueError, KeyError, TypeError, RecursionError):
        raise SendFailed(f"The answer is not that of a {robot.name} robot. Check its URL and channel.") from None
    if code in robot.waits:
        raise SendFailed(f"{robot.name} asks to wait (code {code}).", wait=robot.waits[code], throttled=True)
    if code:
        cause = robot.causes.get(code) or _without_secrets(str(answer.get("errmsg") or answer.get("msg")), url, secret)
        raise SendFailed(f"{robot.name} refused the message (code {code}): {cause}.", wait=UNTIL_MENDED)


def _without_secrets(text: str, url: str, secret: str | None) -> str:
    """A service may quote the request back, and any longer piece of the URL may be its key."""
    pieces = [*re.findall(r"[^/?&=]{8,}", url), *filter(None, [secret])]
    for piece in sorted(pieces, key=len, reverse=True):
        text = text.replace(piece, "***")
    return one_line(text, 200)
