"""Writing the tables that `opinion.analysis` ships."""

import gzip

from benchmarks.common import PROJECT


def write_table(name, credit, rows):
    text = "\n".join([f"# {credit}", *("\t".join(map(str, row)) for row in rows)])
    path = PROJECT / "opinion" / "analysis" / name
    path.write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{name}: {len(rows):,} rows, {path.stat().st_size:,} bytes")
