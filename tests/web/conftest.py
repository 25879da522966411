import shutil
from contextlib import closing

import pytest

from opinion.demo import run
from opinion.demo.web import DemoWeb
from opinion.model import wall_clock
from opinion.store import open_store
from tests.delivery.services import MailServer, write_certificate
from tests.web.office import Office


@pytest.fixture(scope="session")
def web():
    with DemoWeb(wall_clock()) as served:
        yield served


@pytest.fixture(scope="session")
def crawled(web, tmp_path_factory):
    """The home folder that the demo leaves: a real crawl of the synthetic web, analysed."""
    config = run.demo_config(tmp_path_factory.mktemp("crawled"), web)
    run.crawl(config, web)
    web.crawled = web.requests.copy()  # Later tests add requests of their own.
    with closing(open_store(config)) as store:
        run.analyse_crawl(store, config, wall_clock())
        run.furnish(store, config, wall_clock())
    return config.home


@pytest.fixture
def office(crawled, web, home):
    shutil.copytree(crawled, home)
    with closing(Office(run.demo_config(home, web))) as opened:
        yield opened


@pytest.fixture
def empty_office(config):
    with closing(Office(config)) as opened:
        yield opened


@pytest.fixture
def smtp(office, tmp_path):
    with MailServer(write_certificate(tmp_path / "smtp.pem")) as server:
        office.restart(**server.settings)
        yield server
