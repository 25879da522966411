from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

import opinion
from opinion.extraction.lists import read_candidates, read_list
from opinion.extraction.records.likeness import shape_of, similarity
from opinion.extraction.rules import apply_rule
from tests.lists.pages import (
    DATED_OTHERS,
    FRAMES,
    LAYOUTS,
    NOW,
    OTHERS,
    PAGER,
    ROW,
    SITE,
    SUMMARY,
    URL,
    A,
    framed,
    item,
    links,
    list_page,
    page,
    rows,
    urls,
)


def found(html, **options):
    return [record.url for record in read_list(page(html), **options).records]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_links_titles_dates_and_a_rule(layout):
    listing = read_list(list_page(layout, 8))
    assert [(record.url, record.title, record.published.date()) for record in listing.records] == [
        (SITE + entry["url"], entry["title"], entry["d"].date()) for entry in map(item, range(8))
    ]
    assert [record.url for record in apply_rule(list_page(layout, 5, start=8), listing.rule)] == urls(5, start=8)


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("count", [1, 2, 12])
def test_the_main_block_wins_however_few_its_records(frame, count):
    wrong = [
        name for name in LAYOUTS if [r.url for r in read_list(list_page(name, count, frame)).records] != urls(count)
    ]
    assert wrong == []


SPLITS = {
    "lists of five": f"<ul>{rows(ROW, 5)}</ul><hr><ul>{rows(ROW, 5, 5)}</ul>",
    "around an advertisement": (
        f'<div class="l"><ul>{rows(ROW, 4)}</ul></div><div><a href="http://shop.test/"><img src="a.gif"></a></div>'
        f'<div class="l"><ul>{rows(ROW, 6, 4)}</ul></div>'
    ),
    "by day": (
        f"<div><h4>2月27日</h4><ul>{rows(f'<li>{A}</li>', 3)}</ul></div>"
        f"<div><h4>2月20日</h4><ul>{rows(f'<li>{A}</li>', 7, 3)}</ul></div>"
    ),
    "pinned box": f'<div class="top"><p><b>[置顶]</b>{rows(A, 1)}</p></div><ul>{rows(ROW, 9, 1)}</ul>',
    "pinned list": f'<ul class="zd">{rows(f"<li><i>置顶</i>{A}</li>", 2)}</ul><ul class="lb">{rows(ROW, 8, 2)}</ul>',
    "pinned list in the list": f'<ul><li class="top-list"><ul>{rows(ROW, 2)}</ul></li>{rows(ROW, 8, 2)}</ul>',
    "pinned rows of another shape": (
        f"<ul>{rows(f'<li><div><h3>{A}</h3><p>{{s}}</p></div></li>', 2)}{rows(ROW, 8, 2)}</ul>"
    ),
    "lead story": (
        f"<div>{rows(f'<div class=big><h2>{A}</h2><p>{{s}}</p><i>{{d:%Y-%m-%d}}</i></div>', 1)}"
        f"<ul>{rows(ROW, 9, 1)}</ul></div>"
    ),
    "pinned table": f"<table class=a>{rows(f'<tr><td><img alt=置顶 src=t.gif></td><td>{A}</td></tr>', 2)}</table>"
    f"<table class=b>{rows(f'<tr><td></td><td>{A}</td></tr>', 8, 2)}</table>",
    "grid": "<table>"
    + "".join(f"<tr>{rows(f'<td>{A}</td>', 2, start)}</tr>" for start in range(0, 10, 2))
    + "</table>",
    "rows of cards": "".join(
        f"<div class=row>{rows(f'<div class=col><h3>{A}</h3></div>', count, start)}</div>"
        for start, count in [(0, 3), (3, 3), (6, 3), (9, 1)]
    ),
    "later pages hidden": (
        f'<div id="p1"><ul>{rows(ROW, 5)}</ul></div><div id="p2" style="display:none"><ul>{rows(ROW, 5, 5)}</ul></div>'
    ),
    "half in a script": f'<ul>{rows(ROW, 5)}<script type="text/template">{rows(ROW, 5, 5)}</script></ul>',
    "unclosed wrappers": f"<div>{rows(f'<div class=row>{A}<span>{{d:%Y-%m-%d}}</span>', 10)}" + "</div>" * 11,
    "repeated pinned row": f"<ul>{rows(ROW, 1)}{rows(ROW, 10)}</ul>",
    "with strays": f'<ul><li class="head"><a href="/tzgg/">通知公告</a></li>{rows(ROW, 5)}'
    '<li><a href="http://shop.test/buy?id=1">年货节全场五折起快来抢购吧</a><span>广告</span></li>'
    f'{rows(ROW, 5, 5)}<li><a href="index_1.html">下一页</a></li><li><a href="/more/">更多&gt;&gt;</a></li></ul>',
}


