"""Godzilla and Mothra against a line of space monsters: the result, its outline and its replay."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from math import ceil
from typing import NamedTuple

from kaijudex.rules.queue import Queue

GUARDIANS = ("Godzilla", "Mothra")
MAX_STEPS_OUTLINED = 36
MAX_READINGS = 200
MAX_FRONT_SHOWN = 8


class Winner(StrEnum):
    GUARDIANS = "guardians"
    SPACE_MONSTERS = "space_monsters"

    @classmethod
    def given(cls, first_in_line: str | None) -> "Winner":
        """Returns the winner. The guardians win exactly when nobody is left in line."""
        return cls.GUARDIANS if first_in_line is None else cls.SPACE_MONSTERS


@dataclass(frozen=True)
class BattleResult:
    """Whom each guardian defeated, in order, and who was left in line, front first."""

    winner: Winner
    godzilla: list[str]
    mothra: list[str]
    first_in_line: str | None
    waiting: list[str]


class Step(NamedTuple):
    """One arrival, whom it defeated if anyone, and how many are in line afterwards."""

    arrival: str
    defeated: str | None
    waiting: int


def arrive(names: Iterable[str], line: Queue[str]) -> tuple[list[str], list[str]]:
    """Lets these arrive at the line: the one rule. Returns whom Godzilla and Mothra defeated."""
    godzilla: list[str] = []
    mothra: list[str] = []
    for name in names:
        who = name.casefold()
        try:
            if who == "godzilla":
                godzilla.append(line.dequeue())
            elif who == "mothra":
                mothra.append(line.dequeue())
            elif name:
                line.enqueue(name)
        except IndexError:
            pass  # A guardian who finds the line empty does nothing.
    return godzilla, mothra


def take_step(name: str, line: Queue[str]) -> Step:
    godzilla, mothra = arrive([name], line)
    return Step(name, next(iter(godzilla + mothra), None), len(line))


def simulate_battle(names: Iterable[str]) -> BattleResult:
    """Fights the battle in which these monsters arrive, in this order."""
    line: Queue[str] = Queue()
    godzilla, mothra = arrive(_stripped(names), line)
    return result_of(godzilla, mothra, line)


def battle_steps(names: Iterable[str]) -> Iterator[Step]:
    """Yields the same battle one arrival at a time, reading each name only when it is due."""
    line: Queue[str] = Queue()
    return (take_step(name, line) for name in _stripped(names) if name)


def result_of(godzilla: list[str], mothra: list[str], line: Queue[str]) -> BattleResult:
    first_in_line = None if line.is_empty() else line.peek()
    return BattleResult(Winner.given(first_in_line), godzilla, mothra, first_in_line, list(line))


def guardian_named(name: str) -> str | None:
    """Returns the guardian's usual spelling, or None for a space monster."""
    return next((each for each in GUARDIANS if each.casefold() == name.casefold()), None)


def _stripped(names: Iterable[str]) -> Iterator[str]:
    if isinstance(names, str):
        raise TypeError("A battle takes a list of names, not one string")
    return map(str.strip, names)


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


class _MeasuredLine(Queue[str]):
    """A line that notes its greatest length before a dequeue."""

    peak = 0

    def dequeue(self) -> str:
        if len(self._items) > self.peak:
            self.peak = len(self._items)
        return self._items.popleft()


def outline_battle(names: Sequence[str]) -> tuple[BattleResult, Outline]:
    """Fights the battle, and measures the line on the way."""
    line = _MeasuredLine()
    godzilla: list[str] = []
    mothra: list[str] = []
    readings = [Reading(0, 0, 0)]
    interval = ceil(len(names) / MAX_READINGS) or 1
    for start in range(0, len(names), interval):
        stretch = names[start : start + interval]
        line.peak = 0
        by_godzilla, by_mothra = arrive(stretch, line)
        godzilla += by_godzilla
        mothra += by_mothra
        readings.append(Reading(start + len(stretch), len(line), max(line.peak, len(line))))
    steps = tuple(battle_steps(names)) if len(names) <= MAX_STEPS_OUTLINED else ()
    return result_of(godzilla, mothra, line), Outline(tuple(readings), steps)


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
