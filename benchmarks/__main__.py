"""`make bench`, or for some of it, `make bench ONLY="battles balance"`."""

import sys
import tempfile
from pathlib import Path

from benchmarks import (
    album,
    art,
    balance,
    battles,
    fights,
    languages,
    latency,
    limits,
    pictures,
    pokedex,
    queries,
    release,
    scaling,
    seasons,
    stalls,
    strikes,
    throughput,
)
from benchmarks.measuring import print_table

GROUPS = {
    module.__name__.rpartition(".")[2]: module
    for module in (
        battles,
        pictures,
        pokedex,
        art,
        album,
        scaling,
        stalls,
        queries,
        strikes,
        release,
        throughput,
        languages,
        latency,
        limits,
        balance,
        fights,
        seasons,
    )
}

if unknown := set(sys.argv[1:]) - GROUPS.keys():
    sys.exit(f"No benchmark is called {unknown.pop()}. Choose from: {' '.join(GROUPS)}")
rows = []
for name in sys.argv[1:] or GROUPS:
    with tempfile.TemporaryDirectory() as folder:
        for row in GROUPS[name].measure(Path(folder)):
            print(f"{name}: {row.work}: {row.result}", file=sys.stderr)
            rows.append(row)
print_table(rows)
sys.exit(0 if all(row.is_met for row in rows) else 1)
