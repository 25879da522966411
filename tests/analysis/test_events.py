from datetime import timedelta

import pytest

from opinion.analysis.days import daily_counts
from opinion.analysis.events import event_stories, get_event, top_events
from opinion.analysis.expiry import expire_analysis
from opinion.analysis.ranks import story_rank
from opinion.store.stories import set_hidden
from tests.analysis.desk import HONEY, NOW, SALMON, SCHOOL, chatter


def test_news_and_posts_form_events_that_say_what_happened(backend, desk):
    desk.add(
        "post", "云杉中学好多学生吃了凉拌木耳都吐了，太吓人了", hours=30, site="weibo.example", reposts=900, comments=40
    )
    desk.add("school", SCHOOL[0], hours=26)
    desk.add("reprint", SCHOOL[0], hours=25, site="portal.example")
    desk.add("cause", SCHOOL[1], hours=3)
    for number, text in enumerate((*HONEY, *SALMON)):
        desk.add(f"other{number}", text)

    assert desk.analyse().documents == 8

    assert desk.groups() == [["cause", "post", "reprint", "school"], ["other0", "other1"], ["other2", "other3"]]
    event = desk.events()[0]
    assert event.title in (SCHOOL[0][0], SCHOOL[1][0])
    assert event.summary
    assert event.summary in dict(SCHOOL)[event.title]
    assert (event.documents, event.stories, event.reposts, event.comments) == (4, 3, 900, 40)
    assert event.sites == {"paper.example": 2, "weibo.example": 1, "portal.example": 1}
    assert (event.first.site, event.first.title[:4]) == ("weibo.example", "云杉中学")
    assert event.timeline == {"2026-05-31": 3, "2026-06-01": 1}
    assert event.places == ["浙江省", "杭州市", "淳安县"]
    assert "禾丰膳食有限公司" in event.entities["organisations"]
    assert "米酵菌酸" in event.entities["hazards"]
    assert {"云杉", "木耳"} <= set(event.terms)
    assert (event.genre, event.sentiment, event.severity) == ("incident", "negative", "high")
    assert event.section in [section.name for section in desk.topic.sections]
    assert [row["id"] for row in event_stories(desk.store, event.id)] == ["post", "school", "cause"]
    assert [each.id for each in desk.events(place="杭州市")] == [event.id]
    assert [each.genre for each in desk.events()].count("inspection") == 2


def test_an_event_keeps_its_id_and_name_as_it_grows(desk):
    desk.add("first", SCHOOL[0])
    desk.analyse()
    before = desk.event("first")
    desk.wait(24 * 4)
    desk.add("later", SCHOOL[1])
    desk.add("honey", HONEY[0])
    desk.analyse()

    after = desk.event("later")
    assert (after.id, after.title, after.created) == (before.id, before.title, NOW)
    assert (after.updated, after.stories) == (desk.now, 2)


def test_the_same_words_months_later_are_another_event(desk):
    desk.add("spring", SCHOOL[0], hours=24 * 120)
    desk.add("summer", SCHOOL[1])
    desk.analyse()
    assert desk.groups() == [["spring"], ["summer"]]


def test_notices_on_one_template_from_two_provinces_stay_apart(desk):
    for province, goods in (("湖南省", "腊肠、米粉和剁椒"), ("吉林省", "人参、松子和冷面")):
        body = f"{province}市场监督管理局组织监督抽检，发现{goods}等样品不合格，已责令查清产品流向，采取措施控制风险。"
        desk.add(province, (f"{province}通报6批次不合格食品", body))
    desk.analyse()
    assert len(desk.groups()) == 2


def test_sharing_a_city_does_not_make_one_event(desk):
    desk.add("rule", ("澜川市外卖管理办法征求意见", "澜川市市场监督管理局起草了外卖管理办法，澜川市民可以提出意见。"))
    desk.add("case", ("澜川市一烧烤店用鸭肉冒充羊肉被罚", "澜川市市场监督管理局查明，澜川市一家烧烤店用鸭肉冒充羊肉。"))
    desk.analyse()
    assert len(desk.groups()) == 2


def test_only_everything_reaches_documents_over_a_year_old(desk):
    desk.add("old", SCHOOL[0], hours=24 * 900)
    assert desk.analyse().documents == 0
    assert desk.analyse(everything=True).documents == 1
    assert desk.analyse(everything=True).documents == 0


def test_a_backlog_does_not_keep_fresh_news_waiting(desk):
    for number in range(5):
        desk.add(f"old{number}", chatter(number), hours=24 * 20)
    desk.add("fresh", SCHOOL[0])
    progress = desk.analyse(at_most=2)
    assert (progress.documents, progress.alerts, progress.more) == (2, 1, True)
    assert not desk.analyse().more


