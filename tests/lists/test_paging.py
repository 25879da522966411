import pytest

from opinion.extraction.paging import next_page
from tests.lists.pages import ROW, SITE, page, rows


def a(href, text, more=""):
    return f'<a href="{href}" {more}>{text}</a>'


def numbers(*shown, form="?page={}", item="{} "):
    return "".join(item.format(a(form.format(number), number)) for number in shown)


WORDS = [
    "下一页",
    "下页",
    "后页",
    "后一页",
    "下一頁",
    "[下一页]",
    "下一页 &gt;",
    "下 一 页",
    "Next",
    "Next page »",
    "NEXT ›",
    "Older posts",
    "加载更多",
    "Load more",
]
CALENDAR = "".join(a(f"/tzgg/2025-02-{day:02}.html", day) for day in range(1, 29))
# name: (address of the page, its pager, the next page)
PAGERS = {
    **{word: ("", a("?page=2", word), "?page=2") for word in WORDS},
    "picture": ("", a("?page=2", '<img src="n.gif" alt="下一页">'), "?page=2"),
    "icon": ("", f'<div class="pager">{a("?page=2", "<i class=icon-next></i>")}</div>', "?page=2"),
    "chevron": ("", f'<div class="pagination">{a("?page=2", "<i class=fa-angle-right></i>")}</div>', "?page=2"),
    "label": ("", a("?page=2", "<svg></svg>", 'aria-label="Go to next page"'), "?page=2"),
    "relation": ("", a("?page=2", "Weiter", 'rel="next nofollow"'), "?page=2"),
    "head relation": ("", '<link rel="next" href="?page=2">', "?page=2"),
    "signs": ("?p=2", a("?p=1", "&lt;&lt;") + a("?p=1", "&lt;") + a("?p=3", "&gt;") + a("?p=9", "&gt;&gt;"), "?p=3"),
    "one double sign": ("?page=2", a("?page=1", "«") + a("?page=3", "»"), "?page=3"),
    "double sign to the end": (
        "?page=2",
        a("?page=1", "«") + numbers(1) + "<b>2</b>" + numbers(3, 4) + a("?page=40", "»"),
        "?page=3",
    ),
    "sign to the next group": ("", "<b>1</b>" + numbers(2, 3) + a("?page=4", "&gt;"), "?page=2"),
    "sign at the end of a group": ("?page=3", numbers(1, 2) + "<b>3</b>" + a("?page=4", "&gt;"), "?page=4"),
    "more of this list": ("", a("index_2.html", "查看更多"), "index_2.html"),
    "button": ("", """<button onclick="location.href='?page=2&x=1'">下一页</button>""", "?page=2&x=1"),
    "input": (
        "",
        """<input type="button" value="下一页" onclick="location.href='list.php?page=2'">""",
        "list.php?page=2",
    ),
    "scripted link": (
        "",
        a("javascript:;", "下一页", """onclick="goPage(this,'/tzgg/index2.html')" """),
        "index2.html",
    ),
    "counting down": ("", "<span>1</span>" + a("12.htm", 2) + a("11.htm", 3) + a("12.htm", "下页"), "12.htm"),
    "numbers": ("?page=3", numbers(1, 2) + "<b>3</b>" + numbers(4, 5), "?page=4"),
    "numbers in brackets": ("?page=2", a("?page=1", "[1]") + "[2]" + a("?page=3", "[3]"), "?page=3"),
    "numbers in items": (
        "?s=0",
        f'<ul><li class="active">{a("#", 1)}</li>{numbers(2, 3, 50, item="<li>{}</li>")}</ul>',
        "?page=2",
    ),
    "numbers with a gap": ("?page=3", numbers(1, 2, 4, 5), "?page=4"),
    "numbers from two": ("", numbers(2), "?page=2"),
    "numbers, all linked": ("?page=2", numbers(1, 2, 3), "?page=3"),
    "numbers, all linked, on the bare address": ("", numbers(1, 2, 3), "?page=2"),
    "numbers by offset": ("?start=20", a("?start=0", 1) + "<em>2</em>" + a("?start=40", 3), "?start=40"),
    "numbers in another folder": ("", "<b>1</b>" + numbers(2, 3, form="/tzgg/node/more_{}.html"), "node/more_2.html"),
    "numbers under a dated address": (
        "20250301.html",
        "<b>1</b>" + numbers(2, 3, form="20250301_{}.html"),
        "20250301_2.html",
    ),
    "drop-down": (
        "",
        '<select><option value="index.html" selected>1<option value="index_2.html">2</select>',
        "index_2.html",
    ),
    "script": ("index_1.html", '<script>createPageHTML(5, 1, "index", "html");</script>', "index_2.html"),
    "script, from one": (
        "list.shtml",
        "<script>createPageHTML('page_div',5, 1,'list','shtml',96);</script>",
        "list_2.shtml",
    ),
    "script, with variables": (
        "",
        """<script>var currentPage = 0; var nextPage = currentPage+1; var countPage = 3;
        document.write("<a href=\\"index"+"_" + nextPage + "."+"html\\">下一页</a>");</script>""",
        "index_1.html",
    ),
    "after a carousel": (
        "",
        f'<div class="slider">{a("/pic/2.html", "Next")}</div><div>{a("?page=2", "Next")}</div>',
        "?page=2",
    ),
    "after a thread's pages": (
        "",
        f"<p>{numbers(2, 3, form='/thread-9-{}.html')}</p><p><b>1</b>{numbers(2)}</p>",
        "?page=2",
    ),
    "last: links to itself": ("?page=8", a("?page=7", "上一页") + a("?page=8", "下一页"), None),
    "last: links to itself by another name": ("", a("index.html", "下一页"), None),
    "counting from zero": ("", a("?page=1", "Next"), "?page=1"),
    "last: first page is the only one": ("", "共1页" + a("?page=1", "下一页"), None),
    "last: same page, other spelling": ("?id=3&page=8", a("?page=8&id=3&sort=", "下一页"), None),
    "last: wraps round": ("index_7.html", a("index.html", "首页") + a("index.html", "下一页"), None),
    "last: wraps round unannounced": ("?page=8", a("?page=1", "下一页"), None),
    "last: runs past its count": ("?page=8", "第8页/共8页" + a("?page=9", "下一页"), None),
    "last: runs past its count, in short": ("?page=8", "<span>8/8</span>" + a("?page=9", "下一页"), None),
    "last: runs past its total": ("?page=8", "共8页 150条" + a("?page=9", "下一页"), None),
    "last: runs past the end": ("?page=8", a("?page=9", "下一页") + a("?page=8", "尾页"), None),
    "last: disabled": ("?page=8", f'<li class="next disabled">{a("?page=9", "Next")}</li>', None),
    "last: dead link": ("?page=8", a("#", "下一页") + a("javascript:void(0)", "尾页"), None),
    "last: numbers": ("?page=5", numbers(3, 4) + "<b>5</b>", None),
    "last: numbers, unmarked": ("?page=3", numbers(1, 2), None),
    "last: script": ("index_4.html", '<script>createPageHTML(5, 4, "index", "html");</script>', None),
    "only a script reaches it": ("", a("javascript:go('/tzgg/list.do', 2)", "下一页"), None),
    "next article": ("", a("/a/2.html", "下一篇"), None),
    "more of another list": ("", a("/xw/", "更多&gt;&gt;") + a("/tzgg/qt/index.html", "more"), None),
    "calendar": ("", f"<div>{CALENDAR}{a('/tzgg/2025-03-01.html', '&gt;')}</div>", None),
    "years": ("", numbers(2023, 2024, 2025, form="/tzgg/{}/"), None),
    "page sizes": ("", "每页" + numbers(10, 20, 50, form="?size={}"), None),
    "slides": ("", numbers(1, 2, 3, form="/pic/{}.html"), None),
    "another site": ("", a("http://shop.test/?page=2", "下一页"), None),
}


@pytest.mark.parametrize("name", PAGERS)
def test_next_page(name):
    here, pager, expected = PAGERS[name]
    html = f"<ul>{rows(ROW, 3)}</ul><div>{pager}</div>"
    assert next_page(page(html, f"{SITE}/tzgg/{here}")) == (expected and f"{SITE}/tzgg/{expected}")
