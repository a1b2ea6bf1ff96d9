"""One monster for another."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.owned_monster import OwnedMonster

TRADES_A_DAY = 1
OFFERS_A_DAY = 5
TIME_TO_ANSWER = timedelta(days=1)

_FINGERPRINT_BITS = 15
# Terms are four short fingerprints below this bit. Those of releases up to 1.1 are 48 bits long.
_ITEMISED = 1 << 4 * _FINGERPRINT_BITS


class Change(Enum):
    """What has become different about one of a deal's monsters."""

    SPECIES = auto()
    NAME = auto()
    ANYTHING = auto()
    """Terms from releases up to 1.1 break on any change, and do not say what changed."""


@dataclass(frozen=True)
class Deal:
    """Who would give what to whom."""

    proposer_id: int
    partner_id: int
    offered: OwnedMonster
    wanted: OwnedMonster

    @property
    def terms(self) -> int:
        """Both monsters' species and names, as a number that fits a button's id."""
        texts = (text for m in (self.offered, self.wanted) for text in (m.species or "", m.name))
        return _ITEMISED | sum(
            (fingerprint(text) << place * _FINGERPRINT_BITS) & _mask(place)
            for place, text in enumerate(texts)
        )

    def change_since(self, terms: int) -> tuple[Change, OwnedMonster] | None:
        if terms < _ITEMISED:
            return None if terms == self._released_terms else (Change.ANYTHING, self.offered)
        # The species comes first, because an evolution changes a default name too.
        items = product((self.offered, self.wanted), (Change.SPECIES, Change.NAME))
        for place, (monster, change) in enumerate(items):
            if (terms ^ self.terms) & _mask(place):
                return change, monster
        return None

    @property
    def _released_terms(self) -> int:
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
    language: str


def _mask(place: int) -> int:
    return ((1 << _FINGERPRINT_BITS) - 1) << place * _FINGERPRINT_BITS
