"""The account, its keys and its messages are synthetic. benchmarks/wechat.py checks published vectors."""

import base64
import hashlib
import threading

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from defusedxml.ElementTree import fromstring
from hypothesis import given
from hypothesis import strategies as st

from opinion.config import Config
from opinion.delivery import wechat_replies
from opinion.delivery.wechat import answer
from opinion.delivery.wechat_cipher import SafeMode
from tests.delivery.desk import HOSTILE, POISONING, START, TOPIC, unrelated_text

TOKEN, APP_ID, KEY = "synthetictoken", "wx0123456789abcdef", bytes(range(32))
AES_KEY = base64.b64encode(KEY).decode()[:43]
SAFE = {"OPINION_WECHAT_AES_KEY": AES_KEY, "OPINION_WECHAT_APP_ID": APP_ID}
AES = Cipher(algorithms.AES(KEY), modes.CBC(KEY[:16]))


@pytest.fixture
def account(desk):
    desk.configure(OPINION_WECHAT_TOKEN=TOKEN, OPINION_WECHAT_TOPICS=TOPIC)
    return desk


def sha1(*parts):
    return hashlib.sha1("".join(sorted(parts)).encode()).hexdigest()


def signed(age=0):
    timestamp = str(int(START.timestamp()) - age)
    return {"timestamp": timestamp, "nonce": "77", "signature": sha1(TOKEN, timestamp, "77")}


def xml(**fields):
    fields = {"ToUserName": "gh_desk", "FromUserName": "follower", "MsgType": "text", **fields}
    return f"<xml>{''.join(f'<{name}><![CDATA[{text}]]></{name}>' for name, text in fields.items())}</xml>".encode()


def sealed(text, app_id=APP_ID):
    plain = b"r" * 16 + len(text).to_bytes(4, "big") + text + app_id.encode()
    padding = 32 - len(plain) % 32
    return base64.b64encode(AES.encryptor().update(plain + bytes([padding] * padding))).decode()


def post(desk, body, **query):
    return answer(desk.store, desk.config, "POST", {**signed(), **query}, body, desk.now)


def post_sealed(desk, encrypted, **query):
    signature = sha1(TOKEN, signed()["timestamp"], "77", encrypted)
    return post(desk, xml(Encrypt=encrypted), **{"encrypt_type": "aes", "msg_signature": signature, **query})


def ask(desk, words):
    return fromstring(post(desk, xml(Content=words)).body).findtext("Content")


def test_verification(account, config):
    query = {**signed(), "echostr": "<b>123"}
    verified = answer(account.store, account.config, "GET", query, b"", START)
    assert (verified.status, verified.body, verified.content_type) == (200, "<b>123", "text/plain; charset=utf-8")
    assert answer(account.store, account.config, "GET", {**query, "signature": "签"}, b"", START).status == 403
    assert answer(account.store, config, "GET", query, b"", START).status == 404


def test_latest_and_keywords_answer_from_public_stories(account):
    assert "没有收录" in ask(account, "最新")
    account.publish(*POISONING)
    account.publish("内部通报", "亚硝酸盐专项检查的内部安排，不对外公开。", url=None)
    for url in ("http://10.0.0.8/a", "http://oa/a", "http://oa.corp/a", "http://[fd00::8]/a"):
        account.publish(f"内部通知 {url}", f"亚硝酸盐{unrelated_text(url)}", url=url)
    reply = fromstring(post(account, xml(Content=" Latest ")).body)
    assert (reply.findtext("ToUserName"), reply.findtext("FromUserName")) == ("follower", "gh_desk")
    for text in (reply.findtext("Content"), ask(account, "亚硝酸盐")):
        assert POISONING[0] in text and "https://news.example.org/a/1.html" in text and "内部" not in text
    assert ask(account, "苏丹红") == "没有找到“苏丹红”的相关报道。"


def test_a_reply_is_short_and_stays_text(account):
    for number in range(6):
        account.publish(f"{HOSTILE}样品{number}" + "长" * 100, url=f"https://news.test/{number}/" + "x" * 300)
    text = ask(account, "样品")
    assert len(text.encode()) <= 2048 and "＜@all＞" in text and "<" not in text


def test_a_new_follower_gets_help_and_other_events_no_reply(account):
    assert "最新" in post(account, xml(MsgType="event", Event="subscribe")).body
    assert post(account, xml(MsgType="event", Event="unsubscribe")).body == "success"


def test_safe_mode(account):
    account.configure(**SAFE)
    account.publish(*POISONING)
    reply = fromstring(post_sealed(account, sealed(xml(Content="最新"))).body)
    proof = sha1(TOKEN, *map(reply.findtext, ("TimeStamp", "Nonce", "Encrypt")))
    assert reply.findtext("MsgSignature") == proof
    plain = AES.decryptor().update(base64.b64decode(reply.findtext("Encrypt")))
    assert len(plain) % 32 == 0 and plain[: -plain[-1]].endswith(APP_ID.encode())
    assert POISONING[0] in fromstring(plain[20 : 20 + int.from_bytes(plain[16:20])]).findtext("Content")

    assert post_sealed(account, sealed(xml(Content="最新")), msg_signature="0" * 40).status == 403
    assert post_sealed(account, sealed(xml(Content="最新"), "wxanother")).status == 400
    assert post(account, xml(Content="最新")).status == 403


def test_bad_messages_are_refused(account):
    assert post(account, xml(Content="最新"), **signed(age=3600)).status == 403
    assert post(account, b" " * 70_000).status == 413
    assert post(account, b'<!DOCTYPE xml [<!ENTITY a "b">]><xml>&a;</xml>').status == 400
    assert post(account, b"<xml/>").status == 400


def test_a_slow_store_still_gets_an_answer(account, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(wechat_replies, "DEADLINE", 0.05)
    monkeypatch.setattr(wechat_replies, "_reply", lambda *_: released.wait(30))
    assert "稍后再试" in ask(account, "最新")
    released.set()


@given(st.binary(max_size=100))
def test_any_bytes_survive_encryption_and_none_break_the_callback(data):
    mode = SafeMode(AES_KEY, APP_ID)
    assert mode.decrypt(mode.encrypt(data)) == mode.decrypt(sealed(data)) == data
    config = Config(None, {"OPINION_WECHAT_TOKEN": TOKEN})
    assert answer(None, config, "POST", signed(), data, START).status == 400
