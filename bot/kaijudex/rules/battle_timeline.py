"""How a battle went along the way: its outline for a picture, and its frames for a replay."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil
from typing import NamedTuple

from kaijudex.rules.battle import (
    BattleResult,
    Step,
    arrive,
    battle_steps,
    guardian_named,
    result_of,
    take_step,
)
from kaijudex.rules.queue import Queue

MAX_STEPS_OUTLINED = 36
MAX_READINGS = 200
MAX_FRONT_SHOWN = 8


class Reading(NamedTuple):
    arrived: int
    waiting: int
    peak: int
    """The most that have waited since the reading before, that one included."""


class Outline(NamedTuple):
    """Enough to draw a battle of any size."""

    readings: tuple[Reading, ...]
    """At even intervals, from the start to the end."""
    steps: tuple[Step, ...]
    """Every step of a short battle, and none of a long one."""


class Frame(NamedTuple):
    """The line just after one arrival."""

    position: int
    """The arrival's, from 1."""
    step: Step
    front: tuple[str, ...]
    """The first few in line."""
    back: str | None
    """The last in line."""


def outline_battle(names: Sequence[str]) -> tuple[BattleResult, Outline]:
    """Fights the battle, and measures the line on the way."""
    line: Queue[str] = Queue()
    godzilla: list[str] = []
    mothra: list[str] = []
    readings = [Reading(0, 0, 0)]
    interval = ceil(len(names) / MAX_READINGS) or 1
    for start in range(0, len(names), interval):
        stretch = names[start : start + interval]
        lengths = [len(line)]
        by_godzilla, by_mothra = arrive(_measuring(stretch, line, lengths), line)
        godzilla += by_godzilla
        mothra += by_mothra
        readings.append(Reading(start + len(stretch), len(line), max(lengths)))
    steps = tuple(battle_steps(names)) if len(names) <= MAX_STEPS_OUTLINED else ()
    return result_of(godzilla, mothra, line), Outline(tuple(readings), steps)


def _measuring(names: Sequence[str], line: Queue[str], lengths: list[int]) -> Iterator[str]:
    """Yields the names, and adds the line's length to `lengths` once each has arrived."""
    for name in names:
        yield name
        lengths.append(len(line))


def frames(names: Sequence[str], skipped: int) -> Iterator[Frame]:
    """Yields a frame for each arrival after the first `skipped`."""
    line: Queue[str] = Queue()
    arrive(islice(names, skipped), line)
    back = None if line.is_empty() else list(line)[-1]
    for position, name in enumerate(islice(names, skipped, None), skipped + 1):
        step = take_step(name, line)
        if not guardian_named(name):
            back = name
        elif line.is_empty():
            back = None
        yield Frame(position, step, tuple(islice(line, MAX_FRONT_SHOWN)), back)
