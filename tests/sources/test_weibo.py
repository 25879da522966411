from datetime import timedelta

import pytest

from opinion.sources import weibo as weibo_source
from opinion.sources.weibo_posts import clean_text, count
from tests.sources.microblogs import COOKIE, Weibo
from tests.sources.web import NOW, Reply

LONG = "今天的通报很长。" * 30 + "事关食品安全"
SEARCH = "/ajax/statuses/search"


@pytest.fixture
def weibo(site):
    return Weibo(site)


@pytest.fixture(params=["OPINION_WEIBO_COOKIE", "OPINION_WEIBO_MOBILE_COOKIE"])
def either(request, site, watch):
    return watch({request.param: f"Cookie: {COOKIE}", "OPINION_WEIBO_URL": site.url}, kind="weibo")


@pytest.fixture
def desktop(site, watch):
    return watch({"OPINION_WEIBO_COOKIE": COOKIE, "OPINION_WEIBO_URL": site.url}, kind="weibo")


def test_long_texts_reposts_counts_and_the_keyword_filter(weibo, either):
    original = weibo.publish(LONG, reposts="100万+", likes="1.5万")
    weibo.publish("这种食品很安全")
    weibo.publish("转发微博", original=original)
    repost, post = either.poll().documents
    assert (post.body, post.url, post.published) == (LONG, "https://weibo.com/77/B5000", NOW)
    assert (post.reposts, post.comments, post.likes) == (1_000_000, 2, 15_000)
    assert (post.kind, post.byline, post.extra) == ("post", "用户甲", {})
    assert repost.body == f"转发微博\n{LONG}"


def test_pages_back_and_hands_over_each_post_once(weibo, either):
    weibo.publish("食品安全")
    either.poll()
    for minute in range(1, 75):
        weibo.publish(f"食品安全 {minute}", NOW + timedelta(seconds=minute))
    assert len(either.poll(minutes=59).documents) == 74
    assert either.poll(seconds=1).documents == []


def test_pages_limits_only_the_first_poll(weibo, site, watch):
    watcher = watch({"OPINION_WEIBO_COOKIE": COOKIE, "OPINION_WEIBO_URL": site.url}, kind="weibo", pages=1)
    weibo.publish("食品安全")
    watcher.poll()
    for second in range(1, 30):
        weibo.publish(f"食品安全 {second}", NOW + timedelta(seconds=second))
    assert len(watcher.poll(minutes=30).documents) == 29
    assert len(site.asked(SEARCH)) > 2


def test_counts_are_refreshed_only_while_a_post_is_young(weibo, either):
    post = weibo.publish(LONG)
    either.poll()
    refreshed = []
    for hours in (0.5, 1, 1, 5, 24, 24):
        post["likes"] += 1
        refreshed += [(document.likes, document.body) for document in either.poll(hours=hours).documents]
    assert refreshed == [(2, LONG), (4, LONG), (5, LONG)]


def test_a_failed_long_text_keeps_the_short_one_but_never_replaces_the_long(site, weibo, desktop):
    weibo.publish("食品安全" + LONG)
    site.pages["/ajax/statuses/longtext"] = Reply(status=500)
    assert len(desktop.poll().documents[0].body) == 140
    assert desktop.poll(hours=2).documents == []


@pytest.mark.parametrize(
    ("reply", "trouble"),
    [
        ({"ok": -100, "url": "https://weibo.com/login.php"}, "login"),
        (Reply("", 302, {"Location": "https://passport.weibo.com/visitor"}), "login"),
        ("<meta charset=gb2312><title>新浪通行证</title>".encode("gbk"), "login"),
        ({"ok": -100, "url": "https://m.weibo.cn/captcha/show"}, "blocked"),
        (Reply("", 432), "blocked"),
        (Reply("", 418), "throttled"),
        ({"ok": 0, "msg": "请求过于频繁"}, "throttled"),
        ({"ok": 1, "statuses": [], "total_number": 0}, "throttled"),
    ],
)
def test_a_refusal_stops_the_poll_and_keeps_the_cursor(site, weibo, desktop, reply, trouble):
    weibo.publish("食品安全")
    desktop.poll()
    for number in range(15):
        weibo.publish(f"食品安全 {number}", NOW + timedelta(minutes=1))
    working, site.pages[SEARCH] = site.pages[SEARCH], reply
    site.requests.clear()
    polled = desktop.poll(minutes=2)
    assert (polled.health.trouble, len(site.requests)) == (trouble, 1)
    assert polled.result.next_due >= desktop.now + timedelta(minutes=15)
    site.pages[SEARCH] = working
    assert len(desktop.poll(minutes=2).documents) == 15


