import pytest

from opinion.frontier import open_frontier


@pytest.fixture
def frontier(backend, config):
    opened = open_frontier(config)
    yield opened
    opened.close()
