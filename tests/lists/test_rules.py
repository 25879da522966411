import pytest
from parsel import Selector

from opinion.extraction.deriving import rule_from_ticks
from opinion.extraction.lists import read_list
from opinion.extraction.reuse import scope_of
from opinion.extraction.rules import Rule, apply_rule
from opinion.model import OpinionError
from opinion.store.rules import correct_rule, find_rule, forget_rule, list_rules, read_list_by_rule
from tests.lists.pages import OTHERS, PAGER, ROW, SITE, URL, A, framed, item, list_page, page, rows, urls

SIDEBAR = [f"{SITE}/xw/{number}.html" for number in range(30, 40)]


def addresses(records):
    return [record.url for record in records]


def test_a_derived_rule_is_short_and_works_in_plain_parsel():
    html = framed(f'<ul class="news-list clearfix" id="c20250301">{rows(ROW, 4)}</ul>')
    rule = read_list(page(html)).rule
    assert rule == Rule("//ul[has-class('news-list')]/li", ".//a")
    assert Selector(html).xpath(rule.records).xpath(f"{rule.link}/text()").getall() == [
        item(n)["title"] for n in range(4)
    ]


def test_a_rule_is_stored_reused_and_derived_again_after_a_redesign(backend, store):
    assert not read_list_by_rule(store, list_page("plain")).by_rule
    second = read_list_by_rule(store, list_page("plain", start=8, url=f"{SITE}/tzgg/index_1.html"))
    assert (second.by_rule, addresses(second.records), find_rule(store, URL).version) == (True, urls(8, 8), 1)

    redesigned = read_list_by_rule(store, list_page("cards"))
    assert (redesigned.by_rule, addresses(redesigned.records), find_rule(store, URL).version) == (False, urls(8), 2)
    assert read_list_by_rule(store, list_page("cards")).by_rule


def test_a_rule_that_finds_only_part_of_the_list_loses_no_record(store):
    read_list_by_rule(store, page(framed(f'<ul class="lb">{rows(ROW, 8)}</ul>')))
    pinned = page(framed(f'<ul class="top">{rows(ROW, 2)}</ul><ul class="lb">{rows(ROW, 6, 2)}</ul>'))
    assert addresses(read_list_by_rule(store, pinned).records) == urls(8)


def test_a_rule_that_now_finds_a_menu_is_not_trusted(store):
    read_list_by_rule(store, page(framed(f'<ul class="lb">{rows(ROW, 8)}</ul>')))
    moved = framed(f"<ol>{rows(ROW, 8)}</ol>").replace("<ul>", '<ul class="lb">')
    assert addresses(read_list_by_rule(store, page(moved)).records) == urls(8)


def test_an_error_page_marks_the_rule_as_failing_but_keeps_it(store):
    rule = read_list_by_rule(store, list_page()).rule
    assert read_list_by_rule(store, page("<p>系统维护中</p>")).records == []
    assert (find_rule(store, URL).rule, find_rule(store, URL).failing_since is not None) == (rule, True)
    assert read_list_by_rule(store, list_page()).by_rule
    assert find_rule(store, URL).failing_since is None


def test_a_users_rule_is_followed_and_never_replaced(backend, store):
    shown = list_page(frame="dated column")
    rule = rule_from_ticks([shown], SIDEBAR[:2])
    assert addresses(correct_rule(store, shown, rule).records) == SIDEBAR
    assert addresses(read_list_by_rule(store, shown).records) == SIDEBAR

    assert addresses(read_list_by_rule(store, list_page("table")).records) == urls(8)
    (stored,) = list_rules(store)
    assert (stored.rule, stored.by_user, stored.failing_since is not None) == (rule, True, True)
    assert forget_rule(store, URL) and not forget_rule(store, URL)


def test_a_rule_for_the_site_serves_its_other_lists(store):
    other = list_page(frame="dated column", url=f"{SITE}/zcwj/")
    read_list_by_rule(store, other)
    correct_rule(store, list_page(frame="dated column"), Rule("//div[@class='r']//li"), whole_site=True)
    assert addresses(read_list_by_rule(store, other).records) == SIDEBAR


def test_ticks_leave_out_rows_that_markup_tells_apart():
    html = f"<ul>{rows(ROW, 3)}{rows(f'<li class=paid>{A}</li>', 2, 3)}{rows(ROW, 3, 5)}</ul>"
    rule = rule_from_ticks([page(html)], urls(3) + urls(3, 5))
    assert addresses(apply_rule(page(html), rule)) == urls(3) + urls(3, 5)