def test_an_empty_page_half_way_moves_no_cursor(site, weibo, watch):
    watcher = watch({"OPINION_WEIBO_MOBILE_COOKIE": COOKIE, "OPINION_WEIBO_URL": site.url}, kind="weibo")
    weibo.publish("食品安全")
    watcher.poll()
    for number in range(25):
        weibo.publish(f"食品安全 {number}", NOW + timedelta(minutes=1))
    weibo.page_cap = 1
    watcher.poll(minutes=2)
    weibo.page_cap = 50
    assert len(watcher.poll(minutes=2).documents) == 25


def test_the_cookie_follows_no_redirect(site, other_site, desktop):
    site.pages[SEARCH] = Reply("", 302, {"Location": other_site.url})
    assert desktop.poll().health.broken
    assert other_site.requests == []


@pytest.mark.parametrize("cookie", ["", "SUB=1\nSUBP=2"])
def test_nothing_is_sent_without_a_usable_cookie(site, watch, cookie):
    polled = watch({"OPINION_WEIBO_COOKIE": cookie, "OPINION_WEIBO_URL": site.url}, kind="weibo").poll()
    assert "OPINION_WEIBO_COOKIE" in polled.error
    assert site.requests == []


def test_robots_txt_keeps_it_off_until_the_operator_says_otherwise(site, weibo, watch):
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /"
    weibo.publish("食品安全")
    settings = {"OPINION_WEIBO_COOKIE": COOKIE, "OPINION_WEIBO_URL": site.url}
    assert (watch(settings, kind="weibo").poll().health.trouble, site.requests) == ("robots", [])
    assert len(watch(settings, kind="weibo", ignore_robots=True).poll().documents) == 1


def test_past_the_page_cap_the_time_window_is_narrowed(weibo, either, monkeypatch):
    monkeypatch.setattr(weibo_source, "PAGE_CAP", 2)
    weibo.publish("食品安全")
    either.poll()
    for number in range(1, 60):
        weibo.publish(f"食品安全事件第{number}条", NOW + timedelta(minutes=15 * number))
    polled = either.poll(hours=15)
    missing = {post["text"] for post in weibo.posts[:-1]} - {document.body for document in polled.documents}
    if either.config.get("OPINION_WEIBO_COOKIE"):
        assert (missing, polled.health.detail) == (set(), "")
    else:
        assert len(missing) == 39
        assert "from 2026-06-01 12:00 to 2026-06-01 22:00 are out of reach" in polled.health.detail


def test_hot_searches_are_filtered_by_the_topic(site, watch):
    words = [{"word": "球队夺冠", "num": 9}, {"word": "校园食品安全", "num": 8}, {"word": "食品安全节促销", "is_ad": 1}]
    site.pages["/ajax/side/hotSearch"] = {"ok": 1, "data": {"realtime": words}}
    (document,) = watch({"OPINION_WEIBO_URL": site.url}, kind="weibo_hot").poll().documents
    assert (document.title, document.extra) == ("校园食品安全", {"hot_rank": 2, "heat": 8})


def test_text_and_counts():
    assert clean_text('好<img src="a.png" alt="[doge]">\u200b<br />下一行<a href="/s">全文</a>') == "好[doge]\n下一行"
    assert [count(value) for value in (7, "转发", None, " 1,204", "2.3亿")] == [7, 0, 0, 1204, 230_000_000]
