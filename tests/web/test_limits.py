import mimetypes

import pytest

from tests.web.office import html, text_of


def refusal(response, status):
    return text_of(html(response, status).css("[role=alert]"))[0]


@pytest.mark.parametrize(
    ("size", "cause"), [(50_001, "excluded is longer than 50,000 characters"), (1_100_000, "a form 1 MB")]
)
def test_a_long_form_is_refused(empty_office, size, cause):
    sent = empty_office.send("/topic/keywords", alternative="", required="", excluded="a" * size)
    assert cause in refusal(sent, 413)


def test_a_long_address_is_refused(empty_office):
    assert "longer than 32,000" in refusal(empty_office.client.get("/search?place=" + "a" * 32_000), 414)


def test_deeply_nested_json_is_refused(empty_office):
    sent = empty_office.client.post("/api/v1/documents/x/mark", data="[" * 100_000, content_type="application/json")
    assert sent.status_code == 400 and "relevant" in sent.json["error"]


def test_a_note_that_is_too_long_loses_nothing_that_was_typed(office):
    address = office.page("/reports").css("main h3 a::attr(href)").get()
    first, second, *_ = office.page(address).css("textarea[name^=note]::attr(name)").getall()
    page = office.submit(address, 400, title="", introduction="", language="zh", **{first: "好", second: "长" * 20_001})
    assert page.css("textarea[name^=note]::text").getall()[:2] == ["好", "长" * 20_001]


def test_the_script_keeps_its_type_whatever_the_system_says(empty_office):
    mimetypes.add_type("text/plain", ".js")
    empty_office.restart()
    with empty_office.client.get("/static/queues.js") as response:
        assert response.mimetype == "text/javascript"
