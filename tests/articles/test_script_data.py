"""Articles that a script would put on the page."""

import json
from html import escape
from urllib.parse import quote

import pytest

from tests.articles.pages import SITE, TEXT, TITLE, day, document, page, paragraphs, read, shell

MARKUP = paragraphs()
STORY = {"title": TITLE, "publishTime": "2024-03-12 08:41:00", "content": MARKUP}
OTHER = {
    "title": "菜市场要搬家",
    "publishTime": "2025-01-01",
    "content": "<p>老城区的菜市场下月搬到河对岸，摊位费减免半年。</p>",
}
STATE = {"tip": "登录后可以收藏文章，还能领取阅读积分。", "more": [OTHER, OTHER], "page": {"article": STORY}}
BLOCKS = [block for text in TEXT for block in ({"type": "text", "value": text}, {"type": "img", "value": "/1.jpg"})]
LINKED = {"@type": "NewsArticle", "headline": TITLE, "datePublished": "2024-03-12", "articleBody": "\n".join(TEXT)}


@pytest.mark.parametrize(
    "script",
    [
        f"<script>window.__STATE__ = {json.dumps(STATE)};</script>",
        f'<script id="__NEXT_DATA__" type="application/json">{json.dumps(STATE, ensure_ascii=False)}</script>',
        f"<script>window.data = JSON.parse({json.dumps(json.dumps(STATE))})</script>",
        f'<script type="application/json">{quote(json.dumps(STATE))}</script>',
        f'<script type="application/ld+json">{json.dumps(LINKED)}</script>',
        f"<script>var d = {json.dumps({**STORY, 'content': BLOCKS})}</script>",
        f"<script>var d = {json.dumps({**STORY, 'content': TEXT})}</script>",
        f"<script>var d = {json.dumps({**STORY, 'content': [{'children': [{'text': t}]} for t in TEXT]})}</script>",
        f"<script>var d = {json.dumps({**STORY, 'content': escape(MARKUP)})}</script>",
        f"<script>var d = {json.dumps({'result': {'meta': {**STORY, 'content': 0}, 'html': MARKUP}})}</script>",
        f"<script>// it's inlined\nvar doc = {{title: '{TITLE}', pubDate: 1710204060000, body: `{MARKUP}`}};</script>",
        f"<script>var title = '{TITLE}'; var pubtime = '2024-03-12'; var content = '{MARKUP}';</script>",
        f'<div id="app" data-page="{escape(json.dumps(STATE))}"></div><script src="/app.js"></script>',
    ],
)
@pytest.mark.parametrize("frame", [document, shell])
def test_a_shell_with_its_data(frame, script):
    article = read(frame(f'<div id="root">正在加载</div>{script}', SITE))
    assert (article.kind, article.problem, article.title, day(article)) == ("article", None, TITLE, "2024-03-12")
    assert article.body.splitlines() == TEXT


@pytest.mark.parametrize(
    "body",
    [
        "<script>" + "".join(f"document.write('<p>{text}</p>');" for text in TEXT) + "</script>",
        f"<div id='c'>加载中...</div><script>$('#c').html('{MARKUP}')</script>",
        "<script>c.innerHTML = " + " + ".join(f'"<p>{text}<\\/p>"' for text in TEXT) + "</script>",
        f'<textarea style="display:none">{escape(MARKUP)}</textarea>',
        f"<template>{MARKUP}</template>",
        f'<script type="text/template">{MARKUP}</script>',
        f"<noscript>{MARKUP}</noscript>",
        f"<p>{TEXT[0]}</p><script>var full = {json.dumps({'content': MARKUP})}</script>",
    ],
)
def test_a_headline_with_its_text_held_back(layout, body):
    article = read(page(layout, body=body))
    assert (article.title, day(article), article.body.splitlines()) == (TITLE, "2024-03-12", TEXT)


def test_a_short_article_is_not_replaced_by_other_data(layout):
    data = {"comments": [{"content": text} for text in TEXT[1:]], "next": {**OTHER, "content": paragraphs(TEXT[1:])}}
    article = read(page(layout, body=f"<p>{TEXT[0]}</p>", after=f"<script>var d = {json.dumps(data)}</script>"))
    assert article.body == TEXT[0]


def test_a_wechat_article():
    sections = "".join(f"<section><section><span>{text}</span></section></section>" for text in TEXT)
    html = document(
        f'<div id="js_article"><h1 class="rich_media_title" id="activity-name"> {TITLE} </h1><div id="meta_content">'
        '<span>原创</span> <span>苏晚</span> <a id="js_name" href="javascript:void(0);">临川食安</a>'
        '<div style="display:none"><p>功能介绍 发布临川区的食品安全消息，欢迎关注。</p></div>'
        '<em id="publish_time"></em></div>'
        f'<div id="js_content" style="visibility: hidden;">{sections}</div><div>预览时标签不可点</div></div>'
        '<div class="weui-dialog"><p>微信扫一扫，使用小程序。</p></div>'
        "<script>var nickname = htmlDecode(\"临川食安\"); var createTime = '2024-03-12 08:41';</script>",
        head_title="",
        head=f'<meta property="og:title" content="{TITLE}"><meta name="author" content="苏晚">',
    )
    article = read(html, "https://mp.weixin.qq.com/s/Vd3kQm9aXw")
    assert (article.title, day(article), article.byline, article.credit) == (TITLE, "2024-03-12", "苏晚", "临川食安")
    assert article.body.splitlines() == TEXT
