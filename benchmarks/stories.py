"""Same-story precision, recall and F1 on hard pairs, through `ingest` and a store, beside two baselines.

python -m benchmarks.stories
"""

import random
import re
import sys
import tempfile
from collections import Counter
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

from simhash import Simhash
from xxhash import xxh3_64_digest

from benchmarks.common import SHARED, print_table, read_jsonl
from opinion.ingest import fingerprint, prepare
from opinion.model import Document, wall_clock
from opinion.store.base import batched
from opinion.store.documents import save_documents
from opinion.store.schema.documents import DOCUMENTS
from opinion.store.sqlite import SqliteStore
from opinion.stories import confirmation
from opinion.stories.wording import Wording

TEXT = SHARED / "corpus" / "text"


def stories_of(texts, titles=True, seed=0):
    """Each text's story, after they have arrived in a random order, in small batches, with no dates."""
    texts = list({text["id"]: text for text in texts}.values())
    random.Random(seed).shuffle(texts)
    with tempfile.TemporaryDirectory() as folder, SqliteStore(Path(folder, "store.sqlite")) as store:
        now = wall_clock()
        for some in batched(texts, 200):
            documents = [Document("t", t["body"], now, t["title"] if titles else "", id=t["id"]) for t in some]
            for document in documents:
                prepare(document)
                fingerprint(document)
            save_documents(store, documents)
        return {row["id"]: row["story"] for row in store.find(DOCUMENTS, fields=["id", "story"])}


def scores(right, found, wanted):
    precision, recall = right / max(found, 1), right / wanted
    return precision, recall, 2 * precision * recall / (precision + recall)


def on_pairs(pairs, same, strays=0):
    outcomes = Counter((pair["label"] == "dup", bool(same(pair["a"], pair["b"]))) for pair in pairs)
    right = outcomes[True, True]
    return scores(right, right + outcomes[False, True] + strays, right + outcomes[True, False])


def merged_pairs(story):
    members = {}
    for name, label in story.items():
        members.setdefault(label, []).append(name)
    return {pair for names in members.values() for pair in combinations(sorted(names), 2)}


def shingles(text):
    return {text["body"][start : start + 5] for start in range(len(text["body"]) - 4)}


def unrelated_merges(story, texts):
    """Merged pairs that share less than half of the shorter one's five-character pieces."""
    by_id = {text["id"]: text for text in texts}
    pieces = ((shingles(by_id[one]), shingles(by_id[other])) for one, other in merged_pairs(story))
    return sum(len(one & other) < min(len(one), len(other)) / 2 for one, other in pieces)


def whole_text_simhash(one, other):
    hashes = (Simhash(shingles(text), hashfunc=xxh3_64_digest) for text in (one, other))
    return Simhash.distance(*hashes) <= 3


def shared_clauses(one, other):
    mine, theirs = (set(re.findall(r"\w{8,}", text["body"])) for text in (one, other))
    return len(mine & theirs) >= 0.6 * min(len(mine), len(theirs))


def cross_validated(pairs, folds=5):
    """Confirmation alone, each fold judged with the share of wording that is best on the others."""
    wording = {id(pair[side]): Wording(pair[side]["title"], pair[side]["body"]) for pair in pairs for side in "ab"}
    verdicts = {}
    for share in (0.6, 0.65, 0.7, 0.75, 0.8, 0.85):
        with patch.object(confirmation, "OF_THE_SHORTER", share):
            verdicts[share] = {id(p["a"]): confirmation.are_copies(*(wording[id(p[s])] for s in "ab")) for p in pairs}
    held_out = {}
    for fold in range(folds):
        others = [pair for number, pair in enumerate(pairs) if number % folds != fold]
        best = max(verdicts.values(), key=lambda said, others=others: on_pairs(others, lambda a, _: said[id(a)])[2])
        held_out |= {id(pair["a"]): best[id(pair["a"])] for pair in pairs[fold::folds]}
    return on_pairs(pairs, lambda a, _: held_out[id(a)])


def web_reprints(count=600):
    """Articles with up to three reprints each, edited as the test web edits them."""
    sys.path.append(str(SHARED / "testweb"))
    from stories import real_stories, reprint

    rng, texts = random.Random(1), []
    for story in rng.sample(real_stories(TEXT / "news.jsonl.gz"), count):
        outlets = rng.sample(["晨光网", "东江日报", "北方新闻网", "都市快讯"], rng.randint(0, 3))
        versions = [(story.title, story.paragraphs), *(reprint(story, outlet, rng) for outlet in outlets)]
        texts += [
            {"id": f"{story.id} {number}", "title": title, "body": "\n".join(paragraphs)}
            for number, (title, paragraphs) in enumerate(versions)
        ]
    found, wanted = merged_pairs(stories_of(texts)), merged_pairs({t["id"]: t["id"].split()[0] for t in texts})
    return scores(len(found & wanted), len(found), len(wanted))


def main():
    pairs, news = read_jsonl(TEXT / "duplicates.jsonl.gz"), read_jsonl(TEXT / "news.jsonl.gz")
    texts = [pair[side] for pair in pairs for side in "ab"]
    rows = [
        ("Whole-text Simhash within 3 bits", *on_pairs(pairs, whole_text_simhash), ""),
        ("60% of clauses shared", *on_pairs(pairs, shared_clauses), ""),
    ]
    runs = {"titles and bodies": (texts, True), "bodies alone": (texts, False), "among the news": (news + texts, True)}
    for name, (imported, titles) in runs.items():
        story = stories_of(imported, titles)
        strays = unrelated_merges(story, imported)
        rows.append(
            (f"opinion, {name}", *on_pairs(pairs, lambda a, b, s=story: s[a["id"]] == s[b["id"]], strays), strays)
        )
    rows.append(("opinion, threshold cross-validated", *cross_validated(pairs), ""))
    rows.append(("opinion, the test web's reprints", *web_reprints(), ""))
    print_table(["Method", "Precision", "Recall", "F1", "Unrelated merges"], rows)
    orders = [merged_pairs(stories_of(texts, seed=seed)) for seed in (1, 2, 3)]
    print("Pairs whose fate depends on the order of arrival:", len(set.union(*orders) - set.intersection(*orders)))


if __name__ == "__main__":
    main()
