import json
from datetime import timedelta
from random import Random

import pytest

from opinion.extraction.rules import Rule
from opinion.extraction.warc import Archive
from opinion.store.rules import correct_rule, find_rule
from opinion.store.schema.documents import DOCUMENTS
from tests.lists import files
from tests.lists.pages import NOW, ROW, SITE, URL, framed, list_page, rows, urls

HTML = {"Content-Type": "text/html; charset=utf-8"}


def prose(subject, seed):
    words, random = (
        [
            "市民",
            "商户",
            "街道",
            "记者",
            "上午",
            "现场",
            "表示",
            "已经",
            "正在",
            "进行",
            "了解",
            "安排",
            "情况",
            "部门",
            "负责",
            "继续",
            "附近",
            "结果",
        ],
        Random(seed),
    )
    return "".join(
        f"<p>{subject}{''.join(random.choices(words, k=12))}，{''.join(random.choices(words, k=12))}。</p>"
        for _ in range(5)
    )


def article(title, text):
    return f"<title>{title}</title><h1>{title}</h1><p>发布时间：2025-02-20 10:00</p><div>{text}</div>".encode()


PAGES = {
    URL: framed(f'<ul class="lb">{rows(ROW, 8)}</ul>', "dated column").encode(),
    f"{SITE}/a/100.html": article("桶装水抽检发现问题", prose("桶装水", 1)),
    "http://news.other.test/900.html": article(
        "转载：桶装水抽检发现问题", prose("桶装水", 1) + "<p>责任编辑：某某</p>"
    ),
    f"{SITE}/a/200.html": article("周末球赛即将开幕", prose("球赛", 2)),
    f"{SITE}/a/300_2.html": article("第二页", prose("后续", 4)),
    f"{SITE}/f/1.xlsx": files.xlsx(),
    f"{SITE}/a/300.html": article(
        "桶装水企业名单公布",
        prose("桶装水", 3) + '<p><a href="/f/1.xlsx">名单</a></p><p><a href="300_2.html">下一页</a></p>',
    ),
    f"{SITE}/a/400.html": "<title>404</title><p>对不起，您访问的页面不存在</p>".encode(),
}


@pytest.fixture
def batch(opinion, tmp_path):
    (tmp_path / "water.toml").write_text('keywords = ["桶装水"]', encoding="utf-8")
    return lambda *arguments, **options: opinion("batch", *arguments, "--topic", tmp_path / "water.toml", **options)


@pytest.fixture
def archive(tmp_path):
    """Two files, the first large enough to be cut in two. One page was fetched twice."""
    first, second = Archive(tmp_path / "存档" / "1.warc.gz"), Archive(tmp_path / "存档" / "2.warc")
    for number, (url, body) in enumerate(PAGES.items()):
        first.write(url, 200, HTML, body, NOW)
        first.write(f"{SITE}/{number}.png", 200, {"Content-Type": "image/png"}, Random(number).randbytes(400_000), NOW)
    second.write(f"{SITE}/a/100.html", 200, HTML, article("桶装水的旧稿", prose("桶装水", 9)), NOW - timedelta(days=1))
    first.close(), second.close()
    return tmp_path / "存档"


def results(folder):
    lines = {
        name: (folder / f"{name}.jsonl").read_text("utf-8").splitlines() for name in ("documents", "lists", "rules")
    }
    return {name: list(map(json.loads, rows)) for name, rows in lines.items()}


def test_an_archive_gives_documents_stories_lists_and_rules(batch, archive, tmp_path):
    printed = batch(archive, "--output", tmp_path / "out", "--workers", 1).stdout
    found = results(tmp_path / "out")
    documents = {document["url"].rpartition("/")[2]: document for document in found["documents"]}
    assert sorted(documents) == ["100.html", "300.html", "900.html"]
    assert documents["100.html"]["story"] == documents["900.html"]["story"] != documents["300.html"]["story"]
    assert documents["100.html"]["title"] == "桶装水抽检发现问题"
    assert "后续" in documents["300.html"]["body"] and documents["300.html"]["body"].endswith(f"名单\n{files.TEXT}")
    assert [record["url"] for record in found["lists"][0]["records"]] == urls(8)
    assert [(rule["scope"], rule["records"]) for rule in found["rules"]] == [
        ("www.lanxi.test/tzgg", "//ul[@class='lb']/li")
    ]
    assert "Documents: 3, in 2 stories" in printed and "Passed over: 1 not found, 1 off topic." in printed


