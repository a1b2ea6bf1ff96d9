"""An invasion: a line of space monsters that members wear down together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import cycle, islice
from random import Random

from kaijudex.rules.battle import GUARDIANS
from kaijudex.rules.elements import scaled
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, WAIT, strongest_first
from kaijudex.rules.pokedex import STANDARD_TYPES
from kaijudex.rules.queue import Queue

MAX_SIZE = 10
INVADERS_PER_MEMBER = 4
INVADER_HP = (8, 12)
MONSTERS_PER_MEMBER = 3
HOME_BONUS = 1
DURATION = timedelta(hours=24)
LENT_MONSTERS = ("Anguirus", "Rodan", "Jet Jaguar")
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


def line_up(size: int, rng: Random) -> list[Invader]:
    names = _SPACE_MONSTERS.split()
    rng.shuffle(names)
    invaders = []
    for position, name in enumerate(islice(cycle(names), INVADERS_PER_MEMBER * size), 1):
        hp = rng.randint(*INVADER_HP)
        invaders.append(Invader(position, name, rng.choice(STANDARD_TYPES), hp, hp))
    return invaders


def standing(invaders: Sequence[Invader]) -> list[Invader]:
    return [invader for invader in invaders if invader.hp > 0]


def first_in_line(invaders: Sequence[Invader]) -> Invader | None:
    """The only invader that a strike can hit. None once the line is empty."""
    line = Queue(standing(invaders))
    return None if line.is_empty() else line.peek()


def strike_damage(attack: str, target: Invader, *, home_bonus: bool) -> int:
    if attack == WAIT:
        return 0
    return scaled(BASE_DAMAGE[attack] + (HOME_BONUS if home_bonus else 0), attack, target.type)


def guardian_for(invader: Invader) -> str:
    """The guardians take turns."""
    return GUARDIANS[(invader.position - 1) % len(GUARDIANS)]


def arrivals(invaders: Sequence[Invader]) -> list[str]:
    """The invasion as a battle: the whole line, then a guardian for each that fell."""
    guardians = [guardian_for(invader) for invader in invaders if invader.hp == 0]
    return [invader.name for invader in invaders] + guardians


def suggested_attacks(known: Mapping[str, int]) -> list[str]:
    """What a monster knows, or the four strongest if that is only `wait`."""
    return strongest_first(BASE_DAMAGE)[:MAX_ATTACKS] if set(known) == {WAIT} else list(known)
