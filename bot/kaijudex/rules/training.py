"""Changes to a member's monster's attacks."""

from dataclasses import dataclass

from kaijudex.rules.owned_monster import OwnedMonster


@dataclass(frozen=True)
class Lesson:
    """One attack learned or forgotten."""

    monster: OwnedMonster
    learned: str | None
    dropped: str | None
    is_new_starter: bool = False
