from dataclasses import replace
from datetime import timedelta

from opinion.store.feedback import mark_document
from opinion.store.topic_edits import watch
from opinion.store.topics import current_topic
from opinion.topics.definition import Watch
from tests.analysis.desk import HONEY, SALMON, SCHOOL, chatter


def post_steadily(desk, hours, each_hour, first=0, **fields):
    """Posts from `hours[0]` down to `hours[1]` hours ago."""
    count = (hours[0] - hours[1]) * each_hour
    for step in range(count):
        desk.add(f"post{first + step}", chatter(first + step), hours[0] - step / each_hour, **fields)


def surges(desk):
    return [alert for alert in desk.alerts() if "surge" in alert.reasons]


def test_one_serious_document_is_enough_and_only_escalation_alerts_again(backend, desk):
    for id, text in {"first": SCHOOL[0], "reprint": SCHOOL[0], "cause": SCHOOL[1], "death": SCHOOL[2]}.items():
        desk.add(id, text)
        desk.analyse()
        desk.wait(1)

    first, second = desk.alerts()
    assert (first.kind, first.severity, first.escalation) == ("serious", "high", False)
    assert (first.reasons, first.url) == ({"serious": "31名学生食物中毒"}, "https://paper.example/first")
    assert (second.title, second.event, second.escalation) == (SCHOOL[2][0], first.event, True)


def test_routine_notices_and_old_news_raise_nothing(desk):
    desk.add("routine", HONEY[0], site="portal.example")
    desk.add("history", SCHOOL[0], hours=24 * 10)
    assert desk.analyse().alerts == 0


def test_alerts_carry_the_severity_and_region_that_subscribers_choose_by(backend, desk):
    desk.add("school", SCHOOL[0])
    desk.add("recall", SALMON[0])
    desk.analyse()
    assert {alert.severity for alert in desk.alerts()} == {"medium", "high"}
    assert [alert.title for alert in desk.alerts() if alert.severity == "high"] == [SCHOOL[0][0]]
    assert [alert.title for alert in desk.alerts() if "浙江省" in alert.places] == [SCHOOL[0][0]]
    assert len(desk.alerts(limit=1)) == 1


def test_reaching_a_top_site_alerts_once(desk):
    for number, (text, site) in enumerate([(HONEY[0], "paper.example"), *[(text, "portal.example") for text in HONEY]]):
        desk.add(f"n{number}", text, site=site)
        desk.analyse()
        desk.wait(1)
    assert [alert.reasons for alert in desk.alerts()] == [{"top_site": "portal.example"}]


def test_a_watchlist_name_alerts_once_an_event(desk, config):
    watch(desk.store, "food_safety", config, Watch(name="蜂语堂"))
    desk = replace(desk, topic=current_topic(desk.store, "food_safety", config))
    for number, text in enumerate(HONEY):
        desk.add(f"n{number}", text)
        desk.analyse()
    [alert] = [alert for alert in desk.alerts() if "蜂语堂" in alert.watched]
    assert (alert.reasons, alert.severity) == ({"watchlist": "蜂语堂"}, "medium")


def test_a_surge_alerts_and_again_only_when_it_triples(backend, desk):
    post_steadily(desk, (40, 1), 1)
    desk.analyse()
    assert surges(desk) == []

    for first, each_hour, expected in ((100, 12, 1), (200, 12, 1), (300, 40, 2)):
        post_steadily(desk, (1, 0), each_hour, first)
        desk.analyse()
        desk.wait(0.1)
        assert len(surges(desk)) == expected


def test_adding_a_source_is_no_surge(desk):
    post_steadily(desk, (40, 0), 1, source="old")
    desk.analyse()
    post_steadily(desk, (2, 0), 20, first=100, source="new")
    desk.analyse()
    desk.wait(8)
    post_steadily(desk, (3, 0), 20, first=200, source="new")
    desk.analyse()
    assert (len(desk.groups()), surges(desk)) == (1, [])


def test_catching_up_after_downtime_is_no_surge_even_with_a_gap(desk):
    post_steadily(desk, (30, 0), 3)
    desk.analyse()
    known = surges(desk)
    desk.wait(48)
    post_steadily(desk, (10, 0), 4, first=500)
    desk.analyse()
    assert (len(desk.groups()), surges(desk)) == (1, known)


def test_undated_and_day_only_documents_make_no_surge(desk):
    desk.add("earlier", chatter(0), hours=60)
    for number in range(1, 25):
        desk.add(f"post{number}", chatter(number), hours=None if number % 2 else 12 + 40 / 60)
    desk.analyse()
    assert surges(desk) == []


def test_a_long_run_dates_an_alert_by_when_it_was_raised(desk):
    desk.add("school", SCHOOL[0])
    later = desk.now + timedelta(hours=2)
    desk.analyse(clock=lambda: later)
    assert [alert.time for alert in desk.alerts()] == [later]


def test_an_alert_goes_with_its_document_though_the_event_stays(desk, config):
    desk.add("school", SCHOOL[0], hours=2)
    desk.add("cause", SCHOOL[1])
    desk.analyse()
    [alert] = desk.alerts()
    mark_document(desk.store, config, alert.document, False)
    desk.analyse()
    assert desk.events() and alert not in desk.alerts()
