from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import pytest

from opinion.delivery.dispatch import deliver
from opinion.model import Outage
from opinion.store.topic_edits import watch
from opinion.topics.definition import Watch
from tests.delivery.desk import POISONING, TOPIC

WRITES = ("add", "put", "update", "delete")


class DyingStore:
    """Takes so many writes and no more, like the store of a process that is killed."""

    def __init__(self, store, writes):
        self._store, self._writes = store, writes

    def __getattr__(self, name):
        self._writes -= name in WRITES
        if self._writes < 0:
            raise Outage("killed")
        return getattr(self._store, name)


@pytest.fixture
def watched(desk):
    watch(desk.store, TOPIC, desk.config, Watch(name="青禾乳业"))


def test_an_alert_goes_out_at_once_with_its_summary_and_original_link(backend, desk, robot):
    desk.subscribe()
    desk.publish(*POISONING)
    assert (desk.deliver().sent, desk.deliver(seconds=5).sent, desk.deliver(minutes=30).sent) == (1, 0, 0)
    assert all(text in robot.text for text in ("舆情预警", "级别：", "42人住院", "https://news.example.org/a/1.html"))
    desk.deliver(hours=1)
    assert "另有 1 篇已经推送过" in robot.taken[1].text and POISONING[0] not in robot.taken[1].text


def test_a_new_subscriber_gets_no_old_alert(desk, robot):
    desk.publish(*POISONING)
    desk.deliver(minutes=1)
    desk.subscribe()
    assert desk.deliver().queued == 0


def test_quiet_hours_hold_all_but_serious_alerts(desk, robot, watched):
    desk.subscribe(times="", quiet="22:00-07:00", zone="Europe/London")  # It is midnight there.
    desk.publish("青禾乳业发布年报")
    desk.publish(*POISONING)
    for _ in range(6):
        desk.deliver(hours=1)
    assert [POISONING[0] in post.text for post in robot.taken] == [True]
    desk.deliver(hours=1)
    assert "青禾乳业发布年报" in robot.taken[1].text


def test_alerts_below_the_chosen_severity_wait_for_the_digest(desk, robot, watched):
    desk.subscribe(severity="high")
    desk.publish("青禾乳业发布年报")
    assert desk.deliver().sent == 0
    desk.deliver(hours=1)
    assert "舆情简报" in robot.text and "青禾乳业发布年报" in robot.text


def test_alerts_raised_while_nothing_was_sending_still_arrive(desk, robot):
    desk.subscribe(times="")
    desk.publish(*POISONING)
    assert desk.deliver(days=3).sent == 1


def test_an_idle_round_writes_nothing(desk, robot):
    desk.subscribe()
    desk.publish(*POISONING)
    desk.deliver()
    assert deliver(DyingStore(desk.store, 0), desk.config, desk.now).sent == 0


def test_several_processes_send_one_message(backend, desk, robot):
    desk.subscribe()
    desk.publish(*POISONING)
    with ThreadPoolExecutor(4) as pool:
        rounds = list(pool.map(lambda _: deliver(desk.store, desk.config, desk.now), range(8)))
    assert sum(each.sent for each in rounds) == len(robot.taken) == 1


def test_a_kill_at_any_write_loses_nothing_and_repeats_at_most_the_part_in_flight(desk, robot):
    desk.subscribe("webhook")
    desk.deliver(hours=1)
    for writes in count():
        robot.taken.clear()
        desk.now = desk.now.replace(hour=9)
        (document,) = desk.publish_many(1)
        desk.deliver(hours=22)
        desk.now, finished = desk.now.replace(hour=8), None
        with suppress(Outage):
            finished = deliver(DyingStore(desk.store, writes), desk.config, desk.now)
        desk.deliver(minutes=5)
        assert {document.url in post.json["text"] for post in robot.taken} == {True}
        assert len({post.json["id"] for post in robot.taken}) == 1
        assert len(robot.taken) <= 2
        if finished:
            break
    assert writes > 5
