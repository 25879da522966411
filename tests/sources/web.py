"""A loopback server, and synthetic pages for it to serve."""

import json
import threading
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from opinion.model import CHINA

NOW = datetime(2026, 6, 1, 12, tzinfo=CHINA)


@dataclass
class Request:
    method: str
    target: str
    headers: object
    body: bytes

    @property
    def path(self):
        return self.target.partition("?")[0]

    def fields(self, encoding="utf-8"):
        return dict(parse_qsl(self.body.decode() or self.target.partition("?")[2], encoding=encoding))

    def __getitem__(self, name):
        return self.fields()[name]


@dataclass
class Reply:
    body: object = ""  # Text, bytes, or a value to send as JSON.
    status: int = 200
    headers: dict = field(default_factory=dict)


class Site:
    """`pages` maps a path to a body, a Reply, or a function of the Request that returns either."""

    def __init__(self):
        self.pages, self.requests = {}, []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                reply = site.answer(Request(self.command, self.path, self.headers, body))
                content = reply.body if isinstance(reply.body, str | bytes) else json.dumps(reply.body)
                content = content.encode() if isinstance(content, str) else content
                self.send_response(reply.status)
                for name, value in ({"Content-Type": "text/html"} | reply.headers).items():
                    for line in str(value).split("\n"):
                        self.send_header(name, line)
                self.send_header("Content-Length", str(len(content)))
                self.end_headers()
                self.wfile.write(content)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def answer(self, request):
        if request.path != "/robots.txt":
            self.requests.append(request)
        reply = self.pages.get(request.path, Reply(status=404))
        reply = reply(request) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else Reply(reply)

    def asked(self, path):
        return [request for request in self.requests if request.path == path]

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()


def title(number):
    return f"市场监管局通报第{number}批食品安全抽检不合格情况"


def when(number):
    """Item 1000 appears at NOW, and each an hour after the one before."""
    return NOW - timedelta(hours=1000 - number)


def newest_first(top, page=1, size=10):
    return range(top - (page - 1) * size, max(top - page * size, 0), -1)


def html(body, head="", charset="utf-8"):
    menu = "".join(
        f'<li><a href="/{n}/">{word}</a></li>' for n, word in enumerate(["首页", "机构", "政务", "服务", "互动"])
    )
    text = f"""<html><head><meta charset="{charset}"><title>通知公告</title>{head}</head>
        <body><ul class="nav">{menu}</ul>{body}</body></html>"""
    return text.encode(charset)


def rows(numbers, folder="/a", dated=True):
    dates = {n: f"<span>{when(n):%Y-%m-%d %H:%M}</span>" if dated else "" for n in numbers}
    items = "".join(f'<li><a href="{folder}/{n}.html">{title(n)}</a>{dates[n]}</li>' for n in numbers)
    return f'<ul class="list">{items}</ul>'


def index(numbers, following=None, extra="", charset="utf-8", **options):
    pager = f'<div class="pages"><a href="{following}">下一页</a></div>' if following else ""
    return html(rows(numbers, **options) + pager + extra, charset=charset)


def rss(numbers, folder="/a", link=None):
    items = "".join(
        f"<item><title>{title(n)}</title><link>{link(n) if link else f'{folder}/{n}.html'}</link>"
        f"<pubDate>{format_datetime(when(n))}</pubDate></item>"
        for n in numbers
    )
    return (
        f'<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>订阅</title>{items}</channel></rss>'
    )


def urlset(numbers, base):
    entries = "".join(f"<url><loc>{base}/{n}.html</loc><lastmod>{when(n).isoformat()}</lastmod></url>" for n in numbers)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'


def article(number):
    paragraphs = (
        f"<p>市场监管部门第{number}批第{part}次食品安全监督抽检发现，部分样品检出三聚氰胺，食品安全指标不合格。"
        "监管部门已责令企业下架召回不合格食品，并依法立案查处。</p>"
        for part in range(4)
    )
    return f"""<html><head><meta charset="utf-8"><title>{title(number)}</title></head><body><h1>{title(number)}</h1>
        <div>发布时间：{when(number):%Y-%m-%d %H:%M}</div>
        <div class="content">{"".join(paragraphs)}</div></body></html>"""


BLOCK_PAGE = (
    "<html><head><meta charset=utf-8><title>安全验证</title></head><body>访问过于频繁，请输入验证码</body></html>"
)
