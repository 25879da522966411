"""Search forms."""

import pytest

from opinion.extraction.page import parse_page
from opinion.sources.forms import find_search_form
from tests.sources.web import BLOCK_PAGE, NOW, Reply, html, index, newest_first

SEARCH = '<form action="/find" class="mobile"><input name="q"><button>搜索</button></form>'
OTHER_FORMS = [
    '<form action="/do" method="post"><input name="user"><input type="password" name="p"></form>',
    '<form action="/login"><input name="q"><input type="submit" value="下一步"></form>',
    '<form action="/do" method="post"><input name="keyword"><textarea name="t"></textarea></form>',
    '<form action="/do" method="post"><input name="q"><input type="submit" value="发表评论"></form>',
    '<form action="/cart/add" method="post" class="search"><input name="key"><button>Go</button></form>',
    '<form action="/submitOrder.do" method="post"><input name="keyword"><button>Go</button></form>',
    '<form method="post"><input type="hidden" name="action" value="login"><input name="searchname"></form>',
    '<form action="/do" method="post"><input name="name"><input type="submit" value="提交"></form>',
    '<form action="/do"><input type="email" name="q"><button>Subscribe</button></form>',
    '<form action="/query"><input name="a" placeholder="身份证号"><button>查询</button></form>',
    '<form action="javascript:go()"><input name="q"></form>',
]


def form_in(markup):
    return find_search_form(parse_page(html(markup), "https://example.org/s?old=1", None, NOW))


@pytest.mark.parametrize("other", OTHER_FORMS)
def test_only_a_search_form_is_ever_chosen(other):
    assert form_in(other) is None
    assert form_in(other + SEARCH).submit("a b").url == "https://example.org/find?q=a+b"


def test_fields_are_sent_as_a_browser_sends_them():
    form = form_in("""<form><input type="hidden" name="site" value="7"><input name="from"><input name="keyword">
        <select name="order"><option value="rank">a<option value="date" selected>b</select>
        <input type="radio" name="in" value="title"><input type="radio" name="in" value="all" checked>
        <input type="checkbox" name="exact"><input name="off" disabled><input type="submit" name="go" value="Search">
        </form>""")
    assert form.submit("x").url == "https://example.org/s?site=7&from=&order=date&in=all&go=Search&keyword=x"


def test_a_search_box_in_a_form_that_wraps_the_whole_page():
    form = form_in("""<form method="post" action="s.aspx"><input type="hidden" name="__VIEWSTATE" value="reply">
        <input name="txtKeyword"><input type="submit" name="btnSearch" value="检索"></form>""")
    assert b"__VIEWSTATE=reply" in form.submit("x").body


def test_get_form_with_paged_results(site, watch):
    def results(request):
        number = int(request.fields().get("p", 1))
        return index(newest_first(25, number), f"/find?q={request['q']}&p={number + 1}" if number < 3 else None)

    site.pages |= {"/": html(SEARCH), "/find": results}
    watcher = watch(url=site.url, kind="form")
    assert watcher.poll().numbers == list(range(25, 0, -1))
    assert {request["q"] for request in site.asked("/find")} == {"食品安全"}
    site.requests.clear()
    watcher.poll(hours=1)
    assert len(site.asked("/find")) == 1


def test_gbk_post_form_with_a_session_and_a_scripted_pager(site, watch):
    def results(request):
        fields = request.fields("gbk")
        if request.headers["Cookie"] != "a=1; session=s" or fields["word"] != "食品安全":
            return Reply(status=400)
        return index(newest_first(15, int(fields["pageNo"])), charset="gbk")

    form = """<form action="/find" method="POST"><input name="word"><input type="hidden" name="pageNo" value="1">
        <input type="submit" value="检索"></form>"""
    cookies = "a=1; Expires=Wed, 09 Jun 2027 10:18:14 GMT; Partitioned\nsession=s; Path=/; HttpOnly"
    site.pages |= {"/": Reply(html(form, charset="gbk"), headers={"Set-Cookie": cookies}), "/find": results}
    polled = watch(url=site.url, kind="form").poll()
    assert (polled.numbers, polled.error) == (list(range(15, 0, -1)), None)


@pytest.mark.parametrize(
    ("reply", "state"),
    [(html("<p>抱歉，没有找到相关结果</p>"), "quiet"), (BLOCK_PAGE, "broken"), (html("<p>系统繁忙</p>"), "broken")],
)
def test_no_results_is_told_from_a_failure(site, watch, reply, state):
    site.pages |= {"/": html(SEARCH), "/find": reply}
    polled = watch(url=site.url, kind="form").poll()
    assert (polled.records, polled.health.state) == ([], state)


def test_stray_words_for_nothing_hide_no_results(site, watch):
    site.pages |= {"/": html(SEARCH), "/find": index([3, 2, 1], extra="<p>暂无评论</p>")}
    assert watch(url=site.url, kind="form", queries=["奶粉"]).poll().numbers == [3, 2, 1]


def test_a_page_with_only_a_login_form_gets_no_submission(site, watch):
    site.pages["/"] = html(OTHER_FORMS[0])
    assert watch(url=site.url, kind="form").poll().health.broken
    assert [request.path for request in site.requests] == ["/"]
