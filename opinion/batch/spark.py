"""The engine for Apache Spark."""

import socket
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

from py4j.protocol import Py4JError  # type: ignore[import-untyped]
from pyspark import RDD, StorageLevel
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from opinion.batch.archives import Piece, Slice, is_readable
from opinion.batch.engines import Engine, Result, Task, is_remote
from opinion.model import OpinionError
from opinion.store.base import batched

_TASKS_AT_ONCE = 2000
_PARTITIONS_FOR_A_CORE = 8


class Spark(Engine):
    def __init__(self, master: str, python: str | None = None) -> None:
        """`python` is the workers' interpreter, in which this package is installed; by default, this one's path."""
        _check_master(master)
        builder = SparkSession.builder.master(master).appName("opinion batch")
        settings = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.log.level": "ERROR"}
        if master.startswith("local"):
            settings |= {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}
        with _explained("Spark did not start. It needs Java 17 or later, and a master such as local[2]"):
            self._session = builder.config(map=dict(settings)).getOrCreate()
        self._context = self._session.sparkContext
        self._context.pythonExec = python or sys.executable

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        for some in batched(tasks, _TASKS_AT_ONCE):
            partitions = min(len(some), _PARTITIONS_FOR_A_CORE * max(self._context.defaultParallelism, 2))
            yield from self._results(self._context.parallelize(some, partitions).map(work))

    def read(self, work: Callable[[Piece], Result], pieces: list[Piece], remote: Sequence[str]) -> Iterator[Result]:
        yield from self.map(work, pieces)
        for path in remote:
            with _explained(f"{path} cannot be read"):
                files = self._session.read.format("binaryFile").option("recursiveFileLookup", "true").load(path)
            files = files.selectExpr("path", "unix_seconds(modificationTime)", "content")
            yield from self._results(files.rdd.flatMap(partial(_as_pieces, path)).map(work))

    def _results(self, results: "RDD[Result]") -> Iterator[Result]:
        """Computed on all workers at once, then fetched a partition at a time, so that they need not fit in memory."""
        with _explained("Spark could not finish. Every worker needs this package, and must see the same paths"):
            results.persist(StorageLevel.DISK_ONLY).count()
            yield from results.toLocalIterator(prefetchPartitions=True)
            results.unpersist()

    @contextmanager
    def folder(self, path: str) -> Iterator[Path]:
        if not is_remote(path):
            with super().folder(path) as folder:
                yield folder
            return
        with TemporaryDirectory() as staged:
            yield Path(staged)
            context: Any = self._context  # PySpark has no public way to copy a file; these are Hadoop's own calls.
            with _explained(f"{path} cannot be written"):
                hadoop_path = context._jvm.org.apache.hadoop.fs.Path
                system = hadoop_path(path).getFileSystem(context._jsc.hadoopConfiguration())
                for file in Path(staged).iterdir():
                    system.copyFromLocalFile(False, True, hadoop_path(file.as_uri()), hadoop_path(path, file.name))

    def close(self) -> None:
        self._session.stop()


def _as_pieces(given: str, file: Any) -> list[Piece]:
    path, saved, content = unquote(file[0]), file[1], bytes(file[2])
    root = "/" + given.rstrip("/").partition("://")[2].partition("/")[2]
    inner = path.partition(root)[2] if root in path else "/" + path.rpartition("/")[2]
    name = root.rpartition("/")[2] + inner
    return [[Slice(path, name, saved, 0, len(content), content)]] if not inner or is_readable(inner) else []


def _check_master(master: str) -> None:
    """Spark itself tries a dead master for a minute, and then says little."""
    if master.startswith("spark://") and "," not in master:
        host, _, port = master.removeprefix("spark://").rpartition(":")
        try:
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        except (OSError, ValueError, OverflowError) as error:
            raise OpinionError(
                f"No Spark master answers at {master} ({error}). Write it as spark://HOST:7077."
            ) from None


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except (Py4JError, PySparkException) as error:
        causes = [line.strip(": ") for line in str(error).splitlines() if "Error" in line or "Exception" in line]
        raise OpinionError(f"{failure}: {(causes[-1] if causes else str(error))[:300]}") from error
