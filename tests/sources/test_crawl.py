"""Every kind of source through real crawls, against loopback stand-ins."""

import json
import os
import subprocess
import sys

import pytest
import tomlkit

from opinion.config import load_config
from opinion.sources.engines import ENGINES
from opinion.sources.health import stored_health
from opinion.store import open_store
from opinion.store.schema.documents import DOCUMENTS
from tests.servers import wait_until
from tests.sources.microblogs import COOKIE, TOKEN, Weibo, X
from tests.sources.news_services import NewsServices
from tests.sources.web import NOW, Reply, Site, article, html, index, newest_first, rows, rss, title, urlset, when

POST = "食品安全通报：某品牌奶粉抽检不合格，监管部门已责令召回，食品安全问题引发关注"


class Crawl:
    def __init__(self, folder, sources, **settings):
        self.home, self.topic, self.settings, self.log = folder / "home", folder / "food.toml", settings, ""
        definition = {"keywords": ["食品安全"], "sources": [source | {"delay": 0} for source in sources]}
        self.topic.write_text(tomlkit.dumps(definition), encoding="utf-8")

    def start(self, *arguments):
        inherited = {name: os.environ[name] for name in ("PATH", "HOME", "SYSTEMROOT") if name in os.environ}
        options = ["DOWNLOAD_DELAY=0", f"OPINION_NOW={NOW.isoformat()}", "LOG_LEVEL=DEBUG"]
        return subprocess.Popen(
            [sys.executable, "-m", "opinion", "crawl", self.topic, *arguments, *(f"-s{option}" for option in options)],
            env=inherited | self.settings | {"OPINION_HOME": str(self.home)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def run(self):
        with self.start() as process:
            try:
                self.log += process.communicate(timeout=300)[0]
            finally:
                process.kill()
        assert process.returncode == 0, self.log[-3000:]
        with open_store(load_config({"OPINION_HOME": str(self.home), "MONGO_URI": ""})) as store:
            self.documents = list(store.find(DOCUMENTS))
            self.health = {health.name: health for health in stored_health(store, "food", NOW)}
        return self

    def urls_from(self, source):
        return {document["url"] for document in self.documents if document["source"] == source}


def articles(site, folder, numbers):
    site.pages |= {f"/{folder}/{n}.html": article(n) for n in numbers}
    return {f"{site.url}/{folder}/{n}.html" for n in numbers}


def list_sources(site):
    """The declarations, and for each source the URLs that it must bring."""
    few, many = newest_first(1000, size=4), newest_first(1000, size=8)

    def json_page(request):
        numbers = newest_first(1000, int(request["page"]), 4) if int(request["page"]) < 3 else ()
        listed = [{"title": title(n), "docurl": f"/json/{n}.html", "time": str(when(n))} for n in numbers]
        return f"callback({json.dumps(listed, ensure_ascii=False)})".encode("gbk")

    def results(request):
        asked = request.fields("gbk")["word"] == "食品安全" and request.headers["Cookie"] == "session=1"
        return index(few, folder="/form", charset="gbk") if asked else Reply(status=400)

    form = '<form method="post" action="/find"><input name="word"><button>搜索</button></form>'
    site.pages |= {
        "/page/": index(few, "/page/index_2.html", folder="/page"),
        "/page/index_2.html": index(many[4:], folder="/page"),
        "/feed.xml": lambda request: (
            Reply(status=304) if request.headers["If-None-Match"] else Reply(rss(few, "/feed"), 200, {"ETag": "1"})
        ),
        "/sitemap.xml": urlset(few, f"{site.url}/sitemap"),
        "/api": json_page,
        "/shell/": html("""<script url="/unit" queryData="{'tagId':'内容区域'}"></script>"""),
        "/unit": {"data": {"html": rows(few, "/fragment")}},
        "/form/": Reply(html(form, charset="gbk"), headers={"Set-Cookie": "session=1; Path=/"}),
        "/find": results,
    }
    paths = {"page": "/page/", "feed": "/feed.xml", "sitemap": "/sitemap.xml", "json": "/api?page=1"}
    sources = [{"name": name, "url": site.url + path} for name, path in (paths | {"fragment": "/shell/"}).items()]
    sources.append({"name": "form", "kind": "form", "url": f"{site.url}/form/"})
    names = [source["name"] for source in sources]
    return sources, {name: articles(site, name, many if name in ("page", "json") else few) for name in names}


def search_sources(site):
    expected = {}
    for engine in ENGINES:
        site.pages[f"/{engine}/search"] = getattr(NewsServices(f"{site.url}/{engine}/{{}}.html".format, 12), engine)
        expected[engine] = articles(site, engine, range(1, 13))
    return [{"engine": engine, "url": f"{site.url}/{engine}/search"} for engine in ENGINES], expected


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """One crawl of all kinds. Then more is published, Weibo's login expires, and a second crawl catches up."""
    with Site() as site, Site() as weibo_site, Site() as x_site:
        (lists, expected), (searches, found) = list_sources(site), search_sources(site)
        weibo, x = Weibo(weibo_site), X(x_site)
        for service in (weibo, x):
            service.publish(POST * 9)
            service.publish("今天天气很好")
        weibo_site.pages["/ajax/side/hotSearch"] = {"data": {"realtime": [{"word": "食品安全周"}, {"word": "天气"}]}}
        site.pages |= {
            "/robots.txt": "User-agent: *\nDisallow: /closed",
            "/closed/on": rss([1000], "/allowed"),
            "/failing": Reply(status=500),
            "/wechat.xml": rss([1000], "/s"),
            "/s/1000.html": f"""<meta charset="utf-8"><h1 id="activity-name">{title(1000)}</h1>
                <div id="js_content" style="visibility: hidden; opacity: 0;"><section>{POST * 3}</section></div>""",
        }
        others = [
            *({"kind": kind} for kind in ("weibo", "weibo_hot", "x")),
            {"name": "wechat", "url": f"{site.url}/wechat.xml"},
            {"name": "failing", "url": f"{site.url}/failing"},
            {"name": "disallowed", "url": f"{site.url}/closed/off"},
            {"name": "allowed", "url": f"{site.url}/closed/on", "ignore_robots": True},
        ]
        crawl = Crawl(
            tmp_path_factory.mktemp("crawl"),
            [*lists, *searches, *others],
            OPINION_WEIBO_URL=weibo_site.url,
            OPINION_WEIBO_COOKIE=COOKIE,
            OPINION_X_URL=x_site.url,
            OPINION_X_TOKEN=TOKEN,
        )
        crawl.expected = expected | found | {"allowed": articles(site, "allowed", [1000])}
        crawl.expected["wechat"] = {f"{site.url}/s/1000.html"}
        crawl.site, crawl.weibo_site, crawl.x_site, crawl.x = site, weibo_site, x_site, x
        crawl.run()

        weibo.cookie = "another"
        x.publish(POST)
        later = [range(top, top - 4, -1) for top in (904, 908, 1000)]
        for path, following, numbers in zip(("", "index_2.html", "index_3.html"), (2, 3, 4), later, strict=True):
            site.pages[f"/page/{path}"] = index(numbers, f"/page/index_{following}.html", folder="/page", dated=False)
        crawl.expected["page"] |= articles(site, "page", range(901, 909))
        yield crawl.run()


@pytest.mark.parametrize("name", ["feed", "sitemap", "json", "fragment", "form", "wechat", "allowed", *ENGINES])
def test_each_kind_brings_its_documents(world, name):
    assert world.urls_from(name) == world.expected[name]
    assert world.health[name].trouble in (None, "stale")


def test_index_pages_are_paged_and_caught_up(world):
    assert {document["url"] for document in world.documents} >= world.expected["page"]


def test_posts(world):
    posts = sorted((post["source"], post["body"]) for post in world.documents if post["kind"] == "post")
    assert posts == [("weibo", POST * 9), ("weibo_hot", "食品安全周"), ("x", POST), ("x", POST * 9)]
    assert world.x.billed == 3


def test_failing_sources_say_why(world):
    troubles = {name: world.health[name].trouble for name in ("failing", "disallowed", "weibo")}
    assert troubles == {"failing": "error", "disallowed": "robots", "weibo": "login"}
    assert world.site.asked("/closed/off") == []


def test_sources_are_revisited_and_documents_are_not(world):
    assert [request.headers["If-None-Match"] for request in world.site.asked("/feed.xml")] == [None, "1"]
    assert len(world.site.asked("/json/1000.html")) == 1


@pytest.mark.parametrize(("secret", "service"), [("synthetic-cookie", "weibo_site"), (TOKEN, "x_site")])
def test_a_credential_reaches_its_own_service_alone(world, secret, service):
    for name in ("site", "weibo_site", "x_site"):
        sent = any(secret in str(request.headers) for request in getattr(world, name).requests)
        assert sent == (name == service)
    assert secret not in world.log
    assert not any(secret.encode() in path.read_bytes() for path in world.home.rglob("*") if path.is_file())


def test_monitoring_takes_up_an_edit_and_finds_what_is_published_later(tmp_path, site):
    site.pages["/feed"] = rss([999])
    articles(site, "a", [999, 1000])
    source = {"url": f"{site.url}/feed", "min_minutes": 600}
    with Crawl(tmp_path, [source]).start("-afollow=1", f"-sLOG_FILE={tmp_path / 'log'}") as process:
        try:
            wait_until(lambda: site.asked("/a/999.html"), 120, "the first article")
            Crawl(tmp_path, [source | {"min_minutes": 0.01, "max_minutes": 0.01}])
            wait_until(lambda: len(site.asked("/feed")) > 1, 120, "a poll after the edit")
            site.pages["/feed"] = rss([1000, 999])
            wait_until(lambda: site.asked("/a/1000.html"), 120, "the new article")
        finally:
            process.kill()
    assert len(site.asked("/a/999.html")) == 1


def scripted_list(site, elsewhere):
    """A list and articles that exist only once scripts have run. The page also tries for what it may not have."""
    site.pages |= {
        "/robots.txt": "User-agent: *\nDisallow: /closed",
        "/app/": '<meta charset="gbk"><title>通知</title><div id="app"></div><script src="/app.js"></script>'.encode(
            "gbk"
        ),
        "/app.js": Reply(
            f"""fetch("/closed"); fetch("/away"); fetch("{elsewhere}/xhr"); window.open("{elsewhere}/popup");
            new WebSocket("{elsewhere.replace("http", "ws")}/socket");
            fetch("/data" + location.pathname).then(reply => reply.text()).then(text => app.innerHTML = text);""",
            headers={"Content-Type": "text/javascript"},
        ),
        "/away": Reply("", 302, {"Location": f"{elsewhere}/redirected"}),
        "/data/app/": rows([1000, 999, 998]),
    }
    for number in (1000, 999, 998):
        site.pages |= {f"/a/{number}.html": site.pages["/app/"], f"/data/a/{number}.html": article(number)}


def test_a_rendered_source(need, tmp_path, site, other_site):
    scripted_list(site, other_site.url)
    crawl = Crawl(
        tmp_path, [{"name": "app", "url": f"{site.url}/app/", "render": True}], OPINION_CHROMIUM=need("chromium")
    )
    assert crawl.run().urls_from("app") == {f"{site.url}/a/{number}.html" for number in (1000, 999, 998)}
    assert (other_site.requests, site.asked("/closed")) == ([], [])
    assert len(site.asked("/app.js")) == 1


def test_a_rendered_preview(need, site, other_site, watch):
    scripted_list(site, other_site.url)
    assert "render = true" in watch(url=f"{site.url}/app/").poll().error
    polled = watch({"OPINION_CHROMIUM": need("chromium")}, url=f"{site.url}/app/", render=True).poll()
    assert polled.numbers == [1000, 999, 998]
    assert (other_site.requests, site.asked("/closed")) == ([], [])


def test_without_chromium_the_source_says_so(tmp_path, site):
    site.pages |= {"/app/": html(""), "/feed": rss([])}
    sources = [{"name": "app", "url": f"{site.url}/app/", "render": True}, {"url": f"{site.url}/feed"}]
    crawl = Crawl(tmp_path, sources, OPINION_CHROMIUM=str(tmp_path / "missing")).run()
    assert "OPINION_CHROMIUM" in crawl.health["app"].detail
