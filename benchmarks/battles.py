"""A million names, against the barest Python that gives the result, and a battle's pictures."""

from collections import deque
from functools import partial
from time import process_time

from benchmarks.measuring import Row, opened, side_by_side
from benchmarks.workloads import battle_file, battle_names
from kaijudex import simulate_battle
from kaijudex.discord_ui.features.battles import FRAMES_AT_ONCE
from kaijudex.pictures.battles import battle_chart, line_at
from kaijudex.rules.battles import MAX_STEPS_OUTLINED, frames, outline_battle
from kaijudex.services.battles import store_upload
from kaijudex.wording.battles import excerpt_upload, stored_frames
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


def pictures(names):
    """Each has names of its own, so that no cached lettering flatters it."""
    kinds = {
        "A short battle's chart, with portraits": lambda n: chart_of([*numbered(n, 5), "Mothra"]),
        "The chart with the most bars": lambda n: chart_of(numbered(n, MAX_STEPS_OUTLINED)),
        "A long battle's chart": lambda n: chart_of(names[n * 1000 : (n + 50) * 1000]),
        "A replay's picture": lambda n: partial(line_at, *frames([*numbered(n, 5), "Mothra"], 5)),
    }
    for work, drawing in kinds.items():
        times = [cpu_milliseconds(drawing(turn)) for turn in range(8)]
        yield Row(f"{work}: CPU", "", times[1:], at_most=25, unit=" ms")


def numbered(turn, count):
    return [f"Kaiju {turn}-{number}" for number in range(count)]


def chart_of(names):
    return partial(battle_chart, outline_battle(names)[1])


def cpu_milliseconds(work):
    started = process_time()
    work()
    return 1000 * (process_time() - started)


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
        timing = read_and_store(battle_file(MILLION))
        yield Row("The same, read and stored", bare, *timing, at_most=2.5)
        unique = battle_file(MILLION, all_different=True)
        timing = read_and_store(unique)
        yield Row("The same, no space monster's name repeated", bare, *timing, at_most=3)

    packed = excerpt_upload(unique)[0].packed
    timing = side_by_side(
        lambda: stored_frames(packed, MILLION - FRAMES_AT_ONCE, FRAMES_AT_ONCE),
        lambda: excerpt_upload(unique),
        runs=3,
    )
    yield Row("A replay's last step in that battle", "Reading and fighting it", *timing, at_most=1)
    yield from pictures(names)

    waves = (["Gigan"] * 100_000 + ["Godzilla"] * 100_000) * 5
    timing = side_by_side(lambda: with_a_list(waves), lambda: simulate_battle(waves), runs=3)
    yield Row("A list with `pop(0)`, on a line of 100,000", "The Queue", *timing, at_least=5)
