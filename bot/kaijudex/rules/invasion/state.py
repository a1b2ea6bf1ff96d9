"""An invasion as it stands, its rewards, one member's part in it, and when the daily one comes."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from kaijudex.actor import Actor
from kaijudex.rules.invasion.line import (
    MONSTERS_PER_MEMBER,
    WAVE_SIZE,
    Candidate,
    Defender,
    Hit,
    Invader,
    Strike,
    first_in_line,
    standing,
)
from kaijudex.rules.owned_monster import OwnedMonster, Reward
from kaijudex.rules.settings import ServerSettings, Starters
from kaijudex.rules.species import Look, Species

DURATION = timedelta(hours=24)
IDLE_TIME = timedelta(hours=1)
FIRST_STRIKE_EXP = 5
EXP_A_WAVE = 3
MAX_WAVES_REWARDED = 10
MAX_PRACTICE_KEPT = 20
"""How many invasions that rewarded nobody stay in a server's history."""
MAX_DAILY_GOAL = 50
SHARE_OF_STRIKERS = 2 / 3
RECENT_DAYS = 3
"""How far back strikers are counted, and how many unplayed days bring a pause."""
THREAT_FOR_A_WIN = 1
THREAT_FOR_A_LOSS = -2

_DAY = timedelta(days=1)


def daily_goal(recent_strikers: int) -> int:
    """Returns how many waves win the day."""
    return min(max(round(SHARE_OF_STRIKERS * recent_strikers), 1), MAX_DAILY_GOAL)


class Threat(NamedTuple):
    """The HP added to each daily invader, and the most that the server has reached."""

    level: int = 0
    best: int = 0

    def after(self, *, is_won: bool) -> "Threat":
        level = max(self.level + (THREAT_FOR_A_WIN if is_won else THREAT_FOR_A_LOSS), 0)
        return Threat(level, max(level, self.best))


def next_due(
    settings: ServerSettings, since: datetime, began_at: datetime | None, day_end: datetime | None
) -> datetime:
    """Returns when the next is due, from the hour on the day of `since`, even if that is past.

    The last began at `began_at`, in a day that lasts until `day_end`. That day gets no second,
    whatever has become of the hour or the time zone.
    """
    day = settings.day_of(since)
    if began_at is None or day_end is None:
        return settings.daily_invasion_on(day)
    day = max(day, settings.day_of(began_at) + _DAY, settings.day_of(day_end))
    return max(settings.daily_invasion_on(day), day_end)


def next_hour(settings: ServerSettings, now: datetime) -> datetime:
    """Returns the first time after now that the daily invasion's hour strikes."""
    day = settings.day_of(now)
    today = settings.daily_invasion_on(day)
    return today if today > now else settings.daily_invasion_on(day + _DAY)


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
    """One member's defenders that struck, and the HP that those removed."""

    user_id: int | None
    defenders: list[Defender]
    damage: int

    @property
    def is_rewarded(self) -> bool:
        return any(defender.is_rewarded for defender in self.defenders)

    @property
    def exp(self) -> int:
        return sum(defender.exp_gained or 0 for defender in self.defenders)

    @property
    def prize(self) -> str | None:
        return next((defender.prize for defender in self.defenders if defender.prize), None)


@dataclass(frozen=True)
class Front:
    """As much of an invasion as a strike needs. Its size does not grow with the defenders."""

    id: int
    continent: str
    seed: int
    deadline: datetime
    threat: Threat | None
    """As it was at the start. Only the daily invasion has one."""
    goal: int
    """How many waves win it."""
    turns: int
    day_ends_at: datetime
    """The end of the day on which it began, whatever becomes of the time zone."""
    has_boss: bool
    boss: Species | None
    """The boss's species, unless that has left the world."""
    is_daily_running: bool
    """Whether the server's daily invasion is on and not paused."""
    open_daily_id: int | None
    """The server's open daily invasion, which may be this one."""
    total: int
    """How many invaders have lined up."""
    line: list[Invader]
    """The first few that stand. In a whole `Invasion`, all that stand."""

    @property
    def is_daily(self) -> bool:
        return self.threat is not None

    @property
    def yields_to_daily(self) -> bool:
        """Whether it is practice because only the daily invasion rewards."""
        return self.is_daily_running and not (self.is_daily or self.has_boss)

    @property
    def first_in_line(self) -> Invader | None:
        return first_in_line(self.line)

    @property
    def fallen(self) -> int:
        return self.line[0].position - 1 if self.line else self.total

    @property
    def waves_beaten(self) -> int:
        return self.fallen // WAVE_SIZE

    @property
    def is_won(self) -> bool:
        """Whether the goal is reached. A daily invasion then stays open."""
        return self.waves_beaten >= self.goal

    @property
    def wave_exp(self) -> int:
        """What each rewarded monster that struck gets at the end, as things stand."""
        return EXP_A_WAVE * min(self.waves_beaten, MAX_WAVES_REWARDED)


