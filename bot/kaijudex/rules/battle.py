"""Godzilla and Mothra against a line of space monsters."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from kaijudex.rules.queue import Queue

GUARDIANS = ("Godzilla", "Mothra")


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
