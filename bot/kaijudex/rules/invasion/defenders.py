"""The monsters that members send, and the damage that they do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kaijudex.rules.elements import has_edge, scaled
from kaijudex.rules.invasion.line import Invader
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, WAIT, strongest_first
from kaijudex.rules.owned_monster import OwnedMonster

MONSTERS_PER_MEMBER = 3
HOME_BONUS = 1
EDGE_FROM_LEVEL = {1: 1, 5: 2, 10: 3}
LENT_MONSTERS = ("Anguirus", "Rodan", "Jet Jaguar")
LENT = 0
"""The id of a lent monster."""

_INVADERS_MET = 2
"""About how many a monster's four attacks reach."""


class Edge(NamedTuple):
    """What a monster adds to each strike on an invader that one of its types is strong against."""

    types: tuple[str, ...] = ()
    bonus: int = 0

    @classmethod
    def of(cls, types: tuple[str, ...], level: int) -> "Edge":
        return cls(types, max(bonus for start, bonus in EDGE_FROM_LEVEL.items() if level >= start))

    def against(self, target: Invader) -> int:
        return self.bonus if has_edge(self.types, target.types) else 0


def strike_damage(attack: str, target: Invader, bonus: int = 0) -> int:
    """A monster's growth plays no part, and the target's HP is no limit."""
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
        """Roughly the damage that it would add if it went next."""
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
        """What this attack would do now."""
        return strike_damage(attack, target, self.bonus(target))

    def after(self, strike: Strike) -> "Defender":
        unused = tuple(attack for attack in self.unused if attack != strike.attack)
        return replace(self, unused=unused, strikes=(*self.strikes, strike))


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
