from dataclasses import replace
from datetime import timedelta

import pytest

from opinion.analysis.editing import dismiss_event, merge_events
from opinion.delivery import backlog
from opinion.delivery.dispatch import preview_digest
from opinion.sources.state import load_state, save_state
from opinion.store.schema.delivery import OUTBOX
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.topic_edits import add_sources, watch
from opinion.topics.definition import Watch
from opinion.topics.source import Source
from tests.delivery.desk import POISONING, TOPIC, unrelated_text


@pytest.fixture
def reader(desk, robot):
    return desk.subscribe(alerts=False, times="08:00,17:00")


def next_digest(desk, robot, **later):
    robot.taken.clear()
    desk.deliver(**later)
    return robot.text


def test_each_story_is_sent_once_across_reprints_and_midnight(backend, desk, robot, reader):
    desk.publish("早间报道", unrelated_text(1, 400))
    desk.publish("早间报道", unrelated_text(1, 400), site="copy.example.net")
    assert next_digest(desk, robot, minutes=59) == ""
    morning = next_digest(desk, robot, minutes=1)
    assert morning.count("早间报道") == 1 and "转载 1 次" in morning
    assert next_digest(desk, robot, seconds=5) == ""

    desk.deliver(hours=15)
    desk.publish("早间报道", unrelated_text(1, 400), site="early.example.com", published=desk.now.replace(hour=1))
    desk.publish("深夜报道")
    after_midnight = next_digest(desk, robot, hours=9)
    assert "深夜报道" in after_midnight and "早间报道" not in after_midnight


def test_new_events_stand_apart_from_continuing_ones(desk, robot, reader):
    first = desk.publish("最初的报道")
    desk.deliver(hours=1)
    desk.deliver(hours=1)
    follow_up = desk.publish("后续的报道")
    desk.publish("另一件事")
    events = [desk.store.get(DOCUMENTS, key)["event"] for key in (first, follow_up)]
    merge_events(desk.store, desk.topic, events, desk.now)
    new, continuing = next_digest(desk, robot, hours=8).split("【持续事件】")
    assert "另一件事" in new and "后续的报道" in continuing and "最初的报道" not in new + continuing
    assert "1 个新事件、1 个持续事件" in new


def test_days_of_failure_end_in_one_digest_with_everything(backend, desk, robot, reader):
    robot.script += [(503, {}, {})] * 3
    for day in range(3):
        desk.publish(f"第{day}天的报道")
        desk.deliver(days=1)
    text = next_digest(desk, robot, minutes=1)
    assert [text.count(f"第{day}天的报道") for day in range(3)] == [1, 1, 1]
    assert desk.store.tally(OUTBOX, None, ["state"]) == {("replaced",): 2, ("sent",): 1}


@pytest.mark.parametrize("later", [{"minutes": 1}, {"hours": 9}])
def test_a_digest_cut_short_goes_on_where_it_stopped(desk, robot, reader, later):
    documents = desk.publish_many(12)
    robot.script += [None, (503, {}, {})]
    desk.deliver(hours=1)
    assert len(robot.taken) == 1
    desk.deliver(**later)
    assert all(robot.text.count(document.url) == 1 for document in documents)


def test_stories_over_the_limit_follow_in_later_digests(desk, robot):
    desk.subscribe(alerts=False, most=3)
    documents = desk.publish_many(7)
    desk.deliver(hours=5)
    assert "还有 4 篇" in robot.text
    desk.deliver(days=1)
    desk.deliver(days=1)
    assert all(robot.text.count(document.url) == 1 for document in documents)


def test_after_a_flood_the_latest_documents_are_weighed(desk, robot, reader, monkeypatch):
    monkeypatch.setattr(backlog, "WEIGHED", 1)
    desk.publish("今天的报道")
    desk.publish("导入的旧闻", published=desk.now - timedelta(days=20))
    text = next_digest(desk, robot, hours=1)
    assert "今天的报道" in text and "导入的旧闻" not in text and "新文档过多" in text


def test_a_large_event_crowds_no_other_out(desk, robot):
    desk.subscribe(alerts=False, most=2)
    desk.publish("小事", published=desk.now - timedelta(days=20))
    keys = [desk.publish(f"大事之{number}") for number in "一二三"]
    events = {row["event"] for row in desk.store.get_many(DOCUMENTS, keys).values()}
    if len(events) > 1:
        merge_events(desk.store, desk.topic, list(events), desk.now)
    text = next_digest(desk, robot, hours=1)
    assert "小事" in text and text.count("大事") == 1


def test_a_document_that_awaits_analysis_is_announced_and_not_lost(backend, desk, robot, reader):
    desk.publish("迟到的报道", analysed=False)
    assert "1 篇文档等待分析" in next_digest(desk, robot, hours=5)
    desk.analyse()
    assert "迟到的报道" in next_digest(desk, robot, hours=5)


def test_an_empty_digest_says_so_and_names_the_failing_sources(desk, robot):
    desk.subscribe(language="en")
    states = {"Notices": {"trouble": "login", "due": desk.now.timestamp() + 7200}, "Evening Post": {"due": 1e9}}
    for name, state in states.items():
        source = Source(name=name, url=f"{robot.url}/{len(name)}")
        add_sources(desk.store, TOPIC, desk.config, [source])
        save_state(desk.store, replace(load_state(desk.store, TOPIC, source), checked=1e9, **state))
    text = next_digest(desk, robot, hours=1)
    assert "No new story" in text and "2 sources are failing" in text
    assert "Notices | Never read · Its login" in text and "Evening Post | Never read · Its check is overdue" in text


def test_a_topic_that_nothing_crawls_is_not_taken_for_calm(desk, robot, reader):
    add_sources(desk.store, TOPIC, desk.config, [Source(url=robot.url)])
    assert "食品安全的信源还从未采集过" in next_digest(desk, robot, hours=1)


def test_sections_regions_and_the_watchlist_each_narrow(backend, desk, robot):
    watch(desk.store, TOPIC, desk.config, Watch(name="青禾乳业", aliases=("青禾牛奶",)))
    section = desk.store.get(DOCUMENTS, desk.publish(*POISONING))["section"]
    desk.publish("青禾乳业发布年报")

    def told(**choices):
        text = preview_digest(desk.store, desk.config, desk.subscribe(**choices), desk.now)
        return POISONING[0] in text, "青禾乳业发布年报" in text

    assert told() == (True, True)
    assert told(regions="浙江") == told(sections=section) == (True, False)
    assert told(watchlist="青禾牛奶") == (False, True)
    assert told(watchlist="青禾乳业", regions="浙江") == (False, False)
    assert not robot.taken and not desk.store.count(OUTBOX)


def test_a_dismissed_event_is_left_out(desk, robot, reader):
    dismiss_event(desk.store, desk.store.get(DOCUMENTS, desk.publish("无关的报道"))["event"])
    assert "没有新的报道" in next_digest(desk, robot, hours=1)


def test_two_subscriptions_of_one_recipient_repeat_nothing(desk, robot):
    desk.subscribe()
    desk.subscribe(regions="浙江")
    desk.publish(*POISONING)
    desk.publish("普通的报道")
    desk.deliver(hours=1)
    desk.deliver(days=1)
    assert robot.text.count("/a/1.html") == robot.text.count("/a/2.html") == 1
