"""An analyst's day, in real Chromium."""

import re

import docx
import pytest
from playwright.sync_api import expect, sync_playwright

from opinion.frontier.base import Offer
from tests.delivery.services import body_of

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def page(need, office, smtp):
    with office.served() as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=need("chromium"), args=QUIET)
        page = browser.new_page(base_url=url, locale="en-GB")
        faults = []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        yield page
        browser.close()
    assert faults == []


def go_to(page, name):
    page.get_by_role("navigation", name="Main").get_by_role("link", name=name).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def test_an_analysts_day(page, office, web, smtp):
    # Read today's events.
    page.goto("/")
    expect(page.get_by_text("Broken source")).to_be_visible()
    page.locator("ol.ranked h3 a").first.click()
    expect(page.locator(".timeline li").first).to_contain_text("First source")
    page.get_by_role("link", name="4 reprints").click()
    expect(page.locator("#copies li")).to_have_count(5)

    # Search, and correct a judgment.
    page.get_by_label("Search stories").fill("宣传周")
    page.keyboard.press("Enter")
    expect(page.locator(".stories h3 mark")).to_have_text(["宣传周"])
    page.locator(".stories h3 a").click()
    press(page, "Not relevant")
    expect(page.get_by_role("button", name="Not relevant")).to_have_attribute("aria-pressed", "true")
    page.goto("/search?topic=food_safety&q=宣传周")
    expect(page.get_by_text("No story matches")).to_be_visible()

    # Add a source.
    go_to(page, "Sources")
    page.get_by_label("Address of a new source").fill(web.url("evening", "/health/"))
    press(page, "Preview")
    expect(page.get_by_label("自制泡菜怎样避免亚硝酸盐超标")).to_be_checked()
    page.get_by_label("Name", exact=True).fill("临澜晚报 健康")
    press(page, "Add this source")
    expect(page.get_by_role("listitem").filter(has_text="临澜晚报 健康")).to_contain_text("Not checked yet")

    # Subscribe, and confirm by the link in the mail.
    go_to(page, "Subscribe")
    page.get_by_label("Mail address").fill("duty@example.org")
    press(page, "Subscribe")
    expect(page.get_by_role("status")).to_contain_text("Nearly there")
    page.goto(re.search(r"http\S+/confirm/[\w-]+", body_of(smtp.mails[0]))[0])
    press(page, "Confirm")
    expect(page.get_by_role("heading")).to_have_text("You are subscribed")

    # Edit the report and download it.
    page.goto("/")
    go_to(page, "Reports")
    page.get_by_label("Kind").select_option("weekly")
    press(page, "Pick its events")
    second = page.locator("ol h3").nth(1).inner_text()
    page.get_by_label("Your note").nth(1).fill("Raise this at the meeting.")
    page.get_by_label("Move up").nth(1).click()
    expect(page.locator("ol h3").first).to_have_text(second)
    with page.expect_download() as download:
        press(page, "Download as Word")
    text = "\n".join(paragraph.text for paragraph in docx.Document(str(download.value.path())).paragraphs)
    assert f"1. {second}" in text and "Raise this at the meeting." in text

    # The queues keep up with the crawl.
    go_to(page, "Crawl")
    expect(page.locator("[data-state=waiting]")).to_have_text("0")
    office.frontier.admit("food_safety", "1", [Offer("new", "daily.localhost", 0.9, 0.9, "{}")])
    expect(page.locator("[data-state=waiting]")).to_have_text("1", timeout=30_000)


def test_no_page_is_wider_than_a_phone(page, office):
    page.set_viewport_size({"width": 360, "height": 740})
    row = office.document("47名学生")
    report = office.page("/reports").css("main h3 a::attr(href)").get()
    paths = ["/", "/search?site=portal.localhost", f"/events/{row['event']}", f"/documents/{row['key']}", report]
    paths += ["/sources", "/topic", "/topic/ontology", f"/crawl?url={row['url']}", "/subscriptions", "/account"]
    for path in paths:
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        expect(page.get_by_role("link", name="Crawl", exact=True)).to_be_in_viewport(ratio=1)
