"""An invasion as it stands."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from kaijudex.actor import Actor
from kaijudex.rules.invasion import line
from kaijudex.rules.invasion.daily import Threat
from kaijudex.rules.invasion.defenders import MONSTERS_PER_MEMBER, Defender, Hit
from kaijudex.rules.invasion.line import WAVE_SIZE, Invader
from kaijudex.rules.server_settings import Starters
from kaijudex.rules.species import Look

DURATION = timedelta(hours=24)
IDLE_TIME = timedelta(hours=1)


class Board(NamedTuple):
    """A message that shows an invasion."""

    channel_id: int
    message_id: int


class Retreat(NamedTuple):
    """Whether a member may end an invasion early."""

    is_allowed: bool = False
    allowed_at: datetime | None = None
    """From when they may, unless someone strikes first."""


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
    language: str
    """Of its board."""
    continent: str
    seed: int
    deadline: datetime
    threat: Threat | None
    """As it was at the start. Only the daily invasion has one."""
    record: int
    """The most waves beaten in an earlier daily invasion."""
    goal: int
    """How many waves win it."""
    predates_waves: bool
    """It ended in a release that had other rules for pay."""
    played_at: datetime | None
    """When the last strike landed."""
    battle_number: int | None
    is_retreat: bool
    board: Board | None
    starters: Starters
    open_daily_id: int | None
    open_members_id: int | None
    """These are the server's open invasions, of which this may be one."""
    invaders: list[Invader]
    defenders: list[Defender]
    looks: Mapping[str, Look]
    """By name, for those still standing that are the world's own species."""

    @property
    def is_open(self) -> bool:
        return self.battle_number is None

    @property
    def is_daily(self) -> bool:
        return self.threat is not None

    @property
    def is_won(self) -> bool:
        """A daily invasion that is won stays open."""
        return self.waves_beaten >= self.goal

    @property
    def fallen(self) -> int:
        return len(self.invaders) - len(self.standing)

    @property
    def waves_beaten(self) -> int:
        return self.fallen // WAVE_SIZE

    @property
    def line_for_history(self) -> list[Invader]:
        """Those that stand past the goal are left out, or a won day would read as lost."""
        return self.invaders[: self.fallen] if self.is_won else self.invaders

    @property
    def other_id(self) -> int | None:
        """The open invasion of the other kind."""
        return self.open_members_id if self.is_daily else self.open_daily_id

    @property
    def first_in_line(self) -> Invader | None:
        return line.first_in_line(self.invaders)

    @cached_property
    def standing(self) -> list[Invader]:
        return line.standing(self.invaders)

    @cached_property
    def hits(self) -> list[Hit]:
        """In order. They are replayed, since old releases stored damage past the target's HP."""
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
        struck = defaultdict(list)
        for defender in self.defenders:
            if defender.strikes:
                struck[defender.user_id].append(defender)
        return [Contribution(id, struck[id], total) for id, total in damage.most_common()]

    @property
    def strikers(self) -> list[int | None]:
        return [contribution.user_id for contribution in self.contributions]

    def others_have_struck(self, user_id: int) -> bool:
        return any(striker != user_id for striker in self.strikers)

    def may_start_another(self, *, is_manager: bool) -> bool:
        return self.open_members_id is None and self.starters.include(is_manager=is_manager)

    @property
    def stalled_at(self) -> datetime:
        """An hour after the last strike, or at once if all who struck are out of attacks."""
        last = self.played_at or self.deadline - DURATION
        is_over = self.strikers and all(id is None or self.is_spent_by(id) for id in self.strikers)
        return last if is_over else last + IDLE_TIME

    def is_spent_by(self, user_id: int) -> bool:
        """Whether the member has used every attack of all the monsters that they may send."""
        return self._spent_defenders[user_id] == MONSTERS_PER_MEMBER

    @cached_property
    def _spent_defenders(self) -> Counter[int | None]:
        return Counter(defender.user_id for defender in self.defenders if not defender.unused)

    def is_only_for(self, actor: Actor) -> bool:
        """The actor started it, and a retreat would cost nobody else."""
        return actor.user_id == self.starter_id and not self.others_have_struck(actor.user_id)

    def retreat_for(self, actor: Actor) -> Retreat:
        """Whether the actor may end it now, or else from when."""
        if actor.is_manager or self.is_only_for(actor):
            return Retreat(is_allowed=True)
        if self.is_daily or self.starters is Starters.MANAGERS or self.stalled_at >= self.deadline:
            return Retreat()
        return Retreat(actor.now >= self.stalled_at, self.stalled_at)


@dataclass(frozen=True)
class Front:
    """As much of an open invasion as a member's panel needs."""

    id: int
    continent: str
    seed: int
    deadline: datetime
    is_daily: bool
    threat: int
    goal: int
    turns: int
    open_daily_id: int | None
    total: int
    """How many have lined up."""
    line: list[Invader]
    """The first few that stand."""

    @property
    def fallen(self) -> int:
        return self.line[0].position - 1

    @property
    def waves_beaten(self) -> int:
        return self.fallen // WAVE_SIZE

    @property
    def is_won(self) -> bool:
        return self.waves_beaten >= self.goal
