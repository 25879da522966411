"""Pages that are no article say what they are."""

import pytest

from opinion.model import Reason
from tests.articles.pages import OTHER_STORIES, SITE, TEXT, TITLE, day, document, page, paragraphs, read, shell

NOTICES = [
    (Reason.NOT_FOUND, SITE, "<h2>哎呀，页面走丢了</h2><p>您要找的内容可能已经搬家，5秒后将返回首页。</p>"),
    (Reason.NOT_FOUND, "404", "<h1>404</h1><p>去首页看看别的吧，那里还有很多精彩的内容。</p>"),
    (Reason.NOT_FOUND, "", "<p>该内容已被发布者删除</p>"),
    (Reason.NOT_FOUND, "", "<h2>此内容因违规无法查看</h2><p>由用户投诉并经平台审核，涉嫌违反相关法律法规和政策。</p>"),
    (Reason.NOT_FOUND, "提示信息", "<h3>提示信息</h3><p>指定的主题不存在或已被删除或正在被审核</p>"),
    (
        Reason.NOT_FOUND,
        "系统提示",
        "<div>信息不存在或尚未通过审核，请与管理员联系。</div><div>2025-09-18 14:00:02</div>",
    ),
    (Reason.NOT_FOUND, f"{TITLE}_{SITE}", f"<h1>{TITLE}</h1><div>2024-03-12 来源：本站</div><p>该稿件已被撤回。</p>"),
    (
        Reason.NOT_FOUND,
        f"{TITLE}_{SITE}",
        f"<h1>{TITLE}</h1><div>2024-03-12</div><p>应作者要求，本文已下线，感谢您的关注。</p>",
    ),
    (Reason.NOT_FOUND, "Page not found | Harbour Post", "<h1>Well, this is awkward</h1><p>Try the search box.</p>"),
    (Reason.NOT_FOUND, "Harbour Post", "<h1>Sorry!</h1><p>We couldn't find the page you were looking for.</p>"),
    (Reason.NOT_FOUND, "Harbour Post", "<p>This article is no longer available because its licence has expired.</p>"),
    (Reason.BLOCKED, "Just a moment...", "<h1>news.test</h1><p>This may take a few seconds.</p>"),
    (Reason.BLOCKED, "Access Denied", "<h1>Access Denied</h1><p>You don't have permission. Reference #18.2d</p>"),
    (Reason.BLOCKED, "Harbour Post", "<p>Our systems have detected unusual traffic from your network.</p>"),
    (Reason.BLOCKED, "", "<h2>环境异常</h2><p>当前环境异常，完成验证后即可继续访问。</p>"),
    (Reason.BLOCKED, SITE, "<h1>温馨提示</h1><p>时间：2025-09-18 14:00:02</p><p>您的访问过于频繁，请稍后再试。</p>"),
    (Reason.BLOCKED, "网站防火墙", "<p>您的请求带有不合法参数，已被网站管理员设置拦截！</p><p>请检查提交的内容。</p>"),
    (Reason.BLOCKED, "405", "<p>很抱歉，由于您访问的URL有可能对网站造成安全威胁，您的访问被阻断。</p>"),
    (
        Reason.BLOCKED,
        "访问受限",
        "<h1>访问受限</h1><div>2025-09-18 14:00:02</div><p>来自该地址的请求太多，十分钟后恢复。</p>",
    ),
    (Reason.LOGIN_WALL, "统一身份认证", '<form><p>账号</p><input name="u"><p>密码</p><input type="password"></form>'),
    (Reason.LOGIN_WALL, SITE, "<p>您尚未登录，没有权限访问该版块。</p>"),
    (Reason.LOGIN_WALL, "系统提示", "<p>您当前的IP并非校内地址，该信息仅允许校内地址访问。</p>"),
    (
        Reason.LOGIN_WALL,
        f"{TITLE}_{SITE}",
        f"<h1>{TITLE}</h1><div>2024-03-12</div><p>{TEXT[0]}</p><p>登录后查看全文</p>",
    ),
    (Reason.LOGIN_WALL, "Harbour Post", "<h1>Members' area</h1><p>Please sign in to continue reading.</p>"),
]


