"""Ten times the input."""

import io
from dataclasses import replace
from functools import partial
from itertools import count

from benchmarks.measuring import (
    Row,
    as_size,
    opened,
    peak_bytes,
    ratios,
    side_by_side,
)
from benchmarks.queries import fill
from benchmarks.workloads import battle_file, pokedex_file
from kaijudex.admin import backups
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.services.battles import store_upload
from kaijudex.services.imports import MAX_QUICK_HABITATS, MAX_QUICK_SPECIES
from kaijudex.wording.battles import excerpt_upload
from tests.support.data import MANAGER
from tests.support.scenes.pokedex import use_species


class Nowhere(io.RawIOBase):
    def write(self, data):
        return len(data)


def tenfold(what, large, small):
    yield Row(f"{what}: time", "A tenth of it", *side_by_side(large, small, runs=5), at_most=12)
    memory = ratios([(peak_bytes(large), peak_bytes(small))], as_size)
    yield Row(f"{what}: memory", "A tenth of it", *memory, at_most=12)


def measure(folder):
    with opened(f"sqlite:///{folder}/files.sqlite3") as store:

        def battle(data):
            store_upload(store, MANAGER, excerpt_upload(data)[0])

        sizes = (partial(battle, battle_file(names)) for names in (1_000_000, 100_000))
        yield from tenfold("Battle of 1,000,000 names", *sizes)

        servers = count(1)

        def import_file(data):
            use_species(
                store, read_pokedex(data).species, replace(MANAGER, server_id=next(servers))
            )

        most, homes = MAX_QUICK_SPECIES, MAX_QUICK_HABITATS // MAX_QUICK_SPECIES
        sizes = (partial(import_file, pokedex_file(rows, homes)) for rows in (most, most // 10))
        yield from tenfold("The largest import that Discord takes", *sizes)

    with (
        opened(f"sqlite:///{folder}/large.sqlite3") as large,
        opened(f"sqlite:///{folder}/small.sqlite3") as small,
    ):
        fill(large, servers=1000)
        fill(small, servers=100)

        def back_up(store):
            with store.database.reading() as db:
                backups.back_up(db, Nowhere(), lambda _: None)

        sizes = (partial(back_up, store) for store in (large, small))
        yield from tenfold("Backup of 100,000 battles", *sizes)
