from datetime import timedelta

import pytest

from opinion.model import OpinionError, wall_clock
from opinion.web import accounts
from opinion.web.accounts import Role
from opinion.web.server import make_server
from tests.web.office import PASSWORD, html

OPEN = {"static", "login.form", "login.log_in", "login.log_out"}
READERS_MAY_POST = {"login.change_password", "login.renew_token", "subscriptions.add"}


def routes(office, method):
    """Every route behind the guard, with a path that matches it."""
    urls = office.app.url_map.bind("localhost")
    return {
        rule.endpoint: urls.build(rule.endpoint, dict.fromkeys(rule.arguments, "csv"), method)
        for rule in office.app.url_map.iter_rules()
        if method in rule.methods and not rule.endpoint.startswith("public.")
    }


def test_no_route_changes_anything_without_its_form_token(empty_office):
    empty_office.form_token()
    for endpoint, path in routes(empty_office, "POST").items():
        for fields in ({}, {"form_token": "别的"}):
            status = empty_office.client.post(path, data=fields).status_code
            assert status == (415 if endpoint.startswith("api.") else 403), endpoint


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "https://other.example"}, {"Origin": "null"}, {"Origin": "http://localhost:9"}]
    + [{"Sec-Fetch-Site": relation} for relation in ("cross-site", "same-site")],
)
def test_a_request_from_another_site_is_refused_even_with_the_token(empty_office, headers):
    fields = {"form_token": empty_office.form_token(), "enabled": "yes"}
    assert empty_office.client.post("/topic/follow", data=fields, headers=headers).status_code == 403
    assert empty_office.client.post("/api/v1/documents/x/mark", json={}, headers=headers).status_code == 403
    own = {"Origin": "http://localhost"}
    assert empty_office.client.post("/topic/follow", data=fields, headers=own).status_code == 303