def test_a_few_ticks_mean_the_whole_list_even_if_they_share_a_class():
    html = f"<ul>{rows(f'<li class=new>{A}</li>', 2)}{rows(ROW, 6, 2)}</ul>"
    assert addresses(apply_rule(page(html), rule_from_ticks([page(html)], urls(2)))) == urls(8)


def test_ticks_can_choose_another_link_of_each_row():
    shown = list_page("with a download", 4)
    rule = rule_from_ticks([shown], [f"{SITE}/jd/0.html", f"{SITE}/jd/1.html"])
    assert addresses(apply_rule(shown, rule)) == [f"{SITE}/jd/{number}.html" for number in range(4)]


def test_one_rule_fits_several_pages():
    first = page(framed(f'<ul class="top">{rows(ROW, 2)}</ul><ul class="lb">{rows(ROW, 4, 2)}</ul>'))
    second = page(framed(f'<ul class="lb">{rows(ROW, 6, 6)}</ul>'))
    rule = rule_from_ticks([second, first], urls(12))
    assert addresses(apply_rule(first, rule) + apply_rule(second, rule)) == urls(12)


def test_written_xpath_for_fields_and_paging():
    row = '<div class="r" data-to="{url}"><b>{cut}</b><i>{d:%Y%m%d}</i><u>{s}</u></div>'
    shown = page(f'{rows(row, 2)}{PAGER}<a id="on" href="?cursor=x">往后翻</a>')
    listing = read_list(
        shown, rule=Rule("//div[@class='r']", "@data-to", "//b/text()", "i", "string(u)", "//a[@id='on']/@href")
    )
    assert [(record.url, record.title, record.published.date(), record.summary) for record in listing.records] == [
        (SITE + entry["url"], entry["cut"], entry["d"].date(), entry["s"]) for entry in map(item, range(2))
    ]
    assert listing.next_page == f"{URL}?cursor=x"


@pytest.mark.parametrize("records", ["/html/body/div/ul/li", "//div/ul/li/a", "//div/ul/li/a/@href"])
def test_xpath_may_select_rows_links_or_addresses(records):
    assert addresses(apply_rule(list_page(), Rule(records))) == urls(8)


def test_xpath_copied_from_a_browser_names_a_tbody_that_the_source_lacks():
    assert addresses(apply_rule(list_page("details link"), Rule("/html/body/div/table/tbody/tr"))) == urls(8)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (Rule(" "), "needs XPath"),
        (Rule("//li["), "not valid XPath"),
        (Rule("ul.news > li"), "no linked record"),
        (Rule("//li", title="nonsense()"), "not valid XPath"),
        (Rule("//li[re:test(., '(')]"), "not valid XPath"),
        (Rule("//li[re:test(.)]"), "not valid XPath"),
        (Rule("//table/tr"), "no linked record"),
        (Rule("//li" + "[1]" * 1000), "longer than"),
    ],
)
def test_a_bad_rule_is_refused_and_not_stored(store, rule, message):
    with pytest.raises(OpinionError, match=message):
        correct_rule(store, list_page(), rule)
    assert list_rules(store) == []


def test_ticks_that_are_not_on_the_page_are_refused():
    with pytest.raises(OpinionError, match="None of the ticked"):
        rule_from_ticks([page(OTHERS[0])], urls(2))


@pytest.mark.parametrize(
    ("pages", "other"),
    [
        (
            ["/tzgg/", "/tzgg/index.html", "/tzgg/index_3.shtml", "/tzgg/page/2/", "/tzgg?page=4", "/tzgg/list_2.html"],
            "/zcwj/",
        ),
        (["/index/tzgg.htm", "/index/tzgg/11.htm"], "/index/xwdt.htm"),
        (["/list.php?id=7", "/list.php?pageNo=2&id=7"], "/list.php?id=8"),
        (["/s?wd=甲", "/s?wd=乙&pn=10"], "/news?wd=甲"),
        (["/index.php?/board/6", "/index.php?/board/6/page/2"], "/index.php?/board/7"),
    ],
)
def test_the_pages_of_a_list_share_a_scope(pages, other):
    scopes = {scope_of(SITE + path) for path in pages}
    assert len(scopes) == 1 and scope_of(SITE + other) not in scopes
