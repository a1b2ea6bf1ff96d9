"""The line of invaders."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from kaijudex.rules.battle import GUARDIANS
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.queue import Queue
from kaijudex.rules.species import types_of

MAX_SIZE = 10
"""How many waves a member's own invasion can have."""
WAVE_SIZE = 4
INVADER_HP = (8, 12)


class PossibleInvader(NamedTuple):
    name: str
    types: tuple[str, ...] = ()
    """With none, it has a random one each time that it comes."""


_NAMES = "Dogora Gezora Ghidorah Gigan Hedorah Kamoebas Megalon Moguera Orga Ganimes"
SPACE_MONSTERS = tuple(map(PossibleInvader, _NAMES.split()))


@dataclass(frozen=True)
class Invader:
    position: int
    name: str
    type: str
    max_hp: int
    hp: int
    second_type: str | None = None

    @property
    def types(self) -> tuple[str, ...]:
        return types_of(self.type, self.second_type)

    def struck(self, damage: int) -> "Invader":
        return replace(self, hp=max(self.hp - damage, 0))


def line_up(
    waves: int,
    rng: Random,
    extra_hp: int = 0,
    possible: Sequence[PossibleInvader] = SPACE_MONSTERS,
    after: int = 0,
) -> list[Invader]:
    """These follow the position `after`. Nobody comes again until all that are possible have."""
    order = list(possible)
    rng.shuffle(order)
    invaders = []
    for position, (name, types) in enumerate(islice(cycle(order), WAVE_SIZE * waves), after + 1):
        hp = rng.randint(*INVADER_HP) + extra_hp
        type, *second = types or [rng.choice(STANDARD_TYPES)]
        invaders.append(Invader(position, name, type, hp, hp, *second))
    return invaders


def extra_hp(wave: int, goal: int, threat: int) -> int:
    """1 for each point of threat, and in the nth wave past the goal, n more."""
    return threat + max(wave - goal, 0)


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
