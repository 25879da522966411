"""Pages as browsers and editors save them."""

import quopri

import pytest

from opinion.extraction.markup import bare_text
from opinion.extraction.saved import saved_page
from tests.lists.pages import NOW, SUMMARY, URL

ENGLISH = "The café’s owner said she’d “never seen” such a recall – it’s the town’s first. Inspectors didn’t comment."


def test_a_single_file_gives_its_page_and_address():
    head = (
        "From: <Saved by Blink>\r\nMIME-Version: 1.0\r\n"
        'Content-Type: multipart/related;\r\n\ttype="text/html";\r\n\tboundary="cut"\r\n\r\n--cut\r\n'
        f"Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\nContent-Location: {URL}\r\n\r\n"
    )
    data = head.encode() + quopri.encodestring(f"<p>{SUMMARY}</p>".encode()) + b"\r\n--cut--\r\n"
    page = saved_page(data, "a.mhtml", NOW)
    assert (page.url, bare_text(page.root)) == (URL, SUMMARY)


@pytest.mark.parametrize(
    ("text", "codec", "meta"),
    [
        (ENGLISH, "cp1252", "iso-8859-1"),
        ("It’s the town’s first recall, the shop’s owner said. Inspectors didn’t comment.", "cp1252", "windows-1252"),
        ("The inspectors found nothing wrong at the dairy. " * 200 + "It’s open again.", "cp1252", "windows-1252"),
        (ENGLISH, "cp1252", ""),
        (ENGLISH, "utf-8", "iso-8859-1"),
        (SUMMARY, "gbk", "utf-8"),
        (SUMMARY, "gbk", "iso-8859-1"),
        (SUMMARY, "utf-16", "gbk"),
        ("衛生局公布食品抽驗結果，其中三件不符合規定，已要求業者下架回收。", "big5", ""),
    ],
    ids=lambda value: value[:12],
)
def test_the_bytes_decide_the_encoding(text, codec, meta):
    assert bare_text(saved_page(f'<meta charset="{meta}"><p>{text}</p>'.encode(codec), "a.html", NOW).root) == text


def test_a_single_file_that_nests_without_end_has_no_text():
    parts = b"".join(b"Content-Type: multipart/related; boundary=b%d\r\n\r\n--b%d\r\n" % (n, n) for n in range(2000))
    assert saved_page(b"From: a\r\n" + parts, "a.mhtml", NOW).text == ""
