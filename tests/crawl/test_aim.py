from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinion import load_topic
from opinion.crawling.admission import claim_of
from opinion.model import Link, Reason, Record
from opinion.scoring.aim import MOST_MISSES, Aim
from opinion.scoring.leads import Lead, LinkBatch, Role
from opinion.urls import canonical
from tests.crawl import web

NOW = datetime.fromisoformat(web.NOW)
OLD = NOW - timedelta(days=300)
HOME = "http://www.a.test/"
ON, OFF = web.headline(1), "主队三比一战胜客队暂列积分榜第二"


@pytest.fixture(scope="module")
def topic():
    return load_topic("food_safety").overridden(sites={"top.test": 1.0})


def score(topic, *links, parent=None, aim=None, **batch):
    aim = aim or Aim(topic, [HOME])
    return aim.leads(LinkBatch(parent or Lead(HOME, seed=HOME), links, **batch), NOW)


def test_the_score_is_the_published_formula(topic):
    (lead,) = score(topic, Link("http://news.top.test/100001.html", ON, published=NOW), score=0.7)
    assert (lead.parent_score, lead.site_weight) == (0.7, 1.0)
    assert lead.anchor_relevance > 0.9
    assert lead.score == pytest.approx(0.2 * 0.7 + 0.6 * lead.anchor_relevance + 0.2 * 1.0)
    assert Lead.unpacked(lead.packed()) == lead


def test_links_rank_by_what_a_fetch_will_bring(topic):
    best_first = [
        Link(f"{HOME}100001.html", ON, published=NOW),
        Link("http://www.top.test/", "某某网"),
        Link(f"{HOME}sports/", "体育"),
        Link(f"{HOME}100002.html", OFF, published=NOW),
    ]
    relevances = [lead.anchor_relevance for lead in score(topic, *best_first)]
    assert relevances == sorted(relevances, reverse=True)


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        (Link(f"{HOME}100001.html", ON, published=OLD), Reason.STALE),
        (Link(f"{HOME}2024/03-05/100001.html", ON), Reason.STALE),
        (Link(f"{HOME}100001.html", ON, published=NOW + timedelta(days=900)), None),
        (Link("http://other.test/100001.html", ON), None),
        (Link("http://other.test/news/", "新闻"), Reason.OUT_OF_SCOPE),
        (Link("http://bbs.a.test/board/", "论坛"), None),
        (Link(f"{HOME}photo.JPG", ON), Reason.NOT_A_PAGE),
        (Link(f"{HOME}a/b/a/b/a/b/", "栏目"), Reason.TRAP),
        (Link(f"{HOME}days/7", "7"), Reason.TRAP),
        (Link(f"{HOME}x.html", "联系我们"), Reason.OFF_TOPIC),
        (Link(f"{HOME}author/someone/", "Someone"), Reason.OFF_TOPIC),
    ],
)
def test_reasons_to_discard(topic, link, reason):
    assert score(topic, link)[0].reason == reason


def test_gamma_stops_articles_but_not_the_ways_to_them(topic):
    links = [Link(f"{HOME}food/{100000 + n}.html", web.headline(n), published=NOW) for n in range(6)]
    links.insert(3, Link(f"{HOME}food/200000.html", "详细", published=NOW))
    paged = {"records": [Record(links[0].url, links[0].anchor)], "next_page": f"{HOME}2.html"}
    leads = score(topic.overridden(gamma=0.99), Link(f"{HOME}sports/", "体育"), *links, **paged)
    assert [lead.role for lead in leads if not lead.reason] == [Role.CHANNEL, Role.BARE, Role.PAGER]


def test_a_channel_is_judged_by_the_headlines_in_its_folder(topic):
    links = [Link(f"{HOME}xy/{100000 + n}.html", web.headline(n)) for n in range(4)]
    known, unknown, *_ = score(topic, Link(f"{HOME}xy/", "专栏"), Link(f"{HOME}zz/", "专栏"), *links)
    assert known.anchor_relevance > unknown.anchor_relevance + 0.3


