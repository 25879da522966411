"""Serve the synthetic web on loopback. It also acts as the crawl's proxy, so no request can leave the machine."""

from datetime import datetime
from email.utils import format_datetime
from threading import Thread
from typing import Self

from flask import Flask, Response, abort, g, render_template, request
from werkzeug.exceptions import NotFound
from werkzeug.serving import WSGIRequestHandler, make_server

from opinion.demo.content import Article, read_articles, read_sites

PAGE_SIZE = 10


class _QuietHandler(WSGIRequestHandler):
    def log(self, *_: object) -> None:
        """The demo's own output is the crawl's."""


class DemoWeb:
    def __init__(self, now: datetime) -> None:
        self.sites = read_sites()
        self.articles = read_articles(self.sites, now)
        self.requests: list[str] = []
        self._server = make_server("127.0.0.1", 0, self._app(), threaded=True, request_handler=_QuietHandler)
        self.proxy = f"http://127.0.0.1:{self._server.port}"

    def __enter__(self) -> Self:
        Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()

    def host(self, site: str) -> str:
        return f"{site}.localhost"

    def url(self, site: str, path: str = "/") -> str:
        return f"http://{self.host(site)}:{self._server.port}{path}"

    @property
    def seeds(self) -> dict[str, str]:
        """Each source's URL and name."""
        return {self.url(key, path): name for key, site in self.sites.items() for path, name in site.sources.items()}

    def _app(self) -> Flask:
        app = Flask(__name__, static_folder=None)
        app.add_template_filter(format_datetime, "mail_date")
        app.before_request(self._choose_site)
        app.add_url_rule("/", view_func=self._index, defaults={"channel": ""})
        app.add_url_rule("/health/", view_func=self._index, defaults={"channel": "health"})
        app.add_url_rule("/feed.xml", view_func=self._feed)
        app.add_url_rule("/news/<int:number>.html", view_func=self._article)
        app.add_url_rule("/robots.txt", "robots", lambda: Response("User-agent: *\nDisallow: /members/\n"))
        app.add_url_rule("/robot", "robot", lambda: {"errcode": 0}, methods=["POST"])
        return app

    def _choose_site(self) -> None:
        self.requests.append(request.url)
        g.name = request.host.partition(".localhost")[0]
        g.site = self.sites.get(g.name)
        if request.endpoint != "robot" and (g.site is None or g.site.gone):
            abort(404)

    def _listed(self, channel: str) -> list[Article]:
        return [article for article in self.articles if (article.site, article.channel) == (g.name, channel)]

    def _index(self, channel: str) -> str:
        page = request.args.get("page", 1, type=int)
        rest = self._listed(channel)[(page - 1) * PAGE_SIZE :] or abort(404)
        next_page = page + 1 if len(rest) > PAGE_SIZE else None
        return render_template("page.html", site=g.site, entries=rest[:PAGE_SIZE], next_page=next_page)

    def _feed(self) -> Response:
        feed = render_template("feed.xml", site=g.site, entries=self._listed(""))
        return Response(feed, mimetype="application/rss+xml")

    def _article(self, number: int) -> str:
        for article in self.articles:
            if (article.site, article.path) == (g.name, request.path) and not article.gone:
                return render_template("page.html", site=g.site, article=article)
        raise NotFound
