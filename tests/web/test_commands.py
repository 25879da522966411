import re
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx

from opinion.store.schema.documents import DOCUMENTS
from tests.servers import free_port
from tests.web.office import PASSWORD


@contextmanager
def serving(*arguments):
    """A client of the website that the command starts. It must stop cleanly."""
    command = [sys.executable, "-m", "opinion", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            url = next(found[1] for line in process.stdout if (found := re.search(r"website is at (\S+)", line)))
            with httpx.Client(base_url=url) as client:
                yield client
        finally:
            process.terminate()
    assert process.returncode == 0


def test_logins_are_managed_and_used(opinion):
    assert "as admin" in opinion("user", "add", "First", input=PASSWORD + "\r\n").stdout
    assert "too short" in opinion("user", "add", "second", input="short", check=False).stderr
    opinion("user", "add", "second", input=PASSWORD)
    opinion("user", "role", "second", "Editor")
    assert "only administrator" in opinion("user", "remove", "first", check=False).stderr
    assert opinion("user", "list").stdout.split() == ["first", "admin", "second", "editor"]
    bearer = {"Authorization": "Bearer " + opinion("user", "token", "second").stdout.strip()}
    with serving("serve", "--port", "0") as client:
        assert client.get("/search?topic=campus&q=宿舍").status_code == 302
        assert client.get("/api/v1/stories", headers=bearer).json() == {"stories": [], "more": False, "reached": None}
        opinion("user", "password", "second", input=PASSWORD + "2")
        assert client.get("/api/v1/stories", headers=bearer).status_code == 401


def test_a_taken_port_is_named(opinion):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = opinion("serve", "--port", taken.getsockname()[1], check=False)
    assert result.returncode == 1 and "Choose another --port" in result.stderr


def test_the_demo_ignores_the_users_settings_and_leaves_nothing(opinion, home, tmp_path, monkeypatch):
    closed = f"127.0.0.1:{free_port()}"
    settings = {"REDIS_URL": f"redis://{closed}", "MONGO_URI": f"mongodb://{closed}/x", "no_proxy": "*"}
    for name, value in {**settings, "HTTP_PROXY": f"http://{closed}", "TMPDIR": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    ranked = re.findall(r"^(\d\.\d\d) +(\d+) +(.+)$", opinion("demo", cwd=tmp_path).stdout, re.MULTILINE)
    assert len(ranked) == 10 and ranked == sorted(ranked, key=lambda row: row[0], reverse=True)
    assert any(copies == "5" and "47名学生" in title for _, copies, title in ranked)
    assert list(tmp_path.iterdir()) == []


def test_the_demo_ends_in_the_website():
    with serving("demo", "--serve") as client:
        assert "启明中学" in client.get("/").text


def test_the_demos_crawl_keeps_the_topic_and_only_the_topic(office, web):
    stored = {row["title"].removeprefix("关注｜") for row in office.store.find(DOCUMENTS)}
    others = ("粮食安全", "地铁", "汽车", "篮球", "冷空气", "美食节", "电梯", "ferry", "旧闻")
    listed = {article.title.removeprefix("关注｜") for article in web.articles if not (article.channel or article.gone)}
    assert stored == {title for title in listed if not any(word in title for word in others)}
    assert web.crawled and all(".localhost:" in url and "/members/" not in url for url in web.crawled)
