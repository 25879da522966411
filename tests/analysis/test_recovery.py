"""A round that is cut short at any write, and two writers at once."""

import itertools
import subprocess
import sys
from dataclasses import replace

import pytest

from opinion.analysis.days import daily_counts
from opinion.analysis.editing import merge_events, split_event
from opinion.analysis.journal import Journal
from opinion.analysis.update import analyse
from opinion.config import Config
from opinion.model import Outage
from opinion.store import open_store
from opinion.store.schema.analysis import ANALYSIS_NOTES
from tests.analysis.desk import HONEY, NOW, SALMON, SCHOOL, Desk


class Failing:
    """A store that lets so many writes through, and half of the next one."""

    def __init__(self, store, writes):
        self.store, self.writes = store, writes

    def __getattr__(self, name):
        method = getattr(self.store, name)

        def write(table, rows, *rest):
            self.writes -= 1
            if self.writes != -1:
                return method(table, rows, *rest)
            if name in ("put", "update"):
                method(table, type(rows)(list(rows.items() if name == "update" else rows)[1::2]), *rest)
            raise Outage("The store has gone.")

        return write if name in ("add", "put", "update", "delete") else method


def outcome(desk):
    events = [(event.documents, event.stories, event.reposts, event.sites, event.timeline) for event in desk.events()]
    alerts = sorted(alert.title for alert in desk.alerts())
    return desk.groups(), sorted(events, key=repr), alerts, daily_counts(desk.store, "food_safety", NOW, NOW)


def outcomes_when_cut(tmp_path, topic, prepare, act):
    """The outcome after a cut at each write in turn, and last with no cut."""
    for writes in itertools.count():
        with open_store(Config(tmp_path / str(writes))) as store:
            desk = Desk(store, topic)
            prepare(desk)
            try:
                act(replace(desk, store=Failing(store, writes)))
            except Outage:
                is_last = False
            else:
                is_last = True
            take_over(desk)
            yield outcome(desk)
            if is_last:
                return


def take_over(desk):
    desk.store.update(ANALYSIS_NOTES, {"food_safety/journal": {"until": 0}})  # The lease has run out.
    assert not desk.analyse().more


def test_a_round_cut_at_any_write_ends_as_an_uncut_one(tmp_path, food_safety):
    def prepare(desk):
        desk.add("a", SCHOOL[0], hours=5, reposts=1)
        desk.analyse()
        desk.add("a", SCHOOL[0], hours=5, reposts=7)
        for number, text in enumerate((*SCHOOL, *HONEY, SALMON[0])):
            desk.add(f"n{number}", text, hours=4 - number / 2, reposts=number)
        desk.save()

    *cut, whole = outcomes_when_cut(tmp_path, food_safety, prepare, Desk.analyse)
    assert len(cut) > 8
    assert cut == [whole] * len(cut)


@pytest.mark.parametrize("edit", ["merge", "split"])
def test_an_edit_cut_at_any_write_is_done_wholly_or_not_at_all(tmp_path, food_safety, edit):
    def prepare(desk):
        for number, text in enumerate((*SCHOOL, *HONEY)):
            desk.add(f"n{number}", text, hours=5 - number)
        desk.analyse()

    def act(desk):
        rows = desk.rows()
        if edit == "merge":
            merge_events(desk.store, desk.topic, [rows["n0"]["event"], rows["n3"]["event"]], NOW)
        else:
            split_event(desk.store, desk.topic, rows["n0"]["event"], [rows["n1"]["story"], rows["n2"]["story"]], NOW)

    before, *cut, done = outcomes_when_cut(tmp_path, food_safety, prepare, act)
    assert before != done
    assert all(each in (before, done) for each in cut)


def test_a_second_writer_steps_aside(backend, desk):
    desk.add("a", SCHOOL[0])
    with Journal(desk.store, "food_safety").locked():
        progress = desk.analyse()
    assert (progress.documents, progress.more) == (0, True)
    assert desk.analyse().documents == 1


def test_the_lock_of_a_killed_process_is_taken_at_once(desk):
    script = """
import os
from opinion.analysis.journal import Journal
from opinion.config import load_config
from opinion.store import open_store
with Journal(open_store(load_config()), "food_safety").locked():
    os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    desk.add("a", SCHOOL[0])
    assert desk.analyse().documents == 1


def test_with_nothing_pending_nothing_is_written(desk):
    desk.add("a", SCHOOL[0])
    desk.analyse()
    assert not analyse(Failing(desk.store, 0), desk.topic, NOW).more
