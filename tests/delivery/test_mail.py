import re
from datetime import timedelta

import pytest
from lxml import html

from opinion.delivery.dispatch import send_test
from opinion.delivery.outbox import recent_messages
from opinion.delivery.subscribers import confirm, get_subscription, subscription_by_token, unsubscribe
from opinion.model import OpinionError
from tests.delivery.desk import HOSTILE, POISONING
from tests.delivery.services import PASSWORD, MailServer, body_of

READER = ("mail", "li@example.org")


def token_in(text, page):
    return re.search(rf"/{page}/([\w-]+)", text)[1]


def test_nothing_but_the_request_is_sent_until_it_is_confirmed(backend, desk, smtp):
    desk.subscribe(*READER)
    desk.subscribe(*READER)
    desk.publish(*POISONING)
    desk.deliver(hours=2)
    (request,) = smtp.mails
    token = token_in(body_of(request), "confirm")
    assert not subscription_by_token(desk.store, token).confirmed
    assert confirm(desk.store, token_in(request["List-Unsubscribe"], "unsubscribe"), desk.now) is None
    assert confirm(desk.store, token, desk.now + timedelta(days=8)) is None
    assert confirm(desk.store, token, desk.now).confirmed

    desk.deliver(hours=23)
    digest = smtp.mails[1]
    assert digest["To"] == "li@example.org"
    assert all(text in body_of(digest) for text in (POISONING[0], "42人住院", "https://news.example.org/a/1.html"))


def test_one_click_unsubscribes_even_from_what_is_queued(desk, smtp):
    desk.configure(OPINION_PUBLIC_URL="https://public-opinion.monitoring.example.org/desk/")
    key = desk.subscribe(*READER, confirmed=True).key
    desk.deliver(hours=1)
    link = re.match(rb"List-Unsubscribe: <(https://\S+/desk/unsubscribe/\S+)>\r\n", smtp.raw[0])[1].decode()
    assert smtp.mails[0]["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert link in body_of(smtp.mails[0]) and link in body_of(smtp.mails[0], "html")

    smtp.refused["li@example.org"] = "451 later"
    assert desk.deliver(days=1).waiting == 1
    smtp.refused.clear()
    assert not unsubscribe(desk.store, token_in(link, "unsubscribe")).active
    assert desk.deliver(days=1).waiting == 0 and len(smtp.mails) == 1
    with pytest.raises(OpinionError, match="unsubscribed"):
        send_test(desk.store, desk.config, key, desk.now)
    assert unsubscribe(desk.store, "") is unsubscribe(desk.store, "wrong") is None


@pytest.mark.parametrize("title", [HOSTILE, "=?utf-8?q?=0D=0ABcc:_x@evil.test?="])
def test_a_hostile_title_stays_text(desk, smtp, title):
    desk.subscribe(*READER, confirmed=True)
    desk.publish(title + POISONING[0], HOSTILE + POISONING[1])
    desk.deliver()
    (mail,) = smtp.mails
    assert mail["Bcc"] is None and not mail.defects and "\n" not in mail["Subject"]
    page = html.fromstring(body_of(mail, "html"))
    assert not page.xpath("//b | //at | //script | //img")
    assert title[:8] in page.text_content()
    assert {link.split("/")[2] for link in page.xpath("//@href")} == {"news.example.org", "127.0.0.1:8000"}


def test_starttls_and_a_sender_with_a_chinese_name(desk, certificate):
    with MailServer(certificate, "starttls") as server:
        desk.configure(**server.settings, OPINION_MAIL_FROM="舆情值班室 <desk@example.org>")
        send_test(desk.store, desk.config, desk.subscribe(*READER, language="en").key, desk.now)
    assert server.mails[0]["From"] == "舆情值班室 <desk@example.org>"
    assert server.mails[0]["Subject"].startswith("Opinion test: ")


@pytest.mark.parametrize("security", ["starttls", "none"])
def test_the_password_never_travels_without_tls(desk, certificate, security):
    with MailServer(certificate, "none") as server:
        desk.configure(**{**server.settings, "OPINION_SMTP_SECURITY": security})
        with pytest.raises(OpinionError, match="TLS"):
            send_test(desk.store, desk.config, desk.subscribe(*READER).key, desk.now)
    assert (server.logins, server.raw) == (0, [])


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("OPINION_SMTP_PASSWORD", "wrong", "授权码"),
        ("OPINION_SMTP_PASSWORD", "密码", "outside ASCII"),
        ("OPINION_SMTP_CA_FILE", "", "certificate is not trusted"),
        ("OPINION_SMTP_CA_FILE", "missing.pem", "cannot be read"),
        ("OPINION_SMTP_PORT", "smtp", "port number"),
        ("OPINION_SMTP_HOST", "", "No mail server"),
        ("OPINION_SMTP_HOST", "127.0.0.1..", "OPINION_SMTP_HOST"),
        ("OPINION_MAIL_FROM", "desk", "not a mail address"),
    ],
)
def test_a_wrong_setting_is_named_and_loses_nothing(desk, smtp, name, value, cause):
    key = desk.subscribe(*READER).key
    desk.configure(**{name: value})
    assert desk.deliver().failed == 1
    assert cause in (error := get_subscription(desk.store, key).error) and PASSWORD not in error
    desk.configure(**smtp.settings, OPINION_MAIL_FROM="")
    assert desk.deliver(hours=1).sent == 1


def test_one_refused_address_holds_no_other_up(desk, smtp):
    smtp.refused["gone@example.org"] = "550 no such user"
    for name in ("gone", "li", "wu"):
        desk.subscribe("mail", f"{name}@example.org", confirmed=True)
    desk.deliver(hours=1)
    assert sorted(mail["To"] for mail in smtp.mails) == ["li@example.org", "wu@example.org"]
    assert [row["error"] for row in recent_messages(desk.store) if row["state"] == "waiting"] == [
        "The mail server refused the address: 550 no such user"
    ]


def test_a_refused_login_is_tried_once_a_round(desk, smtp):
    desk.configure(OPINION_SMTP_PASSWORD="wrong")
    for number in range(5):
        desk.subscribe("mail", f"reader{number}@example.org")
    assert desk.deliver().failed == 5
    assert smtp.logins == 2  # PLAIN, then LOGIN.


def test_mail_leaves_a_machine_with_a_chinese_name(desk, smtp, monkeypatch):
    monkeypatch.setattr("socket.getfqdn", lambda *_: "张三的电脑.lan")
    send_test(desk.store, desk.config, desk.subscribe(*READER, confirmed=True).key, desk.now)
    assert len(smtp.mails) == 1


def test_a_mailbox_is_not_flooded_with_requests_to_confirm(desk, smtp):
    for hour in range(5):
        desk.subscribe(*READER, times=f"{hour}:00")
    with pytest.raises(OpinionError, match="5 subscriptions that await confirmation"):
        desk.subscribe(*READER, times="9:00")
    desk.now += timedelta(days=8)
    assert not desk.subscribe(*READER, times="9:00").confirmed
