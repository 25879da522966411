from dataclasses import replace
from string import Formatter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinion.delivery.channels import parts_for
from opinion.delivery.mail import html_text
from opinion.delivery.message import Entry, Message, one_line, opening
from opinion.delivery.robots import chat_text
from opinion.delivery.wording import phrases, say
from opinion.sources.trouble import Trouble

entries = st.builds(
    Entry,
    title=st.text('a中😀"<', min_size=1, max_size=120),
    url=st.integers(0, 3000).map(lambda length: "https://news.test/" + "x" * length),
    summary=st.integers(0, 280).map("😀".__mul__),
    page=st.just("https://opinion.test/events/1"),
    group=st.sampled_from(["", "新事件", "持续事件" * 10]),
    minor=st.booleans(),
    covers=st.uuids().map(lambda value: (str(value),)),
)


@given(st.lists(entries, max_size=30))
def test_parts_fit_in_bytes_and_lose_no_entry(listed):
    parts = parts_for("wecom", Message("digest", "zh", "舆情简报", "导语" * 60, tuple(listed)))
    assert all(len(chat_text(part).encode()) <= 2048 for part in parts)
    kept = [entry for part in parts for entry in part.entries]
    assert [entry.covers for entry in kept] == [entry.covers for entry in listed]
    assert all(
        after.url == before.url or (after.page and not after.url) for before, after in zip(listed, kept, strict=True)
    )


def test_a_heading_that_was_shortened_is_counted_again():
    short, long = (Entry("题", f"https://news.test/{'x' * length}", group="持续事件" * 10) for length in (1, 3000))
    for filler in range(1700, 1900, 10):
        listed = (replace(short, summary="x" * filler), long)
        parts = parts_for("wecom", Message("digest", "zh", "简报", "", listed))
        assert all(len(chat_text(part).encode()) <= 2048 for part in parts)


def test_a_long_mail_is_split_before_a_mailbox_would_clip_it():
    entry = Entry("标题" * 20, "https://news.test/1", "摘要" * 60, group="新事件")
    parts = parts_for("mail", Message("digest", "zh", "简报", "", (entry,) * 200))
    assert [part.subject for part in parts] == ["简报 (1/2)", "简报 (2/2)"]
    assert all(len(html_text(part, "https://opinion.test/unsubscribe/x").encode()) < 100_000 for part in parts)


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_becomes_one_short_line(text):
    line = one_line(text, 20)
    assert len(line.encode().decode()) <= 20 and len(line.splitlines()) <= 1


@pytest.mark.parametrize(
    "sentence", ["市场监管部门在食堂留样中检出亚硝酸盐。", "Dr. Li found nitrite in the canteen. "]
)
def test_a_summary_ends_with_a_sentence(sentence):
    summary = opening(sentence * 50)
    assert summary.endswith(sentence.strip()) and 100 < len(summary) <= 280


def test_both_languages_have_every_phrase_with_the_same_fields():
    def fields(language):
        return {
            key: {part[1] for part in Formatter().parse(text)} - {None} for key, text in phrases()[language].items()
        }

    assert fields("zh") == fields("en")
    assert {f"trouble_{trouble}" for trouble in Trouble} <= fields("zh").keys()


@pytest.mark.parametrize(("count", "said"), [(1, "1 reprint"), (1200, "1,200 reprints")])
def test_english_agrees_with_its_numbers(count, said):
    assert say("en", "reprints", count=count) == said
