import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinion.urls import canonical, domain_of, host_of, web_url


@pytest.mark.parametrize(
    ("host", "domain"),
    [
        ("news.sina.com.cn", "sina.com.cn"),
        ("www.samr.gov.cn", "samr.gov.cn"),
        ("one.github.io", "one.github.io"),
        ("news.example.test", "example.test"),
        ("localhost", "localhost"),
        ("192.0.2.7", "192.0.2.7"),
        ("[2001:db8::1]", "[2001:db8::1]"),
    ],
)
def test_a_hosts_registered_domain(host, domain):
    assert domain_of(host) == domain


PIECES = st.sampled_from(["/", "/", ".", "..", "a", "B", "_", "-", "1", "index.html", "index.htm", "食"])


@given(st.lists(PIECES, max_size=8).map("".join))
def test_spellings_of_one_address_share_an_identity(path):
    url = f"http://news.example.org/{path}"
    spellings = url, web_url(url), url.replace("http://news", "HTTPS://NEWS"), f"{url}?utm_source=x#top"
    assert len(set(map(canonical, spellings))) == 1
    assert {host_of(spelling) for spelling in spellings} == {"news.example.org"}
