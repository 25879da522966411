"""Which texts are copies of one story. Every text here is synthetic."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinion.stories.confirmation import are_copies
from opinion.stories.fingerprints import fingerprints
from opinion.stories.wording import Wording
from tests.store.samples import prose

NOTICE = """近日，{city}市市场监督管理局组织开展了食品安全监督抽检，共抽取样品{count}批次，现将有关情况通告如下。
标称{firm}食品有限公司生产的{product}，经检验菌落总数不符合食品安全国家标准规定，检验结论为不合格。
对抽检中发现的不合格食品，市场监管部门已责令生产经营者查清产品流向，采取下架召回等措施控制风险，并依法予以查处。
特别提醒广大消费者注意饮食安全，在正规可靠的渠道购买所需食品并保存购物凭证，看清外包装上的生产日期和保质期。
如在市场上发现被通告的不合格食品，可以拨打投诉举报热线进行反映，监管部门将及时核查处置。"""
FACTS = {"city": "临江", "count": "320", "firm": "青禾", "product": "酱油"}
RECALL = """{firm} Foods Inc of Alder County is recalling {count} cases of soft cheese because it may be contaminated
with listeria, an organism that can cause serious infections in children and elderly people. The cheese was sold in
grocery stores across the region, and the problem came to light during routine testing by the state laboratory.
No illnesses have been reported so far. Consumers who bought the product are urged to return it for a full refund."""
POST = "学校食堂今天中午的红烧肉里吃出了钢丝球，找了经理也没人管，大家注意一下"
DISCLAIMER = "特别声明：以上内容为自媒体平台用户上传并发布，本平台仅提供信息存储服务，不代表本网站的观点和立场。"


def merged(one, other, titles=("", "")):
    proposed = set(fingerprints(one)) & set(fingerprints(other))
    return bool(proposed) and are_copies(Wording(titles[0], one), Wording(titles[1], other))


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.rpartition("\n")[0],
        lambda text: f"原标题：抽检通告\n{text}\n（责任编辑：王某）",
        lambda text: text.replace("，", ", ").replace("\n", ""),
        lambda text: text.replace("320", "三百二十"),
        lambda text: text.replace("320", "３２０").replace("监督", "監督").replace("检", "檢"),
        lambda text: text.replace("特别提醒", "同时提示").replace("及时", "尽快"),
    ],
    ids=["trimmed", "credited", "punctuation", "numerals", "script", "reworded"],
)
def test_a_reprint_is_a_copy(edit):
    text = NOTICE.format(**FACTS)
    assert merged(text, edit(text), ("临江通告抽检结果", "注意！这款酱油不合格"))


def test_two_reprints_with_their_own_credits_are_copies():
    text = NOTICE.format(**FACTS)
    assert merged(f"晨光网讯（记者 张某）{text}\n来源：第1观察", f"东江日报消息（记者 李某某）{text}\n来源：第2观察")


@pytest.mark.parametrize("fact", [{"city": "望海"}, {"count": "286"}, {"firm": "金穗源"}, {"firm": "青山"}], ids=str)
def test_notices_on_one_template_stay_apart(fact):
    assert not merged(NOTICE.format(**FACTS), NOTICE.format(**FACTS | fact))


@pytest.mark.parametrize("titles", [("一批次酱油不合格", "一批次陈醋不合格"), ("", "")])
def test_notices_about_different_products_stay_apart(titles):
    assert not merged(NOTICE.format(**FACTS), NOTICE.format(**FACTS | {"product": "陈醋"}), titles)


def test_english():
    text = RECALL.format(firm="Meadow", count="1,200")
    assert merged(text, f"ALDER (Wire) - {text.rpartition('Consumers')[0]}")
    assert merged(text, text.replace("1,200", "1200").upper())
    assert not merged(text, RECALL.format(firm="Brook", count="1,200"))
    assert not merged(text, RECALL.format(firm="Meadow", count="90"))


def test_short_posts():
    assert merged(POST, f"太吓人了 //@用户:{POST} http://t.example/abc [怒]")
    assert merged("这家店的外卖吃出了虫子", "这家店的外卖吃出了虫子！！")
    assert merged("米饭夹生，菜也凉了，没人管", "同感//@用户:米饭夹生，菜也凉了，没人管")
    assert not merged(POST, POST.replace("红烧肉", "麻辣烫"))
    assert not merged("#某某食堂被曝卫生问题引发热议# 太可怕了", "#某某食堂被曝卫生问题引发热议# 必须严查")


@pytest.mark.parametrize(
    "text", ["", " \n", "。。。！", "转发微博", "加油加油，大家加油！", "[赞][赞] http://t.example/abcdefghijk"]
)
def test_texts_with_nothing_to_say_form_no_story(text):
    assert not merged(text, text)


def test_a_quotation_is_not_a_copy():
    assert not merged(POST, "".join(prose(1)) + POST)


def test_a_shared_disclaimer_is_not_a_story():
    assert not merged(DISCLAIMER, DISCLAIMER, ("视频：后厨老鼠乱窜", "图集：早市蔬菜抽样"))
    assert merged(DISCLAIMER, DISCLAIMER, ("视频：后厨老鼠乱窜", "后厨老鼠乱窜（视频）"))


def test_long_repetitive_text():
    text = "食品安全" * 20_000
    assert all(len(value) == 16 for value in fingerprints(text))
    assert merged(f"{POST}。{text}", f"{POST}。{text}")


PIECES = st.lists(st.sampled_from([*prose(2, 4), "3日", "4日", "1.2.3", "十", "甲市", "乙市", "9" * 400, "ab ", "٣"]))


@given(PIECES, PIECES)
def test_the_answer_is_the_same_either_way_round(one, other):
    one, other = (Wording("", "".join(prose(3, 5) + pieces)) for pieces in (one, other))
    assert are_copies(one, other) == are_copies(other, one)
    assert are_copies(one, one)
