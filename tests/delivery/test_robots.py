import base64
import hashlib
import hmac
import logging

import pytest

from opinion.delivery.dispatch import send_test
from opinion.delivery.message import Entry, Message
from opinion.delivery.outbox import enqueue, recent_messages
from opinion.model import OpinionError
from opinion.store.schema import all_tables
from tests.delivery.desk import HOSTILE, POISONING, ROBOT_KEY

SECRET = "SECsynthetic"


def sha256_hmac(key, text):
    return hmac.new(key.encode(), text.encode(), hashlib.sha256).digest()


def signed_test(desk, robot, channel):
    desk.configure(OPINION_ROBOT_DUTY_SECRET=SECRET)
    send_test(desk.store, desk.config, desk.subscribe(channel).key, desk.now)
    return robot.taken[0]


def queue_notes(desk, subscription, count):
    for number in range(count):
        enqueue(desk.store, subscription, Message("alert", "zh", f"note {number}"), str(number), desk.now)


def test_dingtalk_signs_in_the_query(desk, robot):
    post = signed_test(desk, robot, "dingtalk")
    signature = base64.b64encode(sha256_hmac(SECRET, f"1780268400000\n{SECRET}")).decode()
    assert post.query == {"key": ROBOT_KEY, "timestamp": "1780268400000", "sign": signature}
    assert post.json["msgtype"] == "text" and "推送测试".encode() in post.body


def test_feishu_signs_in_the_body(desk, robot):
    sent = signed_test(desk, robot, "feishu").json
    signature = base64.b64encode(sha256_hmac(f"1780268400\n{SECRET}", "")).decode()
    assert (sent["msg_type"], sent["timestamp"], sent["sign"]) == ("text", "1780268400", signature)


def test_a_webhook_gets_signed_json_with_the_same_id_on_every_try(desk, robot):
    desk.configure(OPINION_ROBOT_DUTY_SECRET=SECRET)
    desk.subscribe("webhook")
    desk.publish(*POISONING)
    robot.script.append((503, {}, {}))
    desk.deliver()
    desk.deliver(seconds=10)
    (post,) = robot.taken
    signed = f"{post.headers['X-Opinion-Timestamp']}.{post.body.decode()}"
    assert post.headers["X-Opinion-Signature"] == f"sha256={sha256_hmac(SECRET, signed).hex()}"
    assert post.json["id"] == robot.refused[0].json["id"]
    assert (post.json["kind"], post.json["entries"][0]["title"]) == ("alert", POISONING[0])


@pytest.mark.parametrize(
    ("channel", "reply", "cause", "wait"),
    [
        ("wecom", (200, {"errcode": 45009}, {}), "asks to wait", 60),
        ("wecom", (200, {"errcode": 93000}, {}), "key in its URL is wrong", 1800),
        ("dingtalk", (200, {"errcode": "130101"}, {}), "asks to wait", 600),
        ("dingtalk", (200, {"errcode": 310000}, {}), "signing key", 1800),
        ("feishu", (200, {"code": 11232}, {}), "asks to wait", 60),
        ("feishu", (200, {"code": 19021}, {}), "clock", 1800),
        ("feishu", (400, {"code": 11232}, {}), "asks to wait", 60),
        ("feishu", (200, {"errcode": 0}, {}), "not that of a Feishu robot", 5),
        ("wecom", (200, "<html>", {}), "not that of a WeCom robot", 5),
        ("webhook", (429, {}, {"Retry-After": "90"}), "HTTP 429", 90),
        ("webhook", (302, {}, {"Location": "/elsewhere"}), "HTTP 302", 1800),
    ],
)
def test_a_refusal_is_never_taken_for_sent(desk, robot, channel, reply, cause, wait):
    queue_notes(desk, desk.subscribe(channel), 1)
    robot.script.append(reply)
    assert desk.deliver().failed == 1
    assert cause in recent_messages(desk.store)[0]["error"]
    assert desk.deliver(seconds=wait - 1).sent == 0
    assert desk.deliver(seconds=30).sent == len(robot.taken) == 1


def test_dingtalks_zero_may_be_a_string(desk, robot):
    queue_notes(desk, desk.subscribe("dingtalk"), 1)
    robot.script.append((200, {"errcode": "0"}, {}))
    assert desk.deliver().sent == 1


def test_twenty_messages_a_minute_and_a_serious_alert_goes_first(desk, robot):
    subscription = desk.subscribe()
    queue_notes(desk, subscription, 30)
    assert (desk.deliver().sent, desk.deliver(seconds=30).sent) == (20, 0)
    with pytest.raises(OpinionError, match="rate limit"):
        send_test(desk.store, desk.config, subscription.key, desk.now)
    desk.publish(*POISONING)
    assert desk.deliver(seconds=60).sent == 11
    assert POISONING[0] in robot.taken[20].text


def test_a_robot_that_asks_for_a_pause_gets_nothing_during_it(desk, robot):
    queue_notes(desk, desk.subscribe("dingtalk"), 3)
    robot.script.append((200, {"errcode": 410100}, {}))
    assert [desk.deliver(minutes=minutes).sent for minutes in (0, 9, 2)] == [0, 0, 3]


def test_feishu_requests_stay_under_20_kb(desk, robot):
    entry = Entry('"\\' * 60, "https://news.test/1", "😀" * 200)
    enqueue(desk.store, desk.subscribe("feishu"), Message("digest", "zh", "简报", "", (entry,) * 40), "", desk.now)
    desk.deliver()
    assert len(robot.taken) == 3 and all(len(post.body) < 20_000 for post in robot.taken)


@pytest.mark.parametrize("channel", ["wecom", "dingtalk", "feishu"])
def test_a_hostile_title_mentions_nobody_and_hides_no_link(desk, robot, channel):
    desk.subscribe(channel)
    desk.publish(HOSTILE + POISONING[0], POISONING[1], url="javascript:alert(1)")
    desk.deliver()
    assert "＜@all＞" in robot.text and "/documents/" in robot.text
    assert not any(markup in robot.text for markup in ("<", "](", "\nBcc", "\0", "\u202e", "javascript:"))


def test_secrets_reach_neither_the_store_nor_the_log(desk, robot, caplog):
    caplog.set_level(logging.DEBUG)
    desk.configure(OPINION_ROBOT_DUTY_SECRET=SECRET)
    queue_notes(desk, desk.subscribe("dingtalk"), 2)
    robot.script.append((200, {"errcode": 7, "errmsg": f"bad /send?key={ROBOT_KEY} for {SECRET}"}, {}))
    desk.deliver()
    written = caplog.text + repr([list(desk.store.find(table)) for table in all_tables()])
    assert "bad /send?key=*** for ***" in written
    assert ROBOT_KEY not in written and SECRET not in written


def test_a_successful_test_releases_what_waits(desk, robot):
    subscription = desk.subscribe()
    queue_notes(desk, subscription, 1)
    robot.script.append((200, {"errcode": 93000}, {}))
    desk.deliver()
    send_test(desk.store, desk.config, subscription.key, desk.now)
    assert desk.deliver(seconds=1).sent == 1
