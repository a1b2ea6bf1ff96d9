"""Fights between two monsters, and their results. The sides are numbered 0 and 1."""

from collections.abc import Collection, Mapping, Sequence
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
    DEFAULT_HP,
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
EDGE_BONUS = 1
MAX_LEVEL_COUNTED = 10

# A blow more or less decides a fight, so small changes to these move the win rates a long way.
# tests/rules/test_fight_balance.py holds them to their targets.
HP_SHARE_A_LEVEL = 0.019
_STRONG_SETS = 6


class Blow(NamedTuple):
    """One attack that landed in a fight."""

    side: int
    attack: str
    damage: int


class Contender(NamedTuple):
    """All of a monster that counts in a spar or a challenge."""

    types: tuple[Type, ...]
    level: int
    attacks: Collection[str]


class _Fighter(NamedTuple):
    hp: int
    attacks: Sequence[tuple[str, int]]
    """Name and damage, in the order in which they come round."""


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
    bout = _trade_blows([_Fighter(m.current_hp, _in_order(m.attacks)) for m in monsters], first=0)
    if (winner := bout.winner) is None:
        return -1, None, None
    monsters[winner].win_fight()
    monsters[1 - winner].lose_fight()
    return bout.rounds, monsters[winner], [b.attack for b in bout.blows if b.side == winner]


def even_fight(a: Contender, b: Contender, first: int) -> Bout:
    """Fights a spar or a challenge, with evened HP, types and the edge."""
    return _trade_blows([_evened(a, against=b.types), _evened(b, against=a.types)], first)


def fighting_hp(types: Sequence[Type], level: int) -> int:
    """Gives HP in proportion to the damage that the types take, and a little more a level."""
    evened = DEFAULT_HP * _damage_taken(*types) // _damage_taken(DEFAULT_TYPE)
    levels_gained = min(level, MAX_LEVEL_COUNTED) - 1
    return round(evened * (1 + HP_SHARE_A_LEVEL * levels_gained))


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


def _trade_blows(fighters: Sequence[_Fighter], first: int) -> Bout:
    hp = [fighter.hp for fighter in fighters]
    attacks = [cycle(fighter.attacks) for fighter in fighters]
    can_end = any(damage > 0 for fighter in fighters for _, damage in fighter.attacks)
    blows: list[Blow] = []
    side = first
    while can_end and min(hp) > 0:
        attack, damage = next(attacks[side])
        blows.append(Blow(side, attack, damage))
        side = 1 - side
        hp[side] -= damage
    return Bout((fighters[0].hp, fighters[1].hp), tuple(blows))


def _in_order(attacks: dict[str, int]) -> list[tuple[str, int]]:
    return [(attack, attacks[attack]) for attack in strongest_first(attacks)]


def _evened(monster: Contender, against: Sequence[Type]) -> _Fighter:
    bonus = EDGE_BONUS if has_edge(monster.types, against) else 0
    attacks = {
        attack: scaled(BASE_DAMAGE[attack], attack, *against, bonus=bonus)
        for attack in monster.attacks
    }
    empty_slots = [(WAIT, 0)] * (MAX_ATTACKS - len(attacks))
    return _Fighter(fighting_hp(monster.types, monster.level), _in_order(attacks) + empty_slots)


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
    attacks: Mapping[str, int] = field(default_factory=dict, compare=False)
    """History keeps only the blows, so a stored fight has none."""

    @classmethod
    def of(cls, user_id: int, own: OwnedMonster) -> "Side":
        look = own.look._replace(picture=None) if own.species else None
        return cls(user_id, own.shown_name, own.types, own.level, own.id, look, own.attacks)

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
