"""Marks and proposals, on synthetic texts."""

import json
from datetime import datetime

import docx
import pytest

from opinion.examples import read_examples
from opinion.ingest import ingest
from opinion.model import CHINA, Document
from opinion.store import proposals
from opinion.store.feedback import mark_document, marked
from opinion.store.rescoring import rescore
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.topic_edits import create_topic
from opinion.store.topics import current_topic
from opinion.topics.errors import TopicError
from opinion.topics.learning import Proposal, propose_terms
from opinion.topics.loading import load_topic
from opinion.topics.tempering import tempered

NOW = datetime(2026, 6, 1, tzinfo=CHINA)
FIRES = [
    ("一辆电动车自燃", "记者获悉，车辆充电时电芯短路，随后冒烟，消防员赶到扑灭。"),
    ("地库电动车自燃殃及邻车", "记者看到，起因是电芯短路，电池包冒烟后烧毁。"),
    ("高速上电动车自燃", "记者采访得知，底盘磕碰导致电池包破损、电芯短路。"),
    ("电动车自燃调查结果公布", "厂家告诉记者，电池包进水引起冒烟，将更换电芯。"),
]
UNSEEN = ("电池包冒烟", "检测显示电芯短路，车主要求更换电池包。")
GAME = ("手游更新电动车自燃玩法", "玩家在新赛季副本里触发电动车自燃，可领取皮肤和道具礼包。")
SAME_GAME = ("新赛季副本攻略", "玩家遇到电动车自燃时别慌，通关副本可得皮肤、道具礼包。")


@pytest.fixture
def ev(backend, store, config):
    create_topic(store, "ev", config, keywords=["电动车自燃"])
    return lambda: current_topic(store, "ev", config)


def mark(store, name, config, title, body, relevant):
    ingest(store, current_topic(store, name, config), [Document(name, body, NOW, title)], NOW, keep_all=True)
    (key,) = (row["key"] for row in store.find(DOCUMENTS))
    mark_document(store, config, key, relevant)


def test_a_mark_decides_its_text_and_sways_texts_like_it(store, config, ev):
    assert ev().judge(*SAME_GAME).relevant
    mark(store, "ev", config, *GAME, False)
    assert marked(store, "ev", *GAME) is False and marked(store, "ev", *SAME_GAME) is None
    assert ev().judge(*GAME).relevance == 0 and not ev().judge(*SAME_GAME).relevant
    assert all(ev().judge(*text).relevant for text in FIRES)
    mark(store, "ev", config, *GAME, None)
    assert ev().judge(*GAME).relevant and ev().judge(*SAME_GAME).relevant


def test_a_relevant_mark_teaches_words_that_explain_later_judgments(store, config, ev):
    mark(store, "ev", config, "电池包突然冒烟", "检测显示电芯短路，车主要求退车。", True)
    judgment = ev().judge(*UNSEEN)
    assert judgment.relevant and "短路" in judgment.terms
    assert not ev().judge("车展开幕", "本届车展有百款新车亮相。").relevant


def test_a_marked_document_is_hidden_through_a_rescore_and_can_come_back(store, config, ev):
    ingest(store, ev(), [Document("ev", GAME[1], NOW, GAME[0])], NOW, keep_all=True)
    (key,) = (row["key"] for row in store.find(DOCUMENTS))
    mark_document(store, config, key, False)
    list(rescore(store, ev()))
    assert store.get(DOCUMENTS, key)["hidden"]
    mark_document(store, config, key, True)
    assert not store.get(DOCUMENTS, key)["hidden"] and store.get(DOCUMENTS, key)["relevance"] == 1


def test_proposals_come_with_evidence_and_leave_out_common_and_known_words(store, config, ev):
    found = {each.term: each for each in proposals.learn(store, "ev", config, FIRES)}
    assert {"短路", "冒烟"} <= found.keys() and not {"记者", "电动车自燃"} & found.keys()
    assert "in 3 of 4 documents" in found["短路"].evidence and "电芯短路" in found["短路"].examples[0]


def test_counter_examples_lower_a_word_and_add_their_own(store, config, ev):
    against = [("厨房油锅冒烟", "锅里冒烟了"), ("油锅烧干", "夜里满屋冒烟")]
    found = {each.term: each.weight for each in proposals.learn(store, "ev", config, FIRES, against)}
    assert found["短路"] > 2 * found["冒烟"] > 0 > found["油锅"]


def test_weights_are_lowered_when_the_keywords_already_find_the_examples(topic_of):
    offered = [Proposal("短路", 0.5, ""), Proposal("油锅", -0.5, "")]
    weights = [
        [each.weight for each in tempered(offered, topic_of(f'keywords = ["{keyword}"]'), examples)]
        for keyword, examples in [("电动车自燃", FIRES * 2), ("热失控", [("", f"第{n}起事故") for n in range(8)])]
    ]
    assert weights == [[0.15, -0.5], [0.5, -0.5]]


def test_a_reprint_is_no_second_example():
    assert propose_terms([FIRES[0], ("转载", FIRES[0][1]), GAME], lambda word: word in "电动车自燃") == []


