"""JSON lists. The replies are synthetic, in the shapes that the sites are reported to use."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinion.sources.json_list import json_records
from opinion.sources.paging import counted_on
from opinion.sources.protocol import Fetch
from opinion.sources.replies import parse_json
from opinion.sources.state import state_of
from opinion.sources.visit import Visit
from opinion.topics.source import JsonFields, Source
from tests.sources.web import BLOCK_PAGE, NOW, newest_first, rows, title, when

NUMBERS = [1000, 999, 998]
MENU = [{"name": f"频道名称{n}", "url": f"/channel/{n}/"} for n in range(8)]


def items(shape, numbers=NUMBERS):
    return [shape(f"/a/{n}.html", title(n), when(n)) for n in numbers]


def sina(url, name, time):
    image = {"u": "http://example.org/1.jpg"}
    return {
        "img": image,
        "wapurl": f"/wap{url}",
        "url": url,
        "title": name,
        "media_name": "某报",
        "intime": str(int(time.timestamp())),
    }


def dump(value):
    return json.dumps(value, ensure_ascii=False)


def plain_item(url, name, time):
    return {"title": name, "url": url, "focus_date": f"{time:%Y-%m-%d %H:%M:%S}", "image": "/1.png", "id": "20200101"}


SHAPES = {
    "xinhua": dump(
        {
            "datasource": items(
                lambda u, t, d: {"title": f"<a href='{u}'>{t}</a>", "publishUrl": u, "publishTime": str(d)}
            )
        }
    ),
    "sina": dump({"result": {"status": {"code": 0}, "lids": MENU, "data": items(sina)}}),
    "cctv": f"society({dump({'data': {'total': 3, 'list': items(plain_item)}})})",
    "netease": "data_callback({})".format(
        dump(
            items(lambda u, t, d: {"title": t, "commenturl": "/c.html", "docurl": u, "time": f"{d:%m/%d/%Y %H:%M:%S}"})
        )
    ).encode("gbk"),
    "assigned": f"var list = {dump(items(plain_item))};\n",
    "guarded": f"try{{cb({dump(items(plain_item))});}}catch(e){{}};",
    "by day": dump({"days": [{"list": items(plain_item, [1000])}, {"list": items(plain_item, [999, 998])}]}),
    "odd names": dump({"rows": items(lambda u, t, d: {"lj": u, "bt": t, "fbsj": int(d.timestamp()) * 1000})}),
    "wordpress": dump(items(lambda u, t, d: {"date": d.isoformat(), "link": u, "title": {"rendered": t}})),
    "fragment": dump({"code": "200", "data": {"html": rows(NUMBERS)}}),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_path_and_fields_are_worked_out(site, watch, shape):
    site.pages["/api"] = SHAPES[shape]
    records = watch(url=f"{site.url}/api").poll().records
    expected = [(f"{site.url}/a/{n}.html", title(n), when(n)) for n in NUMBERS]
    assert [(record.url, record.title, record.published) for record in records] == expected


def test_given_fields_a_link_template_and_a_posted_body(site, watch):
    def page(request):
        numbers = newest_first(15, json.loads(request.body)["pageNum"])
        return {"data": {"list": [{"contId": n, "name": title(n)} for n in numbers]}}

    site.pages["/api"] = page
    fields = {"list": "data.list", "url": "/detail_{contId}", "title": "name"}
    polled = watch(url=f"{site.url}/api", post='{"pageNum": 1}', fields=fields, referer="https://example.org/").poll()
    assert polled.numbers == list(range(15, 0, -1))
    assert site.requests[0].headers["Referer"] == "https://example.org/"


def test_later_pages_by_template_end_at_a_missing_file(site, watch):
    site.pages |= {"/cm.js": items(plain_item, [3]), "/cm_02.js": items(plain_item, [2])}
    polled = watch(url=f"{site.url}/cm.js", more=site.url + "/cm_{page:02}.js").poll()
    assert (polled.numbers, polled.error) == ([3, 2], None)


def test_an_empty_page_half_way_moves_no_snapshot(site, watch):
    def serve(top, pages):
        site.pages["/api"] = lambda request: items(
            plain_item, newest_first(top, int(request["page"])) if int(request["page"]) <= pages else ()
        )

    watcher = watch(url=f"{site.url}/api?page=1")
    serve(900, pages=1)
    watcher.poll()
    serve(925, pages=1)
    watcher.poll(hours=1)
    serve(925, pages=9)
    assert set(watcher.poll(hours=1).numbers) >= set(range(901, 926))


def test_a_service_that_ignores_the_page_number_is_asked_twice(site, watch):
    site.pages["/api"] = items(plain_item)
    assert watch(url=f"{site.url}/api?page=1").poll().numbers == NUMBERS
    assert len(site.requests) == 2


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"result": {"status": {"code": 11, "msg": "参数错误"}, "data": []}}, "参数错误"),
        ({"success": False, "message": "expired"}, "expired"),
        ({"data": []}, "no records"),
        (BLOCK_PAGE, "captcha"),
        ('{"data": [', "not JSON"),
    ],
)
def test_errors_that_arrive_as_http_200(site, watch, reply, cause):
    site.pages["/api"] = reply
    assert cause in watch(url=f"{site.url}/api", kind="json").poll().error


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("/get?pageid=153&num=50&page=9", "/get?pageid=153&num=50&page=10"),
        ("/page?current=1&size=15", "/page?current=2&size=15"),
        ("/2019/society_1.jsonp", "/2019/society_2.jsonp"),
        ("/ds_b667.json?pageSize=20", None),
    ],
)
def test_page_numbers(url, expected):
    assert counted_on(Fetch(url)) == (expected and Fetch(expected))


KEYS = st.sampled_from(["url", "title", "date", "list", "0", "a.b", "", "{x}"])
LEAVES = st.none() | st.integers(-(2**63), 2**63) | st.text() | st.sampled_from(["/a/1.html", "http://[", "<a href>"])
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner), max_leaves=20)


@given(VALUES)
def test_any_json_gives_only_web_links(topic, value):
    source = Source(url="https://example.org/")
    visit = Visit(source, topic, None, None, lambda: NOW, state_of(source, "food"))
    assert parse_json(f"cb({json.dumps([value])});") == [value]
    records = json_records(visit, [value, {"url": "/a/1.html", "title": value}], source.url, JsonFields())
    assert records
    assert all(record.url.startswith("http") for record in records)


def test_a_summary_cut_inside_an_emoji_costs_only_that_character():
    assert parse_json(r'["cut \ud83d", "\ud83d\ude00", "\\ud83d"]') == ["cut ", "😀", r"\ud83d"]


def test_a_topic_is_no_picture(site, watch):
    site.pages["/api"] = items(lambda url, name, time: {"topicUrl": url, "topicTitle": name})
    assert watch(url=f"{site.url}/api").poll().numbers == NUMBERS
