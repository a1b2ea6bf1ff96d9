"""Fights between two monsters, and their results. The sides are numbered 0 and 1."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, lru_cache
from itertools import combinations, cycle
from random import Random
from typing import NamedTuple

from kaijudex.language import _
from kaijudex.rules.elements import ELEMENT_OF, STANDARD_TYPES, Type, has_edge, scaled
from kaijudex.rules.monster import (
    BASE_DAMAGE,
    DEFAULT_TYPE,
    MAX_ATTACKS,
    WAIT,
    Monster,
    strongest_first,
)
from kaijudex.rules.monster_names import ANONYMOUS_MONSTER
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.species import Look

RESULTS_A_DAY = 5
"""How many of a member's fights give exp."""
MAX_PRACTICE_FIGHTS = 20
"""How many of each member's latest fights that gave no exp stay in history."""
# tests/rules/test_fight_balance.py holds these three to the targets of fair fights.
EDGE_BONUS = 1
BASE_HP = 16
HP_A_STAR = 2
_STRONG_SETS = 6


class Blow(NamedTuple):
    """One attack that landed in a fight."""

    side: int
    attack: str
    damage: int


class Contender(NamedTuple):
    """All of a monster that counts in a spar or a challenge."""

    types: tuple[Type, ...]
    stars: int
    attacks: Collection[str]


Slots = list[tuple[str, int]]
"""Attacks, each with its damage."""


@dataclass(frozen=True)
class Bout:
    """The course of a fight."""

    hp: tuple[int, int]
    """At the start."""
    blows: tuple[Blow, ...]

    @property
    def rounds(self) -> int:
        return (len(self.blows) + 1) // 2

    def waits(self, side: int) -> int:
        return sum(blow.side == side and blow.attack == WAIT for blow in self.blows)

    def hp_after(self, blows: int) -> tuple[int, int]:
        hp = list(self.hp)
        for blow in self.blows[:blows]:
            hp[1 - blow.side] -= blow.damage
        return max(hp[0], 0), max(hp[1], 0)

    @property
    def hp_left(self) -> tuple[int, int]:
        return self.hp_after(len(self.blows))

    @property
    def winner(self) -> int | None:
        """The side that struck the last blow, or None for a draw, in which nobody strikes."""
        return self.blows[-1].side if self.blows else None


def monster_fight(a: Monster, b: Monster) -> tuple[int, Monster | None, list[str] | None]:
    """Fights to the end, `a` first, then gives both their exp and heals them.

    Returns the rounds, the winner and the attacks it used, or (-1, None, None), changing
    nothing, if neither can hurt the other.
    """
    if a is b:
        raise ValueError("a monster cannot fight itself")
    monsters = (a, b)
    slots = [_in_order(monster.attacks) for monster in monsters]
    bout = _trade_blows((a.current_hp, b.current_hp), slots, cycle, first=0)
    if (winner := bout.winner) is None:
        return -1, None, None
    monsters[winner].win_fight()
    monsters[1 - winner].lose_fight()
    return bout.rounds, monsters[winner], [b.attack for b in bout.blows if b.side == winner]


def even_fight(a: Contender, b: Contender, rng: Random) -> Bout:
    """Fights a spar or a challenge. Chance decides who begins, and each turn's slot."""

    def at_random(slots: Slots) -> Iterator[tuple[str, int]]:
        while True:
            yield rng.choice(slots)

    hp = (fighting_hp(a.types, a.stars), fighting_hp(b.types, b.stars))
    slots = [slots_against(a, b.types), slots_against(b, a.types)]
    return _trade_blows(hp, slots, at_random, first=rng.randrange(2))


def fighting_hp(types: Sequence[Type], stars: int) -> int:
    """Gives HP by stars, in proportion to the damage that the types take."""
    usual = BASE_HP + HP_A_STAR * stars
    return round(usual * _damage_taken(*types) / _damage_taken(DEFAULT_TYPE))


def slots_against(monster: Contender, target: Sequence[Type]) -> Slots:
    """Works out what each of the four slots does to a target. An empty one holds Wait."""
    bonus = EDGE_BONUS if has_edge(monster.types, target) else 0
    attacks = {a: scaled(BASE_DAMAGE[a], a, *target, bonus=bonus) for a in monster.attacks}
    return _in_order(attacks) + [(WAIT, 0)] * (MAX_ATTACKS - len(attacks))