def test_english_phrases_are_proposed():
    texts = [
        ("Car fire", "Officials said that thermal runaway caused the fire, and people left the building."),
        ("Garage closed", "People were told of thermal runaway in a battery, officials said."),
        ("Bus burns", "A battery went into thermal runaway. Officials moved people away."),
    ]
    found = {each.term for each in propose_terms(texts, lambda _: False)}
    assert "thermal runaway" in found and not {"officials", "people"} & found


def test_accepted_terms_go_into_the_owl_file_and_rejected_ones_stay_out(store, config, ev, home):
    ingest(store, ev(), [Document("ev", body, NOW, title) for title, body in FIRES], NOW)
    assert not ev().judge(*UNSEEN).relevant
    offered = [each.term for each in proposals.expand(store, "ev", config)]
    proposals.reject(store, "ev", ["冒烟"])
    path = proposals.accept(store, "ev", config, [term for term in offered if term != "冒烟"])
    assert path == home / "topics" / "ev.owl" and "短路" in path.read_text(encoding="utf-8")
    assert "短路" not in (home / "topics" / "ev.owl.bak").read_text(encoding="utf-8")
    assert ev().judge(*UNSEEN).relevant and load_topic("ev").judge(*UNSEEN).relevant
    assert not {"冒烟", "短路"} & {each.term for each in proposals.expand(store, "ev", config)}
    with pytest.raises(TopicError, match="Not proposed: 飞机"):
        proposals.accept(store, "ev", config, ["飞机"])


def test_a_shipped_topic_takes_terms_in_a_copy_of_its_ontology(store, config):
    before = load_topic("food_safety")
    offered = [Proposal("红曲毒", 0.9, "new"), Proposal("蘇丹紅", 0.9, "known")]
    assert proposals.propose(store, "food_safety", config, offered) == offered[:1]
    with pytest.raises(TopicError, match="not a class"):
        proposals.accept(store, "food_safety", config, ["红曲毒"], parent="苏丹红")
    proposals.accept(store, "food_safety", config, ["红曲毒"], parent="生物毒素")
    after = load_topic("food_safety")
    assert after.ontology.terms.pop("红曲毒").section == "毒素与污染物"
    assert after.ontology.terms == before.ontology.terms and after.sources == before.sources


def test_from_keywords_to_a_taught_topic_on_the_command_line(opinion, tmp_path):
    lines = (json.dumps({"id": number, "title": title, "body": body}) for number, (title, body) in enumerate(FIRES))
    (examples := tmp_path / "examples.jsonl").write_text("\n".join(lines))
    assert "keywords 2" in opinion("topic", "new", "ev", "电动车自燃,热失控").stdout
    assert "Off topic" in opinion("topic", "judge", "ev", *UNSEEN).stdout
    assert "短路  in 3 of 4 documents" in opinion("topic", "learn", "ev", examples).stdout
    opinion("topic", "accept", "ev", "--all")
    assert "On topic" in opinion("topic", "judge", "ev", *UNSEEN).stdout
    opinion("import", examples, "--topic", "ev")
    assert "Marked as irrelevant: 一辆电动车自燃" in opinion("mark", "0", "irrelevant", "--topic", "ev").stdout
    assert "no stored document 9" in opinion("mark", "9", "relevant", "--topic", "ev", check=False).stderr


def test_check_names_each_fault_and_fails(opinion, write):
    write("ev.toml", 'keywords = {alternative = ["电池起火"], excluded = ["电池"]}')
    write("empty.toml", "")
    result = opinion("topic", "check", check=False)
    assert result.returncode == 1 and "campus: terms" in result.stdout
    assert '"电池起火" can never match, since "电池" is excluded' in result.stderr
    assert "empty: keywords.alternative: the topic has no terms" in result.stderr


def test_an_example_needs_only_its_text_and_other_files_are_passed_over(tmp_path):
    (folder := tmp_path / "examples" / "五月").mkdir(parents=True)
    (folder / "a.csv").write_text("正文,时间\n电池起火,昨天", encoding="utf-8")
    for name in ("Thumbs.db", "b.doc", "c.txt"):
        (folder / name).write_text(" ")
    notes = []
    assert read_examples([folder.parent], notes.append) == [("", "电池起火")]
    assert ["b.doc is left out" in notes[0], "c.txt is left out" in notes[1], len(notes)] == [True, True, 2]


def test_examples_may_be_a_folder_of_saved_documents(opinion, write, tmp_path):
    write("ev.toml", 'keywords = ["电动车自燃"]')
    (folder := tmp_path / "examples").mkdir()
    (folder / "a.txt").write_text("\n".join(FIRES[0]), encoding="utf-8")
    page = "<h1>{}</h1><p>{}</p><p>物业表示，事发时地库内没有人员，受损车辆已经拖走，赔偿事宜仍在协商之中。</p>"
    (folder / "b.html").write_text(page.format(*FIRES[1]), encoding="utf-8")
    document = docx.Document()
    document.add_paragraph(FIRES[2][1])
    document.save(folder / "c.docx")
    assert "短路  in 3 of 3 documents" in opinion("topic", "learn", "ev", folder, "--accept").stdout
    assert "短路" in load_topic("ev").ontology.terms
