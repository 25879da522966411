"""The body is all of the article's text and nothing else."""

import pytest

from tests.articles.pages import DATELINE, TEXT, TITLE, day, document, page, paragraphs, read

WHOLE = "\n".join(TEXT)
FIRST, SECOND = paragraphs(TEXT[:3]), paragraphs(TEXT[3:])
SENTENCE = "因更换阀门，城北片区今晚十一时起停水六小时。"
REMARKS = [
    "我家孩子就在其中一所学校上学，回来总说菜是凉的，希望这次是真的整改，而不是走个过场。",
    "建议把每次抽检的结果都贴在校门口，家长接孩子的时候顺便就能看到，比发通报管用得多。",
    "承包食堂的企业换来换去还是那几家，招标的时候就应该把以往的记录算进去，不能只比价格。",
]


@pytest.mark.parametrize(
    "body",
    [
        f'{FIRST}<div class="ad"><p>临湖新盘首付八万起，到访即送好礼，名额有限。</p></div>{SECOND}',
        f'{FIRST}<div><a href="https://ads.test/">临湖新盘首付八万起，到访即送好礼</a><span>广告</span></div>{SECOND}',
        f'<div class="a">{FIRST}</div><figure><img src="1.jpg"></figure><section class="b">{SECOND}</section>',
        f'<div class="lead">{TEXT[0]}</div><div class="rest"><div>{paragraphs(TEXT[1:])}</div></div>',
        f'<div class="x">{paragraphs(TEXT[:5])}</div><div class="y"><div>{TEXT[5]}</div></div>',
        f'{FIRST}<div><h4>相关阅读</h4><ul><li><a href="/1">冷库补贴今起申报</a></li></ul></div><div>{SECOND}</div>',
        f'{FIRST}<div class="more" style="display:none">{SECOND}</div><a href="javascript:;">展开全文</a>',
        f'<div style="display:none">{FIRST}{SECOND}</div><div class="loading">正在加载，请稍候…</div>',
        f'{FIRST}{SECOND}<div style="display:none"><p>即将离开本站，请注意账号安全。</p><p>确定要继续吗？</p></div>',
        f'{FIRST}{SECOND}<div role="dialog"><p>开启通知，重要消息不再错过，随时可以关闭。</p></div>',
        f'{FIRST}<div class="x9"><span>广告</span><p>临湖新盘首付八万起，到访即送好礼。</p></div>{SECOND}',
        f'{FIRST}<div><a href="/x">菜市场下月搬到河对岸去</a><p>摊位费减免半年，老摊主优先。</p></div>{SECOND}',
        f'{FIRST}<div><p>订阅我们的早报，每天送到邮箱。</p><form><input type="email"></form></div>{SECOND}',
        f"{FIRST}<audio>您的浏览器不支持音频播放，请升级。</audio>{SECOND}",
        f'{FIRST}{SECOND}<div>[1]<a href="2">[2]</a><a href="2">【下一页】</a> 共2页 跳转到 页</div>',
        f"<svg><path>{FIRST}{SECOND}",
        "<br><br>".join(TEXT),
        "".join(f"<div>{text}</div>" for text in TEXT),
        "".join(f"<section><section><span>{text[:9]}</span><b>{text[9:]}</b></section></section>" for text in TEXT),
        "".join(f"<p><font>{text}" for text in TEXT),
        "".join(f"<table><tr><td>{text}</td></tr></table>" for text in TEXT),
        f"<pre>{WHOLE}</pre>",
        f"<form><span><ucapcontent>{FIRST}{SECOND}</ucapcontent></span></form>",
        f'<a name="top">{FIRST}{SECOND}',
        f'{FIRST}<embed src="a.swf">{SECOND}',
        f"{FIRST}</body></html>{SECOND}",
        f"{FIRST}</div>{SECOND}",
        f"{FIRST}</span></p></b>{SECOND}",
        "<div>" * 150 + FIRST + "</div>" * 150 + SECOND,
        f'{FIRST}{SECOND}<p>共3页 <b>1</b> <a href="58213_2.html">2</a> <a href="58213_2.html">下一页</a></p>',
        f"{FIRST}{SECOND}<p>（责任编辑：何舟）</p><p>扫一扫在手机打开当前页</p>",
        f'{FIRST}{SECOND}<p>下一篇：<a href="/2">港区岸电使用率首次过半</a></p>',
        f'{FIRST}<p>{TEXT[3]}<span style="display:none">防采集 x7f</span></p>{paragraphs(TEXT[4:])}',
    ],
)
def test_the_whole_text_and_nothing_else(layout, body):
    article = read(page(layout, body=body))
    assert (article.kind, article.body) == ("article", WHOLE)


