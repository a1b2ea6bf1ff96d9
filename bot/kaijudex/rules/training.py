"""Changes to a member's monster's attacks."""

from dataclasses import dataclass

from kaijudex.rules.elements import STANDARD_TYPES, scaled
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, strongest_first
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
    """The four attacks that do most damage to the 18 types. Those that have grown always stay."""
    grown = monster.growth_lost(())

    def worth(attack: str) -> tuple[bool, int]:
        damage = sum(scaled(BASE_DAMAGE[attack], attack, type) for type in STANDARD_TYPES)
        return attack in grown, damage

    return sorted(strongest_first(BASE_DAMAGE), key=worth, reverse=True)[:MAX_ATTACKS]
