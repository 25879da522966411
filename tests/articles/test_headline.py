"""The title is the headline as displayed; byline and credit come from the small print."""

import pytest

from tests.articles.pages import SITE, TEXT, TITLE, document, page, paragraphs, read


@pytest.mark.parametrize(
    "head_title",
    [
        SITE,
        "",
        "通知公告",
        f"通知公告-{SITE}",
        f"{SITE} - {TITLE}",
        f"{TITLE[:9]}..._{SITE}",
        "七家食堂整改，你家孩子的学校在列吗",
    ],
)
def test_whatever_the_head_says(layout, head_title):
    article = read(page(layout, head_title=head_title))
    assert (article.title, article.body) == (TITLE, "\n".join(TEXT))


@pytest.mark.parametrize(
    "title",
    [
        "专家解读：检出3-氯丙醇意味着什么",
        "京沪-沪杭高铁盒饭抽检 | 结果公布",
        "食安观察——一碗粉的来路",
        "COVID-19 rules end - what changes now?",
        "停水通知",
        "我校代表团访问北屿大学",
        "他说：“这批油不能再用了。”",
    ],
)
@pytest.mark.parametrize("suffix", ["-民生频道-临川在线", "_临川在线", " | 临川在线"])
def test_its_own_signs_do_not_cut_it(layout, title, suffix):
    assert read(page(layout, title=title, head_title=title + suffix)).title == title


@pytest.mark.parametrize(
    "markup",
    [
        "临川区抽检学校食堂<br>七家被责令整改",
        f'<a href="/a/58213.html">{TITLE}</a>',
        f'<span class="badge">原创</span>{TITLE}',
        f"{TITLE}<small>2024-03-12 08:41</small>",
        "临川区抽检<em>学校食堂</em> 七家被责令整改",
    ],
)
def test_markup_inside_the_headline(layout, markup):
    article = read(page(layout, title=markup, head_title=f"{TITLE}_{SITE}"))
    assert (article.title, article.body) == (TITLE, "\n".join(TEXT))


@pytest.mark.parametrize("head_title", [f"{TITLE}_民生_{SITE}", f"{TITLE}-{SITE}", f"{SITE} | {TITLE}"])
def test_with_no_headline_shown_the_head_loses_its_suffix(head_title):
    assert read(document(f"<div>{paragraphs()}</div>", head_title)).title == TITLE


def test_a_subheading_is_not_the_headline(layout):
    body = f"<h1>一、检查的经过和结果</h1>{paragraphs(TEXT[:3])}<h1>二、下一步安排</h1>{paragraphs(TEXT[3:])}"
    article = read(page(layout, body=body, head_title=SITE))
    assert (article.title, article.body.splitlines()[0]) == (TITLE, "一、检查的经过和结果")


@pytest.mark.parametrize(
    ("dateline", "byline", "credit"),
    [
        ("2024-03-12 来源：临川日报 作者：苏晚", "苏晚", "临川日报"),
        (
            '<span>来源：<a href="/x">临川日报</a></span><span>2024-03-12</span><span>记者 苏晚</span>',
            "苏晚",
            "临川日报",
        ),
        ("发布时间：2024-03-12　信息来源：区市场监管局　浏览次数：12", "", "区市场监管局"),
        ("2024-03-12 来源： 作者： 编辑：何舟", "", ""),
        ("By Mara Quill | March 12, 2024 | Source: Harbour Post", "Mara Quill", "Harbour Post"),
    ],
)
def test_byline_and_credit(layout, dateline, byline, credit):
    article = read(page(layout, dateline=dateline))
    assert (article.byline, article.credit) == (byline, credit)
