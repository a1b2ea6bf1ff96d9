"""An invasion as it stands."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from kaijudex.rules.invasion import line
from kaijudex.rules.invasion.daily import Threat
from kaijudex.rules.invasion.defenders import Defender, Hit
from kaijudex.rules.invasion.line import Invader
from kaijudex.rules.server_settings import Starters

DURATION = timedelta(hours=24)
IDLE_HOURS = 1


class Board(NamedTuple):
    """A message that shows an invasion."""

    channel_id: int
    message_id: int


class Contribution(NamedTuple):
    """One member's part: their defenders that struck, and the HP that those removed."""

    user_id: int | None
    defenders: list[Defender]
    damage: int

    @property
    def is_paid(self) -> bool:
        return any(defender.is_paid for defender in self.defenders)

    @property
    def exp(self) -> int:
        return sum(defender.exp_gained or 0 for defender in self.defenders)

    @property
    def prize(self) -> str | None:
        return next((defender.prize for defender in self.defenders if defender.prize), None)


@dataclass(frozen=True)
class Invasion:
    """The whole of one invasion. A strike needs only its `Front`."""

    id: int
    starter_id: int | None
    continent: str
    seed: int
    deadline: datetime
    threat: Threat | None
    """As it was at the start. Only the daily invasion has one."""
    played_at: datetime | None
    """When a monster was last sent or last struck."""
    battle_number: int | None
    is_retreat: bool
    board: Board | None
    who_may_start: Starters | None
    """Who could start another now, so that a screen offers it only to them."""
    invaders: list[Invader]
    defenders: list[Defender]

    @property
    def is_open(self) -> bool:
        return self.battle_number is None

    @property
    def is_daily(self) -> bool:
        return self.threat is not None

    @property
    def is_won(self) -> bool:
        return self.first_in_line is None

    @property
    def size(self) -> int:
        return len(self.invaders) // line.INVADERS_PER_MEMBER

    @property
    def first_in_line(self) -> Invader | None:
        return line.first_in_line(self.invaders)

    @property
    def standing(self) -> list[Invader]:
        return line.standing(self.invaders)

    @cached_property
    def hits(self) -> list[Hit]:
        """In the order in which they landed. They are replayed, as older rows count excess too."""
        strikes = [(strike, defender) for defender in self.defenders for strike in defender.strikes]
        hits: list[Hit] = []
        targets = {i.position: replace(i, hp=i.max_hp) for i in self.invaders}
        for (_, attack, position, damage), defender in sorted(strikes, key=lambda s: s[0].turn):
            hits.append(Hit.on(targets[position], defender, attack, damage))
            targets[position] = hits[-1].target
        return hits

    @cached_property
    def contributions(self) -> list[Contribution]:
        """One for each member who struck, most damage first."""
        damage: Counter[int | None] = Counter()
        for hit in self.hits:
            damage[hit.defender.user_id] += hit.damage
        return [
            Contribution(id, [d for d in self.defenders if d.user_id == id and d.strikes], total)
            for id, total in damage.most_common()
        ]

    @property
    def strikers(self) -> list[int | None]:
        return [contribution.user_id for contribution in self.contributions]

    def may_start_another(self, *, is_manager: bool) -> bool:
        return self.who_may_start is Starters.EVERYONE or (is_manager and bool(self.who_may_start))

    @property
    def replaceable_at(self) -> datetime | None:
        """When anyone may start another in its place, if it stays idle. None for never."""
        # Deleted data does not count, or one member could pass for two by deleting theirs.
        if self.is_daily or len(set(self.strikers) - {None}) > 1:
            return None
        return (self.played_at or self.deadline - DURATION) + timedelta(hours=IDLE_HOURS)


@dataclass(frozen=True)
class Front:
    """As much of an open invasion as a member's panel needs."""

    id: int
    starter_id: int | None
    continent: str
    deadline: datetime
    is_daily: bool
    turns: int
    line: list[Invader]
    """The first few that stand."""
    total: int
    """How many lined up."""


def others_have_struck(user_id: int, strikers: Collection[int | None]) -> bool:
    return any(striker != user_id for striker in strikers)
