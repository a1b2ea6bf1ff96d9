"""Side-by-side timing, and the table of results."""

import gc
import tracemalloc
from contextlib import closing, contextmanager
from dataclasses import dataclass
from statistics import median
from time import perf_counter

from kaijudex.admin import schema
from kaijudex.services import open_store
from kaijudex.settings import Settings


@dataclass
class Row:
    work: str
    against: str
    values: list
    detail: str = ""
    at_most: float | None = None
    at_least: float | None = None
    unit: str = "×"

    @property
    def is_met(self):
        most = float("inf") if self.at_most is None else self.at_most
        return (self.at_least or 0) <= median(self.values) <= most

    @property
    def target(self):
        if self.at_most is not None and self.at_least:
            return f"{self.at_least:.3g} to {self.at_most:.3g}{self.unit}"
        if self.at_most is not None:
            return f"≤ {self.at_most:.3g}{self.unit}"
        return f"≥ {self.at_least:.3g}{self.unit}" if self.at_least else "none"

    @property
    def result(self):
        spread = (
            f" ({min(self.values):.3g} to {max(self.values):.3g})" if len(self.values) > 1 else ""
        )
        return f"{median(self.values):.3g}{self.unit}{spread}{'' if self.is_met else ' MISSED'}"


def print_table(rows):
    print("\n| Work | Against | Target | Median (spread) | Figures |\n|---|---|---|---|---|")
    for row in rows:
        print(f"| {row.work} | {row.against} | {row.target} | {row.result} | {row.detail} |")


def seconds(work, calls=1):
    gc.collect()
    started = perf_counter()
    for _ in range(calls):
        work()
    return (perf_counter() - started) / calls


def peak_bytes(work):
    """What Python allocates at most while the work runs."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def ratios(pairs, show):
    """A row's values and detail, from (ours, theirs) pairs."""
    ours, theirs = map(median, zip(*pairs, strict=True))
    return [a / b for a, b in pairs], f"{show(ours)} against {show(theirs)}"


def side_by_side(ours, theirs, runs=7, calls=1):
    """The two take turns, after one turn to warm up, so that a busy moment hits both."""
    pairs = [(seconds(ours, calls), seconds(theirs, calls)) for _ in range(runs + 1)]
    return ratios(pairs[1:], as_time)


def as_time(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def as_size(size):
    return f"{size / 2**20:.3g} MiB"


@contextmanager
def opened(url):
    with closing(open_store(Settings(database_url=url, battle_quota_mib=10_000))) as store:
        schema.prepare(store)
        yield store
