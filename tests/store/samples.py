"""Synthetic documents."""

import random
from datetime import datetime, timedelta

from opinion.ingest import fingerprint, prepare
from opinion.model import CHINA, Document
from opinion.store.documents import save_documents
from opinion.store.schema.documents import DOCUMENTS

NOW = datetime(2026, 6, 1, 12, tzinfo=CHINA)
TOPIC = "food_safety"
_CHARACTERS = (
    "天地玄黄宇宙洪荒日月盈昃辰宿列张寒来暑往秋收冬藏闰余成岁律吕调阳云腾致雨露结为霜金生丽水玉出昆冈剑号巨阙珠称夜光"
)


def prose(seed, sentences=12):
    """Sentences that no other seed gives."""
    rng = random.Random(seed)
    return ["".join(rng.choices(_CHARACTERS, k=rng.randint(12, 24))) + "。" for _ in range(sentences)]


def document(id, body=None, *, hours_ago=1, topic=TOPIC, **fields):
    fields = {"published": NOW - timedelta(hours=hours_ago), "first_seen": NOW} | fields
    made = Document(topic, "".join(prose(id) if body is None else body), id=id, **fields)
    prepare(made)
    fingerprint(made)
    return made


def save(store, *documents):
    return save_documents(store, documents)


def rows_by_id(store):
    return {row["id"]: row for row in store.find(DOCUMENTS)}


def stories(store):
    """The ids of each story's documents."""
    found = {}
    for id, row in sorted(rows_by_id(store).items()):
        found.setdefault(row["story"], []).append(id)
    return sorted(found.values())
