"""Replay a synthetic stream of posts with planted surges, and count the alerts' delay and the false alarms.

python -m benchmarks.alerts [seed ...]

Subjects are talked of at steady rates that follow the time of day. Each planted surge adds 5 to 30 posts an hour for
four hours. On the fourth day a busy source is added, with a backlog; on the sixth the system is down for 14 hours.
"""

import math
import random
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median

from benchmarks.common import SHARED, print_table, read_jsonl
from opinion.analysis.alerts import alerts_since
from opinion.analysis.update import analyse
from opinion.config import Config
from opinion.ingest import ingest
from opinion.model import CHINA, Document
from opinion.store import open_store
from opinion.store.schema.documents import DOCUMENTS
from opinion.text.segment import words
from opinion.topics.loading import load_topic

START = datetime(2026, 6, 1, tzinfo=CHINA)
HOURS, WARM_UP, STEP = 7 * 24, 24, 1 / 3
STEADY, PLANTED, SURGE_HOURS = 10, 10, 4
ADDED, DOWN, UP = 3 * 24 + 15, 5 * 24 + 2, 5 * 24 + 16


@dataclass
class Post:
    subject: int
    published: float  # Hours from the start.
    source: str

    @property
    def arrives(self):
        time = max(self.published, ADDED) if self.source == "added" else self.published
        return UP if DOWN <= time < UP else time


def moments(rng, rate, start, end, daily=True):
    while (start := start + rng.expovariate(rate * 1.8)) < end:
        if rng.random() < (1 - 0.8 * daily * math.cos((start - 3) / 24 * 2 * math.pi)) / 1.8:
            yield start


def stream(rng):
    """The posts, and when each surge starts. Half of the surges are in steady subjects and half in new ones."""
    posts = []
    for subject in range(STEADY):
        rate = rng.uniform(0.2, 1.2)
        posts += [Post(subject, time, rng.choice("abc")) for time in moments(rng, rate, 0, HOURS)]
        posts += [Post(subject, time, "added") for time in moments(rng, rate, ADDED - 6, HOURS)]
    starts = [hour for hour in range(WARM_UP + 12, HOURS - 6) if not DOWN - SURGE_HOURS < hour < UP]
    surges = {STEADY - PLANTED // 2 + number: rng.choice(starts) + rng.random() for number in range(PLANTED)}
    for subject, start in surges.items():
        times = moments(rng, rng.uniform(5, 30), start, start + SURGE_HOURS, daily=False)
        posts += [Post(subject, time, rng.choice("abc")) for time in times]
    return posts, surges


def replay(store, posts, subjects, rng):
    """The hour and subject of each surge alert."""
    topic, rounds = load_topic("food_safety"), defaultdict(list)
    for number, post in enumerate(posts):
        rounds[math.ceil(post.arrives / STEP)].append((number, post))
    for step, arrivals in sorted(rounds.items()):
        now, documents = START + timedelta(hours=step * STEP), []
        for number, post in arrivals:
            headline, body = subjects[post.subject]
            text = " ".join(rng.sample(headline, 3) + rng.sample(body, 12))
            published = START + timedelta(hours=post.published)
            documents.append(Document(topic.name, text, now, id=str(number), published=published, source=post.source))
        ingest(store, topic, documents, now, keep_all=True)
        analyse(store, topic, now)
    return [
        ((alert.time - START) / timedelta(hours=1), posts[int(store.get(DOCUMENTS, alert.document)["id"])].subject)
        for alert in alerts_since(store, topic.name, START)
        if "surge" in alert.reasons
    ]


def by_arrivals(posts):
    """The usual rule, told the true subjects: 8 arrivals in 3 hours and thrice the last day's rate; once a day."""
    alerts, last = [], defaultdict(lambda: -24)
    arrivals = defaultdict(list)
    for post in posts:
        arrivals[post.subject].append(post.arrives)
    for now in (step * STEP for step in range(round(HOURS / STEP))):
        for subject, times in arrivals.items():
            recent, earlier = (sum(now - far < time <= now - near for time in times) for near, far in ((0, 3), (3, 27)))
            if recent >= max(8, 3 * earlier / 8) and now - last[subject] >= 24:
                alerts.append((now, subject))
                last[subject] = now
    return alerts


def outcome(alerts, surges):
    """Each found surge's delay in minutes, and the number of false alarms."""
    true = [(hour, subject) for hour, subject in alerts if 0 <= hour - surges.get(subject, -99) <= SURGE_HOURS + 3]
    delays = {subject: 60 * (hour - surges[subject]) for hour, subject in sorted(true, reverse=True)}
    return list(delays.values()), sum(hour > WARM_UP for hour, _ in alerts) - len(true)


def main():
    news = [row for row in read_jsonl(SHARED / "corpus/text/news.jsonl.gz") if row["source"] == "incidents"]
    texts = [(words(row["title"]), words(row["body"])) for row in news]
    results, total = defaultdict(list), 0
    for seed in map(int, sys.argv[1:] or "123"):
        rng = random.Random(seed)
        subjects = rng.sample([text for text in texts if len(text[0]) > 4 and len(text[1]) > 100], STEADY + PLANTED)
        posts, surges = stream(rng)
        total += len(posts)
        with tempfile.TemporaryDirectory() as home, open_store(Config(Path(home))) as store:
            results["opinion"].append(outcome(replay(store, posts, subjects, rng), surges))
        results["counting arrivals"].append(outcome(by_arrivals(posts), surges))
    rows = []
    for name, runs in results.items():
        delays = [delay for found, _ in runs for delay in found]
        found = f"{len(delays)} of {PLANTED * len(runs)}"
        rows.append((name, found, round(median(delays)), round(max(delays)), sum(false for _, false in runs)))
    print_table((f"{total:,} posts", "Surges found", "Median delay, min", "Longest", "False alarms"), rows)


if __name__ == "__main__":
    main()
