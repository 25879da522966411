import re
from pathlib import Path

from opinion.store.schema.documents import DOCUMENTS
from tests.web.office import TOPIC


def get(office, path, **query):
    response = office.client.get(f"/api/v1/{path}", query_string=query)
    assert response.status_code == 200, response.text
    return response.json


def test_the_manual_lists_every_endpoint(empty_office):
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")
    assert set(re.findall(r"^\| `((?:GET|POST) \S+)`", manual, re.MULTILINE)) == set(get(empty_office, "")["endpoints"])


def test_stories_and_documents(office):
    pages = [get(office, "stories", topic=TOPIC, q="启明中学", limit=3, page=page) for page in (1, 2)]
    assert [(len(page["stories"]), page["more"]) for page in pages] == [(3, True), (1, False)]
    (story,) = pages[1]["stories"]
    assert (story["title"], story["copies"]) == (office.document("47名学生")["title"], 5)
    found = get(office, f"documents/{story['key']}")
    assert found["document"] == story and len(found["copies"]) == 5


def test_events_alerts_and_days(office):
    events = get(office, "events", days=30, limit=200)["events"]
    assert sum(event["documents"] for event in events) == office.store.count(DOCUMENTS)
    one = get(office, f"events/{events[0]['id']}")
    assert len(one["stories"]) == one["event"]["stories"] and one["event"]["first_time"].endswith("+08:00")
    assert events[0]["id"] in {alert["event"] for alert in get(office, "alerts")["alerts"]}
    days = get(office, "days", days=30)["days"]
    assert len(days) == 30 and sum(day["documents"] for day in days) == office.store.count(DOCUMENTS)


def test_topics_sources_and_the_crawl(office):
    assert [topic["name"] for topic in get(office, "topics")["topics"] if topic["enabled"]] == [TOPIC]
    assert [row["name"] for row in get(office, "sources")["sources"] if row["state"] == "broken"] == ["望溪县 政务公开"]
    assert get(office, "queues")["queues"] == office.frontier.counts(TOPIC)
    row = office.document("47名学生")
    assert get(office, "explain", url=row["url"])["explanation"]["document"] == row["key"]


def test_marking_and_errors(office):
    address = f"/api/v1/documents/{office.document('大米镉')['key']}/mark"
    assert office.client.post(address, json={"relevant": False}).json["document"]["hidden"] is True
    for response, status in [
        (office.client.post(address, json={"relevant": "no"}), 400),
        (office.client.get("/api/v1/stories?limit=201"), 400),
        (office.client.get("/api/v1/documents/none"), 404),
        (office.client.get("/api/v1/nothing"), 404),
        (office.client.get(address), 405),
    ]:
        assert (response.status_code, list(response.json)) == (status, ["error"])