@pytest.mark.parametrize(
    ("address", "host", "status"),
    [
        *[
            ("127.0.0.1", host, 200)
            for host in ("localhost:8000", "127.0.0.1", "[::1]:8000", "desk.example", "News.Example")
        ],
        *[
            ("127.0.0.1", host, 400)
            for host in ("other.example", "localhost.other.example", "192.0.2.7", "a.desk.example")
        ],
        ("0.0.0.0", "192.0.2.7:8000", 200),
        ("0.0.0.0", "other.example", 400),
    ],
)
def test_other_host_names_are_refused(empty_office, address, host, status):
    empty_office.log_in_as("admin")
    empty_office.restart(
        address, OPINION_ALLOWED_HOSTS="a.example, desk.example:80", OPINION_PUBLIC_URL="https://news.example/"
    )
    assert empty_office.client.get("/login", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("headers", [{"Host": "news.example"}, {"X-Forwarded-For": "192.0.2.7"}])
def test_a_proxy_does_not_open_a_website_that_has_no_logins(empty_office, headers):
    empty_office.restart(OPINION_PUBLIC_URL="https://news.example")
    refused = empty_office.client.get("/", headers=headers)
    assert refused.status_code == 403 and "opinion user add" in refused.text
    assert "link has expired" in empty_office.client.get("/unsubscribe/x", headers=headers).text


def test_off_loopback_it_refuses_to_start_without_a_login(config):
    with pytest.raises(OpinionError, match="needs a login"):
        make_server(config, "0.0.0.0", 0)


def test_the_public_pages_can_be_served_alone(empty_office):
    paths = [*routes(empty_office, "GET").values()]
    empty_office.restart("0.0.0.0", public_only=True, OPINION_WECHAT_TOKEN="synthetic")
    assert {empty_office.client.get(path).status_code for path in paths} == {404}
    assert empty_office.client.get("/wechat").status_code == 403
    assert "link has expired" in empty_office.client.post("/confirm/x").text


def test_once_there_is_a_login_every_route_needs_one(empty_office):
    accounts.add_account(empty_office.store, "admin", PASSWORD)
    fields = {"form_token": empty_office.form_token()}
    for method in ("GET", "POST"):
        for endpoint, path in routes(empty_office, method).items():
            if endpoint.startswith(("api.", "feeds.")):
                assert empty_office.client.open(path, method=method, json={}).status_code == 401, endpoint
            elif endpoint not in OPEN:
                assert empty_office.client.open(path, method=method, data=fields).location.startswith("/login"), (
                    endpoint
                )


def test_roles(empty_office):
    empty_office.log_in_as("reader")
    for endpoint, path in routes(empty_office, "POST").items():
        if endpoint.startswith("api."):
            assert empty_office.client.post(path, json={}).status_code == 403
        elif endpoint not in OPEN | READERS_MAY_POST:
            assert "Your role does not allow" in empty_office.send(path).text, endpoint
    newcomer = {"name": "newcomer", "password": PASSWORD, "role": "editor"}
    empty_office.log_in_as("editor")
    empty_office.submit("/topic/follow", enabled="yes")
    empty_office.submit("/logins", 403, **newcomer)
    empty_office.log_in_as("admin")
    empty_office.submit("/logins", **newcomer)
    empty_office.submit("/logins/change", login="reader", new_role="editor")
    empty_office.submit("/logins/change", login="editor", remove="")
    assert "only administrator" in empty_office.send("/logins/change", login="admin", new_role="reader").text
    roles = {account.name: account.role for account in accounts.list_accounts(empty_office.store)}
    assert roles == {"admin": "admin", "newcomer": "editor", "reader": "editor"}


def test_the_first_login_is_made_on_the_website_and_is_an_administrator(empty_office):
    assert empty_office.submit("/logins", name=" Desk ", password=PASSWORD).css("h1::text").get() == "desk"
    assert accounts.check_password(empty_office.store, "DESK", PASSWORD).role is Role.ADMIN
    assert empty_office.submit("/logout").css("h1::text").get() == "Log in"
    assert empty_office.client.get("/").status_code == 302


@pytest.mark.parametrize(
    ("back", "kept"),
    [("/search?q=a", True), ("//other.example", False), ("/\\other.example", False), ("/\t/other.example", False)],
)
def test_a_login_returns_only_to_this_website(empty_office, back, kept):
    accounts.add_account(empty_office.store, "admin", PASSWORD)
    fields = {"form_token": empty_office.form_token(), "name": "admin", "password": PASSWORD}
    location = empty_office.client.post("/login", query_string={"next": back}, data=fields).location
    assert location == back if kept else location.startswith("/?topic=")


def test_guessing_passwords_is_slowed(empty_office):
    now = [wall_clock()]
    empty_office.restart(clock=lambda: now[0])
    accounts.add_account(empty_office.store, "admin", PASSWORD)
    assert [empty_office.send("/login", name="admin", password="no").status_code for _ in range(11)] == [400] * 10 + [
        429
    ]
    empty_office.submit("/login", 429, name="Admin", password=PASSWORD)
    now[0] += timedelta(minutes=16)
    empty_office.submit("/login", name="admin", password=PASSWORD)


def test_a_new_password_ends_sessions_tokens_and_feed_keys(empty_office):
    empty_office.log_in_as("reader")
    feed = empty_office.page("/").css("link[rel=alternate]::attr(href)").get()
    bearer = {"Authorization": "Bearer " + empty_office.submit("/account/token").css("pre::text").get()}
    program = empty_office.app.test_client()

    def statuses():
        replies = empty_office.client.get("/"), program.get(feed), program.get("/api/v1/events", headers=bearer)
        return [reply.status_code for reply in replies]

    assert statuses() == [200, 200, 200]
    assert program.get(feed.replace("/feed.atom", "/api/v1/events")).status_code == 401
    assert program.get(feed.replace("key=", "key=x")).status_code == 401
    accounts.set_password(empty_office.store, "reader", PASSWORD + "2")
    assert statuses() == [302, 401, 401]


def test_changing_ones_own_password_needs_the_old_one(empty_office):
    empty_office.log_in_as("reader")
    empty_office.submit("/account/password", 400, current="wrong", password="another password")
    assert "too short" in empty_office.send("/account/password", current=PASSWORD, password="short").text
    empty_office.submit("/account/password", current=PASSWORD, password="another password")
    assert accounts.check_password(empty_office.store, "reader", "another password")


def test_headers_and_cookies(empty_office):
    empty_office.restart(OPINION_PUBLIC_URL="https://news.example")
    accounts.add_account(empty_office.store, "admin", PASSWORD)
    local, public = (
        empty_office.client.get("/login", headers={"Host": host}) for host in ("localhost", "news.example")
    )
    assert html(local) and "default-src 'self'" in local.headers["Content-Security-Policy"]
    assert "HttpOnly" in local.headers["Set-Cookie"] and "Secure" not in local.headers["Set-Cookie"]
    assert "Secure" in public.headers["Set-Cookie"]
