"""One member's offer to fight another."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from kaijudex.rules.fight_result import Side

TIME_TO_ANSWER = timedelta(days=1)


@dataclass(frozen=True)
class OpenChallenge:
    """The challenger's monster and the seed of the coin are secret until it is accepted."""

    id: int
    challenger_id: int
    opponent_id: int
    expires_at: datetime
    language: str
    side: Side = field(repr=False)
    seed: int = field(repr=False)
