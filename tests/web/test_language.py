from string import Formatter

import pytest

from opinion.web.language import chinese
from tests.web.texts import texts_in_use


def blanks(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_every_text_has_its_chinese_and_none_is_left_over():
    assert set(chinese()) == set(texts_in_use())
    assert [text for text, translated in chinese().items() if blanks(text) != blanks(translated)] == []


@pytest.mark.parametrize(
    ("header", "heading"),
    [("zh-CN,zh;q=0.9,en;q=0.8", "今日"), ("zh-TW", "今日"), ("fr, en-GB;q=0.8, zh;q=0.5", "Today"), ("", "Today")],
)
def test_the_browser_chooses_the_language(empty_office, header, heading):
    assert f"<h1>{heading}</h1>" in empty_office.client.get("/", headers={"Accept-Language": header}).text


def test_a_chosen_language_is_remembered(empty_office):
    empty_office.page("/", lang="zh")
    assert empty_office.page("/sources").css("h1::text").get() == "信源"