@pytest.mark.parametrize("frame", ["menu", "dated column"])
@pytest.mark.parametrize("split", SPLITS)
def test_a_list_in_parts_is_read_whole(split, frame):
    assert found(framed(SPLITS[split], frame)) == urls(10)


def test_search_results_of_different_shapes_give_one_link_each():
    extras = [
        f"<p>{SUMMARY}</p><a href='/cache?id=1'>网页快照</a>",
        f"<table><tr><td><a href='http://v.test/1'><img src=v.jpg></a></td><td>{SUMMARY}</td></tr></table>",
        f"<p>{SUMMARY}</p><ul>{links('sub', OTHERS[:4])}</ul>",
        f"<div><div><p><span>2024年3月5日 - </span>{SUMMARY}</p><cite>www.site3.test/a/b</cite></div></div>",
    ]
    results = "".join(
        f'<div><h3><a href="http://site{n}.test/a">桶装<em>水</em>{n}</a></h3>{extra}</div>'
        for n, extra in enumerate(extras)
    )
    related = f"<div><p>相关搜索</p><table><tr>{links('s', OTHERS, '<td>{}</td>')}</tr></table></div>"
    records = read_list(page(f"<div>{results}</div>{related}{PAGER}")).records
    assert [(record.url, record.title) for record in records] == [
        (f"http://site{n}.test/a", f"桶装水{n}") for n in range(4)
    ]
    assert (records[0].summary, records[3].published.date()) == (SUMMARY, date(2024, 3, 5))


def test_an_english_blog():
    post = (
        '<article class="post tag-sidebar category-related"><h2><a href="/'
        '{0}-levels-keep-rising/">{0} levels keep rising</a></h2>'
        '<div>Posted on <a href="/2025/02/">February {1}, 2025</a> by <a href="/author/sam">A staff writer here</a>'
        "</div></article>"
    )
    posts = "".join(post.format(name, 20 - n) for n, name in enumerate(["Sea", "Carbon", "Methane"]))
    recent = links("old", [f"An older post about something else, part {n}" for n in range(8)])
    listing = read_list(
        page(
            f'<div>{posts}<a href="/page/2/">← Older posts</a></div><div><h2>Recent Posts</h2><ul>{recent}</ul></div>',
            SITE,
        )
    )
    assert [(record.title.split()[0], record.published.day) for record in listing.records] == [
        ("Sea", 20),
        ("Carbon", 19),
        ("Methane", 18),
    ]
    assert listing.next_page == f"{SITE}/page/2/"


def test_a_short_headline_wins_where_the_others_stand():
    row = (
        '<tr><td><a href="/topic/{}">{}</a></td><td><a href="/home/'
        '{}">一位不愿透露姓名的同学</a></td><td>2025-02-01</td></tr>'
    )
    titles = ["急！", *OTHERS[:4]]
    html = framed(f"<table>{''.join(row.format(n, title, n) for n, title in enumerate(titles))}</table>")
    assert [record.title for record in read_list(page(html)).records] == titles


@pytest.mark.parametrize("frame", ["menu", "ranking", "aside", "unnamed column"])
def test_an_empty_list_has_no_records(frame):
    assert found(framed("<ul></ul><p>暂无数据</p>", frame)) == []


def test_a_template_with_placeholders_is_no_list():
    scripts = (
        '<script type="text/html"><li><a href="{{url}}">{{title}}这是一条很长的标题</a>2025-01-01</li></script>'
        """<script>html += '<li><a href="/show?id=' + row.id + '">查看这条记录</a>2025-01-01</li>';</script>"""
    )
    assert found(framed(scripts)) == []


