import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinion.analysis.data import shipped_rows
from opinion.analysis.entities import organisations
from opinion.analysis.labels import GENRES, SENTIMENTS, label
from opinion.analysis.passages import headline_of, passages_of, sentences
from opinion.analysis.places import full_place_name, named_places
from opinion.analysis.reading import read_document
from opinion.analysis.sentiment import sentiment_of
from opinion.analysis.summaries import summary_of
from opinion.analysis.vectors import Vocabulary
from opinion.analysis.wording import CASUALTIES, DEATHS, ROUTINE, SERIOUS, Wording
from opinion.text.normalise import normalise


def document(title, body):
    return {"title": title, "body": body, "kind": "article", "terms": {}, "time": 1.7e9, "first_seen": 1.7e9}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("淳安县一家餐馆", ["浙江省/杭州市/淳安县"]),
        ("四川泸定发生地震", ["四川省", "四川省/甘孜藏族自治州/泸定县"]),
        ("廣東省深圳市", ["广东省", "广东省/深圳市"]),
        ("北京市朝阳区", ["北京市", "北京市/朝阳区"]),
        ("长春朝阳区", ["吉林省/长春市", "吉林省/长春市/朝阳区"]),
        ("海淀区", ["北京市/海淀区"]),
        ("广西南宁", ["广西壮族自治区", "广西壮族自治区/南宁市"]),
        ("A recall in Shenzhen and Hong Kong", ["广东省/深圳市", "香港特别行政区"]),
        ("朝阳区", []),
        ("迎着朝阳，大同小异，日照充足，来宾很多", []),
        ("晚上海鲜打折", []),
        ("南京路上的兰州拉面", []),
        ("中新网北京5月3日电 北京时间今晨", []),
        ("中山大学", []),
        ("美国佛罗里达州立法", []),
        ("Italian banana", []),
    ],
)
def test_places(text, expected):
    assert ["/".join(place) for place in named_places(normalise(text))] == expected


def test_a_region_is_found_as_users_type_it():
    assert {full_place_name(name) for name in ("杭州", " 杭州市", "Hangzhou", "浙江省杭州市")} == {"杭州市"}
    assert (full_place_name("吉林"), full_place_name("内蒙古"), full_place_name("火星")) == (
        "吉林省",
        "内蒙古自治区",
        None,
    )
    assert len({path.partition("/")[0] for path, _, _ in shipped_rows("places.tsv.gz")}) == 34


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("标称杭州禾丰食品有限公司生产的饼干", ["杭州禾丰食品有限公司"]),
        ("由禾丰食品（上海）有限公司经销", ["禾丰食品（上海）有限公司"]),
        ("记者从成都市市场监督管理局获悉", ["成都市市场监督管理局"]),
        ("他考入了浙江大学", ["浙江大学"]),
        ("很多大学生去了一家医院，向教育部门反映", []),
        ("The Food Standards Agency told Brightwater Foods to act.", ["Food Standards Agency", "Brightwater Foods"]),
    ],
)
def test_organisations(text, expected):
    assert organisations(text) == expected


