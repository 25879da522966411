"""The revisit plan and source health."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.revisits import compare
from opinion.model import Outage
from opinion.sources import listed
from opinion.sources.health import source_health
from opinion.sources.plan import DAY, HOUR, Limits, Plan, limits_of
from opinion.topics.source import Source
from tests.sources.web import NOW, Reply, newest_first, rss


def trained(items_at_hour, days=10):
    plan = Plan()
    for hour in range(days * 24):
        plan.learn(items_at_hour(hour % 24), hour * HOUR, (hour + 1) * HOUR)
    return plan


def wait(plan, now):
    return plan.schedule(now, Limits()) - now


def test_the_interval_follows_the_square_root_of_the_rate():
    assert wait(trained(lambda hour: 1), 10 * DAY) == pytest.approx(600, rel=0.05)
    assert wait(trained(lambda hour: 16), 10 * DAY) == pytest.approx(150, rel=0.05)


def test_the_daily_rhythm_is_learned():
    plan = trained(lambda hour: 4 * (9 <= hour < 17))
    assert wait(plan, 10 * DAY + 2 * HOUR) > 5 * wait(plan, 10 * DAY + 12 * HOUR)


def test_a_burst_raises_the_gain_for_a_while():
    plan, now = trained(lambda hour: 1), 10 * DAY
    plan.learn(15, now, now + 600)
    assert plan.gain > 5
    assert wait(plan, now + 600) < 300
    plan.learn(8, now + 600, now + 8 * HOUR)
    assert plan.gain == pytest.approx(1, abs=0.15)


@given(st.lists(st.tuples(st.integers(0, 50_000), st.floats(-HOUR, 400 * DAY)), max_size=12), st.booleans())
def test_the_interval_stays_between_floor_and_cap(polls, urgent):
    plan, now, limits = Plan(), 1.8e9, limits_of(Source(url="https://example.org/", urgent=urgent))
    for items, elapsed in polls:
        plan.learn(items, now, now := now + elapsed)
        plan.schedule(now, limits)
        assert 60 <= plan.interval <= (120 if urgent else Limits.cap)


@pytest.mark.parametrize(
    ("declared", "floor", "cap"),
    [
        ({"urgent": True, "min_minutes": 10, "max_minutes": 60}, 120, 120),
        ({"max_minutes": 0.5}, 30, 30),
        ({"min_minutes": 1440}, DAY, DAY),
        ({"kind": "form", "urgent": True}, 120, 120),
    ],
)
def test_limits(declared, floor, cap):
    limits = limits_of(Source(url="https://example.org/", **declared))
    assert (limits.floor, limits.cap) == (floor, cap)


def test_less_delay_than_a_fixed_interval_or_plain_t_and_k():
    results = compare(seed=7, spread=1.8, count=20)
    assert results["opinion"][1] < 0.7 * min(results["fixed interval"][1], results["plain T and K"][1])


def test_healthy_then_quiet_then_broken(backend, site, watch, store):
    site.pages["/feed"] = rss(newest_first(1000))
    watcher = watch(url=f"{site.url}/feed")
    assert source_health(store, watcher.topic, NOW)[0].state == "new"
    first = watcher.poll()
    assert (first.health.state, first.health.newest, first.health.records) == ("healthy", NOW, 10)
    assert first.health.next_check == first.result.next_due
    assert watcher.poll(days=1).health.state == "quiet"
    late = watcher.poll(days=9).health
    assert (late.state, late.trouble) == ("broken", "stale")
    assert late.interval > first.health.interval


def test_the_same_silence_is_usual_for_a_slow_source(site, watch):
    site.pages["/feed"] = rss(range(1000, -1000, -240))
    assert watch(url=f"{site.url}/feed").poll(days=10).health.state == "healthy"


def test_a_feed_abandoned_long_ago_is_broken_at_once(site, watch):
    site.pages["/feed"] = rss(newest_first(1000))
    assert "300 days old" in watch(url=f"{site.url}/feed").poll(days=300).health.detail


def test_errors_back_off_and_break_the_source_only_when_they_last(site, watch):
    site.pages["/feed"] = rss(newest_first(1000))
    watcher = watch(url=f"{site.url}/feed")
    watcher.poll()
    site.pages["/feed"] = Reply(status=502)
    polls = [watcher.poll() for _ in range(3)]
    assert [polled.health.broken for polled in polls] == [False, False, True]
    assert [polled.result.next_due - NOW for polled in polls] == [timedelta(minutes=n) for n in (1, 2, 4)]
    site.pages["/feed"] = rss(newest_first(1000))
    assert watcher.poll().health.failures == 0


def test_an_urgent_source_is_due_within_two_minutes_even_after_errors(site, watch):
    watcher = watch(url=f"{site.url}/feed", urgent=True)
    assert all(watcher.poll().result.next_due <= NOW + timedelta(minutes=2) for _ in range(4))


def test_a_fault_in_a_reader_fails_the_poll_but_an_outage_passes_through(site, watch, monkeypatch):
    def raising(error):
        def read(*_):
            raise error

        return read

    site.pages["/feed"] = rss([1])
    watcher = watch(url=f"{site.url}/feed")
    monkeypatch.setattr(listed, "read_feed", raising(KeyError("x")))
    assert "KeyError" in watcher.poll().error
    monkeypatch.setattr(listed, "read_feed", raising(Outage("down")))
    with pytest.raises(Outage):
        watcher.poll()
