"""Changes to a member's monster's attacks."""

from dataclasses import dataclass

from kaijudex.rules.fight import suggested_attacks
from kaijudex.rules.monster import MAX_ATTACKS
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


def good_set(monster: OwnedMonster) -> list[str]:
    """The four attacks that do most damage to the 18 types. Known ones that have grown stay."""
    return list(dict.fromkeys([*monster.earned_damage, *suggested_attacks()]))[:MAX_ATTACKS]
