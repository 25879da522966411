import hashlib
import re
import time

from opinion.delivery.subscribers import list_subscriptions
from opinion.ingest import ingest
from opinion.model import Document, wall_clock
from tests.delivery.services import body_of
from tests.web.office import TOPIC, html, text_of

FORM = {"channel": "mail", "address": "duty@example.org", "topics": TOPIC, "times": "8:00", "alerts": "on"}


def by_mail(office):
    return next(each for each in list_subscriptions(office.store) if each.channel == "mail")


def test_a_reader_subscribes_confirms_and_leaves_with_one_click(office, smtp):
    office.log_in_as("reader")
    page = office.submit("/subscriptions", **FORM)
    assert "Nearly there" in text_of(page.css(".notice"))[0] and not page.css("main h3")
    office.submit("/subscriptions", 403, **FORM | {"channel": "wecom", "address": "OPINION_ROBOT_DEMO"})

    (mail,) = smtp.mails
    confirm = re.search(r"/confirm/[\w-]+", body_of(mail))[0]
    leave = re.search(r"/unsubscribe/[\w-]+", mail["List-Unsubscribe"])[0]
    stranger = office.app.test_client(use_cookies=False)
    assert html(stranger.get(confirm)).css("form button") and not by_mail(office).confirmed
    assert html(stranger.post(confirm)) and by_mail(office).confirmed
    assert html(stranger.get(leave)).css("form button") and by_mail(office).active
    assert html(stranger.post(leave, data={"List-Unsubscribe": "One-Click"})) and not by_mail(office).active
    assert stranger.post("/unsubscribe/unknown").status_code == 404


def test_without_a_mail_server_the_page_says_so(office):
    assert "OPINION_SMTP_HOST" in text_of(office.submit("/subscriptions", 400, **FORM).css("[role=alert]"))[0]


def test_a_mistake_keeps_what_was_typed(office):
    page = office.submit("/subscriptions", 400, **FORM | {"times": "25:00", "topics": "campus"})
    assert "25:00" in text_of(page.css("[role=alert]"))[0]
    assert page.css("[name=address]::attr(value)").get() == FORM["address"]
    assert page.css("[name=topics][checked]::attr(value)").getall() == ["campus"]
    page = office.submit("/subscriptions", 400, channel="mail", address=FORM["address"], times="25:00")
    assert not page.css("[checked]")


def test_a_robot_is_tested_changed_previewed_and_removed(office, web):
    (robot,) = list_subscriptions(office.store)
    address, secret = f"/subscriptions/{robot.key}", office.config.get("OPINION_ROBOT_DEMO")
    before = web.requests.count(secret)
    office.submit(f"{address}/test")
    assert web.requests.count(secret) == before + 1
    assert "启明中学" in office.page(address, preview=1).css("pre::text").get()

    office.submit(address, topics=TOPIC, times="9:30", regions="浙江", watchlist="禾晨乳业", quiet="22:00~7:00")
    (changed,) = list_subscriptions(office.store)
    assert (changed.times, changed.regions, changed.watchlist) == (("09:30",), ("浙江省",), ("禾晨乳业",))
    assert (changed.quiet, changed.alerts) == ("22:00-07:00", False)
    assert all(secret not in office.client.get(path).text for path in (address, "/subscriptions?channel=wecom"))
    office.submit(f"{address}/remove")
    assert list_subscriptions(office.store) == []


def test_the_wechat_callback_needs_no_login(office):
    office.log_in_as("admin")
    office.restart(OPINION_WECHAT_TOKEN="synthetic")
    public = Document(TOPIC, "鲈鱼检出孔雀石绿。", wall_clock(), "公开的报道", "https://news.example.org/1")
    ingest(office.store, office.topic, [public], wall_clock(), keep_all=True)
    query = {"timestamp": str(int(time.time())), "nonce": "7"}
    query["signature"] = hashlib.sha1("".join(sorted([*query.values(), "synthetic"])).encode()).hexdigest()
    assert office.client.get("/wechat", query_string=query | {"echostr": "hello"}).text == "hello"
    fields = {
        "ToUserName": "desk",
        "FromUserName": "follower",
        "CreateTime": 1,
        "MsgType": "text",
        "Content": "孔雀石绿",
    }
    message = "<xml>" + "".join(f"<{name}>{value}</{name}>" for name, value in fields.items()) + "</xml>"
    assert "公开的报道" in office.client.post("/wechat", query_string=query, data=message, content_type="text/xml").text