@pytest.mark.parametrize("wrapper", ["sidebar-layout", "comments-open", "content share-enabled", "ad-free"])
def test_a_wrapper_with_a_misleading_name(wrapper):
    inner = f'<div class="{wrapper}">{FIRST}{SECOND}</div>'
    for column in (f"<h1>{TITLE}</h1>{inner}", f'<div class="{wrapper}"><h1>{TITLE}</h1>{FIRST}{SECOND}</div>'):
        assert read(document(column)).body == WHOLE


def test_subheadings_lists_and_short_lines_stay(layout):
    lines = [
        "各学校：",
        TEXT[0],
        "一、整改要求",
        "留样四十八小时",
        "每日消毒",
        TEXT[1],
        "特此通知。",
        "区教育局",
        "2024年3月10日",
    ]
    body = "<p>{}</p><p>{}</p><h3>{}</h3><ol><li>{}</li><li>{}</li></ol><p>{}</p><p>{}</p><p>{}</p><p>{}</p>"
    article = read(page(layout, body=body.format(*lines)))
    assert (article.body.splitlines(), day(article)) == (lines, "2024-03-12")


def test_a_list_of_names_with_no_sentence(layout):
    names = [family + given for family in "赵钱孙李周吴" for given in ("一舟", "晚", "知夏")]
    assert read(page(layout, body="<br>".join(names))).body.splitlines() == names


def test_a_timeline_is_one_article(layout):
    entries = (
        f'<div class="e"><div class="t">3月{n + 1}日 09:00</div><p>{text}</p></div>' for n, text in enumerate(TEXT)
    )
    article = read(page(layout, body="".join(entries)))
    assert (article.kind, day(article)) == ("article", "2024-03-12")
    assert all(text in article.body for text in TEXT)


def test_the_next_article_on_the_page_is_left_out(layout):
    heading = "<h1>老城区的菜市场要搬家了</h1><p>2024-03-11 07:00 来源：临川日报</p>"
    other = f"<article>{heading}{paragraphs(REMARKS * 3)}</article>"
    article = read(page(layout, after=other))
    assert (article.title, day(article), article.body) == (TITLE, "2024-03-12", WHOLE)


ROWS = [
    ["样品", "单位", "项目"],
    ["豇豆", "穗丰蔬菜店", "倍硫磷"],
    ["桃酥", "", "过氧化值"],
    ["鲫鱼", "潮生水产行", "1"],
]


@pytest.mark.parametrize(
    "cell",
    [
        "{}",
        "<p><span>{}</span></p>",
        "<div><ul><li>{}</li></ul></div>",
        "<table><tr><td>{}</td></tr></table>",
    ],
)
@pytest.mark.parametrize(("before", "after"), [(TEXT[:1], TEXT[1:2]), (TEXT, []), ([], [])])
def test_tables_keep_every_cell(layout, cell, before, after):
    rows = "".join("<tr>" + "".join(f"<td>{cell.format(text)}</td>" for text in row) + "</tr>" for row in ROWS)
    article = read(page(layout, body=f"{paragraphs(before)}<div><table>{rows}</table></div>{paragraphs(after)}"))
    assert article.body.splitlines() == [*before, *("\t".join(row) for row in ROWS), *after]


def test_a_table_whose_every_entry_is_a_link(layout):
    rows = "".join("<tr>" + "".join(f'<td><a href="/f">{text}</a></td>' for text in row) + "</tr>" for row in ROWS[1:])
    body = f"<p>{TEXT[0]}</p><table><tr><th>样品</th><th>单位</th><th>项目</th></tr>{rows}</table>"
    assert read(page(layout, body=body)).body.splitlines() == [TEXT[0], *("\t".join(row) for row in ROWS)]


@pytest.mark.parametrize(
    "rows",
    [
        [["豇豆", '<a href="/f">穗丰</a>', "12"]],
        [["样品", "豇豆"], ["单位", '<a href="/f">穗丰</a>'], ["结果", "12"], ["说明", SECOND * 2]],
    ],
)
def test_tables_of_odd_shapes(layout, rows):
    table = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    body = read(page(layout, body=f"{FIRST}<table>{table}</table>{SECOND}")).body
    assert {"豇豆", "穗丰", "12"} <= set(body.split())


