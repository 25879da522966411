from opinion.analysis.new_words import find_new_words
from opinion.analysis.study import study
from opinion.analysis.themes import latest_themes, new_words
from opinion.analysis.vectors import Vocabulary
from opinion.store.proposals import open_proposals
from tests.analysis.desk import chatter

DRINK = [
    "超市里芋泥卷卖完了，奶茶店也断货",
    "有人说芋泥卷含糖太高，奶茶要少喝",
    "孩子爱喝芋泥卷，比奶茶还甜",
    "芋泥卷涨价，奶茶店排队",
    "监管部门检查芋泥卷工厂和奶茶原料",
    "这款芋泥卷其实就是奶茶",
]
FISH = [
    "鲈鱼养殖场的池塘",
    "养殖场给鲈鱼换水，池塘干净",
    "池塘里的鲈鱼，养殖场不卖",
    "鲈鱼苗运到养殖场池塘",
    "养殖场池塘捞鲈鱼",
]


def test_a_new_word_needs_varied_neighbours():
    assert [new.word for new in find_new_words(DRINK)] == ["芋泥卷"]
    assert find_new_words(["我们都爱喝芋泥卷饮料"] * 6) == []


def test_a_new_word_weighs_in_events():
    assert "芋泥卷" in Vocabulary(new_words=["芋泥卷"]).vector("芋泥卷涨价", titled=False)[0]


def test_a_study_finds_themes_with_new_words_and_proposes_them(backend, desk, config):
    for number, text in enumerate([*DRINK, *FISH, *FISH[:2]]):
        desk.add(f"n{number}", text + "。" * number if number < 11 else f"{text[::-1]}，{chatter(number, '')}")
    desk.analyse()

    assert study(desk.store, desk.topic, desk.now, config)

    assert new_words(desk.store, "food_safety") == ["芋泥卷"]
    [proposal] = open_proposals(desk.store, "food_safety")
    assert (proposal.term, "in 6 of 13" in proposal.evidence) == ("芋泥卷", True)
    themes = latest_themes(desk.store, "food_safety")
    assert sorted(("芋泥卷" in theme.words[:3], "鲈鱼" in theme.words[:3]) for theme in themes) == [
        (False, True),
        (True, False),
    ]


def test_a_study_waits_for_an_hour_and_for_documents(desk, config):
    def is_due():
        return study(desk.store, desk.topic, desk.now, config)

    assert not is_due()
    desk.add("a", DRINK[0])
    desk.save()
    desk.wait(0.1)
    assert is_due()
    desk.wait(2)
    assert not is_due()
    desk.add("b", DRINK[1])
    desk.save()
    assert is_due()
    assert not is_due()