@pytest.mark.parametrize(
    ("title", "body", "genre", "gravity", "sentiment"),
    [
        ("情况通报", "5月3日，我校23名学生出现呕吐症状，已送医。目前情况平稳。", "incident", CASUALTIES, "negative"),
        ("一家三口误食毒蘑菇 两人死亡", "当地已开展调查。", "incident", DEATHS, "negative"),
        ("某餐馆后厨起火 无人员伤亡", "消防员很快扑灭明火，未造成人员死亡。", "incident", ROUTINE, "negative"),
        ("某品牌召回三批次奶粉", "该公司发布公告。", "inspection", SERIOUS, "negative"),
        ("关于5批次食品不合格情况的通告", "本次抽检样品200批次。", "inspection", ROUTINE, "negative"),
        ("月饼抽检全部合格", "抽检80批次，未检出违禁成分，未发现不合格样品。", "inspection", ROUTINE, "positive"),
        ("预制菜管理办法下月施行", "办法严禁非法添加，规定了标签要求。", "policy", ROUTINE, "neutral"),
        ("网传20人中毒死亡？警方辟谣", "经核实，该消息不实。", "rebuttal", ROUTINE, None),
        ("我校举行食物中毒应急演练", "演练模拟30名学生中毒。", "other", ROUTINE, None),
        ("食品安全宣传周开幕", "活动取得圆满成功，获得市民好评。", "promotion", ROUTINE, "positive"),
        ("一化工厂被罚", "该厂五年前曾发生事故，致3人死亡。", "incident", ROUTINE, "negative"),
        ("市场今日照常营业", "营业时间为早八点至晚六点。", "other", ROUTINE, "neutral"),
        ("Salmonella outbreak sickens 41 in Ohio", "Officials linked it to eggs.", "incident", CASUALTIES, "negative"),
        ("Three dead after listeria outbreak", "The cause is not known.", "incident", DEATHS, "negative"),
        ("Dairy recalls cheese", "No illnesses have been reported.", "inspection", SERIOUS, "negative"),
        ("Agency publishes food safety guidance", "It applies from June.", "policy", ROUTINE, "neutral"),
        ("Students win award for solar breakthrough", "Judges praised it.", "other", ROUTINE, "positive"),
    ],
)
def test_genre_gravity_and_tone_of_news(title, body, genre, gravity, sentiment):
    passages = passages_of(document(title, body))
    wording = Wording(passages)
    assert (wording.genre, wording.gravity(())[0]) == (genre, gravity)
    assert sentiment in (None, sentiment_of(passages, wording))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("今天拿到录取通知书了，太开心了！", "positive"),
        ("這家店太噁心了，氣死我了", "negative"),
        ("一点都不开心", "negative"),
        ("会议将于周三下午在图书馆二楼举行。", "neutral"),
        ("5月3日，该校12名学生因食物中毒住院，目前情况稳定。", "negative"),
        ("I love this bakery, best bread ever!", "positive"),
        ("This is not good at all. Disgusting.", "negative"),
        ("The food safety meeting is on Tuesday.", "neutral"),
        ("The company is recalling two batches of cheese.", "negative"),
    ],
)
def test_sentiment_of_posts(text, expected):
    passages = passages_of(document("", text))
    assert sentiment_of(passages, Wording(passages)) == expected


def test_a_figure_of_speech_is_not_serious():
    assert Wording(passages_of(document("", "早上洗个热水澡，真是爽到爆炸"))).gravity(()) == (ROUTINE, "")


def test_a_post_is_headed_by_its_own_words():
    assert headline_of(document("", "【#某店被查#，已经停业】今天上午……")) == "某店被查 ，已经停业"
    assert headline_of(document("", "天啊！这家店的后厨全是蟑螂。别去了")) == "这家店的后厨全是蟑螂。"


def test_english_sentences_do_not_end_at_abbreviations():
    assert sentences("Dr. Li of the U.S. FDA found 1.5 kg. It was seized.") == [
        "Dr. Li of the U.S. FDA found 1.5 kg.",
        "It was seized.",
    ]


def test_a_summary_takes_the_sentences_on_the_subject():
    filler = "".join(f"这是与此事没有多少关系的第{number}句很长很长的闲话。" for number in range(4))
    body = f"原标题：一个用来占位置的很长的旧标题\n{filler}检验显示这批凉拌木耳含有米酵菌酸。"
    summary = summary_of({"title": "", "body": body}, {"木耳": 1.0})
    assert summary.endswith("米酵菌酸。")
    assert "原标题" not in summary


pieces = st.sampled_from(
    [*"未无 \n。#【】(）3人", "中毒", "死亡", "北京", "有限公司", "大学", "no ", "dead", "Foods", "\x00"]
)
texts = st.lists(pieces | st.text(max_size=3), max_size=30).map("".join)


@given(texts, texts)
def test_any_text_is_read(food_safety, title, body):
    reading = read_document(document(title, body), food_safety, Vocabulary())
    assert reading.labels["sentiment"] in SENTIMENTS
    assert reading.labels["genre"] in GENRES
    assert sum(weight**2 for weight in reading.profile.vector.values()) == pytest.approx(
        1 if reading.profile.vector else 0
    )


def test_every_value_has_both_labels():
    assert all(label(value, "zh") != value != label(value, "en") for value in (*SENTIMENTS, *GENRES))
