import pytest

from opinion.frontier import open_frontier
from opinion.frontier.explain import explain
from opinion.store.schema.documents import DOCUMENTS
from tests.crawl.web import Web


@pytest.fixture
def web(tmp_path):
    served = Web(tmp_path)
    yield served
    served.close()


@pytest.fixture
def frontier(config):
    with open_frontier(config) as opened:
        yield opened


@pytest.fixture
def fate(frontier, store):
    """A URL's state and reason."""

    def look_up(url):
        answer = explain(frontier, store, "food_safety", url)
        return answer.state, answer.reason

    return look_up


@pytest.fixture
def stored(store):
    """The stored documents, by URL."""
    return lambda: {row["url"]: row for row in store.find(DOCUMENTS)}