@pytest.mark.parametrize(
    ("beside", "url", "day"),
    [
        ("<span>3小时前</span>", "/a/1.html", date(2025, 3, 1)),
        ("<span>昨天 09:30</span>", "/a/1.html", date(2025, 2, 28)),
        ('<span title="2023-1-5">上个月</span>', "/a/1.html", date(2023, 1, 5)),
        ("<span>12-28</span>", "/a/1.html", date(2024, 12, 28)),
        ("<span>12-28</span>", "/2019/12/28/1.html", date(2019, 12, 28)),
        ("<span>2024-06-02</span>", "/2019/12/28/1.html", date(2024, 6, 2)),
        ("<span>来源：办公室 2024/6/2 浏览：12</span>", "/a/1.html", date(2024, 6, 2)),
        ("<p><b>05</b><i>Jun 2024</i></p>", "/a/1.html", date(2024, 6, 5)),
        ("<p>2024年6月2日，检查组来到了现场。</p>", "/a/1.html", None),
        ("<span>兰市监〔2024〕12-28号</span>", "/a/1.html", None),
        ("<span>12/345</span>", "/a/1.html", None),
    ],
)
def test_dates_of_records(beside, url, day):
    html = (
        f'<ul><li><a href="{url}">关于5月3日停水的通知</a>{beside}</li>'
        '<li><a href="/a/2.html">关于暑假值班安排的通知</a></li></ul>'
    )
    first, second = read_list(page(html)).records
    assert (first.published and first.published.date(), second.published) == (day, None)


def test_a_topic_chooses_between_equal_blocks_and_filters_records(tmp_path):
    (tmp_path / "water.toml").write_text('keywords = ["饮用水"]', encoding="utf-8")
    topic = opinion.load_topic(str(tmp_path / "water.toml"))
    water = [f"{place}桶装饮用水抽检发现两批次不合格产品" for place in ["东湖", "西山", "南浦", "北岭"]]
    html = (
        f'<div class="a"><ul>{links("x", OTHERS[:5])}</ul></div>'
        f'<div class="b"><ul>{links("y", [*water, OTHERS[9]])}</ul></div>'
    )
    assert [record.title for record in read_list(page(html)).records] == OTHERS[:5]
    listing = read_list(page(html), topic)
    assert ([record.title for record in listing.records], [record.title for record in listing.off_topic]) == (
        water,
        [OTHERS[9]],
    )
    assert len(read_list(page(html), topic, keep_all=True).records) == 5


def test_candidates_are_the_main_list_then_the_others():
    candidates = read_candidates(list_page(frame="dated column"))
    assert [record.url for record in candidates[:8]] == urls(8)
    assert [record.title for record in candidates[8:]] == OTHERS


def test_the_public_name_reads_bytes_in_their_charset():
    listing = opinion.extract_list(framed(f"<ul>{rows(ROW, 3)}</ul>{PAGER}").encode("gbk"), URL, "gb2312", NOW)
    assert (listing.records[0].title, listing.next_page) == (item(0)["title"], f"{SITE}/tzgg/index_1.html")


def test_similarity_counts_the_nodes_that_differ():
    one, other = map(
        shape_of, page("<ul><li><a></a><span></span></li><li><a></a><p></p><p></p></li></ul>").root.iter("li")
    )
    assert (similarity(one, one), similarity(one, other)) == (1, (3 + 4 - 3) / (3 + 4))


BITS = [
    *(
        "<ul>",
        "</ul>",
        "<li>",
        "<table>",
        "<tr>",
        "<td>",
        '<div class="a\'b">',
        "</div>",
        "<br>",
        "<h3>",
        "<o:p>",
        "<dd>",
        "</a>",
    ),
    *(
        '<a href="/a/1.html">',
        '<a href="http://[">',
        '<a href="?page=2">',
        "<a>",
        "<base href=about:blank>",
        "<script>",
        "</script>",
    ),
    *(
        "下一页",
        "2",
        "²",
        "2024-02-30",
        "02-29",
        "[{",
        "}]",
        "'",
        "document.write('",
        rows(ROW, 2),
        DATED_OTHERS,
        OTHERS[0],
    ),
]


@given(st.lists(st.sampled_from(BITS), max_size=40))
def test_any_markup_gives_distinct_web_addresses_that_its_rule_finds_again(bits):
    broken = page("".join(bits))
    listing = read_list(broken)
    addresses = [record.url for record in listing.records]
    assert len(set(addresses)) == len(addresses)
    assert all(address.startswith("http://") for address in addresses)
    if listing.rule:
        assert {record.url for record in apply_rule(broken, listing.rule)} == set(addresses)


@pytest.mark.parametrize(
    "html",
    [
        f"<textarea><![CDATA[\x01<ul>{rows(ROW, 6)}</ul>]]></textarea>",
        f"<script>document.write('\x01<ul>{rows(ROW, 6)}</ul>')</script>",
        rows(f'<div class="row\x01">{A} 2025-01-02', 6),
    ],
    ids=["text area", "script", "unclosed rows"],
)
def test_a_control_character_does_not_cost_the_list(html):
    assert [record.url for record in read_list(page(html)).records] == urls(6)
