"""Changes to a member's monster's attacks."""

from collections.abc import Mapping
from dataclasses import dataclass

from kaijudex.rules.fight import suggested_attacks
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS
from kaijudex.rules.owned_monster import OwnedMonster


@dataclass(frozen=True)
class Lesson:
    """One attack learned or forgotten."""

    monster: OwnedMonster
    learned: str | None
    dropped: str | None
    growth_lost: int = 0
    """The damage that a dragon had earned on the dropped attack."""
    is_new_starter: bool = False


def good_set(known: Mapping[str, int]) -> list[str]:
    """The four attacks that do most damage to the 18 types. Known ones that have grown stay."""
    grown = [attack for attack, damage in known.items() if damage > BASE_DAMAGE[attack]]
    return list(dict.fromkeys([*grown, *suggested_attacks()]))[:MAX_ATTACKS]
