import gzip
import io
import itertools
import zlib
from datetime import datetime
from random import Random

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st
from warcio.archiveiterator import ArchiveIterator
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from opinion.batch.records import responses_in
from opinion.batch.responses import Response, Unread
from opinion.extraction.page import LARGEST_PAGE
from opinion.extraction.warc import Archive
from opinion.model import CHINA, OpinionError

NOW = datetime(2025, 3, 1, 12, tzinfo=CHINA)
PAGES = {
    f"http://a.test/{n}.html": f"<p>第{n}页 WARC/1.0</p>".encode("gbk") + Random(n).randbytes(700 * n) for n in range(8)
}
HEADERS = {"Content-Type": "text/html; charset=GBK", "Content-Encoding": "gzip", "Set-Cookie": "session=secret"}


def write(path, pages):
    archive = Archive(path)
    for url, body in pages.items():
        archive.write(url, 200, HEADERS, body, NOW)
    archive.close()
    return path.read_bytes()


def read(data, cuts=()):
    edges = [0, *sorted(cuts), len(data)]
    return [
        found for start, end in itertools.pairwise(edges) for found in responses_in(io.BytesIO(data), "a", start, end)
    ]


@pytest.fixture(scope="module", params=["a.warc", "a.warc.gz", "compressed as a whole"])
def archive(request, tmp_path_factory):
    data = write(tmp_path_factory.mktemp("warc") / request.param, PAGES)
    return gzip.compress(data) if " " in request.param else data


@given(shares=st.lists(st.floats(0.001, 1), max_size=12))
def test_any_cutting_of_a_file_gives_each_page_once(archive, shares):
    found = read(archive, [int(share * len(archive)) for share in shares])
    assert found == [Response("a", url, "gbk", NOW, body) for url, body in PAGES.items()]


def test_what_is_written_passes_the_reference_readers_digest_check_and_holds_no_cookie(tmp_path):
    data = write(tmp_path / "a.warc", PAGES)
    records = ArchiveIterator(io.BytesIO(data), check_digests="raise")
    assert [record.content_stream().read() for record in records] == list(PAGES.values())
    assert b"secret" not in data


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz"])
def test_a_crawl_that_was_killed_and_resumed_loses_one_page(tmp_path, name):
    path, pages = tmp_path / name, list(PAGES.items())
    path.write_bytes(write(path, dict(pages[:4]))[:-500])
    assert [type(found) for found in read(path.read_bytes())] == [Response] * 3 + [Unread]
    found = read(write(path, dict(pages[4:])))
    assert [page.url for page in found if isinstance(page, Response)] == [url for url, _ in pages[:3] + pages[4:]]
    assert "damaged or unfinished record" in found[3].message


@given(place=st.floats(0, 1), junk=st.binary(min_size=1, max_size=20))
def test_damage_anywhere_is_reported_or_harmless(archive, place, junk):
    at = int(place * len(archive))
    found = read(archive[:at] + junk + archive[at + len(junk) :])
    assert any(isinstance(page, Unread) for page in found) or len(found) >= len(PAGES) - 1


def test_other_crawlers_records_are_decoded_or_passed_over():
    file = io.BytesIO()
    writer = WARCWriter(file, warc_version="1.1")
    writer.write_record(writer.create_warcinfo_record("a", {"software": "another"}))
    packed = gzip.compress(b"<p>page</p>")
    for status, headers, body in [
        (
            "200 OK",
            [("Content-Encoding", "gzip"), ("Transfer-Encoding", "chunked")],
            b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed),
        ),
        ("404 Not Found", [], b"gone"),
        ("200 OK", [("Content-Type", "image/png")], b"png"),
    ]:
        head = StatusAndHeaders(status, headers, "HTTP/1.1")
        writer.write_record(
            writer.create_warc_record("http://a.test/", "response", io.BytesIO(body), http_headers=head)
        )
    assert [page.body for page in read(file.getvalue())] == [b"<p>page</p>"]


def test_an_unwritable_archive_is_named(tmp_path):
    with pytest.raises(OpinionError, match="cannot be written"):
        Archive(tmp_path)


def one_record(headers, body):
    file = io.BytesIO()
    writer, head = WARCWriter(file, gzip=False), StatusAndHeaders("200 OK", list(headers.items()), "HTTP/1.1")
    writer.write_record(writer.create_warc_record("http://a.test/", "response", io.BytesIO(body), http_headers=head))
    return file.getvalue()


@pytest.mark.parametrize(
    ("packing", "pack"), [("br", brotli.compress), ("deflate", zlib.compress), ("GZIP", gzip.compress), ("gzip", bytes)]
)
def test_a_page_is_unpacked_as_a_browser_would(packing, pack):
    assert [page.body for page in read(one_record({"Content-Encoding": packing}, pack(b"<p>a")))] == [b"<p>a"]


def test_a_chunk_is_unpacked_no_further_than_the_limit():
    packed = gzip.compress(bytes(2**20)) * 5000
    headers = {"Content-Encoding": "gzip", "Transfer-Encoding": "Chunked"}
    (page,) = read(one_record(headers, b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)))
    assert len(page.body) == LARGEST_PAGE + 1


def test_endless_headers_are_damage_that_costs_one_record():
    record = one_record({}, b"<p>a")
    found = read(record.replace(b"WARC-Type", b"Padding: " + b"a" * 2**21 + b"\r\nWARC-Type") + record)
    assert [type(page) for page in found] == [Unread, Response]


def test_a_record_longer_than_the_limit_for_headers_is_read_whole():
    record = one_record({}, bytes(3 * 2**20))
    assert [len(page.body) for page in read(record + record)] == [3 * 2**20] * 2


@pytest.mark.parametrize("zeros", [100, 3 * 2**20])
def test_a_stretch_of_zeros_costs_no_record(zeros):
    record = one_record({}, b"<p>a")
    assert [type(page) for page in read(record + bytes(zeros) + record)] == [Response, Unread, Response]
