"""Keywords, the watchlist and page scores."""

from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinion.model import CHINA, Document, Reason
from opinion.scoring.page import reason_to_filter, score_document, timeliness
from opinion.topics.errors import TopicError
from opinion.topics.loading import load_topic

NOW = datetime(2026, 6, 1, tzinfo=CHINA)
FIRE = ("一辆电动车自燃", "昨夜一辆电动车自燃，消防部门初步判断为电池起火。")
WATCHLIST = """
keywords = {alternative = ["食物中毒"], excluded = ["招聘"]}
[[watchlist]]
name = "某某乳业"
aliases = ["MouMou Dairy"]
[[watchlist]]
name = "小米"
exclusions = ["小米粥", "杂粮"]
"""


def test_a_few_keywords_make_a_topic(topic_of):
    topic = topic_of('keywords = "电动车自燃，电池起火"')
    assert topic.judge(*FIRE).relevant and topic.judge_anchor(FIRE[0]).relevant
    assert topic.judge(FIRE[0], "昨夜，一辆停在路边的汽车烧毁，所幸无人受伤。").relevant
    assert not topic.judge("车展开幕", "本届车展有百款新车亮相。" * 80 + "有观众问到电池起火。").relevant
    assert topic.judge_anchor("车展开幕").relevance < 0.05
    assert topic.queries() == ["电动车自燃", "电池起火"]


def test_each_required_keyword_must_occur_but_not_in_an_anchor(topic_of):
    topic = topic_of('keywords = {alternative = ["电动车自燃"], required = ["上海|沪", "消防"]}')
    assert not topic.judge(*FIRE).relevant
    assert topic.judge("上海" + FIRE[0], FIRE[1]).relevant
    assert topic.judge_anchor(FIRE[0]).relevant
    assert topic.has_keyword("上海消防：电动车自燃") and not topic.has_keyword("上海电动车自燃")


def test_required_keywords_alone_make_a_topic(topic_of):
    topic = topic_of('keywords.required = ["电动车", "自燃"]')
    assert topic.judge(*FIRE).relevant and not topic.judge("电动车降价", "电动车降价了").relevant


def test_an_excluded_keyword_vetoes_even_a_watched_name(topic_of):
    judgment = topic_of(WATCHLIST).judge("某某乳业招聘", "负责食物中毒的预防")
    assert (judgment.relevant, judgment.relevance, judgment.excluded) == (False, 0, "招聘")


@pytest.mark.parametrize(
    ("text", "watched"),
    [
        ("某某乳業被立案", ("某某乳业",)),
        ("MOUMOU DAIRY is fined", ("某某乳业",)),
        ("小米发布新车", ("小米",)),
        ("早餐喝小米粥", ()),
        ("小米食堂供应小米粥", ("小米",)),
        ("小米等杂粮涨价", ()),
    ],
)
def test_the_watchlist_needs_no_topic_term(topic_of, text, watched):
    topic = topic_of(WATCHLIST)
    for judgment in (topic.judge_anchor(text), topic.judge("消息", text)):
        assert (judgment.watched, judgment.relevant) == (watched, bool(watched))
    assert topic.has_keyword(text) == bool(watched)


def test_watched_names_are_queries(topic_of):
    assert topic_of(WATCHLIST).queries() == ["某某乳业", "小米", "食物中毒", "MouMou Dairy"]


def test_a_users_keyword_counts_in_a_topic_with_a_model(write):
    text = ("宠物粮致多只猫死亡", "多名养猫人反映，同一款宠物粮导致猫咪生病，宠物粮厂家尚未回应。")
    assert not load_topic("food_safety").judge(*text).relevant
    write("food_safety.toml", 'keywords = ["宠物粮"]')
    assert load_topic("food_safety").judge(*text).relevant


def test_any_text_gets_a_relevance_that_agrees_with_the_verdict():
    topic = load_topic("food_safety")
    texts = st.lists(st.sampled_from(["地沟油", "粮食安全", "food", " ", "\ud800", "\0"]) | st.text()).map("".join)

    @given(texts, texts)
    def check(title, body):
        judgment = topic.judge(title, body)
        assert 0 <= judgment.relevance <= 1
        assert judgment.relevant == (judgment.relevance >= 0.5)
        assert judgment.terms or not judgment.relevant

    check()


@pytest.mark.parametrize(("days", "value"), [(0, 1), (73, 0.8), (365, 0), (900, 0), (-0.5, 1), (-30, 0.5)])
def test_timeliness_falls_over_a_year(days, value):
    assert timeliness(NOW - timedelta(days=days), NOW) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "days", "trusted", "beta", "reason"),
    [
        (FIRE, 1, False, 0.5, None),
        (FIRE, None, False, 0.5, None),
        (FIRE, 200, False, 0.5, Reason.STALE),
        (FIRE, 182.5, False, 0.5, Reason.STALE),
        (FIRE, 100, False, 0.99, Reason.LOW_SCORE),
        (("车展", "车展开幕"), 0, False, 0.1, Reason.OFF_TOPIC),
        (("车展", "车展开幕"), 0, True, 0.99, None),
        (("车展", "车展开幕"), 200, True, 0.5, Reason.STALE),
        (("蔚来", "蔚来被立案"), 0, False, 0.99, None),
        (("广告", FIRE[1]), 0, True, 0.5, Reason.EXCLUDED),
    ],
)
def test_what_is_kept(topic_of, text, days, trusted, beta, reason):
    toml = 'watchlist = ["蔚来"]\nsites."qq.com" = 1\nkeywords = {alternative = "电动车自燃", excluded = "广告"}'
    topic = topic_of(toml).overridden(beta=beta)
    published = None if days is None else NOW - timedelta(days=days)
    document = Document("mine", text[1], NOW, text[0], "http://news.qq.com/a", published=published, trusted=trusted)
    judgment = score_document(document, topic, NOW)
    assert reason_to_filter(document, judgment, topic) == reason
    assert document.score == pytest.approx(0.6 * judgment.relevance + 0.2 * timeliness(published, NOW) + 0.2)


def test_overrides_are_checked_and_leave_the_topic_alone(topic_of):
    topic = topic_of('[sites]\nqq.com = 1.0\n"https://WWW.Example.org/news" = 0.8\n"www.gov.cn" = 0.9')
    run = topic.overridden(gamma=0, sites={"new.qq.com": 0.1})
    hosts = ["a.new.qq.com", "v.qq.com", "notqq.com", "news.example.org", "www.gov.cn", "other.gov.cn"]
    assert [run.site_weight(host) for host in hosts] == [0.1, 1.0, 0.4, 0.8, 0.9, 0.4]
    assert (run.gamma, topic.gamma, topic.site_weight("new.qq.com")) == (0, 0.2, 1.0)
    with pytest.raises(TopicError, match="alpha: 5 is not a threshold"):
        topic.overridden(alpha=5)
