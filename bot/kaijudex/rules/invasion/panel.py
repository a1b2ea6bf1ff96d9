"""An invasion as one member sees it: while it is open, and once it is over."""

from dataclasses import dataclass, field
from enum import Enum, auto

from kaijudex.rules.invasion.defenders import Candidate, Defender, Hit
from kaijudex.rules.invasion.pay import Practice
from kaijudex.rules.invasion.state import Contribution, Front, Invasion, Retreat
from kaijudex.rules.owned_monster import OwnedMonster, Reward


class Miss(Enum):
    """Why a click changed nothing."""

    ALREADY_USED = auto()
    TARGET_FELL = auto()
    LEARNED_SINCE = auto()


@dataclass(frozen=True)
class Panel:
    """One member's part in an open invasion."""

    front: Front
    defenders: list[Defender]
    """The member's own, in the order in which they were sent."""
    sends_left: int
    practice: Practice | None
    has_company: bool
    """False in a direct message, where nobody else can join."""
    candidates: list[Candidate] = field(default_factory=list)
    """Whom the member could send next, best first, when that is the choice before them."""
    retreat: Retreat = Retreat()  # noqa: RUF009
    may_win_prize: bool = False
    """Looked up only before their first strike and after their last."""
    roster: list[OwnedMonster] = field(default_factory=list)
    """Read only once they have nothing left to strike with."""
    hit: Hit | None = None
    reward: Reward | None = None
    """What the hit paid its monster."""
    miss: Miss | None = None

    @property
    def ready(self) -> list[Defender]:
        return [defender for defender in self.defenders if defender.unused]

    @property
    def is_paid(self) -> bool:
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
