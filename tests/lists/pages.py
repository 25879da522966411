"""Synthetic list pages: layouts of rows, and the furniture around them. Every name is invented."""

from datetime import datetime, timedelta

from opinion.extraction.page import parse_page
from opinion.model import CHINA

NOW = datetime(2025, 3, 1, 12, tzinfo=CHINA)
SITE = "http://www.lanxi.test"
URL = f"{SITE}/tzgg/index.html"
SUBJECTS = [
    "桶装饮用水抽检",
    "校园周边餐饮整治",
    "电梯年度检验",
    "农贸市场计量检查",
    "冷链运输备案",
    "夜市摊点登记",
    "药店执业培训",
]
SUMMARY = "为落实年度工作安排，现将有关事项告知各单位，请相关负责人认真对照执行，并按期反馈进展情况。"


def page(html, url=URL, codec="utf-8"):
    return parse_page(html.encode(codec), url, codec, NOW)


def item(number):
    title = f"关于开展第{number + 1}轮{SUBJECTS[number % len(SUBJECTS)]}工作的通知"
    day = NOW - timedelta(days=3 * number + 2)
    return {
        "n": number,
        "id": 900 - number,
        "epoch": int(day.timestamp()),
        "url": f"/tzgg/art_{900 - number}.html",
        "title": title,
        "d": day,
        "cut": title[:9],
        "s": SUMMARY,
    }


def rows(template, count, start=0):
    return "".join(template.format(**item(number)) for number in range(start, start + count))


def links(folder, titles, row="<li>{}</li>"):
    return "".join(row.format(f'<a href="/{folder}/{n + 30}.html">{title}</a>') for n, title in enumerate(titles))


