"""The callback of a WeChat Official Account in developer mode."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from xml.etree.ElementTree import ParseError

from defusedxml.ElementTree import fromstring

from opinion.config import Config
from opinion.delivery.wechat_cipher import SafeMode, is_signed, signature
from opinion.delivery.wechat_replies import reply_in_time
from opinion.store.base import Store

BODY_LIMIT = 65_536
_FRESH_SECONDS = 300


@dataclass(frozen=True)
class Answer:
    status: int
    body: str
    content_type: str = "text/plain; charset=utf-8"


def answer(store: Store, config: Config, method: str, query: Mapping[str, str], body: bytes, now: datetime) -> Answer:
    """A message changes nothing in the store, so one that WeChat sends again is simply answered again."""
    if not (token := config.get("OPINION_WECHAT_TOKEN")):
        return Answer(404, "No WeChat account is set up. Set OPINION_WECHAT_TOKEN.")
    signed = (token, query.get("timestamp", ""), query.get("nonce", ""))
    if not is_signed(query.get("signature", ""), *signed):
        return Answer(403, "The signature does not match. Check OPINION_WECHAT_TOKEN.")
    if method != "POST":
        return Answer(200, query.get("echostr", ""))
    if len(body) > BODY_LIMIT:
        return Answer(413, f"A message may have {BODY_LIMIT} bytes.")
    try:
        if query.get("encrypt_type") == "aes":
            return _answer_encrypted(store, config, signed, query.get("msg_signature", ""), body, now)
        return _answer_plain(store, config, signed[1], body, now)
    except (ParseError, ValueError, LookupError):
        return Answer(400, "The message cannot be read. In safe mode, check OPINION_WECHAT_AES_KEY and _APP_ID.")


def _answer_plain(store: Store, config: Config, timestamp: str, body: bytes, now: datetime) -> Answer:
    # Here the signature leaves out the body, so whoever has seen one URL could send anything with it.
    if config.get("OPINION_WECHAT_AES_KEY"):
        return Answer(403, "Only encrypted messages are taken. Put the account in safe or compatible mode.")
    if not now.timestamp() - _FRESH_SECONDS <= int(timestamp) <= now.timestamp() + _FRESH_SECONDS:
        return Answer(403, "The signature is too old. Check this machine's clock.")
    return _as_answer(_reply(store, config, body, now))


def _answer_encrypted(
    store: Store, config: Config, signed: tuple[str, str, str], claimed: str, body: bytes, now: datetime
) -> Answer:
    key, app_id = config.get("OPINION_WECHAT_AES_KEY") or "", config.get("OPINION_WECHAT_APP_ID")
    if not (app_id and re.fullmatch(r"[A-Za-z0-9+/]{43}", key)):
        return Answer(503, "Safe mode needs OPINION_WECHAT_APP_ID, and the 43 characters of OPINION_WECHAT_AES_KEY.")
    encrypted = _fields(body)["Encrypt"]
    if not is_signed(claimed, *signed, encrypted):
        return Answer(403, "The message's signature does not match.")
    safe_mode = SafeMode(key, app_id)
    if (reply := _reply(store, config, safe_mode.decrypt(encrypted), now)) is None:
        return _as_answer(None)
    (token, _, nonce), seconds, sealed = signed, int(now.timestamp()), safe_mode.encrypt(reply.encode())
    proof = signature(token, str(seconds), nonce, sealed)
    return _as_answer(_xml(Encrypt=sealed, MsgSignature=proof, TimeStamp=seconds, Nonce=nonce))


def _reply(store: Store, config: Config, body: bytes, now: datetime) -> str | None:
    message = _fields(body)
    if message["MsgType"] != "event":
        words = message.get("Content") or message.get("Recognition", "")
    elif message["Event"] in ("subscribe", "CLICK"):
        words = message.get("EventKey", "") if message["Event"] == "CLICK" else ""
    else:
        return None
    return _xml(
        ToUserName=message["FromUserName"],
        FromUserName=message["ToUserName"],
        CreateTime=int(now.timestamp()),
        MsgType="text",
        Content=reply_in_time(store, config, words, now),
    )


def _as_answer(xml: str | None) -> Answer:
    return Answer(200, xml, "application/xml; charset=utf-8") if xml else Answer(200, "success")


def _fields(xml: bytes) -> dict[str, str]:
    return {element.tag: element.text or "" for element in fromstring(xml, forbid_dtd=True)}


def _xml(**fields: str | int) -> str:
    """Text goes in CDATA sections, as in WeChat's own examples."""

    def content(value: str | int) -> str:
        return str(value) if isinstance(value, int) else f"<![CDATA[{value.replace(']]>', ']]]]><![CDATA[>')}]]>"

    return f"<xml>{''.join(f'<{name}>{content(value)}</{name}>' for name, value in fields.items())}</xml>"
