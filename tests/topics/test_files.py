"""Definitions, term tables and site weights, as people write them."""

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from opinion.model import OpinionError
from opinion.topics.definition import read_definition, split_words
from opinion.topics.errors import TopicError
from opinion.topics.files import TopicText
from opinion.topics.loading import load_topic
from opinion.topics.sites import read_site_weights
from opinion.topics.term_table import read_term_table


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_definition_in_any_usual_encoding(write, encoding):
    write("mine.toml", 'title = "电动车安全"\r\nkeywords = ["电池起火", "热失控"]\r\n', encoding)
    assert load_topic("mine").title == "电动车安全"


def test_a_definition_with_pasted_spaces_and_a_capital_suffix(write):
    write("mine.TOML", 'keywords\u3000=\xa0["sea\xa0level"]')
    assert load_topic("mine").queries() == ["sea level"]


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('[sites]\n"news.example.org" = 80', 'sites."news.example.org": 80 is not a site weight. Use a number'),
        ("beta = 'high'", "beta: high is not a threshold"),
        ("alpha = nan", "alpha: nan is not a threshold"),
        ("keyword = ['a']", "keyword: there is no such setting here. Use one of title,"),
        ("[keywords]\nany = ['a']", "keywords.any: there is no such setting here. Use one of alternative,"),
        ("[keywords]\nrequired = ['|']", 'keywords.required: "|" holds no word'),
        ("[[watchlist]]\naliases = ['a']", "watchlist[1].name: this is missing"),
        ("[[sources]]\nurl = 'example.org'", "sources[1].url: 'example.org' is not a web address"),
        ("[[sources]]\nurl = 'http://a.test/'\n" * 2, 'sources: two entries are named "http://a.test/"'),
        ("title = 'a'\nkeywords = [“甲”]", "line 2"),
        (
            f"keywords = ['{'长' * 300}']",
            'keywords.alternative: "长长长长长长长长长长长长长长长长长长长长…" is over 200',
        ),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("[sites]\n" + ".".join("a" * 5000) + " = 1", "nested too deeply"),
    ],
    ids=range(13),
)
def test_a_fault_is_named_with_its_place(write, toml, message):
    path = write("mine.toml", toml)
    with pytest.raises(TopicError) as caught:
        load_topic("mine")
    assert str(caught.value).startswith(str(path)) and message in str(caught.value)


def test_the_faults_of_both_files_are_reported_together(write):
    write("mine.toml", "alpha = 2\nbeta = 3")
    write("mine.owl", "<rdf:RDF ")
    with pytest.raises(TopicError, match=r"(?s)toml: alpha.*toml: beta.*owl: this is not valid OWL"):
        load_topic("mine")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("food", "Choose from campus, climate_change, food_safety"),
        ("no/such.toml", "no topic file"),
        ("..", "cannot name"),
    ],
)
def test_an_unknown_topic(name, message):
    with pytest.raises(TopicError, match=message):
        load_topic(name)


@pytest.mark.parametrize("text", ["{", "[]", '{"format": 99}'])
def test_a_broken_model_says_what_to_do(write, text):
    write("campus.model.json", text)
    with pytest.raises(TopicError, match="Delete it"):
        load_topic("campus")


KEYS = st.sampled_from(["title", "alpha", "keywords", "keywords.required", "watchlist", "sites", "sources"])
VALUES = st.recursive(
    st.sampled_from(["1", "-1", "true", "''", "'a|b'", "2026-01-01", "inf"]),
    lambda inner: inner.map("[{}]".format) | st.builds("{{{} = {}}}".format, KEYS | st.just("name"), inner),
)


@given(KEYS, VALUES)
def test_any_toml_is_read_or_refused_clearly(key, value):
    try:
        assert 0 <= read_definition(TopicText("mine.toml", f"{key} = {value}")).alpha <= 1
    except TopicError as error:
        assert str(error).startswith(f"mine.toml: {key.split('.')[0]}")


def test_typed_words_are_split_at_any_usual_mark():
    assert split_words("甲醛，sea level, 2,4-D、乙醇 丙酮；\r\n甲醛") == ("甲醛", "sea level", "2,4-D", "乙醇", "丙酮")


@pytest.mark.parametrize(
    "text",
    [
        "host,weight\nqq.com,1\nexample.org,0.8\n",
        "qq.com,1.0\nexample.org,.8",
        "# 站点\nqq.com,1.0\nexample.org,.8",
        "站点权重表\n\n权重;网站\n100%;https://www.QQ.com/\n0,8;*.example.org\n;\n",
        "qq.com\t1\nexample.org\t０.８\nqq.com\t1",
    ],
)
def test_site_weights(write, text):
    assert read_site_weights(write("sites.csv", text)) == {"qq.com": 1.0, "example.org": 0.8}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("host,weight\nqq.com,80", 'line 2: "80" is not a site weight'),
        ("host,weight\nqq.com,", 'line 2: "" is not a site weight'),
        ("host,weight\n腾讯,1", 'line 2: "腾讯" is not a host'),
        ("host,weight\nqq.com,1\nwww.qq.com,0.5", "line 3: qq.com already has the weight 1.0"),
        ("", "no site weights"),
    ],
)
def test_faulty_site_weights(write, text, message):
    with pytest.raises(OpinionError, match=message):
        read_site_weights(write("sites.csv", text))