A = '<a href="{url}">{title}</a>'
DAY = "{d:%Y-%m-%d}"
ROW = f"<li>{A}<span>{DAY}</span></li>"
# name: (wrapper, row)
LAYOUTS = {
    "plain": ("<ul>{}</ul>", ROW),
    "date first": ("<ul>{}</ul>", f"<li><span>[{{d:%m-%d}}]</span>{A}</li>"),
    "date inside the link": ("<ul>{}</ul>", f'<li><a href="{{url}}"><i>{DAY}</i>{{title}}</a></li>'),
    "cut with a title": ("<ul>{}</ul>", f'<li><a href="{{url}}" title="{{title}}">{{cut}}...</a>({DAY})</li>'),
    "category first": ("<ul>{}</ul>", f'<li><a href="/lm/{{n}}/">[局内动态]</a>{A}<em>{DAY}</em></li>'),
    "bare category": ("<ul>{}</ul>", f'<li><a href="/kw/">科室</a> | {A} {DAY}</li>'),
    "unclosed items": ("<ul>{}</ul>", f"<li>{A}<span>{DAY}</span>"),
    "ruled items": ("<ul>{}</ul>", ROW + '<li class="line"></li>'),
    "table": (
        '<table><tr><th><a href="?sort=title">标题</a></th><th><a href="?sort=day">日期</a></th></tr>{}</table>',
        f'<tr><td>{{n}}</td><td>{A}</td><td><a href="/dept?id={{n}}">综合监督管理科</a></td><td>{DAY}</td></tr>',
    ),
    "a table each": ("<div>{}</div>", f"<table><tr><td><img src=d.gif></td><td>{A}</td><td>{DAY}</td></tr></table>"),
    "two rows each": ("<table>{}</table>", f"<tr><td>{A}</td></tr><tr><td>发布时间：{DAY}</td></tr>"),
    "details link": (
        "<table>{}</table>",
        f'<tr><td>{{title}}</td><td>{DAY}</td><td><a href="{{url}}">查看</a></td></tr>',
    ),
    "line breaks": ("<div>{}</div>", f"·{A} <font>{DAY}</font><br>"),
    "line breaks, date first": ("<div>{}</div>", f"{DAY} {A}<br>"),
    "line breaks with categories": ("<div>{}</div>", f'[<a href="/lm{{n}}/">动态</a>] {A} ({DAY})<br>'),
    "definitions": ("<dl>{}</dl>", f"<dt>{A}</dt><dd>{DAY}</dd>"),
    "definitions, date first": ("<dl>{}</dl>", f"<dt>{DAY}</dt><dd>{A}</dd>"),
    "headings and paragraphs": ("<div>{}</div>", f'<h3>{A}</h3><p>{DAY}</p><p>{{s}}<a href="{{url}}">[详细]</a></p>'),
    "paragraphs": ("<div>{}</div>", f"<p>{A} {{d:%Y年%m月%d日}}</p>"),
    "calendar leaf": (
        "<ul>{}</ul>",
        '<li><a href="{url}"><div class="date"><b>{d:%d}</b><span>{d:%Y.%m}</span></div>'
        '<div><p class="tit">{title}</p><p>{s}</p></div></a></li>',
    ),
    "calendar leaf, year last": ("<ul>{}</ul>", f"<li><div><p>{{d:%m-%d}}</p><p>{{d:%Y}}</p></div>{A}</li>"),
    "cards": (
        "<section>{}</section>",
        f'<article><a href="{{url}}"><img src="p.jpg"></a><header><h2>{A}</h2></header><p>{{s}}</p><footer>'
        '<a href="/author/{n}">特约通讯员某某某</a><time datetime="{d:%Y-%m-%dT%H:%M}">3天前</time>'
        '<a href="/tag/a{n}">监管</a><a href="/tag/b{n}">民生</a>'
        '<a href="{url}#comments">3条评论</a></footer></article>',
    ),
    "links as cards": ("<div>{}</div>", f'<a href="{{url}}"><img src="p.jpg"><h4>{{title}}</h4><span>{DAY}</span></a>'),
    "overlay link": ("<div>{}</div>", f'<div><a href="{{url}}"></a><h3>{{title}}</h3><p>{{s}}</p><i>{DAY}</i></div>'),
    "board": (
        "<table>{}</table>",
        f'<tbody id="t{{n}}"><tr><th><em>[<a href="/f?type={{n}}">求助</a>]</em>{A}<span><a href="{{url}}?page=2">2</a>'
        f'<a href="{{url}}?page=3">3</a></span></th><td>'
        f'<a href="/space-uid-{{n}}.html">一个名字很长很长的热心网友</a>{DAY}</td>'
        '<td><a href="{url}?goto=lastpost">2025-03-01 09:00</a></td></tr></tbody>',
    ),
    "opened by a script": (
        "<ul>{}</ul>",
        f"""<li><a href="javascript:;" onclick="window.open('{{url}}')">{{title}}</a>{DAY}</li>""",
    ),
    "clickable rows": (
        "<table>{}</table>",
        f"""<tr onclick="location.href='{{url}}'"><td>{{title}}</td><td>{DAY}</td></tr>""",
    ),
    "with a download": (
        "<ul>{}</ul>",
        f'<li>{A}<a href="/files/{{n}}.pdf">下载</a><a href="/jd/{{n}}.html">政策解读</a>{DAY}</li>',
    ),
    "written by a script": ("<ul><script>{}</script></ul>", f"document.write('{ROW}');\n"),
    "written row by row": ("<ul>{}</ul>", f"<li><script>document.write('{A}');</script><span>{DAY}</span></li>"),
    "in a text area": ('<textarea style="display:none"><ul>{}</ul></textarea>', ROW),
    "in a template": ('<script type="text/html"><ul>{}</ul></script>', ROW),
    "in a data island": (
        '<script type="text/xml"><datastore><nextgroup><![CDATA[<a href="/proxy.jsp?page=1"></a>]]></nextgroup>'
        "<recordset>{}</recordset></datastore></script>",
        f"<record><![CDATA[<tr><td>{A}</td><td>{DAY}</td></tr>]]></record>",
    ),
    "in a streamed comment": ('<code id="part1" style="display:none"><!--<ul>{}</ul>--></code>', ROW),
    "in JSON": (
        '<div id="app"></div><script>window.STATE = {{"page": {{"rows": [{} null]}}}};</script>',
        f'{{{{"title": "{{title}}", "imgUrl": "/p.jpg", "url": "{{url}}", "publishTime": "{DAY}"}}}},',
    ),
    "in an object literal": (
        "<script>var list = [{}]; show(list);</script>",
        f"{{{{docTitle: '{{title}}', docUrl: '{{url}}', docDate: '{DAY}'}}}},",
    ),
    "in a string of JSON": (
        """<script>var state = JSON.parse("[{}0]");</script>""",
        r"{{\"name\":\"{title}\",\"link\":\"{url}\",\"created\":\"{d:%Y-%m-%dT%H:%M:%S+08:00}\"}},",
    ),
    "in data with only an id": (
        """<script>var data = [{}];
        data.forEach(r => box.innerHTML += '<li><a href="/tzgg/art_' + r.id + '.html">' + r.bt + '</a></li>');
        </script>""",
        f'{{{{id: {{id}}, bt: "{{title}}", rq: "{DAY}"}}}},',
    ),
    "in data for a template string": (
        """<script>show([{}].map(r => `<li><a href="/tzgg/art_${{r.id}}.html">${{r.title}}</a></li>`));</script>""",
        '{{"id": "{id}", "title": "{title}", "time": {epoch}000}},',
    ),
    "hidden until shown": ('<p>正在加载…</p><ul id="list" style="display:none">{}</ul>', ROW),
    "in arrays": ("<script>var list = [{}];</script>", f'["{{title}}", "{{url}}", "{DAY}"],'),
    "in calls": ("<script>var list = []; {}</script>", f"list[{{n}}] = new Array('{{url}}', '{{title}}', '{DAY}');\n"),
    "in pushed objects": (
        "<script>var list = []; {}</script>",
        f"list.push({{{{t: '{{title}}', u: '{{url}}', d: '{DAY}'}}}});",
    ),
}