def wild_attacks(rng: Random) -> dict[str, int]:
    """Draws any four attacks that do damage, so a well chosen set usually wins a spar."""
    return {attack: BASE_DAMAGE[attack] for attack in rng.sample(sorted(ELEMENT_OF), MAX_ATTACKS)}


def suggested_attacks(keeping: Collection[str] = ()) -> list[str]:
    """Suggests a full set: those that are kept, except Wait, and then the best of the rest."""
    best = strongest_first({attack: BASE_DAMAGE[attack] for attack in strong_sets()[0]})
    return [attack for attack in dict.fromkeys([*keeping, *best]) if attack != WAIT][:MAX_ATTACKS]


@cache
def strong_sets() -> list[tuple[str, ...]]:
    """Lists the sets of four attacks that do most damage to the 18 types, the best first."""

    def damage(attacks: tuple[str, ...]) -> int:
        return sum(scaled(BASE_DAMAGE[a], a, type) for a in attacks for type in STANDARD_TYPES)

    return sorted(combinations(ELEMENT_OF, MAX_ATTACKS), key=damage, reverse=True)[:_STRONG_SETS]


@lru_cache(maxsize=512)
def _damage_taken(*types: Type) -> int:
    return sum(scaled(BASE_DAMAGE[a], a, *types) for attacks in strong_sets() for a in attacks)


def _trade_blows(
    at_start: tuple[int, int],
    slots: Sequence[Slots],
    order: Callable[[Slots], Iterator[tuple[str, int]]],
    first: int,
) -> Bout:
    hp, attacks = list(at_start), list(map(order, slots))
    can_end = any(damage > 0 for own in slots for _, damage in own)
    blows: list[Blow] = []
    side = first
    while can_end and min(hp) > 0:
        attack, damage = next(attacks[side])
        blows.append(Blow(side, attack, damage))
        side = 1 - side
        hp[side] -= damage
    return Bout(at_start, tuple(blows))


def _in_order(attacks: dict[str, int]) -> Slots:
    return [(attack, attacks[attack]) for attack in strongest_first(attacks)]


@dataclass(frozen=True)
class Side:
    """One of the two monsters, as it was when it fought."""

    user_id: int | None
    """None for a wild monster, and for a member who deleted their data."""
    monster: str
    types: tuple[Type, ...]
    level: int | None = None
    """None in a fight from before there were levels."""
    monster_id: int | None = None
    species_look: Look | None = None
    """None for a monster with no species, whose portrait comes from its name."""
    stars: int = 0
    """0 in a fight from before there were stars."""
    attacks: Mapping[str, int] = field(default_factory=dict, compare=False)
    """History keeps only the blows, so a stored fight has none."""

    @classmethod
    def of(cls, user_id: int, own: OwnedMonster) -> "Side":
        look = own.look._replace(picture=None) if own.species else None
        return cls(
            user_id, own.shown_name, own.types, own.level, own.id, look, own.stars, own.attacks
        )

    @property
    def type(self) -> str:
        return str(self.types[0])

    @property
    def shown_name(self) -> str:
        is_anonymous = self.user_id is None and self.monster == ANONYMOUS_MONSTER
        return _("A monster") if is_anonymous else self.monster

    @property
    def look(self) -> Look:
        return self.species_look or Look(self.monster, self.types, self.monster)


@dataclass(frozen=True)
class FightResult:
    """A spar or a challenge, as history keeps it."""

    number: int
    fought_at: datetime
    is_spar: bool
    sides: tuple[Side, Side]
    """The challenger, then the opponent."""
    bout: Bout

    @property
    def author_id(self) -> int | None:
        return self.sides[0].user_id

    @property
    def sides_winner_first(self) -> tuple[Side, Side]:
        """The winner and the loser, or after a draw, the challenger and the opponent."""
        challenger, opponent = self.sides
        return (opponent, challenger) if self.bout.winner == 1 else self.sides

    def is_wild(self, side: Side) -> bool:
        return self.is_spar and side is self.sides[1]
