"""A synthetic web on loopback. It also answers as a proxy for `.test` hosts, and forwards nothing."""

import json
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

PROJECT = Path(__file__).parents[2]
NOW = "2026-06-01T12:00:00+08:00"
FOODS = ["辣椒酱", "酸奶", "卤鸭脖", "蜂蜜", "腊肠", "速冻水饺", "花生油", "面包", "咸鸭蛋", "豆腐干"]


def headline(n):
    return f"食品安全抽检：第{n}号通告称{FOODS[n % 10]}防腐剂超标"


def paragraphs(n):
    """Each number gives other sentences, so that no two are reprints."""
    food = FOODS[n % 10]
    return [
        f"市场监管局第{n}号食品安全监督抽检通告显示，{n * 3 + 2}批次{food}检出食品添加剂超标。",
        f"其中第{n * 7 + 1}号样品的防腐剂含量为国家标准限值的{n + 2}倍，另有{n * 5 + 3}批次菌落总数不合格。",
        f"执法人员已责令{n * 2 + 4}家商户下架并召回{n * 11 + 9}件不合格食品，并对{n + 6}家生产单位立案调查。",
    ]


def page(title, main):
    return f"<html><head><meta charset='utf-8'><title>{title}</title></head><body><h1>{title}</h1>{main}</body></html>"


def article(n, date="2026-05-30 09:00", title=None, text=None, extra=""):
    body = "".join(f"<p>{line}</p>" for line in text or paragraphs(n))
    return page(
        title or headline(n), f"<div class='info'>发布时间：{date}</div><div class='content'>{body}</div>{extra}"
    )


def listing(links, extra=""):
    """Links are (href, anchor) or (href, anchor, date)."""
    rows = "".join(f"<li><a href='{href}'>{text}</a> <span>{''.join(date)}</span></li>" for href, text, *date in links)
    return page("新闻列表", f"<ul class='list'>{rows}</ul>{extra}")


@dataclass
class Hit:
    url: str
    time: float
    headers: dict
    body: bytes


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        web = self.server.web
        url = self.path if "://" in self.path else web.address + self.path
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        web.hits.append(Hit(url, time.monotonic(), dict(self.headers), sent))
        reply = web.pages.get(url, web.otherwise)
        with suppress(OSError):
            if (reply := reply(self) if callable(reply) else reply) is None:
                self.close_connection = True  # It has written its own reply, or none.
                return
            status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
            body = body.encode() if isinstance(body, str) else body
            self.send_response(status)
            for name, value in ({"Content-Type": "text/html", "Content-Length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        pass


class Web:
    """`pages` maps a URL to a body, to (status, headers, body), or to a function of the handler that gives either."""

    def __init__(self, folder):
        self.folder = folder
        self.pages, self.hits, self.otherwise = {}, [], (404, {}, "Not found")
        self.server = Server(("127.0.0.1", 0), Handler)
        self.server.web = self
        self.address = f"http://127.0.0.1:{self.server.server_port}"
        self.processes = []
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def add_site(self, origin, numbers):
        """A home page that lists on-topic articles. Returns their URLs."""
        articles = {f"{origin}/news/{100000 + n}.html": n for n in numbers}
        self.pages |= {url: article(n) for url, n in articles.items()}
        self.pages[f"{origin}/"] = listing([(url, headline(n), "2026-05-30") for url, n in articles.items()])
        return set(articles)

    def fetches(self):
        return Counter(hit.url for hit in self.hits if not hit.url.endswith("/robots.txt"))

    def times(self, host):
        return sorted(hit.time for hit in self.hits if urlsplit(hit.url).hostname == host)

    def start(self, seeds, *options, command=("crawl", "food_safety"), proxy=True):
        """Begin a real crawl, with no delay unless the options set one."""
        arguments = ["-s", "DOWNLOAD_DELAY=0", "-s", f"OPINION_NOW={NOW}", *options]
        if seeds:
            file = self.folder / f"seeds{len(self.processes)}.txt"
            file.write_text("\n".join(seeds), "utf-8")
            arguments += ["-a", f"seeds={file}"]
        environment = os.environ | ({"http_proxy": self.address, "https_proxy": self.address} if proxy else {})
        process = subprocess.Popen(
            [sys.executable, "-m", "scrapy", *command, *arguments],
            cwd=PROJECT,
            env=environment,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.processes.append(process)
        return process

    def crawl(self, seeds, *options, status=0, **how):
        return finish(self.start(seeds, *options, **how), status)

    def close(self):
        for process in self.processes:
            process.kill()
            process.communicate()
        self.server.shutdown()
        self.server.server_close()


def finish(process, status=0):
    """What the crawl printed."""
    _, printed = process.communicate(timeout=120)
    assert process.returncode == status, printed
    assert "Traceback" not in printed, printed
    return printed


def exported(opinion, topic="food_safety"):
    lines = opinion("export", "--topic", topic, "--format", "jsonl").stdout.splitlines()
    return [json.loads(line) for line in lines]
