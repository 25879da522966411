import pytest

from opinion.analysis.editing import dismiss_event, merge_events, split_event
from opinion.analysis.events import get_event
from opinion.model import OpinionError
from tests.analysis.desk import HONEY, SALMON, SCHOOL


def test_a_merge_lasts_and_old_ids_lead_to_it(backend, desk):
    for id, text in {"a": SCHOOL[0], "b": SCHOOL[1], "honey": HONEY[0], "trout": SALMON[0]}.items():
        desk.add(id, text)
    desk.analyse()
    school, honey, trout = (desk.event(id).id for id in ("a", "honey", "trout"))

    heir = merge_events(desk.store, desk.topic, [honey, trout], desk.now)
    assert merge_events(desk.store, desk.topic, [heir, school], desk.now) in (heir, school)
    desk.add("more", SCHOOL[2])
    desk.analyse()

    [event] = desk.events()
    assert event.documents == 5
    assert {get_event(desk.store, id, desk.now).id for id in (school, honey, trout)} == {event.id}
    assert {alert.event for alert in desk.alerts()} == {event.id}


def test_a_split_lasts_when_more_of_the_same_arrives(backend, desk):
    desk.add("a", SCHOOL[0], hours=3)
    desk.add("b", SCHOOL[1], hours=2)
    desk.add("copy", SCHOOL[1], site="portal.example")
    desk.analyse()
    old = desk.event("a").id

    new = split_event(desk.store, desk.topic, old, [desk.rows()["b"]["story"]], desk.now)
    assert desk.groups() == [["a"], ["b", "copy"]]
    assert (desk.event("a").title, desk.event("b").title) == (SCHOOL[0][0], SCHOOL[1][0])
    desk.add("c", SCHOOL[2])
    desk.analyse()

    assert (desk.event("a").id, desk.event("b").id) == (old, new)
    assert desk.event("c").id in (old, new)


def test_a_dismissed_event_stays_silent_as_it_grows(desk):
    desk.add("a", SCHOOL[0])
    desk.analyse()
    id = desk.event("a").id
    dismiss_event(desk.store, id)
    desk.add("b", SCHOOL[2])
    desk.analyse()

    assert (desk.events(), desk.alerts()) == ([], [])
    assert [(event.id, event.documents) for event in desk.events(dismissed=True)] == [(id, 2)]
    dismiss_event(desk.store, id, dismissed=False)
    assert [event.id for event in desk.events()] == [id]


def test_impossible_edits_are_refused_and_change_nothing(desk):
    desk.add("a", SCHOOL[0])
    desk.add("honey", HONEY[0])
    desk.analyse()
    id, rows = desk.event("a").id, desk.rows()

    with pytest.raises(OpinionError, match="no event nope"):
        merge_events(desk.store, desk.topic, [id, "nope"], desk.now)
    with pytest.raises(OpinionError, match="two different events"):
        merge_events(desk.store, desk.topic, [id, id], desk.now)
    with pytest.raises(OpinionError, match="has no story"):
        split_event(desk.store, desk.topic, id, [rows["honey"]["story"]], desk.now)
    with pytest.raises(OpinionError, match="not all of them"):
        split_event(desk.store, desk.topic, id, [rows["a"]["story"]], desk.now)
    assert desk.groups() == [["a"], ["honey"]]