def test_a_term_table_in_a_workbook(tmp_path):
    rows = [
        ["电动车词表"],
        [],
        ["类别", "术语", "同义词", "权重", "英文"],
        ["事故 > 火灾", "自燃", "起火、着火", 0.8, "fire"],
        ["", "降价", "", -0.5],
    ]
    with xlsxwriter.Workbook(tmp_path / "terms.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    assert [(t.labels, t.kind, t.parent, t.weight) for t in read_term_table(tmp_path / "terms.xlsx")] == [
        (("事故",), "class", None, 0.6),
        (("火灾",), "class", "事故", 0.6),
        (("自燃", "fire", "起火", "着火"), "individual", "火灾", 0.8),
        (("降价",), "individual", None, -0.5),
    ]


@pytest.mark.parametrize("text", ["自燃\n热失控,0.5\n", "# 词表\n自燃,1\n热失控,0.5", "自燃,事故,,\n热失控,事故,,0.5"])
def test_a_term_table_with_no_header(write, text):
    terms = read_term_table(write("terms.csv", text))
    assert {term.name: term.weight for term in terms if term.name != "事故"} == {"自燃": 1, "热失控": 0.5}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("起\ufffe,1", "control character"),
        ("起火,高", '"高" is not a weight'),
        ("起火\x1b,1", "control character"),
        ("自燃,0.5", "already has the weight"),
    ],
)
def test_a_faulty_term_table_names_the_line(write, row, message):
    with pytest.raises(TopicError, match=f"line 3: .*{message}"):
        read_term_table(write("terms.csv", f"term,weight\n自燃,1\n{row}"))


@pytest.mark.parametrize(
    "text",
    [
        "自燃，#电池#，sea level",
        "自燃、#电池#\nsea level",
        "序号,类别,敏感词\n1,,自燃\n2,,#电池#|sea level",
        '类别,关键词\n,"自燃, #电池#\nsea level"',
    ],
)
def test_several_terms_in_a_row_or_a_cell(write, text):
    assert [term.name for term in read_term_table(write("terms.csv", text))] == ["自燃", "#电池#", "sea level"]


def test_a_comma_inside_a_chemical_name_stays():
    assert split_words("N,N-二甲基甲酰胺,p,p'-DDT,5G,N95,a") == ("N,N-二甲基甲酰胺", "p,p'-DDT", "5G", "N95", "a")


@pytest.mark.parametrize("text", ["自燃,起火\n降价,促销", "1,自燃,0.5\n2,起火,1"])
def test_columns_that_nothing_explains_are_refused(write, text):
    with pytest.raises(TopicError, match="line 1 has several cells, and no header row"):
        read_term_table(write("terms.csv", text))


def test_a_term_that_is_a_class_keeps_its_place(write):
    terms = read_term_table(write("terms.csv", "term,class\n火灾,\n自燃,事故>火灾"))
    assert [(term.name, term.parent) for term in terms] == [("事故", None), ("火灾", "事故"), ("自燃", "火灾")]


@pytest.mark.parametrize(
    "text",
    [
        "qq.com 1\nexample.org: 80%",
        "Weights\n\nqq.com,1\nexample.org,.8\nTotal,1.8",
        "网站,域名,权重\n腾讯,qq.com,1\n例,example.org,0.8",
    ],
)
def test_site_weights_as_people_note_them(write, text):
    assert read_site_weights(write("sites.txt", text)) == {"qq.com": 1.0, "example.org": 0.8}


def test_a_pasted_definition(topic_of):
    assert topic_of('```toml\nkeywords = ["热\u200b失控"]\n```').judge("电池热失控", "").terms


def test_too_many_entries_or_digits(topic_of):
    with pytest.raises(TopicError, match="watchlist: there are over 5,000 entries"):
        topic_of(f"watchlist = '{'、'.join(map(str, range(5001)))}'")
    with pytest.raises(TopicError, match="too many digits"):
        topic_of("alpha = " + "1" * 5000)


def test_what_may_be_the_title_of_a_bare_list_is_pointed_out(write, caplog):
    read_term_table(write("terms.txt", "自燃\n起火"))
    assert not caplog.text
    read_term_table(write("terms.txt", "五月词表\n\n自燃\n起火"))
    assert '"五月词表" is read as a term' in caplog.text