@pytest.mark.parametrize(
    ("ages", "reason"), [((1, 2, 3, 4), None), ((400, 1, 2, 3), None), ((150, 170, 190, 200), "stale")]
)
def test_paging_stops_when_the_list_turns_stale_but_not_at_a_pinned_row(topic, ages, reason):
    records = [Record(f"{HOME}{100000 + age}.html", OFF, NOW - timedelta(days=age)) for age in ages]
    assert score(topic, records=records, next_page=f"{HOME}2.html")[-1].reason == reason


def test_a_run_of_off_topic_pages_ends_unless_one_pays_off(topic):
    parent, channel = Lead(f"{HOME}far/", Role.CHANNEL, seed=HOME, misses=MOST_MISSES), Link(f"{HOME}next/", "栏目")
    assert score(topic, channel, parent=parent)[0].reason == Reason.TOO_FAR
    assert score(topic, channel, Link(f"{HOME}100001.html", ON), parent=parent)[0].reason is None


def test_a_date_overrules_an_undated_link_and_a_fresh_date_an_old_one(topic):
    undated, old, fresh = (score(topic, Link(f"{HOME}100001.html", ON, published=day))[0] for day in (None, OLD, NOW))
    assert claim_of(undated) < claim_of(old) < claim_of(fresh)


def test_only_a_learning_worker_is_changed_by_what_it_meets(topic):
    for learning in (True, False):
        aim = Aim(topic, [HOME], learning=learning)
        (before,) = score(topic, Link(f"{HOME}100001.html", ON), aim=aim)
        for _ in range(5):
            aim.learn(before, useful=False)
        (after,) = score(topic, Link(f"{HOME}100002.html", ON), aim=aim)
        assert (after.score < before.score) == learning


def test_a_listed_on_topic_record_is_fetched_whatever_its_address(topic):
    records = [Record(f"{HOME}zwgk/gg/zwgk/x/zwgk/1.html", ON), Record(f"{HOME}notice.doc", ON)]
    assert [lead.reason for lead in score(topic, records=records)] == [None, None]


def test_an_undated_reprint_of_an_old_story_can_wait(topic):
    aim = Aim(topic, [HOME])
    score(topic, Link(f"{HOME}100001.html", ON, published=OLD), aim=aim)
    reprint, other = score(
        topic, Link(f"{HOME}100002.html", f"关注：{ON}"), Link(f"{HOME}100003.html", web.headline(2)), aim=aim
    )
    assert reprint.reason is None
    assert reprint.anchor_relevance < other.anchor_relevance / 2


def test_named_channels_are_many_but_filters_are_bounded(topic):
    named = [Link(f"{HOME}col/col{n}/index.html", f"栏目{chr(0x4E00 + n)}") for n in range(100)]
    filters = [Link(f"{HOME}find?size={n}", "筛选") for n in range(100)]
    assert [sum(not lead.reason for lead in score(topic, *links)) for links in (named, filters)] == [100, 60]


def test_a_sources_untitled_and_trusted_records_are_fetched(topic):
    strict = topic.overridden(gamma=0.9)
    assert not score(strict, parent=Lead(HOME, source="map"), records=[Record(f"{HOME}about-a-recall")])[0].reason
    (lead,) = score(strict, parent=Lead(HOME, source="all", trusted=True), records=[Record("http://c.test/1", OFF)])
    assert (lead.reason, lead.trusted, lead.source) == (None, True, "all")


@given(st.lists(st.tuples(st.text(max_size=30), st.text(max_size=30)), max_size=8))
def test_any_links_get_scores_from_0_to_1(topic, pairs):
    assert all(0 <= lead.score <= 1 for lead in score(topic, *(Link(HOME + path, anchor) for path, anchor in pairs)))


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("http://a.test/x?id=1&utm_source=s&spm=a2.1#top", "https://A.test:443/x?id=1", True),
        ("http://a.test/x?b=2&a=%e4%b8%ad", "http://a.test/x?a=中&b=2", True),
        ("http://a.test/news/index.html?from=list", "http://a.test/news/", True),
        ("http://a.test", "http://a.test/./", True),
        ("http://a.test/x?from=20", "http://a.test/x?from=40", False),
        ("http://a.test/#/one", "http://a.test/#/two", False),
        ("http://a.test:8080/", "http://a.test/", False),
    ],
)
def test_spellings_of_one_address_share_an_identity(one, other, same):
    assert (canonical(one) == canonical(other)) == same
