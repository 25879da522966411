import redis

from tests.crawl.web import article, headline, paragraphs

HABITS = """
from scrapy import FormRequest, Request
from opinion.spiders.topic import TopicSpider


class Credentials:
    def process_request(self, request):
        request.headers["Authorization"] = "Bearer SECRET"


class Habits(TopicSpider):
    name, topic = "habits", "food_safety"

    @classmethod
    def update_settings(cls, settings):
        settings["DOWNLOADER_MIDDLEWARES"][Credentials] = 350

    async def start(self):
        yield FormRequest("http://a.test/form", formdata={"q": "x"}, callback=self.read, cookies={"kind": "food"})

    def read(self, response):
        yield Request("http://a.test/unshared", self.read, cb_kwargs={"no_json": object()})
        yield Request("http://a.test/moved", self.read)
        texts = response.css("p::text").getall()
        yield {"url": response.url, "title": response.css("h1::text").getall(), "body": texts, "likes": "1,234",
               "comments": ["好", "差"], "published": "2026年5月30日"}
"""


def run(web, tmp_path, code, **options):
    (tmp_path / "own.py").write_text(code, "utf-8")
    return web.crawl([], command=("runspider", str(tmp_path / "own.py")), **options)


def test_scrapy_habits_work(web, tmp_path, stored, redis_url, monkeypatch):
    monkeypatch.setenv("REDIS_URL", redis_url)
    web.pages |= {
        "http://a.test/form": lambda got: (302, {"Location": "/form"}, "") if got.command == "POST" else article(1),
        "http://a.test/moved": (302, {"Location": "/gone"}, ""),
    }
    assert "Put only JSON values" in run(web, tmp_path, HABITS)
    (row,) = stored().values()
    assert (row["title"], row["body"], row["likes"]) == (headline(1), "\n".join(paragraphs(1)), 1234)
    assert (row["published"][:10], row["extra"]) == ("2026-05-30", {"comments": ["好", "差"]})
    assert next(hit for hit in web.hits if hit.body).headers["Cookie"] == "kind=food"
    with redis.Redis.from_url(redis_url) as client:
        kept = b"".join(client.hvals("food_safety/habits:frontier:live"))
    assert b"/gone" in kept
    assert b"SECRET" not in kept


def test_a_spider_with_start_requests_is_told_what_to_write(web, tmp_path):
    assert "async def start" in run(web, tmp_path, HABITS.replace("async def start", "def start_requests"), status=1)
    assert web.hits == []