def test_a_long_table_of_linked_firms_is_no_index(layout):
    row = (
        '<tr><td>{0}</td><td><a href="/f/{0}">临川区第{0}号食品经营部</a></td><td>2024-02-1{1}</td><td>不合格</td></tr>'
    )
    table = "".join(row.format(n, n % 10) for n in range(60))
    article = read(page(layout, body=f"<p>{TEXT[0]}</p><table>{table}</table>"))
    assert (article.kind, day(article), article.body.count("食品经营部\t")) == ("article", "2024-03-12", 60)


@pytest.mark.parametrize(
    "after",
    [
        "<div><p>特别声明：以上内容由平台用户上传并发布，本平台仅提供存储服务，对内容的真实性不作保证，请读者自行核实，"
        "如涉及作品版权问题，请在三十日内与我们联系，我们将及时处理。</p></div>",
        "<div><p>本站所载文章仅供参考，读者据此操作风险自担。部分稿件来自网络，其观点与本站立场无关，"
        "如权利人发现存在误传其作品的情形，请及时与本站联系。</p></div>",
        f"<div><h3>网友评论</h3>{paragraphs(REMARKS * 2)}</div>",
        f'<div id="comments">{paragraphs(REMARKS * 9)}</div>',
        "<div>"
        + "".join(f"<div><b>网友{n}</b> <i>3月1{n}日 09:00</i><p>{r}</p></div>" for n, r in enumerate(REMARKS * 3))
        + "</div>",
        "<div>"
        + "".join(f'<div><a href="/{n}">第{n}期：老城区的菜市场</a><p>{r}</p></div>' for n, r in enumerate(REMARKS))
        + "</div>",
    ],
)
def test_one_sentence_outweighs_what_follows(layout, after):
    article = read(page(layout, body=f"<p>{SENTENCE}</p>", after=after))
    assert (article.kind, article.body) == ("article", SENTENCE)


@pytest.mark.parametrize(
    "after",
    [
        "",
        '<div><a href="javascript:print()">打印本页</a></div>',
        f"<div><div><b>小舟</b> 2024-04-02 10:15<p>{REMARKS[0]}</p></div></div>",
        "<div><h3>相关阅读</h3>"
        + f'<div><a href="/1">菜市场下月搬到河对岸去</a><p>{REMARKS[1]}</p></div>' * 2
        + "</div>",
    ],
)
@pytest.mark.parametrize("dateline", [DATELINE, "2024-03-12"])
def test_only_images(layout, after, dateline):
    article = read(
        page(layout, body='<p><img src="1.png" alt="图解"></p><p>&nbsp;</p>', after=after, dateline=dateline)
    )
    assert (article.kind, article.title, day(article), article.body) == ("article", TITLE, "2024-03-12", "")


def test_a_notice_that_is_only_an_attachment(layout):
    article = read(page(layout, body='<p>附件：<a href="/f/1.xlsx">不合格产品信息.xlsx</a></p>'))
    assert (article.kind, day(article), article.body) == ("article", "2024-03-12", "附件：不合格产品信息.xlsx")


def test_a_story_about_copyright_keeps_its_words(layout):
    text = [*TEXT[:2], "法院认为，网站虽然写有“版权所有，不得转载”，但被告的使用属于合理引用，不构成侵权。"]
    assert read(page(layout, body=paragraphs(text))).body.splitlines() == text


@pytest.mark.parametrize(
    ("here", "href", "continues"),
    [
        ("/a/58213.html", "/a/58213_2.html", True),
        ("/a/58213.html", "/a/58213_1.html", True),
        ("/a/58213_2.html", "/a/58213_3.html", True),
        ("/n1/c1004-4019.html", "/n1/c1004-4019-2.html", True),
        ("/show.php?id=7", "/show.php?id=7&page=2", True),
        ("/story/flood/", "/story/flood/2/", True),
        ("/a/58213_3.html", "/a/58214.html", False),
        ("/a/58213_3.html", "/a/58213_3.html", False),
    ],
)
def test_the_next_part(layout, here, href, continues):
    host = "https://www.linchuan.test"
    article = read(page(layout, after=f'<div><a href="{href}">下一页</a></div>'), host + here)
    assert (article.next_part, article.body) == (host + href if continues else None, WHOLE)
