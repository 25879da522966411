"""`opinion batch`."""

import os
import sys
from contextlib import ExitStack, closing
from functools import partial
from tempfile import TemporaryFile
from typing import Annotated

import typer

from opinion.batch.archives import pieces_of
from opinion.batch.engines import Engine, Processes, is_remote
from opinion.batch.gathering import Gathering
from opinion.batch.job import plan_job
from opinion.batch.reading import read_piece
from opinion.batch.reprints import find_stories
from opinion.batch.results import store_results, write_results
from opinion.cli.options import TopicName, moment
from opinion.cli.progress import progress
from opinion.cli.terminal import printable
from opinion.config import Config, load_config
from opinion.model import OpinionError, Reason, wall_clock
from opinion.store import open_store
from opinion.store.documents import Outcome

_SHOWN = 10


def batch(
    paths: Annotated[list[str], typer.Argument(help="WARC files, or folders of them or of saved pages.")],
    topic: TopicName,
    output: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Write JSON Lines here, not to the store.")
    ] = None,
    keep_all: Annotated[bool, typer.Option("--all", help="Keep documents whatever their topic or age.")] = False,
    now: Annotated[str | None, typer.Option(help="Judge age as of this time, not as of each page's saving.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, max=60, help="Local processes; by default, one a core.")] = None,
    spark: Annotated[
        str | None, typer.Option(metavar="MASTER", help="Run on Spark: local[4], spark://HOST:7077.")
    ] = None,
) -> None:
    """Extract, score and de-duplicate the pages of an archive, and learn the rules of its lists."""
    config, started = load_config(), wall_clock()
    if not spark and (remote := next(filter(is_remote, [*paths, output or ""]), None)):
        raise OpinionError(f"{remote} is not a local path. Add --spark MASTER to read or write a cluster's files.")
    pieces = pieces_of(path for path in paths if not is_remote(path))
    with ExitStack() as stack:
        store = stack.enter_context(open_store(config))
        job = plan_job(store, config, topic, moment(now or config.get("OPINION_NOW"), "--now", started), keep_all)
        engine = stack.enter_context(closing(_engine(spark, min(workers or _cores(), len(pieces)), config)))
        folder = stack.enter_context(engine.folder(output)) if output else None
        gathering = Gathering(job, stack.enter_context(TemporaryFile()))
        with progress(
            "Reading, MB", lambda: sum(part.end - part.start for piece in pieces for part in piece) // 2**20 or None
        ) as advance:
            done = 0
            for findings in engine.read(partial(read_piece, job), pieces, list(filter(is_remote, paths))):
                gathering.add(findings)
                advance((done + findings.size) // 2**20 - done // 2**20)
                done += findings.size
        gathering.finish()
        if folder:
            write_results(gathering, stories := find_stories(gathering, engine), folder)
            outcome = f"in {len(set(stories.values())):,} stories, written to {output}"
        else:
            outcome = f"{store_results(gathering, store, started)[Outcome.NEW]:,} of them new to the store"
        _report(gathering, outcome)
    if gathering.unread:
        raise OpinionError(
            f"Records or files that could not be read: {len(gathering.unread):,}. All the rest was done."
        )


def _cores() -> int:
    return min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 60)


def _engine(master: str | None, workers: int, config: Config) -> Engine:
    if not master:
        return Processes(workers) if workers > 1 else Engine()
    try:
        from opinion.batch.spark import Spark
    except ImportError:
        raise OpinionError("Spark is not installed. Add it with `pip install pyspark`.") from None
    return Spark(master, config.get("PYSPARK_PYTHON"))


def _report(gathering: Gathering, outcome: str) -> None:
    for message in sorted(gathering.unread)[:_SHOWN]:
        print(printable(message), file=sys.stderr)
    print(f"Read {gathering.pages:,} pages for {gathering.job.name}.")
    print(f"Documents: {len(gathering.prints):,}, {outcome}.")
    print(f"Lists: {sum(1 for _ in gathering.indexes()):,}, giving {sum(1 for _ in gathering.rules()):,} rules.")
    if reasons := sorted(gathering.passed_over.items(), key=lambda pair: (-pair[1], pair[0])):
        print("Passed over: " + ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in reasons) + ".")
    if gathering.passed_over.keys() & {Reason.OFF_TOPIC, Reason.STALE, Reason.LOW_SCORE}:
        print("To keep documents whatever their topic or age, add --all.")
