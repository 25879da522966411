import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinion.text.matching import TermMatcher
from opinion.text.normalise import normalise
from opinion.text.segment import cut, words


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("苏丹红", "辣椒粉驗出蘇丹紅"),
        ("蘇丹紅", "辣椒粉验出苏丹红"),
        ("COP28", "ｃｏｐ２８闭幕"),
        ("苯并[a]芘", "食用油中苯并［Ａ］芘超标"),
        ("sea level", "Rising Sea Levels threaten ports"),
        ("sea level", "sea-level rise"),
        ("sea level", "the mean sea\nlevel rose"),
        ("university", "Two universities merged"),
        ("McDonald's", "McDonald’s apologised"),
        ("双酚A", "奶瓶含双酚 A"),
        ("学生", "大学生返校"),
        ("学生", "学生会换届"),
        ("预制菜", "预制菜品上桌"),
        ("蒙牛", "蒙牛乳业被立案"),
        ("镉", "大米镉超标"),
        ("校园", "提高校园管理水平"),
    ],
)
def test_a_term_matches_however_it_is_written(term, text):
    assert TermMatcher([term, "高校"]).found(normalise(text)) == {term}


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("学生", "化学生产线投产"),
        ("大学", "扩大学习范围"),
        ("食安", "保障粮食安全"),
        ("中毒", "其中毒品案三起"),
        ("研究生", "科学家研究生命起源"),
        ("可可", "走进可可西里"),
        ("酒", "酒店开业"),
        ("rice", "The price rose"),
        ("ham", "Hamburg hosted it"),
        ("COP2", "COP28 ended"),
    ],
)
def test_a_term_inside_an_unrelated_word_does_not_match(term, text):
    assert TermMatcher([term]).find(normalise(text)) == []


def test_the_longest_term_wins():
    assert TermMatcher(["食品", "食品安全", "食品安全法"]).find("修订食品安全法") == [(2, 2, 7)]


TEXTS = st.text("学生化大产校高园 ab-1，蘇\n\ud800\0")


@given(st.lists(TEXTS, max_size=6), TEXTS)
def test_matches_lie_in_order_inside_the_text(terms, text):
    text = normalise(text)
    edges = [edge for _, start, end in TermMatcher(terms).find(text) for edge in (start, end)]
    assert all(a <= b for a, b in pairwise([0, *edges, len(text)]))


@given(st.text("，：；（）！？\u3000\xa0Ａ食品…①é", min_size=30, max_size=80))
def test_long_text_is_normalised_like_short_text(text):
    assert normalise(text) == unicodedata.normalize("NFKC", text).lower()


def test_a_damaged_character_costs_only_itself():
    assert normalise("蘇丹\ud83d紅\0後來") == "苏丹?红\0后来"


def test_words_leave_out_marks_numbers_and_stop_words():
    text = "我們發現，3批次奶粉 and Milk 不合格"
    assert words(text) == ["批次", "奶粉", "milk", "合格"]
    assert "".join(cut(text)) == text