def test_newer_counts_replace_older_ones(desk):
    for reposts in (10, 500):
        desk.add("post", chatter(1), reposts=reposts)
        desk.analyse()
    assert (desk.event("post").documents, desk.event("post").reposts) == (1, 500)


def test_an_earlier_copy_that_arrives_late_becomes_the_first_source(desk):
    desk.add("copy", SCHOOL[0], site="portal.example")
    desk.analyse()
    id = desk.event("copy").id
    desk.add("original", SCHOOL[0], hours=5)
    desk.analyse(at_most=1)
    desk.analyse()

    event = desk.event("original")
    assert (event.id, event.documents, event.stories, event.first.site) == (id, 2, 1, "paper.example")


def test_hidden_documents_leave_their_event_and_can_return(desk):
    desk.add("a", SCHOOL[0], hours=2)
    desk.add("b", SCHOOL[1])
    desk.analyse()
    keys = {id: row["key"] for id, row in desk.rows().items()}

    set_hidden(desk.store, {keys["a"]: True})
    desk.analyse()
    assert [(event.title, event.documents) for event in desk.events()] == [(SCHOOL[1][0], 1)]
    set_hidden(desk.store, {keys["b"]: True})
    desk.analyse()
    assert desk.events() == []
    assert daily_counts(desk.store, "food_safety", NOW, NOW)[0].documents == 0
    set_hidden(desk.store, dict.fromkeys(keys.values(), False))
    desk.analyse()
    assert [event.documents for event in desk.events()] == [2]


def test_ranks_are_the_sum_of_their_parts(desk):
    desk.add("quiet", SCHOOL[0], hours=2)
    desk.add("shared", HONEY[0], hours=2, reposts=5000, comments=800)
    desk.add("stale", SALMON[0], hours=24 * 12)
    desk.analyse()

    assert [event.title for event in desk.events()] == [HONEY[0][0], SCHOOL[0][0], SALMON[0][0]]
    rank = desk.events()[0].rank
    assert list(rank.parts) == ["time", "spread", "reposts", "comments"]
    assert rank.total == pytest.approx(sum(rank.parts.values()))
    rows = desk.rows().values()
    assert sorted(rows, key=lambda row: row["rank"]) == sorted(rows, key=lambda row: story_rank(row, NOW).total)


def test_a_reprint_on_a_top_site_lifts_its_story(desk):
    desk.add("original", SCHOOL[0], hours=3)
    desk.analyse()
    before = desk.rows()["original"]
    desk.add("copy", SCHOOL[0], site="portal.example")
    desk.analyse()
    after = desk.rows()["original"]
    assert after["rank"] > before["rank"]
    assert story_rank(after, NOW).parts["spread"] > story_rank(before, NOW).parts["spread"] + 0.06


def test_a_date_in_the_future_is_not_believed(desk):
    desk.add("a", SCHOOL[0], hours=-24 * 400)
    desk.analyse()
    assert desk.event("a").last_time == NOW


def test_an_old_document_found_today_is_not_on_todays_list(desk):
    desk.add("old", HONEY[0], hours=24 * 9)
    desk.analyse()
    period = "food_safety", NOW - timedelta(days=1), NOW + timedelta(minutes=1)
    assert top_events(desk.store, *period) == []
    assert [(event.title, event.updated) for event in desk.events()] == [(HONEY[0][0], NOW)]


def test_daily_counts_cover_quiet_days(backend, desk):
    desk.add("a", SCHOOL[0], hours=13)  # 23:40 in China, the day before.
    desk.add("copy", SCHOOL[0], hours=12, site="portal.example")
    desk.add("b", "这家的蜂蜜太好吃了，好开心，强烈推荐！")
    desk.analyse()

    days = daily_counts(desk.store, "food_safety", NOW - timedelta(days=2), NOW)
    assert [(day.documents, day.stories) for day in days] == [(0, 0), (1, 1), (2, 1)]
    assert days[2].sentiments == {"positive": 1, "neutral": 0, "negative": 1}
    assert sum(days[1].sections.values()) == 1


def test_expiry_removes_events_with_their_alerts(desk):
    desk.add("a", SCHOOL[0])
    desk.analyse()
    id = desk.event("a").id
    expire_analysis(desk.store, "food_safety", NOW)
    assert len(desk.alerts()) == 1
    expire_analysis(desk.store, "food_safety", NOW + timedelta(days=1))
    assert (get_event(desk.store, id, NOW), desk.alerts()) == (None, [])


@pytest.mark.parametrize(
    "text", ["😀", "。", "123", "#", "a" * 50_000, "中毒" * 50_000, ("只有标题", "")], ids=range(7)
)
def test_a_document_with_no_usable_words_still_gets_an_event(desk, text):
    desk.add("odd", text, hours=None, site=None)
    desk.add("news", HONEY[0])
    desk.analyse()
    assert desk.groups() == [["news"], ["odd"]]
    assert desk.event("odd").title
