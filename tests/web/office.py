"""The website over one home folder, used as a browser would use it."""

from contextlib import contextmanager
from dataclasses import replace
from threading import Thread

from parsel import Selector

from opinion.frontier import open_frontier
from opinion.model import wall_clock
from opinion.store import open_store
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.topics import current_topic
from opinion.web.accounts import Role, add_account
from opinion.web.app import create_app
from opinion.web.exposure import read_exposure
from opinion.web.server import make_server

TOPIC = "food_safety"
PASSWORD = "a synthetic password"


def html(response, status=200):
    page = Selector(response.text)
    assert response.status_code == status, text_of(page.css("[role=alert]"))
    return page


def text_of(nodes):
    return [" ".join(node.xpath("string()").get().split()) for node in nodes]


class Office:
    def __init__(self, config):
        self.config = config
        self.store, self.frontier = open_store(config), open_frontier(config)
        self.restart()

    def restart(self, address="127.0.0.1", public_only=False, clock=wall_clock, **settings):
        self.config = replace(self.config, values={**self.config.values, **settings})
        exposure = read_exposure(self.config, address, public_only)
        self.app = create_app(self.config, self.store, lambda: self.frontier, exposure, clock)
        self.client = self.app.test_client()

    def close(self):
        self.store.close()
        self.frontier.close()

    @property
    def topic(self):
        return current_topic(self.store, TOPIC, self.config)

    def page(self, path, status=200, **query):
        return html(self.client.get(path, query_string=query or None), status)

    def form_token(self):
        return self.page("/login").css("[name=form_token]::attr(value)").get()

    def send(self, path, /, **fields):
        return self.client.post(path, data={"form_token": self.form_token(), **fields}, follow_redirects=True)

    def submit(self, path, /, status=200, **fields):
        return html(self.send(path, **fields), status)

    def headlines(self, path="/search", **query):
        return text_of(self.page(path, **query).css("main h3"))

    def document(self, words):
        """The lead of the story whose title holds these words."""
        return next(row for row in self.store.find(DOCUMENTS, {"lead": True}) if words in row["title"])

    def log_in_as(self, role):
        add_account(self.store, role, PASSWORD, Role(role))
        self.submit("/login", name=role, password=PASSWORD)

    @contextmanager
    def served(self):
        website = make_server(self.config, "127.0.0.1", 0)
        thread = Thread(target=website.run, daemon=True)
        thread.start()
        try:
            yield website.url
        finally:
            website.close()
            thread.join()
