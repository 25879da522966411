import os
import subprocess
import sys
import uuid

import pymongo
import pytest
import redis
from hypothesis import settings

from opinion.config import load_config
from opinion.store import open_store
from tests.servers import Mongo, Redis, find_program

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def need():
    """Find a program. Without it a test is left out, except in CI, where it fails."""

    def find(name):
        if path := find_program(name):
            return path
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return find


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test away from the user's own data, servers and proxy."""
    for name in list(os.environ):
        if name.startswith("OPINION_") or name in ("REDIS_URL", "MONGO_URI") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("OPINION_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def redis_server(need, tmp_path_factory):
    need(Redis.program)
    with Redis(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(scope="session")
def mongo_server(need, tmp_path_factory):
    need(Mongo.program)
    with Mongo(tmp_path_factory.mktemp("mongo")) as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    with redis.Redis.from_url(redis_server.url) as client:
        client.flushall()
    return redis_server.url


@pytest.fixture
def mongo_uri(mongo_server):
    name = f"test_{uuid.uuid4().hex}"
    yield mongo_server.uri(name)
    with pymongo.MongoClient(mongo_server.uri()) as client:
        client.drop_database(name)


@pytest.fixture(params=["sqlite", "servers"])
def backend(request, monkeypatch):
    """Run the test twice: on SQLite, and on Redis and MongoDB."""
    if request.param == "servers":
        monkeypatch.setenv("REDIS_URL", request.getfixturevalue("redis_url"))
        monkeypatch.setenv("MONGO_URI", request.getfixturevalue("mongo_uri"))
    return request.param


@pytest.fixture
def config(request):
    if "backend" in request.fixturenames:
        request.getfixturevalue("backend")
    return load_config()


@pytest.fixture
def store(config):
    opened = open_store(config)
    yield opened
    opened.close()


@pytest.fixture
def opinion():
    """Run the command line as a user does."""

    def run(*arguments, check=True, **options):
        command = [sys.executable, "-m", "opinion", *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=180, **options)
        assert "Traceback" not in result.stderr, result.stderr
        assert not check or result.returncode == 0, result.stderr
        return result

    return run
