import pytest

from tests.articles.pages import LAYOUTS


@pytest.fixture(params=LAYOUTS)
def layout(request):
    return request.param


@pytest.fixture
def home():
    """Reading a page touches no files, so these many small tests do without a folder each."""