@pytest.mark.parametrize("frame", [document, shell])
@pytest.mark.parametrize(("reason", "head_title", "content"), NOTICES)
def test_a_notice_in_place_of_the_article(frame, reason, head_title, content):
    article = read(frame(content, head_title))
    assert (article.kind, article.problem, article.body, article.published) == ("other", reason, "", None)


@pytest.mark.parametrize(
    "content",
    [
        '<div id="app"></div>',
        "<noscript>You need to enable JavaScript to run this app.</noscript><div></div>",
        '<div id="root"><p>页面正在加载中，请稍候。如果长时间没有反应，请刷新后重试。</p></div>',
        '<div id="app"><h1>{{ article.title }}</h1><div>{{ article.time }}</div><p>{{ article.content }}</p></div>',
        f"<h1>{TITLE}</h1><div>2024-03-12 来源：本站</div><div>正文加载中…</div>",
    ],
)
def test_a_shell_needs_scripts(content):
    article = read(document(f'{content}<script src="/app.js"></script>'))
    assert (article.problem, article.body, article.published) == (Reason.NEEDS_SCRIPTS, "", None)


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("扫码却提示“页面不存在” 超市被责令整改", "顾客扫码后只看到“您访问的页面不存在”，执法人员已责令超市整改。"),
        ("选课系统访问过于频繁将被限制", "教务处提醒，访问过于频繁的账号将被暂停十分钟，请同学们不要反复刷新。"),
        ("关于启用统一身份认证的通知", "自下周一起，图书馆系统改用统一身份认证，请先登录门户修改初始密码。"),
        ("404路公交改道", "因道路施工，404路公交车今起改走滨江路，原有三个站点暂停使用。"),
        ("涉事视频已被删除", "平台回应称，相关内容已被删除，发布者的账号被禁言三十天。"),
        (
            "Access denied: wheelchair users and the new ferry",
            "Passengers say the ramp is too steep to use at low tide.",
        ),
    ],
)
def test_an_article_about_such_things_stays(layout, title, text):
    article = read(page(layout, title=title, body=f"<p>{text}</p>"))
    assert (article.problem, article.title, day(article), article.body) == (None, title, "2024-03-12", text)


def test_an_invitation_to_log_in_and_comment_is_no_wall(layout):
    article = read(page(layout, body=f"<p>{TEXT[0]}</p>", after="<div>请先登录后发表评论</div>"))
    assert (article.problem, article.body) == (None, TEXT[0])


@pytest.mark.parametrize(
    "row",
    [
        '<li><a href="/{n}">{title}</a><span>2025-09-1{n}</span></li>',
        '<li><span>[2025/09/1{n} 08:00]</span> <a href="/{n}">{title}</a></li>',
        '<div><h2><a href="/{n}">{title}</a></h2><div>2025-09-1{n} 08:00 来源：本站</div><p>{text}</p></div>',
        '<h3><a href="/{n}">{title}</a></h3><p>{text}{text}</p>',
        '<li><a href="/{n}"><h3>{title}</h3><p>{text}</p><span>2025-09-1{n}</span></a></li>',
        '<div class="item"><h3>{title}</h3><span>2025-09-1{n}</span><p>{text} <a href="/{n}">[详细]</a></p></div>',
        '<tr><td>{n}</td><td><a href="/{n}">{title}</a></td><td>区市场监管局</td><td>2025-09-1{n}</td></tr>',
    ],
)
@pytest.mark.parametrize(
    "heading", ["<h1>通知公告</h1>", "<h1>食品安全监督抽检信息</h1><p>本栏目公布抽检结果，每周更新。</p>", ""]
)
@pytest.mark.parametrize("count", [3, 6])
def test_lists_are_indexes(row, heading, count):
    rows = "".join(row.format(n=n, title=OTHER_STORIES[n][::-1], text=TEXT[n]) for n in range(count))
    block = f"<table>{rows}</table>" if row.startswith("<tr") else f"<div>{rows}</div>"
    article = read(shell(heading + block, f"食品安全监督抽检信息_{SITE}"), "https://www.linchuan.test/tzgg/")
    assert (article.kind, article.problem, article.body, article.published) == ("index", None, "", None)


@pytest.mark.parametrize("title", ["关于我们", "版权声明", "Privacy Policy"])
def test_a_service_page_is_no_article(title):
    assert read(shell(f"<h1>{title}</h1>{paragraphs()}", f"{title}_{SITE}")).kind == "other"
