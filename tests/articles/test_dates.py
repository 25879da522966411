"""Dates in the spellings that pages, feeds and tables use."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinion.model import CHINA
from opinion.text.dates import date_in_url, find_dates, parse_date

NOW = datetime(2026, 1, 5, 12, 0, tzinfo=CHINA)
QUICK = settings(max_examples=150, derandomize=True, deadline=None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("发布时间：2024年03月12日 08:41", "2024-03-12T08:41:00+08:00"),
        ("2024年3月12日 星期二 下午3:05", "2024-03-12T15:05:00+08:00"),
        ("2024.3.2", "2024-03-02T00:00:00+08:00"),
        ("２０２４年３月１２日", "2024-03-12T00:00:00+08:00"),
        ("2024-03-1208:41", "2024-03-12T08:41:00+08:00"),
        ("2024-03-12 10:00-12:00", "2024-03-12T10:00:00+08:00"),
        ("2024-03-12T20:00:00.123-05:00", "2024-03-12T20:00:00-05:00"),
        ("2024-03-12T20:00Z", "2024-03-12T20:00:00+00:00"),
        ("二〇二四年十二月二十一日", "2024-12-21T00:00:00+08:00"),
        ("民國113年3月12日", "2024-03-12T00:00:00+08:00"),
        ("24-03-12 08:41", "2024-03-12T08:41:00+08:00"),
        ("20240312", "2024-03-12T00:00:00+08:00"),
        ("1710204060000", "2024-03-12T08:41:00+08:00"),
        ("Tue, 12 Mar 2024 10:00:00 GMT", "2024-03-12T10:00:00+00:00"),
        ("Tue, 12 Mar 24 10:00:00 CST", "2024-03-12T10:00:00+08:00"),
        ("Tue Mar 12 10:00:00 +0800 2024", "2024-03-12T10:00:00+08:00"),
        ("Nov. 19th, 2019 at 12:05 a.m. EST", "2019-11-19T00:05:00-05:00"),
        ("19/11/2019", "2019-11-19T00:00:00+08:00"),
        ("11/05/2019", "2019-11-05T00:00:00+08:00"),
        ("11.05.2019", "2019-05-11T00:00:00+08:00"),
        ("5月3日", "2025-05-03T00:00:00+08:00"),
        ("01-03 14:05", "2026-01-03T14:05:00+08:00"),
        ("01-05 14:05", "2026-01-05T12:00:00+08:00"),
        ("2月29日", "2024-02-29T00:00:00+08:00"),
        ("3小时前", "2026-01-05T09:00:00+08:00"),
        ("半小时前", "2026-01-05T11:30:00+08:00"),
        ("两天前", "2026-01-03T12:00:00+08:00"),
        ("an hour ago", "2026-01-05T11:00:00+08:00"),
        ("昨天 21:40", "2026-01-04T21:40:00+08:00"),
        ("Yesterday at 9:15 PM", "2026-01-04T21:15:00+08:00"),
        ("刚刚", "2026-01-05T12:00:00+08:00"),
    ],
)
def test_spellings(text, expected):
    assert parse_date(text, NOW).isoformat() == expected


@pytest.mark.parametrize(
    "text",
    [
        *("", "May 2019", "2024年3月", "2024-13-45", "20190347", "3-5", "比分 3:2", "010-1234-5678", "v1.10.2"),
        *("今日要闻", "10-12岁", "月底前报名", "阅读：2016", "刚刚，官方回应了"),
    ],
)
def test_what_is_no_date(text):
    assert parse_date(text, NOW) is None


def test_the_zone_applies_unless_the_text_names_one():
    assert parse_date("2024-03-12 10:00", NOW, UTC).utcoffset() == timedelta(0)
    assert parse_date("12 Mar 2024 10:00 CST", NOW, UTC).utcoffset() == timedelta(hours=-6)


def test_each_date_comes_with_its_place():
    text = "发布 2024-03-12 08:41 更新 5月3日"
    found = [(text[stamp.start : stamp.end], stamp.complete, stamp.timed) for stamp in find_dates(text, NOW)]
    assert found == [("2024-03-12 08:41", True, True), ("5月3日", False, False)]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/2023/1230/c41.html", "2023-12-30"),
        ("/202403/t20240312_1.html", "2024-03-12"),
        ("/2012-01/10/c_1.htm", "2012-01-10"),
        ("/art/2024/3/2/art_1.html", "2024-03-02"),
        ("/a/20120110/0001.htm", "2012-01-10"),
        ("/a/20190312.html", None),
        ("/2024/03/58213.html", None),
        ("/2024/13/45/a.html", None),
    ],
)
def test_dates_in_addresses(path, expected):
    found = date_in_url(f"https://news.test{path}")
    assert (found and found.date().isoformat()) == expected


@QUICK
@given(
    st.datetimes(datetime(1995, 1, 1), datetime(2025, 12, 31), timezones=st.just(CHINA)),  # noqa: DTZ001
    st.sampled_from(["%Y-%m-%d %H:%M", "%Y/%m/%d %H:%M", "%d %b %Y %H:%M %z", "%B %d, %Y %I:%M %p", "%Y%m%d%H%M"]),
)
def test_what_is_written_is_read_back(moment, form):
    assert parse_date(moment.strftime(form), NOW) == moment.replace(second=0, microsecond=0)


@QUICK
@given(st.lists(st.sampled_from([*"0123456789-/.: +T年月日前十零", "12", "99", "2024", "小时", "昨天", "May", "ago"])))
def test_a_date_without_a_year_is_never_in_the_future(parts):
    assert all(stamp.complete or stamp.moment <= NOW for stamp in find_dates("".join(parts), NOW))
