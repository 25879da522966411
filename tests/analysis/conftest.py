import pytest

from opinion.topics.loading import load_topic
from tests.analysis.desk import Desk


@pytest.fixture(scope="session")
def food_safety():
    return load_topic("food_safety").overridden(sites={"portal.example": 1.0})


@pytest.fixture
def desk(store, food_safety):
    return Desk(store, food_safety)
