"""The shipped topics, on synthetic texts."""

import gzip
import subprocess
import sys

import owlready2
import pytest

from opinion.topics.checking import doubts_about, faults_of
from opinion.topics.compiled import compile_ontology, compiled_name
from opinion.topics.files import TopicText, shipped_folder
from opinion.topics.loading import load_topic

NAMES = ("food_safety", "climate_change", "campus")
ARTICLES = [
    ("food_safety", "三批次辣椒粉检出苏丹红", "市场监管局通报，抽检发现三批次辣椒粉含有苏丹红，已责令下架召回。"),
    ("food_safety", "幼兒園二十人食物中毒", "衛生局表示，幼童吃完午餐後出現嘔吐、腹瀉，已將食材送驗。"),
    ("food_safety", "", "昨天点的外卖里吃出一只蟑螂，肉还是变质的，拉了一晚上肚子，商家不认账"),
    (
        "food_safety",
        "Cheese recalled over listeria fears",
        "A dairy has recalled three batches of soft cheese after tests found listeria. Four people are in hospital.",
    ),
    (
        "food_safety",
        "Dozens ill after wedding lunch",
        "Forty guests were treated for food poisoning, with vomiting and diarrhoea. Inspectors closed the restaurant "
        "kitchen and took samples of the chicken.",
    ),
    ("climate_change", "全国碳市场扩围", "钢铁、水泥行业今年纳入碳排放权交易，覆盖的温室气体排放将明显增加。"),
    (
        "climate_change",
        "Last year was the hottest on record",
        "Global temperatures stood well above pre-industrial levels as greenhouse gas emissions rose, scientists said.",
    ),
    ("campus", "多所高校延长研究生学制", "今年起，十余所大学把硕士研究生学制改为三年，学费和奖学金标准不变。"),
    (
        "campus",
        "University raises tuition as students protest",
        "Undergraduates will pay more from next semester. The student union said that scholarships had not kept up.",
    ),
    (None, "夯实粮食安全根基", "今年秋粮丰收在望，各地建设高标准农田，保障国家粮食安全，粮食产量再创新高。"),
    (None, "一批羽绒服抽检不合格", "市场监管局通报，12批次羽绒服和童装的含绒量不合格，已责令下架。"),
    (None, "中央气象台发布寒潮预警", "受冷空气影响，明天北方大部降温，局地有雨雪，平均气温较常年偏低。"),
    (None, "小学新学期开学", "全市中小学今天开学，小学生在家长陪同下走进校园，班主任发放了新课本。"),
    (None, "化学生产装置完成检修", "该公司扩大学习交流范围，提高校验精度，装置运行平稳。"),
    (
        None,
        "Drought threatens food security",
        "Aid agencies warned of famine as food prices rose and the harvest failed.",
    ),
    (
        None,
        "Carmaker recalls 9,000 vehicles",
        "The recall covers a faulty brake pipe. Dealers will replace it for free.",
    ),
    (
        None,
        "Business climate improves",
        "Firms see a better investment climate, said a professor at a local university.",
    ),
    (None, "A roast chicken for Sunday", "This recipe needs butter, bread and one chicken. Serve the meal with wine."),
]


@pytest.fixture(scope="module")
def topics():
    return {name: load_topic(str(shipped_folder() / f"{name}.toml")) for name in NAMES}


@pytest.mark.parametrize(("subject", "title", "body"), ARTICLES)
def test_an_article_is_on_its_own_topic_alone(topics, subject, title, body):
    assert {name for name, topic in topics.items() if topic.judge(title, body).relevant} == {subject} - {None}


def test_a_judgment_is_explained_by_preferred_names_strongest_first(topics):
    topic = topics["food_safety"]
    terms = topic.judge("猪肉检出克伦特罗", "两批次猪肉含瘦肉精。").terms
    assert next(iter(terms)) == "瘦肉精"
    assert sum(terms.values()) == pytest.approx(1, abs=0.001)
    assert topic.section_of(terms) == "非法添加物"
    assert (topic.role_of("瘦肉精"), topic.role_of("猪肉"), topic.role_of("蒙牛")) == (
        "hazard",
        "product",
        "organisation",
    )
    assert topic.is_serious("瘦肉精") and not topic.is_serious("猪肉")


def test_anchors_are_graded(topics):
    anchors = ["奶粉检出三聚氰…", "某品牌奶粉涨了…", "夜宵该吃点什么…", "男篮客场险胜对…"]
    relevances = [topics["food_safety"].judge_anchor(anchor).relevance for anchor in anchors]
    assert relevances == sorted(set(relevances), reverse=True)
    assert relevances[0] > 0.9 and relevances[-1] < 0.02


@pytest.mark.parametrize("anchor", ["", "详细", "下一页", "Read more"])
def test_an_anchor_that_says_nothing_is_unlikely(topics, anchor):
    assert all(topic.judge_anchor(anchor).relevance < 0.05 for topic in topics.values())


@pytest.mark.parametrize("name", NAMES)
def test_a_shipped_topic_is_complete(topics, name):
    topic = topics[name]
    assert [*faults_of(topic), *doubts_about(topic)] == []
    assert len(topic.ontology.terms) > 200 and len(topic.sections) > 5 and len(topic.sources) > 10
    assert all(term.english and not term.name.isascii() for term in topic.ontology.terms.values())


@pytest.mark.parametrize("name", NAMES)
def test_a_shipped_ontology_is_plain_owl(name):
    with (shipped_folder() / f"{name}.owl").open("rb") as file:
        ontology = owlready2.World().get_ontology("urn:test").load(fileobj=file)
    assert all(individual.is_a and individual.label for individual in ontology.individuals())
    assert all(relation.domain and relation.range for relation in ontology.object_properties())
    assert len(list(ontology.individuals())) > 150 and len(list(ontology.object_properties())) > 3


@pytest.mark.parametrize("name", NAMES)
def test_the_compiled_form_is_current(name):
    owl = TopicText(name, (shipped_folder() / f"{name}.owl").read_text(encoding="utf-8"))
    shipped = (shipped_folder() / compiled_name(name)).read_bytes()
    assert gzip.decompress(shipped) == gzip.decompress(compile_ontology(owl)), "Run python -m training.relevance"


def test_judging_imports_no_heavy_library():
    script = (
        "import sys; from opinion.topics.loading import load_topic; load_topic('campus').judge('高校招生', '大学扩招');"
        "print(sorted({'owlready2', 'rdflib', 'jieba', 'numpy'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
