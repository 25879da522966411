import pytest

from tests.delivery.desk import ROBOT_KEY, Desk
from tests.delivery.services import MailServer, RobotServer, write_certificate


@pytest.fixture
def desk(store, config):
    return Desk(store, config)


@pytest.fixture
def robot(desk):
    with RobotServer() as server:
        desk.configure(OPINION_ROBOT_DUTY=f"{server.url}/send?key={ROBOT_KEY}")
        yield server


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return write_certificate(tmp_path_factory.mktemp("tls") / "server.pem")


@pytest.fixture
def smtp(desk, certificate):
    with MailServer(certificate) as server:
        desk.configure(**server.settings)
        yield server