MENU = links("lm", ["网站首页", "机构概况", "政务公开", "办事服务", "互动交流", "专题专栏", "党建园地", "联系我们"])
OTHERS = [
    f"{place}举办消费维权宣传活动现场气氛热烈"
    for place in ["东湖", "西山", "南浦", "北岭", "中街", "新港", "老城", "江口", "石桥", "竹溪"]
]
DATED_OTHERS = links("xw", OTHERS, "<li>{}<span>2024-05-06</span></li>")
PAGER = '<div><a href="index_1.html">2</a> <a href="index_1.html">下一页</a></div>'
# name: page with a slot for the list
FRAMES = {
    "menu": f"<ul>{MENU}</ul><div><h2>通知公告</h2>@</div><p>主办单位：兰溪县市场监督管理局</p>",
    "unnamed column": f'<div><div class="a"><ul>{links("xw", OTHERS)}</ul></div><div class="b">@{PAGER}</div></div>',
    "ranking": f"<div><div><h2>通知公告</h2>@</div><div><h3>点击排行</h3><ul>{DATED_OTHERS}</ul></div></div>",
    "dated column": (
        f'<div><div class="l">@{PAGER}</div><div class="r"><h3>县内要闻</h3><ul>{DATED_OTHERS}</ul></div></div>'
    ),
    "layout table": (
        f"<table><tr><td width=200><ul>{links('xw', OTHERS)}</ul>"
        "</td><td><p>当前位置：<a href=/>首页</a></p>@</td></tr></table>"
    ),
    "aside": (
        f'<nav><ul>{MENU}</ul></nav><div class="has-sidebar"><main>@</main><aside><ul>{DATED_OTHERS}</ul></aside></div>'
    ),
    "commented out": (
        f"<!--<ul>{DATED_OTHERS}</ul>--><div>@</div><div style='display:none'><ul>{DATED_OTHERS}</ul></div>"
    ),
}


def framed(markup, frame="menu"):
    return f"<html><head><title>通知公告_兰溪县</title></head><body>{FRAMES[frame].replace('@', markup)}</body></html>"


def list_page(layout="plain", count=8, frame="menu", start=0, url=URL):
    wrapper, row = LAYOUTS[layout]
    return page(framed(wrapper.format(rows(row, count, start)), frame), url)


def urls(count, start=0):
    return [SITE + item(number)["url"] for number in range(start, start + count)]
