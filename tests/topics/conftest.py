import os
from itertools import count

import pytest

from opinion.topics.loading import load_topic


@pytest.fixture
def write(home):
    """Save a file among the user's topics, each time with a later timestamp."""
    seconds = count(1_700_000_000)

    def save(name, text, encoding="utf-8"):
        path = home / "topics" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        os.utime(path, (moment := next(seconds), moment))
        return path

    return save


@pytest.fixture
def topic_of(write):
    return lambda toml: load_topic(write("mine.toml", toml))
