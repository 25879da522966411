"""`opinion rescore`."""

from collections import Counter

from opinion.cli.options import TopicName
from opinion.cli.progress import progress
from opinion.config import load_config
from opinion.store import open_store, rescoring
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.topics import current_topic


def rescore(topic: TopicName) -> None:
    """Score every stored document with the topic as it is now. Nothing is fetched or deleted."""
    config = load_config()
    counts: Counter[str] = Counter()
    with open_store(config) as store:
        followed = current_topic(store, topic, config)
        with progress("Scoring", lambda: store.count(DOCUMENTS, {"topic": followed.name})) as advance:
            for batch in rescoring.rescore(store, followed):
                counts.update(batch)
                advance(batch["read"])
    print(
        f"Scored {counts['read']:,} documents: {counts['changed']:,} changed, "
        f"{counts['hidden']:,} hidden, {counts['shown']:,} shown again."
    )
    if counts["hidden"]:
        print(f"To see what is hidden: opinion export --topic {followed.name} --hidden")
