from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinion.sources.budget import Budget
from opinion.sources.x import pack_queries
from tests.sources.microblogs import TOKEN, X
from tests.sources.web import NOW, Reply

SEARCH = "/2/tweets/search/recent"


@pytest.fixture
def x(site):
    return X(site)


@pytest.fixture
def watch_x(site, watch):
    def start(budget=1000):
        settings = {"OPINION_X_TOKEN": TOKEN, "OPINION_X_URL": site.url, "OPINION_X_DAILY_POSTS": str(budget)}
        return watch(settings, kind="x")

    return start


def test_long_text_counts_and_the_keyword_filter(x, watch_x):
    x.publish("安全的食品")
    long = x.publish("R&amp;D " * 60 + "食品安全")
    (post,) = watch_x().poll().documents
    assert (post.body, post.url) == ("R&D " * 60 + "食品安全", f"https://x.com/i/status/{long['id']}")
    assert (post.reposts, post.comments, post.likes, post.published) == (4, 2, 5, NOW)


def test_the_renamed_fields_are_read_too(site, watch_x):
    post = {"id": "1", "text": "食品", "note_post": {"text": "食品安全"}, "public_metrics": {"repost_count": 9}}
    site.pages[SEARCH] = {"data": [post], "meta": {"result_count": 1}, "errors": [{"detail": "partial"}]}
    assert [(post.body, post.reposts) for post in watch_x().poll().documents] == [("食品安全", 9)]


def test_each_post_is_paid_for_once(x, watch_x):
    watcher = watch_x()
    x.publish("食品安全")
    watcher.poll()
    assert watcher.poll(minutes=1).documents == []
    x.publish("食品安全", NOW + timedelta(minutes=2), count=250)
    assert len({post.url for post in watcher.poll(minutes=5).documents}) == 250
    assert watcher.poll(minutes=1).documents == []
    assert x.billed == 251


def test_the_budget_holds_and_the_gap_is_filled_on_later_days(backend, x, watch_x):
    watcher = watch_x(budget=135)
    x.publish("食品安全", NOW - timedelta(days=3))
    watcher.poll()
    x.publish("食品安全", NOW - timedelta(days=2), count=200)
    first = watcher.poll(minutes=5)
    assert (x.billed, first.health.trouble) == (135, "budget")
    assert first.result.next_due == NOW + timedelta(hours=20)
    assert (watcher.poll(minutes=5).documents, x.billed) == ([], 135)
    second = watcher.poll(days=1)
    assert len({post.url for post in first.documents + second.documents}) == 200
    assert (x.billed, second.error) == (201, None)


def test_workers_share_the_budget(backend, store):
    with ThreadPoolExecutor(8) as pool:
        granted = pool.map(lambda _: Budget(store, "x", 95, NOW).reserve(10, 10), range(24))
    assert sum(granted) == 90


def test_counts_are_refreshed(x, watch_x):
    watcher = watch_x()
    post = x.publish("食品安全")
    watcher.poll()
    post["public_metrics"]["like_count"] = 70
    assert [document.likes for document in watcher.poll(hours=2).documents] == [70]
    x.posts.clear()
    assert watcher.poll(hours=5).error is None


@pytest.mark.parametrize("days", [1, 8])
def test_a_cursor_that_is_too_old_is_dropped(x, watch_x, days):
    watcher = watch_x()
    x.publish("食品安全", NOW - timedelta(days=2))
    watcher.poll()
    x.posts.clear()
    x.oldest_allowed = int(x.publish("食品安全", NOW + timedelta(days=days))["id"])
    assert len(watcher.poll(days=days).documents) == 1


@pytest.mark.parametrize(
    ("reply", "trouble", "wait"),
    [
        (Reply({"title": "CreditsDepleted"}, 402), "budget", 360),
        (Reply({"type": "https://api.x.com/2/problems/usage-capped"}, 429), "budget", 360),
        (Reply({"errors": [{"code": 88}]}, 429, {"x-rate-limit-reset": int(NOW.timestamp()) + 1200}), "throttled", 20),
        (Reply({"errors": [{"detail": "Something went wrong"}]}), "error", 15),
    ],
)
def test_refusals(site, watch_x, reply, trouble, wait):
    site.pages[SEARCH] = reply
    polled = watch_x().poll()
    assert (polled.health.trouble, polled.result.next_due) == (trouble, NOW + timedelta(minutes=wait))
    assert len(site.requests) == 1


def test_a_refused_token_is_not_repeated_in_the_message(x, watch_x):
    x.token = "another"
    health = watch_x().poll().health
    assert (health.state, health.trouble) == ("broken", "login")
    assert TOKEN not in health.detail


@given(st.lists(st.text("食品安全 ab", min_size=1, max_size=60), min_size=1, max_size=60))
def test_queries_fit_and_hold_every_keyword(keywords):
    queries = pack_queries(keywords)
    assert max(map(len, queries)) <= 512
    assert all(any(f'"{keyword}"' in query for query in queries) for keyword in keywords)
