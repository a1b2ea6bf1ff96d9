"""Godzilla and Mothra against a line of space monsters."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from kaijudex.rules.queue import Queue

GUARDIANS = ("Godzilla", "Mothra")


class Winner(StrEnum):
    GUARDIANS = "guardians"
    SPACE_MONSTERS = "space_monsters"

    @classmethod
    def given(cls, first_in_line: str | None) -> "Winner":
        """The guardians win exactly when nobody is left in line."""
        return cls.GUARDIANS if first_in_line is None else cls.SPACE_MONSTERS


@dataclass(frozen=True)
class BattleResult:
    """Whom each guardian defeated, in order, and who was left first in line."""

    winner: Winner
    godzilla: list[str]
    mothra: list[str]
    first_in_line: str | None


def simulate_battle(names: Iterable[str]) -> BattleResult:
    """Fight the battle in which these monsters arrive, in this order."""
    if isinstance(names, str):
        raise TypeError("simulate_battle takes a list of names, not one string")
    line: Queue[str] = Queue()
    godzilla: list[str] = []
    mothra: list[str] = []
    for name in map(str.strip, names):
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
    first_in_line = None if line.is_empty() else line.peek()
    return BattleResult(Winner.given(first_in_line), godzilla, mothra, first_in_line)
