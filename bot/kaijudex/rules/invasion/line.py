"""The line of invaders."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from random import Random

from kaijudex.rules.battle import GUARDIANS
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.queue import Queue

MAX_SIZE = 10
"""How many members a member's own invasion can be made for."""
INVADERS_PER_MEMBER = 4
INVADER_HP = (8, 12)
_SPACE_MONSTERS = "Dogora Gezora Ghidorah Gigan Hedorah Kamoebas Megalon Moguera Orga Ganimes"


@dataclass(frozen=True)
class Invader:
    position: int
    name: str
    type: str
    max_hp: int
    hp: int

    def struck(self, damage: int) -> "Invader":
        return replace(self, hp=max(self.hp - damage, 0))


def line_up(size: int, rng: Random, threat: int = 0) -> list[Invader]:
    """A line for this many members. Each point of threat adds 1 HP to every invader."""
    names = _SPACE_MONSTERS.split()
    rng.shuffle(names)
    invaders = []
    for position, name in enumerate(islice(cycle(names), INVADERS_PER_MEMBER * size), 1):
        hp = rng.randint(*INVADER_HP) + threat
        invaders.append(Invader(position, name, rng.choice(STANDARD_TYPES), hp, hp))
    return invaders


def standing(invaders: Sequence[Invader]) -> list[Invader]:
    return [invader for invader in invaders if invader.hp > 0]


def first_in_line(invaders: Sequence[Invader]) -> Invader | None:
    """The only invader that a strike can hit. None once the line is empty."""
    line = Queue(standing(invaders))
    return None if line.is_empty() else line.peek()


def guardian_for(invader: Invader) -> str:
    """The guardians take turns."""
    return GUARDIANS[(invader.position - 1) % len(GUARDIANS)]


def arrivals(invaders: Sequence[Invader]) -> list[str]:
    """The invasion as a battle: the whole line, then a guardian for each that fell."""
    guardians = [guardian_for(invader) for invader in invaders if invader.hp == 0]
    return [invader.name for invader in invaders] + guardians
