"""A million names, against the barest Python that gives the result."""

from collections import deque

from kaijudex import simulate_battle
from kaijudex.services.battles import store_upload
from kaijudex.wording.battle_excerpt import excerpt_upload
from tests.benchmarks.measuring import Row, opened, side_by_side
from tests.benchmarks.workloads import battle_file, battle_names
from tests.support.data import MEMBER

MILLION = 1_000_000


def with_a_deque(names):
    line, godzilla, mothra = deque(), [], []
    for name in names:
        who = name.casefold()
        if who == "godzilla":
            if line:
                godzilla.append(line.popleft())
        elif who == "mothra":
            if line:
                mothra.append(line.popleft())
        else:
            line.append(name)
    return godzilla, mothra


def with_a_list(names):
    line, defeated = [], []
    for name in names:
        if name.casefold() not in ("godzilla", "mothra"):
            line.append(name)
        elif line:
            defeated.append(line.pop(0))
    return defeated


def measure(folder):
    names = battle_names(MILLION)
    result = simulate_battle(names)
    assert (result.godzilla, result.mothra) == with_a_deque(names)
    timing = side_by_side(lambda: simulate_battle(names), lambda: with_a_deque(names))
    yield Row("Battle of 1,000,000 names", "A bare `deque` loop", *timing, at_most=1.75)

    with opened(f"sqlite:///{folder}/battles.sqlite3") as store:

        def read_and_store(data):
            return side_by_side(
                lambda: store_upload(store, MEMBER, excerpt_upload(data)[0]),
                lambda: with_a_deque(data.decode().splitlines()),
            )

        bare = "A bare read, split and loop"
        yield Row(
            "The same, read and stored", bare, *read_and_store(battle_file(MILLION)), at_most=2.5
        )
        unique = battle_file(MILLION, all_different=True)
        yield Row("The same, no space monster's name repeated", bare, *read_and_store(unique))

    waves = (["Gigan"] * 100_000 + ["Godzilla"] * 100_000) * 5
    timing = side_by_side(lambda: with_a_list(waves), lambda: simulate_battle(waves), runs=3)
    yield Row("A list with `pop(0)`, on a line of 100,000", "The Queue", *timing, at_least=5)
