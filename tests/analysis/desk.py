"""Synthetic news, and a desk that files it. None of it happened."""

import random
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from opinion.analysis.alerts import alerts_since
from opinion.analysis.events import get_event, top_events
from opinion.analysis.update import analyse
from opinion.ingest import ingest
from opinion.model import CHINA, Document
from opinion.store.base import Store
from opinion.store.schema.documents import DOCUMENTS
from opinion.topics.topic import Topic

NOW = datetime(2026, 6, 1, 12, 40, tzinfo=CHINA)

SCHOOL = (
    (
        "淳安县云杉中学31名学生食物中毒",
        "淳安县通报，云杉中学31名学生在食堂吃过凉拌木耳后呕吐，疑似食物中毒。承包食堂的禾丰膳食有限公司已停止供餐。疾控人员封存了留样。",
    ),
    (
        "云杉中学食物中毒原因查明：凉拌木耳泡发过久",
        "检验显示，云杉中学食堂的凉拌木耳含有米酵菌酸。禾丰膳食有限公司的厨师承认，木耳泡发了两天。学生陆续出院。",
    ),
    (
        "云杉中学中毒事件续：1名学生死亡",
        "记者从医院获悉，云杉中学凉拌木耳中毒事件中，1名学生抢救无效死亡。禾丰膳食有限公司负责人已被刑事拘留，米酵菌酸来源仍在追查。",
    ),
)
HONEY = (
    (
        "蜂语堂槐花蜜抽检不合格",
        "成都市抽检发现，蜂语堂的两批次槐花蜜果糖含量不合格，疑似掺入糖浆。蜂语堂槐花蜜已经下架。",
    ),
    (
        "蜂语堂回应槐花蜜不合格：糖浆来自蜂农",
        "蜂语堂称，槐花蜜里的糖浆是蜂农喂蜂所致，今后将逐桶化验槐花蜜，并更换蜂农。",
    ),
)
SALMON = (
    (
        "Brightwater Foods recalls smoked trout over listeria",
        "Brightwater Foods is recalling 4,000 packs of smoked trout after tests found listeria. Refunds are due.",
    ),
    (
        "Listeria traced to Brightwater smokehouse",
        "Inspectors traced the listeria in smoked trout to a slicer at Brightwater's smokehouse. The recall goes on.",
    ),
)
_FILLER = re.findall("..", "早上中午晚上同事邻居家里朋友路过听说看见排队下班周末出门回来记得感觉今年去年附近照片视频")


def chatter(number, subject="蜂语堂槐花蜜"):
    """A post about the subject, unlike any other."""
    words = random.Random(number).sample(_FILLER, 7)
    return f"{''.join(words[:3])}{subject}，{''.join(words[3:])}第{number}回"


@dataclass
class Desk:
    store: Store
    topic: Topic
    now: datetime = NOW
    waiting: list[Document] = field(default_factory=list)

    def add(self, id, text, hours=1.0, site="paper.example", **fields):
        """A post, or a title and body, published so many hours ago."""
        title, body = ("", text) if isinstance(text, str) else text
        published = None if hours is None else self.now - timedelta(hours=hours)
        url = site and f"https://{site}/{id}"
        self.waiting.append(Document(self.topic.name, body, self.now, title, url, id, published=published, **fields))

    def save(self):
        ingest(self.store, self.topic, self.waiting, self.now, keep_all=True)
        self.waiting = []

    def analyse(self, **options):
        self.save()
        return analyse(self.store, self.topic, self.now, **options)

    def wait(self, hours):
        self.now += timedelta(hours=hours)

    def rows(self):
        return {row["id"]: row for row in self.store.find(DOCUMENTS, {"topic": self.topic.name})}

    def groups(self):
        rows = self.rows()
        events = {row.get("event") for row in rows.values()}
        return sorted(sorted(id for id, row in rows.items() if row.get("event") == event) for event in events)

    def event(self, id):
        return get_event(self.store, self.rows()[id]["event"], self.now)

    def events(self, **filters):
        return top_events(self.store, self.topic.name, self.now - timedelta(days=30), self.now, **filters)

    def alerts(self, **filters):
        return alerts_since(self.store, self.topic.name, NOW - timedelta(days=30), **filters)[::-1]
