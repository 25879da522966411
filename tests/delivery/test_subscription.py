from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinion.config import Config
from opinion.delivery.subscribers import change_subscription, list_subscriptions
from opinion.delivery.subscription import CHOICES, parse_subscription, robot_variables
from opinion.delivery.timetable import next_time, read_hours, read_time, within
from opinion.model import OpinionError

MAIL = {"channel": "mail", "address": "li@example.org", "topics": "food_safety"}


@pytest.mark.parametrize(
    ("typed", "time"),
    [
        *((typed, "08:00") for typed in ("8", "8:00", "08：00", "８:００", "8点", "8 AM", "08:00:00", " 8.00 ")),
        *(("5:30pm", "17:30"), ("17点30分", "17:30"), ("12am", "00:00"), ("12 pm", "12:00"), ("24:00", "00:00")),
        *(("早上8点半", "08:30"), ("下午5点", "17:00"), ("下午 17:30", "17:30"), ("中午1点整", "13:00")),
        *(("上午12点", "12:00"), ("晚上12点", "00:00"), ("凌晨12:30", "00:30")),
    ],
)
def test_times_as_people_type_them(typed, time):
    assert read_time(typed) == time


@pytest.mark.parametrize(
    "typed", ["22:00-7:00", "22:00 ~ 07:00", "22点至7点", "10pm to 7am", "22：00—07：00", "晚10点到早7点"]
)
def test_quiet_hours_cross_midnight(typed):
    hours = read_hours(typed)
    assert [within(hours, time) for time in ("21:59", "22:00", "00:00", "06:59", "07:00")] == [0, 1, 1, 1, 0]


def test_send_times_follow_the_subscribers_clock_through_summer_time():
    before_the_change = datetime(2026, 3, 28, 8, 0, tzinfo=UTC)
    assert next_time(["08:00"], "Europe/London", before_the_change) == datetime(2026, 3, 29, 7, tzinfo=UTC).timestamp()
    assert next_time([], "UTC", before_the_change) is None


def test_a_form_is_read_in_one_spelling():
    typed = {"channel": "Mail", "address": " Li@Example.org ", "times": "17:30，8点", "zone": "asia/tokyo", "most": ""}
    read = parse_subscription({**MAIL, **typed, "confirmed": True, "key": "mine"})
    assert (read.address, read.times, read.zone) == ("li@example.org", ("08:00", "17:30"), "Asia/Tokyo")
    assert (read.confirmed, read.key) == (False, "")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"address": "li@example.org\r\nBcc: x@example.org"}, "not a mail address"),
        ({"address": "li@example.org, wu@example.org"}, "not a mail address"),
        ({"channel": "sms"}, "channel"),
        ({"topics": ""}, "topics: choose at least one"),
        *(({"times": typed}, "not a time of day") for typed in ("25:00", "24:30", "13am", "上午20点", "8:60")),
        ({"zone": "Beijing"}, "Asia/Shanghai"),
        ({"quiet": "22:00"}, "span of hours"),
        ({"quiet": "22:00-09:00"}, "within the quiet hours"),
        ({"times": "", "alerts": False}, "send nothing"),
        ({"severity": "grave"}, "low, medium, high"),
        ({"channel": "wecom", "address": "OPINION_SMTP_PASSWORD"}, "OPINION_ROBOT_"),
        ({"channel": "wecom", "address": "OPINION_ROBOT_DUTY_SECRET"}, "_SECRET"),
    ],
)
def test_a_bad_choice_is_named(fields, cause):
    with pytest.raises(OpinionError, match=cause):
        parse_subscription({**MAIL, **fields})


def test_a_pasted_robot_url_is_refused_without_being_repeated():
    with pytest.raises(OpinionError, match="never stored") as refusal:
        parse_subscription({**MAIL, "channel": "wecom", "address": "https://robots.test/send?key=abc123"})
    assert "abc123" not in str(refusal.value)


@given(st.dictionaries(st.sampled_from(CHOICES), st.text(max_size=12), max_size=2))
def test_any_typing_is_refused_or_reads_back_the_same(fields):
    with suppress(OpinionError):
        read = parse_subscription({**MAIL, **fields})
        assert parse_subscription(read.choices()) == read


def test_only_robot_urls_are_offered(home):
    names = ("OPINION_ROBOT_A", "OPINION_ROBOT_A_SECRET", "OPINION_SMTP_PASSWORD", "MONGO_URI")
    assert robot_variables(Config(home, dict.fromkeys(names, "x"))) == ["OPINION_ROBOT_A"]


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"regions": "亚特兰蒂斯"}, "not a known region"),
        ({"sections": "体育"}, "not a section"),
        ({"watchlist": "某某乳业"}, "not on the watchlist"),
        ({"topics": "no_such_topic"}, "no_such_topic"),
        ({"address": "OPINION_ROBOT_OTHER"}, "OPINION_ROBOT_OTHER is not set"),
    ],
)
def test_a_subscription_that_could_only_be_silent_is_refused(desk, robot, choices, cause):
    with pytest.raises(OpinionError, match=cause):
        desk.subscribe(**choices)
    assert not list_subscriptions(desk.store)


def test_a_change_moves_the_next_digest_but_never_the_address(desk, robot):
    key = desk.subscribe().key
    assert desk.subscribe().key == key
    fields = {"times": "9:30", "address": "OPINION_ROBOT_B", "regions": "杭州"}
    changed = change_subscription(desk.store, desk.config, key, fields, desk.now)
    assert (changed.address, changed.regions) == ("OPINION_ROBOT_DUTY", ("杭州市",))
    assert changed.next_digest == desk.now.replace(hour=9, minute=30).timestamp()
