"""Group robots and the plain webhook: what each is sent, and how much of it how often."""

import base64
import hmac
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from opinion.delivery.message import Message, plain_text


@dataclass(frozen=True)
class Call:
    body: bytes
    query: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Robot:
    name: str
    call: Callable[[Message, str, str | None, datetime], Call]  # From the message, its name, the signing key, the time.
    limit: int  # Bytes of text, as JSON spells it.
    rates: tuple[tuple[int, float], ...] = ()  # At most so many messages in so many seconds.
    code_field: str | None = None  # Where a reply with status 200 says whether the message was taken.
    waits: Mapping[int, float] = field(default_factory=dict)  # Codes that mean "later", with the seconds to wait.
    causes: Mapping[int, str] = field(default_factory=dict)


def chat_text(message: Message) -> str:
    """Even in plain text, chat services act on <@name>, <at>, <a> and [text](link)."""
    return plain_text(message, pages=False).replace("<", "＜").replace(">", "＞").replace("](", "]（")


def chat_size(message: Message) -> int:
    return len(_json(chat_text(message)))


def dingtalk_signature(secret: str, milliseconds: int) -> str:
    return base64.b64encode(hmac.digest(secret.encode(), f"{milliseconds}\n{secret}".encode(), "sha256")).decode()


def feishu_signature(secret: str, seconds: int) -> str:
    return base64.b64encode(hmac.digest(f"{seconds}\n{secret}".encode(), b"", "sha256")).decode()


def _json(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def _wecom(message: Message, name: str, secret: str | None, now: datetime) -> Call:
    return Call(_json({"msgtype": "text", "text": {"content": chat_text(message)}}))


def _dingtalk(message: Message, name: str, secret: str | None, now: datetime) -> Call:
    milliseconds = int(now.timestamp() * 1000)
    signed = {"timestamp": milliseconds, "sign": dingtalk_signature(secret, milliseconds)} if secret else {}
    return Call(_wecom(message, name, secret, now).body, urlencode(signed))


def _feishu(message: Message, name: str, secret: str | None, now: datetime) -> Call:
    seconds = int(now.timestamp())
    signed = {"timestamp": str(seconds), "sign": feishu_signature(secret, seconds)} if secret else {}
    return Call(_json({**signed, "msg_type": "text", "content": {"text": chat_text(message)}}))


def _webhook(message: Message, name: str, secret: str | None, now: datetime) -> Call:
    entries = [{key: value for key, value in asdict(entry).items() if key != "covers"} for entry in message.entries]
    body = _json({"id": name, **asdict(message), "entries": entries, "text": chat_text(message)})
    if not secret:
        return Call(body)
    seconds = str(int(now.timestamp()))
    signature = hmac.digest(secret.encode(), f"{seconds}.".encode() + body, "sha256").hex()
    return Call(body, headers={"X-Opinion-Timestamp": seconds, "X-Opinion-Signature": f"sha256={signature}"})


# Each window is a little longer than the service's own, since a request takes time to reach it.
ROBOTS = {
    "wecom": Robot(
        "WeCom",
        _wecom,
        limit=2048,
        rates=((20, 62),),
        code_field="errcode",
        waits={-1: 10, 45009: 60},
        causes={93000: "the key in its URL is wrong", 40058: "the message is too long"},
    ),
    "dingtalk": Robot(
        "DingTalk",
        _dingtalk,
        limit=19_000,
        rates=((20, 62),),
        code_field="errcode",
        waits={-1: 10, 410100: 600, 130101: 600},
        causes={
            310000: "its signing key, keyword or list of addresses does not match",
            300005: "the token in its URL is wrong",
            460101: "the message is too long",
            90030: "its quota is used up",
        },
    ),
    "feishu": Robot(
        "Feishu",
        _feishu,
        limit=19_000,
        rates=((100, 62), (5, 1.2)),
        code_field="code",
        waits={11232: 60},
        causes={
            19001: "the token in its URL is wrong",
            19021: "its signing key, or this machine's clock, is wrong",
            19022: "this machine's address is not on its list",
            19024: "the message lacks its keyword",
        },
    ),
    "webhook": Robot("The webhook", _webhook, limit=100_000),
}
