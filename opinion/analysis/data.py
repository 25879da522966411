"""The tables that ship beside the code. The scripts in `training/` make them."""

import gzip
from importlib.resources import files


def shipped_rows(name: str) -> list[list[str]]:
    """The rows of a gzipped, tab-separated table. Its first line is the credit for its data."""
    text = gzip.decompress(files("opinion.analysis").joinpath(name).read_bytes()).decode()
    return [line.split("\t") for line in text.split("\n")[1:]]
