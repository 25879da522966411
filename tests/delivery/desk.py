"""A monitoring desk with a clock of its own: synthetic news goes in, and messages come out."""

import random
from dataclasses import replace
from datetime import datetime, timedelta

from opinion.analysis.update import analyse
from opinion.delivery.dispatch import deliver
from opinion.delivery.subscribers import subscribe
from opinion.delivery.subscription import parse_subscription
from opinion.ingest import ingest
from opinion.model import CHINA, Document
from opinion.store.rows import document_key
from opinion.store.topics import current_topic

TOPIC = "food_safety"
START = datetime(2026, 6, 1, 7, 0, tzinfo=CHINA)
ROBOT_KEY = "0f3c9a7e-synthetic-key"
HOSTILE = '<b>粗</b><@all><at user_id="all"></at>[点](http://evil.test) ]]> {x} {{7*7}}\r\nBcc: x@evil.test\x00\u202e'
POISONING = (
    "杭州一学校发生食物中毒 3人死亡",
    "6月1日，浙江省杭州市一所学校发生食物中毒事件，造成3人死亡、42人住院。市场监管部门在食堂留样中检出亚硝酸盐，已立案调查。",
)


def unrelated_text(seed, length=120):
    """Characters drawn at random, so that no two texts form a story or an event."""
    draw = random.Random(seed)
    return (
        "。".join("".join(chr(draw.randrange(0x7C00, 0x8C00)) for _ in range(19)) for _ in range(length // 20)) + "。"
    )


class Desk:
    def __init__(self, store, config):
        self.store, self.config, self.now = store, config, START
        self._serial = 0

    def configure(self, **settings):
        self.config = replace(self.config, values={**self.config.values, **settings})

    @property
    def topic(self):
        return current_topic(self.store, TOPIC, self.config)

    def subscribe(self, channel="wecom", address="OPINION_ROBOT_DUTY", confirmed=False, **choices):
        chosen = parse_subscription({"channel": channel, "address": address, "topics": TOPIC, **choices})
        return subscribe(self.store, self.config, chosen, self.now, confirmed)

    def document(self, title, body=None, site="news.example.org", **fields):
        self._serial += 1
        fields = {"url": f"https://{site}/a/{self._serial}.html", "published": self.now, **fields}
        return Document(TOPIC, body or unrelated_text(title), self.now, title, **fields)

    def collect(self, *documents, analysed=True):
        ingest(self.store, self.topic, documents, self.now, keep_all=True)
        if analysed:
            self.analyse()
        return [document_key(document) for document in documents]

    def publish(self, title, body=None, analysed=True, **fields):
        return self.collect(self.document(title, body, **fields), analysed=analysed)[0]

    def publish_many(self, count):
        documents = [self.document(unrelated_text(f"title {self._serial}", 20)) for _ in range(count)]
        self.collect(*documents)
        return documents

    def analyse(self):
        analyse(self.store, self.topic, self.now)

    def deliver(self, **later):
        self.now += timedelta(**later)
        return deliver(self.store, self.config, self.now)
