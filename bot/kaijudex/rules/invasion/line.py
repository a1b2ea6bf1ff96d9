"""The line of invaders, the monsters that members send, and the damage that those do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from kaijudex.rules.battles import GUARDIANS
from kaijudex.rules.elements import STANDARD_TYPES, Type, has_edge, scaled
from kaijudex.rules.fights import EDGE_BONUS
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, WAIT, strongest_first
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.queue import Queue

MAX_SIZE = 10
"""How many waves a member's own invasion can have."""
WAVE_SIZE = 4
INVADER_HP = (8, 12)
BOSS_STRIKES = 3
BOSS_STRIKES_A_WAVE = 11
"""How many good strikes fell a boss at a goal of 1, and how many more each further wave adds."""


class PossibleInvader(NamedTuple):
    name: str
    types: tuple[Type, ...] = ()
    """With none, it has a random one each time that it comes."""


_NAMES = "Dogora Gezora Ghidorah Gigan Hedorah Kamoebas Megalon Moguera Orga Ganimes"
SPACE_MONSTERS = tuple(map(PossibleInvader, _NAMES.split()))


@dataclass(frozen=True)
class Invader:
    position: int
    name: str
    type: Type
    max_hp: int
    hp: int
    second_type: Type | None = None

    @property
    def types(self) -> tuple[Type, ...]:
        return (self.type, self.second_type) if self.second_type else (self.type,)

    def struck(self, damage: int) -> "Invader":
        return replace(self, hp=max(self.hp - damage, 0))


def line_up(
    waves: int,
    rng: Random,
    extra_hp: int = 0,
    possible: Sequence[PossibleInvader] = SPACE_MONSTERS,
    after: int = 0,
) -> list[Invader]:
    """Draws waves to follow the position `after`. None comes twice until all possible have."""
    order = list(possible)
    rng.shuffle(order)
    invaders = []
    for position, (name, types) in enumerate(islice(cycle(order), WAVE_SIZE * waves), after + 1):
        hp = rng.randint(*INVADER_HP) + extra_hp
        type, *second = types or [rng.choice(STANDARD_TYPES)]
        invaders.append(Invader(position, name, type, hp, hp, *second))
    return invaders


def boss_at(goal: int, name: str, types: tuple[Type, ...]) -> Invader:
    """Makes the last invader of the last wave. Types that are easy to hurt get more HP."""
    best = sorted(scaled(damage, attack, *types) for attack, damage in BASE_DAMAGE.items())
    strikes = BOSS_STRIKES + BOSS_STRIKES_A_WAVE * (goal - 1)
    hp = strikes * sum(best[-MAX_ATTACKS:]) // MAX_ATTACKS
    return Invader(WAVE_SIZE * goal, name, types[0], hp, hp, *types[1:])


def standing(invaders: Sequence[Invader]) -> list[Invader]:
    return [invader for invader in invaders if invader.hp > 0]


def first_in_line(invaders: Sequence[Invader]) -> Invader | None:
    """Returns the only invader that a strike can hit, or None once the line is empty."""
    line = Queue(standing(invaders))
    return None if line.is_empty() else line.peek()


def guardian_for(invader: Invader) -> str:
    """Returns the guardian who is credited with its fall. They take turns."""
    return GUARDIANS[(invader.position - 1) % len(GUARDIANS)]


def arrivals(invaders: Sequence[Invader]) -> list[str]:
    """Writes the invasion as a battle: the whole line, then a guardian for each that fell."""
    guardians = [guardian_for(invader) for invader in invaders if invader.hp == 0]
    return [invader.name for invader in invaders] + guardians


MONSTERS_PER_MEMBER = 3
LENT_MONSTERS = ("Anguirus", "Rodan", "Jet Jaguar")
LENT = 0
"""The id of a lent monster."""

_INVADERS_MET = 2
"""About how many invaders a monster's four attacks reach."""


def edge(types: tuple[Type, ...], target: Invader) -> int:
    """Returns what a monster of these types adds to each strike on an invader."""
    return EDGE_BONUS if has_edge(types, target.types) else 0


def strike_damage(attack: str, target: Invader, bonus: int = 0) -> int:
    """Returns what an attack does to an invader, however little HP that has left."""
    return scaled(BASE_DAMAGE[attack], attack, *target.types, bonus=bonus)


@dataclass(frozen=True)
class Candidate:
    """A monster that a member could send: their own, or else a lent one, with no type or stars."""

    name: str
    monster: OwnedMonster | None = None

    @property
    def id(self) -> int:
        return self.monster.id if self.monster else LENT

    @property
    def types(self) -> tuple[Type, ...]:
        return self.monster.types if self.monster else ()

    @property
    def stars(self) -> int:
        return self.monster.stars if self.monster else 0

    @property
    def default_plan(self) -> list[str]:
        """All that it knows, made up to four with the strongest attacks."""
        attacks = self.monster.attacks if self.monster else ()
        known = [attack for attack in attacks if attack != WAIT]
        return list(dict.fromkeys([*known, *strongest_first(BASE_DAMAGE)]))[:MAX_ATTACKS]

    def advantage(self, line: Sequence[Invader]) -> int:
        """Estimates the damage that it would add if it went next."""
        strikes_on_each = MAX_ATTACKS // _INVADERS_MET
        edges = sum(edge(self.types, invader) for invader in line[:_INVADERS_MET])
        return strikes_on_each * edges + self.stars


class Strike(NamedTuple):
    turn: int
    attack: str
    target_position: int
    damage: int


@dataclass(frozen=True)
class Defender:
    """A monster as it was sent. Its member's id is None once they have deleted their data."""

    id: int
    user_id: int | None
    monster_id: int | None
    name: str
    types: tuple[Type, ...]
    stars: int
    is_rewarded: bool
    """Whether the invasion rewards its member. Only a defender that has struck says so."""
    exp_gained: int | None
    """What its monster has gained so far."""
    prize: str | None
    unused: tuple[str, ...]
    strikes: tuple[Strike, ...]

    @property
    def star_bonus(self) -> int:
        """Its stars, until one of its strikes has done damage."""
        return 0 if any(strike.damage for strike in self.strikes) else self.stars

    def damage(self, attack: str, target: Invader) -> int:
        """Returns what this attack would do now."""
        return strike_damage(attack, target, edge(self.types, target) + self.star_bonus)


class Hit(NamedTuple):
    """A strike as it is reported."""

    defender: Defender
    attack: str
    damage: int
    """The HP that it removed."""
    target: Invader
    """As the strike left it."""
    excess: int
    """The damage that was lost, because the target had less HP left."""

    @classmethod
    def on(cls, target: Invader, defender: Defender, attack: str, damage: int) -> "Hit":
        removed = min(damage, target.hp)
        return cls(defender, attack, removed, target.struck(damage), damage - removed)