@dataclass(frozen=True)
class Invasion(Front):
    """The whole of one invasion, open or ended."""

    starter_id: int | None
    language: str
    """Of its board."""
    record: int
    """The most waves beaten in an earlier daily invasion."""
    played_at: datetime | None
    """When the last strike landed."""
    battle_number: int | None
    is_retreat: bool
    board: Board | None
    starters: Starters
    open_members_id: int | None
    """The server's open member's invasion, which may be this one."""
    invaders: list[Invader]
    defenders: list[Defender]
    looks: Mapping[str, Look]
    """By name, for those still standing that are the world's own species."""

    @property
    def is_open(self) -> bool:
        return self.battle_number is None

    @property
    def line_for_history(self) -> list[Invader]:
        """The invaders, without those that stand past the goal, so that a won day reads as won."""
        return self.invaders[: self.fallen] if self.is_won else self.invaders

    @property
    def other_id(self) -> int | None:
        """The open invasion of the other kind."""
        return self.open_members_id if self.is_daily else self.open_daily_id

    @cached_property
    def hits(self) -> list[Hit]:
        """Every strike in order, replayed to find what it left of its target."""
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

    @property
    def exp_owed(self) -> list[tuple[Defender, int]]:
        """What its end gives each defender, with any first strike that was practice at the time."""
        return [
            (defender, owed)
            for part in self.contributions
            if part.is_rewarded
            for defender in part.defenders
            if (owed := FIRST_STRIKE_EXP + self.wave_exp - (defender.exp_gained or 0))
        ]

    @cached_property
    def spent_members(self) -> set[int | None]:
        """Those who have used every attack of all the monsters that they may send."""
        used_up = Counter(defender.user_id for defender in self.defenders if not defender.unused)
        return {id for id, count in used_up.items() if count == MONSTERS_PER_MEMBER}

    @property
    def stalled_at(self) -> datetime:
        """An hour after the last strike, or at once if all who struck are spent or have gone."""
        last = self.played_at or self.deadline - DURATION
        is_over = self.strikers and {*self.strikers} <= {*self.spent_members, None}
        return last if is_over else last + IDLE_TIME

    def others_have_struck(self, user_id: int) -> bool:
        return any(striker != user_id for striker in self.strikers)

    def may_start_another(self, *, is_manager: bool) -> bool:
        return self.open_members_id is None and self.starters.include(is_manager=is_manager)

    def is_only_for(self, actor: Actor) -> bool:
        """Says whether the actor started it, and a retreat would cost nobody else."""
        return actor.user_id == self.starter_id and not self.others_have_struck(actor.user_id)

    def retreat_for(self, actor: Actor) -> Retreat:
        """Says whether the actor may end it now, or else from when."""
        if actor.is_manager or self.has_boss:
            return Retreat(is_allowed=actor.is_manager)
        if self.is_only_for(actor):
            return Retreat(is_allowed=True)
        if self.is_daily or self.starters is Starters.MANAGERS or self.stalled_at >= self.deadline:
            return Retreat()
        return Retreat(actor.now >= self.stalled_at, self.stalled_at)


class Practice(Enum):
    """Why an invasion does not reward a member."""

    DAILY_IS_ON = auto()
    HAD_THAT_DAYS = auto()
    DELETED_DATA = auto()
    """They deleted their data after sending a monster, so what it has given them is unknown."""


@dataclass(frozen=True)
class Part:
    """One member's part in an open invasion."""

    front: Front
    defenders: list[Defender]
    """The member's own, in the order in which they were sent."""
    sends_left: int
    practice: Practice | None

    @property
    def ready(self) -> list[Defender]:
        return [defender for defender in self.defenders if defender.unused]

    @property
    def is_rewarded(self) -> bool:
        return self.practice is None

    @property
    def has_struck(self) -> bool:
        return any(defender.strikes for defender in self.defenders)

    @property
    def is_spent(self) -> bool:
        return not (self.ready or self.sends_left)

    @property
    def prize(self) -> str | None:
        return next((defender.prize for defender in self.defenders if defender.prize), None)

    def after(self, hit: Hit, reward: Reward | None) -> "Part":
        """Returns the part as one of its own hits leaves it."""
        turn, before = self.front.turns + 1, hit.defender
        struck = replace(
            before,
            unused=tuple(attack for attack in before.unused if attack != hit.attack),
            strikes=(*before.strikes, Strike(turn, hit.attack, hit.target.position, hit.damage)),
            is_rewarded=self.is_rewarded,
            exp_gained=reward.exp if reward else before.exp_gained,
        )
        front = replace(self.front, turns=turn, line=standing([hit.target, *self.front.line[1:]]))
        own = [struck if defender is before else defender for defender in self.defenders]
        return Part(front, own, self.sends_left, self.practice)


@dataclass(frozen=True)
class Panel(Part):
    """A member's part, with what they can do next and what their last click did."""

    has_company: bool
    """False in a direct message, where nobody else can join."""
    may_win_prize: bool
    """Looked up only before their first strike and after their last."""
    candidates: list[Candidate]
    """Whom they could send next, best first, when that is the choice before them."""
    retreat: Retreat
    roster: list[OwnedMonster]
    """Empty until they are spent."""
    hit: Hit | None = None
    reward: Reward | None = None
    """What the hit earned its monster."""
    miss: str = ""
    """Why the click changed nothing."""


@dataclass(frozen=True)
class Aftermath:
    """What an invasion that is over gave one member."""

    invasion: Invasion | None
    """None if it was deleted from history."""
    part: Contribution | None = None
    """None unless the member struck."""
    roster: list[OwnedMonster] = field(default_factory=list)
    may_start: bool = False
    hit: Hit | None = None
