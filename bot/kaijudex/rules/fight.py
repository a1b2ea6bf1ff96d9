"""Fights between two monsters. The sides are numbered 0 and 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from random import Random
from typing import NamedTuple

from kaijudex.rules.elements import scaled
from kaijudex.rules.monster import (
    BASE_DAMAGE,
    DEFAULT_HP,
    EXP_PER_GROWTH,
    GHOST,
    GHOST_GROWTH_HP,
    MAX_ATTACKS,
    WAIT,
    Monster,
    strongest_first,
)
from kaijudex.rules.pokedex import Record

GROWTH_STEPS_COUNTED = 3
RESULTS_A_DAY = 5


class Blow(NamedTuple):
    side: int
    attack: str
    damage: int


class Fighter(NamedTuple):
    hp: int
    attacks: Sequence[tuple[str, int]]
    """Name and damage, in the order in which they come round."""


@dataclass(frozen=True)
class Bout:
    hp: tuple[int, int]
    """At the start."""
    blows: tuple[Blow, ...]

    @property
    def rounds(self) -> int:
        return (len(self.blows) + 1) // 2

    def blows_of(self, round: int) -> tuple[Blow, ...]:
        return self.blows[2 * round - 2 : 2 * round]

    def hp_after(self, round: int) -> tuple[int, int]:
        hp = list(self.hp)
        for blow in self.blows[: 2 * round]:
            hp[1 - blow.side] -= blow.damage
        return max(hp[0], 0), max(hp[1], 0)

    @property
    def winner(self) -> int | None:
        """The side left standing, or None for a draw."""
        standing = [side for side, hp in enumerate(self.hp_after(self.rounds)) if hp]
        return standing[0] if len(standing) == 1 else None


def monster_fight(a: Monster, b: Monster) -> tuple[int, Monster | None, list[str] | None]:
    """Fight to the end, `a` first, then give both their exp and heal them.

    Returns the rounds, the winner and the attacks it used, or (-1, None, None), changing
    nothing, if neither can hurt the other.
    """
    if a is b:
        raise ValueError("a monster cannot fight itself")
    monsters = (a, b)
    bout = _trade_blows([Fighter(m.current_hp, _in_order(m.attacks)) for m in monsters], first=0)
    if (winner := bout.winner) is None:
        return -1, None, None
    monsters[winner].win_fight()
    monsters[1 - winner].lose_fight()
    return bout.rounds, monsters[winner], [b.attack for b in bout.blows if b.side == winner]


def even_fight(a: Monster, b: Monster, first: int) -> Bout:
    """A fight between members: on evened copies, with elements. Neither monster changes."""
    return _trade_blows([_evened(a, against=b.type), _evened(b, against=a.type)], first)


def fighting_hp(types: Sequence[str], level: int) -> int:
    """The HP that a monster starts a spar or a challenge with."""
    is_ghost = types[0].casefold() == GHOST
    return DEFAULT_HP + is_ghost * GHOST_GROWTH_HP * min(level - 1, GROWTH_STEPS_COUNTED)


def wild_monster(species: Record, rng: Random) -> Monster:
    monster = Monster(species["name"], type=species["type"])
    monster.retrain(rng.sample([attack for attack in BASE_DAMAGE if attack != WAIT], MAX_ATTACKS))
    return monster


def _trade_blows(fighters: Sequence[Fighter], first: int) -> Bout:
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


def _evened(monster: Monster, against: str) -> Fighter:
    hp = fighting_hp([monster.type], 1 + monster.exp // EXP_PER_GROWTH)
    attacks = {
        attack: scaled(min(damage, BASE_DAMAGE[attack] + GROWTH_STEPS_COUNTED), attack, against)
        for attack, damage in monster.attacks.items()
    }
    empty_slots = [(WAIT, 0)] * (MAX_ATTACKS - len(attacks))
    return Fighter(hp, _in_order(attacks) + empty_slots)
