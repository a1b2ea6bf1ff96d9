"""One monster for another."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.owned_monster import OwnedMonster

TRADES_A_DAY = 1
OFFERS_A_DAY = 5
TIME_TO_ANSWER = timedelta(days=1)


@dataclass(frozen=True)
class Deal:
    """Who would give what to whom."""

    proposer_id: int
    partner_id: int
    offered: OwnedMonster
    wanted: OwnedMonster

    @property
    def terms(self) -> int:
        """A fingerprint of all that the members see of both monsters."""
        shown = [
            [m.id, m.name, m.species, m.types, m.max_hp, m.exp, sorted(m.attacks.items())]
            for m in (self.offered, self.wanted)
        ]
        return fingerprint(json.dumps(shown))


class OpenOffer(NamedTuple):
    """A deal that waits for an answer. Its monsters may have changed since it was offered."""

    id: int
    proposer_id: int
    partner_id: int
    offered_id: int
    wanted_id: int
    terms: int
    expires_at: datetime