def test_processes_and_spark_give_the_same_results(batch, archive, tmp_path, need):
    """Spark reads one archive by its plain path and one as it reads HDFS, and writes that way too."""
    need("java")
    batch(archive, "--all", "--output", tmp_path / "one", "--workers", 1)
    batch(archive, "--all", "--output", tmp_path / "two", "--workers", 2)
    batch(
        archive / "1.warc.gz",
        f"file://{archive}/2.warc",
        "--all",
        "--output",
        f"file://{tmp_path}/spark",
        "--spark",
        "local[2]",
    )
    assert len(results(tmp_path / "one")["documents"]) == 4
    assert results(tmp_path / "one") == results(tmp_path / "two") == results(tmp_path / "spark")


def test_results_go_to_the_store_once(backend, batch, archive, store):
    assert "Documents: 3, 3 of them new" in batch(archive, "--workers", 1).stdout
    assert "Documents: 3, 0 of them new" in batch(archive, "--workers", 1).stdout
    assert sorted(row["copies"] for row in store.find(DOCUMENTS, {"lead": True})) == [1, 2]
    assert find_rule(store, URL).rule.records == "//ul[@class='lb']/li"


def test_a_users_rule_and_the_given_time_are_followed(batch, archive, store, tmp_path):
    correct_rule(store, list_page(frame="dated column"), Rule("//div[@class='r']//li"))
    printed = batch(archive, "--output", tmp_path / "out", "--now", "2026-03-01", "--workers", 1).stdout
    assert len(results(tmp_path / "out")["lists"][0]["records"]) == 10
    assert "Documents: 0" in printed and "4 stale" in printed


def test_a_folder_of_saved_pages(batch, tmp_path):
    saved = {
        "www.lanxi.test/a/1.html": article("桶装水一", prose("桶装水", 1)).decode().encode("gbk"),
        "另存.HTM": b"<!-- saved from url=(0020)http://b.test/2.html -->" + article("桶装水二", prose("桶装水", 2)),
        "另存_files/frame.html": article("桶装水广告", prose("桶装水", 3)),
        "no address.html": article("桶装水四", prose("桶装水", 4)),
        "notes.txt": b"not a page",
        "cut.html.gz": b"\x1f\x8b\x08 cut short",
    }
    for name, content in saved.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(content)
    result = batch(tmp_path / "in", "--all", "--output", tmp_path / "out", check=False)
    assert {document["title"]: document["url"] for document in results(tmp_path / "out")["documents"]} == {
        "桶装水一": f"{SITE}/a/1.html",
        "桶装水二": "http://b.test/2.html",
        "桶装水四": None,
    }
    assert result.returncode == 1 and "cut.html.gz is damaged or cut short" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["none.warc"], "does not exist"), (["empty"], "holds no WARC file"), (["hdfs://127.0.0.1/a"], "Add --spark")],
)
def test_bad_paths_are_named(batch, tmp_path, arguments, message):
    (tmp_path / "empty").mkdir()
    assert message in batch(*arguments, check=False, cwd=tmp_path).stderr


def test_pages_that_link_to_each_other_under_the_names_of_files_are_both_kept(batch, tmp_path):
    archive = Archive(tmp_path / "a.warc")
    for own, other in ((100, 200), (200, 100)):
        text = prose("桶装水", own) + f'<p><a href="/a/{other}.html">另一份通告.pdf</a></p>'
        archive.write(f"{SITE}/a/{own}.html", 200, HTML, article(f"桶装水通告第{own}号", text), NOW)
    archive.close()
    assert "Documents: 2, in 2 stories" in batch(tmp_path / "a.warc", "--output", tmp_path / "out").stdout
