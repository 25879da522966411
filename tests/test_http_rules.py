from datetime import UTC, datetime

import pytest

from opinion.http_rules import asked_pause, robots_text

NOW = datetime(2026, 6, 1, 12, tzinfo=UTC)
IN_A_MINUTE = "Mon, 01 Jun 2026 12:01:00 GMT"


@pytest.mark.parametrize(
    ("retry_after", "date", "seconds"),
    [
        (" 120 ", "", 120),
        ("9" * 400, "", 86400),
        (IN_A_MINUTE, "", 60),
        (IN_A_MINUTE, "Mon, 01 Jun 2026 11:00:00 GMT", 3660),
        ("Sun, 31 May 2026 12:00:00 GMT", "", 0),
        ("soon", "", 0),
        ("", "", 0),
    ],
)
def test_the_pause_that_a_server_asks_for(retry_after, date, seconds):
    assert asked_pause(retry_after, date, NOW) == seconds


@pytest.mark.parametrize(("status", "text"), [(200, "Disallow: /"), (404, ""), (403, ""), (429, None), (503, None)])
def test_robots_txt_by_its_status(status, text):
    assert robots_text(status, "Disallow: /".encode("utf-8-sig")) == text
