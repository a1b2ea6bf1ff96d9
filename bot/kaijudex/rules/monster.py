"""A monster and the attacks it knows."""

import re
from collections.abc import Mapping
from types import MappingProxyType

WAIT = "wait"
MOST_ATTACKS = 4
DEFAULT_HP = 20
DEFAULT_TYPE = "Normal"
BASE_DAMAGE: Mapping[str, int] = MappingProxyType(
    {
        WAIT: 0,
        "sneak_attack": 1,
        "slash": 2,
        "earthquake": 2,
        "ice_storm": 3,
        "fire_storm": 3,
        "whirlwind": 3,
        "double_hit": 4,
        "tornado": 4,
    }
)


def attack_key(name: str) -> str:
    """`Sneak Attack` and `sneak-attack` are both `sneak_attack`."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def attack_title(attack: str) -> str:
    return attack.replace("_", " ").title()


def strongest_first(attacks: Mapping[str, int]) -> list[str]:
    """Attack names by falling damage; ties go by the alphabet."""
    return sorted(attacks, key=lambda attack: (-attacks[attack], attack))


class Monster:
    """A monster that knows one to four attacks, held in `attacks` as name to damage."""

    def __init__(self, name: str, hp: int = DEFAULT_HP, type: str = DEFAULT_TYPE) -> None:
        self.name = name
        self.type = type
        self.max_hp = hp
        self.current_hp = hp
        self.exp = 0
        self.attacks = {WAIT: 0}
        self.possible_attacks = dict(BASE_DAMAGE)

    def __repr__(self) -> str:
        return f"<{self.name}: {self.type}, {self.current_hp}/{self.max_hp} HP>"

    def add_attack(self, name: str) -> bool:
        """Learn an attack, first dropping the weakest if four are known.

        Returns False, changing nothing, for an invalid or already known attack.
        """
        attack = attack_key(name)
        if attack not in self.possible_attacks or attack in self.attacks:
            return False
        if len(self.attacks) >= MOST_ATTACKS:
            weakest = min(self.attacks, key=lambda known: (self.attacks[known], known))
            del self.attacks[weakest]
        self.attacks[attack] = self.possible_attacks[attack]
        return True

    def remove_attack(self, name: str) -> bool:
        """Forget an attack; `wait` returns if it was the last. False if it was not known."""
        attack = attack_key(name)
        if attack not in self.attacks:
            return False
        del self.attacks[attack]
        if not self.attacks:
            self.attacks[WAIT] = 0
        return True
