from concurrent.futures import ThreadPoolExecutor

import pytest

from opinion.config import load_config
from opinion.frontier import open_frontier
from opinion.frontier.base import Offer, Pace, Settlement, State
from opinion.model import OpinionError
from tests.servers import free_port, wait_until

UNPACED = Pace(0, 0, per_host=100)
PACED = Pace(100, 500, per_host=100)


def offer(key, host="a.test", score=0.5):
    return Offer(key, host, score, score, key)


def keys(leases):
    return [lease.key for lease in leases.granted]


def test_a_host_serves_one_request_then_rests_while_others_go_on(frontier):
    frontier.admit("t", "1", [offer("a1", score=0.9), offer("a2", score=0.8), offer("b1", "b.test", 0.1)])
    assert keys(frontier.lease("t", "w", 5, 1000, PACED)) == ["a1", "b1"]
    later = frontier.lease("t", "w", 5, 1000, PACED)
    assert keys(later) == []
    assert 90 < later.wait <= 100


def test_a_host_is_held_until_it_is_released(frontier):
    pace = Pace(0.001, 500, per_host=100)
    frontier.admit("t", "1", [offer("a1", score=0.9), offer("a2")])
    assert keys(frontier.lease("t", "w", 5, 1000, pace)) == ["a1"]
    assert all(frontier.take_host("a.test", pace)[0] > 0 for _ in range(50))
    frontier.release_host("a.test", 0)
    assert keys(wait_until(lambda: (got := frontier.lease("t", "w", 5, 1000, pace)).granted and got)) == ["a2"]


def test_a_hosts_clock_and_crawl_delay_span_topics(frontier):
    frontier.set_host_delay("a.test", 30)
    for topic in ("t", "u"):
        frontier.admit(topic, "1", [offer("a1")])
    assert [lease.delay for lease in frontier.lease("t", "w", 1, 1000, UNPACED).granted] == [30]
    frontier.release_host("a.test", 300)
    other = frontier.lease("u", "w", 1, 1000, UNPACED)
    assert keys(other) == []
    assert other.wait > 290


def test_a_request_that_asked_for_a_turn_goes_before_the_backlog(frontier):
    frontier.admit("t", "1", [offer("a1")])
    pace = Pace(0.001, 500)
    assert frontier.take_host("a.test", pace) == (0, 0.001)
    assert frontier.take_host("a.test", pace)[0] > 0
    frontier.release_host("a.test", 0)
    assert keys(frontier.lease("t", "w", 1, 1000, pace)) == []
    assert wait_until(lambda: frontier.take_host("a.test", pace)[0] == 0)


def test_the_third_expired_lease_is_an_error(frontier):
    frontier.admit("t", "1", [offer("a1")])
    stale = [frontier.lease("t", f"w{n}", 1, 0, UNPACED).granted[0] for n in range(3)]
    assert frontier.lease("t", "w", 1, 0, UNPACED) == ([], [("a1", "a1")], None, 0)
    assert frontier.settle("t", [Settlement(lease, State.DONE) for lease in stale]) == [False] * 3
    assert frontier.entry("t", "a1").state == State.ERROR


def test_a_url_comes_back_after_its_back_off(frontier):
    frontier.admit("t", "1", [offer("a1")])
    (lease,) = frontier.lease("t", "w", 1, 1000, UNPACED).granted
    frontier.settle("t", [Settlement(lease._replace(attempts=1), State.WAITING, after=0.05)])
    (again,) = wait_until(lambda: frontier.lease("t", "x", 1, 1000, UNPACED).granted)
    assert (again.key, again.attempts) == ("a1", 1)


def test_workers_never_share_a_url(frontier, config):
    frontier.admit("t", "1", [offer(str(n), f"{n % 7}.test") for n in range(300)])

    def drain(token):
        own, got = open_frontier(config), []
        while batch := keys(own.lease("t", token, 3, 1000, UNPACED)):
            got += batch
        own.close()
        return got

    with ThreadPoolExecutor(4) as pool:
        assert sorted(int(key) for got in pool.map(drain, "wxyz") for key in got) == list(range(300))


def test_counts_cover_a_topics_lanes_and_no_other_topic(frontier):
    for lane in ("t", "t/own", "tt"):
        frontier.admit(lane, "1", [offer("a1")])
    assert frontier.counts("t")[State.WAITING] == 2


def test_jobs_come_due(frontier):
    frontier.schedule("q", {"asked": 0, "soon": 0.01, "late": 1000, "gone": 0})
    frontier.schedule("q", {"gone": None, "late": 0}, replace=False)
    assert wait_until(lambda: frontier.due("q", 10) == ["asked", "soon"])
    assert frontier.due("q", 10, asked_only=True) == ["asked"]
    assert frontier.due("other", 10) == []


def test_a_named_lease_has_one_holder_until_it_ends(frontier):
    assert frontier.hold("lead", "a", 1000)
    assert not frontier.hold("lead", "b", 0)
    assert frontier.hold("lead", "a", 0)
    assert frontier.hold("lead", "b", 0.02)
    assert wait_until(lambda: frontier.hold("lead", "c", None))
    assert frontier.recall("lead") == "c"


def test_notes_expire(frontier):
    frontier.remember("kept", "值", None)
    frontier.remember("brief", "x", 0.02)
    wait_until(lambda: frontier.recall("brief") is None)
    assert frontier.recall("kept") == "值"


@pytest.mark.parametrize("url", ["redis://:hunter2@127.0.0.1:{port}/0", "hunter2@127.0.0.1:{port}"])
def test_an_unusable_redis_is_named_without_its_password(url):
    with pytest.raises(OpinionError, match="REDIS_URL") as caught:
        open_frontier(load_config({"REDIS_URL": url.format(port=free_port())}))
    assert "hunter2" not in str(caught.value)
