"""An invasion as one member sees it: while it is open, and once it is over."""

from dataclasses import dataclass, field
from enum import Enum, auto

from kaijudex.rules.invasion.defenders import Candidate, Defender, Hit
from kaijudex.rules.invasion.state import Contribution, Front, Invasion
from kaijudex.rules.owned_monster import OwnedMonster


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
    is_paid: bool
    """Otherwise it is practice for this member."""
    has_company: bool
    """False in a direct message, where nobody else can join."""
    candidates: list[Candidate] = field(default_factory=list)
    """Whom the member could send next, best first, when that is the choice before them."""
    may_retreat: bool = False
    """They have nothing left to strike with, and a retreat would cost nobody else."""
    hit: Hit | None = None
    miss: Miss | None = None

    @property
    def ready(self) -> list[Defender]:
        return [defender for defender in self.defenders if defender.unused]


@dataclass(frozen=True)
class Aftermath:
    """What an invasion that is over gave one member."""

    invasion: Invasion | None
    """None if it was called off, or deleted from history."""
    part: Contribution | None = None
    """None unless the member struck."""
    roster: list[OwnedMonster] = field(default_factory=list)
    may_start: bool = False
    hit: Hit | None = None
