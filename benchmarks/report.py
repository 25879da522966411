"""CPU time and peak memory of `opinion report`, on a store from `benchmarks.synthetic`; compare two sizes.

OPINION_HOME=FOLDER python -m benchmarks.report

The first report has to analyse the store's last week. Its events are then copied back over the year, and each day is
counted, so that the other reports find what a year of monitoring would have left.
"""

import tempfile
from datetime import timedelta

from benchmarks import synthetic
from benchmarks.analysis_scale import fill_with_events
from benchmarks.common import print_table
from benchmarks.store import OPINION, cost
from opinion.analysis.days import recount_days
from opinion.config import load_config
from opinion.model import wall_clock
from opinion.store import open_store
from opinion.store.schema.analysis import EVENTS
from opinion.store.schema.documents import DOCUMENTS


def report(*options):
    with tempfile.TemporaryDirectory() as folder:
        return cost([*OPINION, "report", "--topic", synthetic.TOPIC, "-o", folder, *options])


def main():
    days = [str(wall_clock().date() - timedelta(days=back)) for back in range(synthetic.DAYS + 1)]
    with open_store(load_config()) as store:
        pending = store.count(DOCUMENTS, {"topic": synthetic.TOPIC, "pending": True})
        costs = {f"A week, of which {pending:,} documents await analysis": report("--weekly")}
        fill_with_events(store, synthetic.TOPIC)
        recount_days(store, synthetic.TOPIC, days)
        costs["A week"] = report("--weekly")
        costs["The whole year"] = report("--since", days[-1])
        heading = f"{store.count(DOCUMENTS):,} documents, {store.count(EVENTS):,} events"
    print_table((heading, "CPU s", "Peak MB"), [(name, *figures) for name, figures in costs.items()])


if __name__ == "__main__":
    main()
