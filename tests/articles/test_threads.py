"""Posts and comments, each with its time."""

from datetime import datetime

import pytest

from opinion.model import CHINA, Reply
from tests.articles.pages import OTHER_STORIES, TEXT, page, read, shell

SUBJECT = "二食堂的麻辣烫是不是换老板了"
SAID = [
    "今天中午去吃，汤底的味道和上学期完全不一样，还涨了两块钱，有同学知道怎么回事吗？",
    "确实换了，原来的师傅回老家了。",
    "同问",
    "我上周在菜里吃出过钢丝，已经向后勤反映了，对方答应这周给回复，有消息我再来更新。",
]
TIMES = [datetime(2024, 3, 12, 9 + n, 5, tzinfo=CHINA) for n in range(len(SAID))]
POSTS = {
    "tables": (
        '<div id="post_{n}"><table><tr><td class="pls"><a href="/u/{n}">用户{n}</a>'
        "<p>注册时间 2019-1-{d}</p><p>积分 {n}7</p></td>"
        '<td class="plc"><div class="pi"><em>发表于 {time}</em> <a href="?only={n}">只看该作者</a></div>'
        '<table><tr><td class="t_f" id="postmessage_{n}">{text}</td></tr></table>'
        '<div class="sign">生活不止眼前的苟且，还有第{n}食堂的红烧肉。</div>'
        '<div><a href="#r">回复</a> <a href="#j">举报</a></div>'
        "</td></tr></table></div>"
    ),
    "cards": (
        '<div class="floor"><div class="who"><a href="/u/{n}">用户{n}</a> <span>{time}</span></div>'
        '<div class="say">{text}</div></div>'
    ),
    "time below": "<li><b>用户{n}</b><p>{text}</p><div>{d}楼 {time}</div></li>",
    "relative": (
        '<article><header><a href="/u/{n}">用户{n}</a> <time datetime="{time}">一年前</time></header>'
        '<div class="text"><p>{text}</p></div></article>'
    ),
}


def posts(style, first=0):
    return "".join(
        POSTS[style].format(n=n, d=n + 1, time=f"{TIMES[n]:%Y-%m-%d %H:%M}", text=SAID[n])
        for n in range(first, len(SAID))
    )


@pytest.mark.parametrize("style", POSTS)
@pytest.mark.parametrize("url", ["https://bbs.beiyu.test/thread-7-1-1.html", "https://www.beiyu.test/p/7"])
def test_a_thread(style, url):
    thread = read(shell(f"<h1>{SUBJECT}</h1><div>{posts(style)}</div>", f"{SUBJECT} - 北屿"), url)
    assert (thread.kind, thread.title, thread.published) == ("thread", SUBJECT, TIMES[0])
    assert thread.body.splitlines() == [SUBJECT, *SAID]
    assert thread.replies == [Reply(text, time) for text, time in zip(SAID[1:], TIMES[1:], strict=True)]


@pytest.mark.parametrize("style", POSTS)
@pytest.mark.parametrize(("path", "wrapper"), [("q/7", "<div>"), ("p/7", '<div itemtype="//schema.org/QAPage">')])
def test_a_question_laid_out_unlike_its_answers(style, path, wrapper):
    question = f'<h1>{SUBJECT}</h1><div>2024-03-12 09:05</div><div class="ask">{SAID[0]}</div>'
    thread = read(shell(f"{question}{wrapper}{posts(style, 1)}</div>", SUBJECT), f"https://www.beiyu.test/{path}")
    assert (thread.kind, thread.published, thread.body.splitlines()) == ("thread", TIMES[0], [SUBJECT, *SAID])


@pytest.mark.parametrize("style", POSTS)
@pytest.mark.parametrize("opening", ['<div id="comments">', "<div><h3>网友评论（4）</h3>"])
def test_comments_are_kept_apart_from_the_body(layout, style, opening):
    article = read(page(layout, after=f"{opening}{posts(style)}</div>"))
    assert (article.kind, article.body.splitlines()) == ("article", TEXT)
    assert article.replies == [Reply(text, time) for text, time in zip(SAID, TIMES, strict=True)]


def test_an_article_without_comments_has_no_replies(layout):
    assert read(page(layout, after="<div><h3>网友评论</h3><p>暂无评论，快来抢沙发吧。</p></div>")).replies == []


@pytest.mark.parametrize("summary", ["", "<p>{text}</p>"])
def test_a_board_is_an_index(summary):
    row = (
        '<tr><th><a href="/thread-{n}-1-1.html">{title}</a>'
        + summary
        + "</th><td>用户{n}<br>2025-9-1{n} 10:00</td></tr>"
    )
    rows = "".join(row.format(n=n, title=title[::-1], text=TEXT[n]) for n, title in enumerate(OTHER_STORIES))
    board = read(
        shell(f"<h1>校园生活</h1><table>{rows}</table>", "校园生活 - 北屿论坛"), "https://bbs.beiyu.test/forum-2-1.html"
    )
    assert board.kind == "index"
