"""The line of invaders, the monsters that members send, and the damage that those do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from kaijudex.rules.battles import GUARDIANS
from kaijudex.rules.elements import STANDARD_TYPES, Type, has_edge, scaled
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, WAIT, strongest_first
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.queue import Queue

MAX_SIZE = 10
"""How many waves a member's own invasion can have."""
WAVE_SIZE = 4
INVADER_HP = (8, 12)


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
HOME_BONUS = 1
EDGE_FROM_LEVEL = {1: 1, 5: 2, 10: 3}
LENT_MONSTERS = ("Anguirus", "Rodan", "Jet Jaguar")
LENT = 0
"""The id of a lent monster."""

_INVADERS_MET = 2
"""About how many invaders a monster's four attacks reach."""


class Edge(NamedTuple):
    """What a monster adds to each strike on an invader that one of its types is strong against."""

    types: tuple[Type, ...] = ()
    bonus: int = 0

    @classmethod
    def of(cls, types: tuple[Type, ...], level: int) -> "Edge":
        return cls(types, max(bonus for start, bonus in EDGE_FROM_LEVEL.items() if level >= start))

    def against(self, target: Invader) -> int:
        return self.bonus if has_edge(self.types, target.types) else 0


def strike_damage(attack: str, target: Invader, bonus: int = 0) -> int:
    """Returns what an attack does to an invader, however little HP that has left."""
    return scaled(BASE_DAMAGE[attack], attack, *target.types, bonus=bonus)


@dataclass(frozen=True)
class Candidate:
    """A monster that a member could send: their own, or else a lent one, which has no edge."""

    name: str
    monster: OwnedMonster | None = None
    is_at_home: bool = False

    @property
    def id(self) -> int:
        return self.monster.id if self.monster else LENT

    @property
    def known(self) -> list[str]:
        return list(self.monster.attacks) if self.monster else [WAIT]

    @property
    def edge(self) -> Edge:
        return Edge.of(self.monster.types, self.monster.level) if self.monster else Edge()

    @property
    def default_plan(self) -> list[str]:
        """All that it knows, made up to four with the strongest attacks."""
        known = [attack for attack in self.known if attack != WAIT]
        return list(dict.fromkeys([*known, *strongest_first(BASE_DAMAGE)]))[:MAX_ATTACKS]

    def advantage(self, line: Sequence[Invader]) -> int:
        """Estimates the damage that it would add if it went next."""
        strikes_on_each = MAX_ATTACKS // _INVADERS_MET
        edges = sum(map(self.edge.against, line[:_INVADERS_MET]))
        return strikes_on_each * edges + HOME_BONUS * self.is_at_home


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
    is_at_home: bool
    edge: Edge
    is_paid: bool
    """Whether the invasion pays its member. Only a defender that has struck says so."""
    exp_gained: int | None
    """What its monster has been paid so far."""
    prize: str | None
    unused: tuple[str, ...]
    strikes: tuple[Strike, ...]

    @property
    def has_home_bonus(self) -> bool:
        return self.is_at_home and not self.strikes

    def bonus(self, target: Invader) -> int:
        return self.edge.against(target) + HOME_BONUS * self.has_home_bonus

    def damage(self, attack: str, target: Invader) -> int:
        """Returns what this attack would do now."""
        return strike_damage(attack, target, self.bonus(target))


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
