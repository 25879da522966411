import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.lists import files
from tests.lists.pages import OTHERS, ROW, SITE, SUMMARY, URL, framed, item, rows, urls

LIST = framed(f'<ul class="lb">{rows(ROW, 8)}</ul>', "dated column")
NOTICE = f"""<title>关于桶装水抽检的通告</title><h1>关于桶装水抽检的通告</h1><p>发布时间：2025-02-03 来源：监管科</p>
    <div><p>{SUMMARY * 3}</p>
    <p>特此通告，\x1b[31m请各单位知悉并遵照执行。</p>
    <p><a href="/f/1.xlsx">不合格产品信息</a></p></div>"""


@pytest.fixture
def saved(tmp_path):
    def save(content, name="页面.html"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.fixture
def site(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_extract_prints_an_article_without_terminal_controls(opinion, saved):
    printed = opinion("extract", saved(NOTICE), "--url", URL).stdout
    assert "Title:     关于桶装水抽检的通告" in printed and "Published: 2025-02-03" in printed and SUMMARY in printed
    assert f"Attached:  不合格产品信息 {SITE}/f/1.xlsx" in printed and "\x1b" not in printed


@pytest.mark.parametrize("codec", ["utf-8", "gbk"])
def test_extract_reads_a_saved_list_despite_a_stale_meta_tag(opinion, saved, codec):
    html = f'<!-- saved from url=(0037){URL} --><meta charset="big5">{LIST}'
    found = json.loads(opinion("extract", saved(html.encode(codec)), "--json").stdout)
    assert [(record["url"], record["title"]) for record in found["records"]] == [
        (urls(8)[n], item(n)["title"]) for n in range(8)
    ]
    assert (found["next_page"], found["rule"]["records"]) == (f"{SITE}/tzgg/index_1.html", "//ul[@class='lb']/li")


def test_extract_fetches_pages_and_files(opinion, saved, site):
    saved(LIST, "list.html"), saved(files.xlsx(), "1.xlsx")
    assert f"{site}/tzgg/art_900.html" in opinion("extract", f"{site}/list.html").stdout
    assert files.TEXT in opinion("extract", f"{site}/1.xlsx").stdout
    assert "404" in opinion("extract", f"{site}/gone.html", check=False).stderr


def test_extract_names_a_missing_file(opinion, tmp_path):
    result = opinion("extract", tmp_path / "none.html", check=False)
    assert result.returncode == 1 and "none.html cannot be read (No such file" in result.stderr


def test_a_rule_is_shown_ticked_written_and_forgotten(opinion, saved):
    page = (saved(LIST), "--url", URL)
    shown = opinion("rule", "show", *page).stdout
    assert f"  1 [x] 2025-02-27  {item(0)['title']}" in shown and f"  9 [ ] 2024-05-06  {OTHERS[0]}" in shown
    assert "names no record" in opinion("rule", "tick", *page, "99", check=False).stderr

    assert "Records on this page: 10" in opinion("rule", "tick", *page, "９，10-11").stdout
    assert f"  9 [x] 2024-05-06  {OTHERS[0]}" in opinion("rule", "show", *page).stdout
    assert (
        "Records on this page: 3"
        in opinion("rule", "set", *page, "--records", "//ul[@class='lb']/li[position() < 4]").stdout
    )
    assert "Records on this page: 8" in opinion("rule", "learn", *page).stdout
    assert "www.lanxi.test/tzgg  (yours, version 3)" in opinion("rule", "list").stdout
    opinion("rule", "forget", "www.lanxi.test/tzgg")
    assert "No rules yet" in opinion("rule", "list").stdout
