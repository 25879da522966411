"""Synthetic pages in five layouts. Every name in them is invented."""

from datetime import datetime

from opinion import extract_article
from opinion.model import CHINA

NOW = datetime(2025, 9, 18, 14, 0, tzinfo=CHINA)
URL = "https://www.linchuan.test/a/58213.html"
SITE = "临川在线"
TITLE = "临川区抽检学校食堂 七家被责令整改"
DATELINE = "2024-03-12 08:41 来源：临川日报"
TEXT = [
    "区市场监管局昨天通报，本学期首轮学校食堂抽检已经结束，七家食堂因留样不规范被责令整改。",
    "检查组随机走访了四十所学校，重点查看进货台账、冷柜温度和餐具消毒记录，并现场抽取了样品。",
    "一所寄宿学校的库房里堆着过期的调味料，校方解释说是假期遗留的，已经当场销毁。",
    "家长代表建议把后厨的监控画面接到校门口的屏幕上，教育部门表示会先在三所学校试行。",
    "复查安排在下个月进行，届时仍不合格的承包企业将被列入名单，两年内不得参加投标。",
    "区里还开通了一条专线，师生发现饭菜有问题可以随时反映，值班人员会在当天答复。",
]
OTHER_STORIES = [
    "北环路高架桥下月起夜间封闭施工",
    "老年食堂今年再添十二处服务点",
    "博物馆新馆开放首日迎客八千人",
    "城南湿地迎来第一批越冬候鸟",
    "公积金贷款额度上调方案征求意见",
    "全区中小学秋季运动会周五开幕",
]
FURNITURE = [*OTHER_STORIES, "政务公开", "服务热线", "随时掌握"]
MENU = "".join(f'<a href="/c{n}/">{name}</a> ' for n, name in enumerate(["首页", "要闻", "政务公开", "民生", "文体"]))
RANKING = "".join(
    f'<li><a href="/a/{900 + n}.html">{story}</a><span>2025-09-1{n}</span></li>'
    for n, story in enumerate(OTHER_STORIES)
)
FOOTER = "服务热线每天八点至二十点有人接听，欢迎读者提供线索，也欢迎对我们的工作提出批评和建议。"
LAYOUTS = {
    "portal": (
        f'<div class="top">{{clock}}</div><div class="hd"><a href="/">{SITE}</a>{MENU}</div>'
        '<div class="w"><div class="l">'
        '<h1>{title}</h1><div class="info">{dateline}</div><div class="cnt">{body}</div>{after}</div>'
        f'<div class="r"><h3>排行</h3><ul>{RANKING}</ul></div></div><div class="ft"><p>{FOOTER}</p></div>'
    ),
    "government": (
        f'<div id="t"><span>{{clock}}</span><h1>{SITE}</h1></div><div id="dh">{MENU}</div><div id="m">'
        f'<div id="z"><ul>{RANKING}</ul></div><div id="y"><div>当前位置：<a href="/">首页</a> &gt; 通知</div>'
        '<div class="xl_bt">{title}</div><div class="xl_sj">{dateline}</div>'
        '<div id="zoom">{body}</div>{after}</div></div>'
        f'<div id="d">{FOOTER}</div>'
    ),
    "mobile": (
        f"<header><span>{{clock}}</span><nav>{MENU}</nav></header><main><article><h1>{{title}}</h1><p>{{dateline}}</p>"
        f"{{body}}</article>{{after}}</main><aside><ul>{RANKING}</ul></aside>"
        "<footer>装上我们的应用，随时掌握身边的大事小情。</footer>"
    ),
    "tables": (
        f"<table><tr><td>{{clock}}</td><td>{MENU}</td></tr></table><table><tr><td><ul>{RANKING}</ul></td><td><table>"
        '<tr><td align="center"><font size="5"><b>{title}</b></font></td></tr><tr><td>{dateline}</td></tr>'
        f"<tr><td>{{body}}</td></tr><tr><td>{{after}}</td></tr></table></td></tr></table><center>{FOOTER}</center>"
    ),
    "bare": (
        f"<div>{{clock}}</div><div>{MENU}</div><h2>{{title}}</h2><div>{{dateline}}</div><div>{{body}}</div>{{after}}"
        f"<ul>{RANKING}</ul><div>{FOOTER}</div>"
    ),
}


def paragraphs(texts=TEXT):
    return "".join(f"<p>{text}</p>" for text in texts)


def document(body, head_title=f"{TITLE}_{SITE}", head=""):
    return f"<!DOCTYPE html><html><head><title>{head_title}</title>{head}</head><body>{body}</body></html>"


def page(layout, title=TITLE, dateline=DATELINE, body=None, after="", clock="", head_title=None, head=""):
    body = paragraphs() if body is None else body
    filled = LAYOUTS[layout].format(title=title, dateline=dateline, body=body, after=after, clock=clock)
    return document(filled, f"{title}_{SITE}" if head_title is None else head_title, head)


def shell(content, head_title=SITE, head=""):
    """A page of the site with something other than an article in its main column."""
    column = f'<div class="w"><div class="l">{content}</div><div class="r"><h3>排行</h3><ul>{RANKING}</ul></div></div>'
    return document(f'<div class="hd">{MENU}</div>{column}<div class="ft"><p>{FOOTER}</p></div>', head_title, head)


def read(html, url=URL):
    return extract_article(html.encode(), url, "utf-8", NOW)


def day(article):
    return article.published and article.published.astimezone(CHINA).date().isoformat()
