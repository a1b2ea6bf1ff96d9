"""The table of attacks, and the Python API's `Monster`, whose rules stored monsters learn by."""

import re
from collections.abc import Mapping
from types import MappingProxyType

from kaijudex.language import lazy_pgettext

WAIT = "wait"
MAX_ATTACKS = 4
DEFAULT_HP = 20
DEFAULT_TYPE = "Normal"
WIN_EXP = 5
LOSS_EXP = 1
EXP_PER_GROWTH = 10
DRAGON = "dragon"
GHOST = "ghost"
GHOST_GROWTH_HP = 5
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
_TITLES = {
    WAIT: lazy_pgettext("attack", "Wait"),
    "sneak_attack": lazy_pgettext("attack", "Sneak Attack"),
    "slash": lazy_pgettext("attack", "Slash"),
    "earthquake": lazy_pgettext("attack", "Earthquake"),
    "ice_storm": lazy_pgettext("attack", "Ice Storm"),
    "fire_storm": lazy_pgettext("attack", "Fire Storm"),
    "whirlwind": lazy_pgettext("attack", "Whirlwind"),
    "double_hit": lazy_pgettext("attack", "Double Hit"),
    "tornado": lazy_pgettext("attack", "Tornado"),
}


def attack_key(name: str) -> str:
    """Turns `Sneak Attack` or `sneak-attack` into `sneak_attack`."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def attack_title(attack: str) -> str:
    return _TITLES[attack]()


def strongest_first(attacks: Mapping[str, int]) -> list[str]:
    """Sorts attacks by falling damage, and then by the alphabet."""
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

    def add_attack(self, name: str | None = None, *, attack_name: str | None = None) -> bool:
        """Learns an attack, first dropping the weakest if four are known.

        Returns False, changing nothing, for an invalid or already known attack.
        """
        attack = attack_key(_either(name, attack_name))
        if attack not in self.possible_attacks or attack in self.attacks:
            return False
        if len(self.attacks) >= MAX_ATTACKS:
            weakest = min(self.attacks, key=lambda known: (self.attacks[known], known))
            del self.attacks[weakest]
        self.attacks[attack] = self.possible_attacks[attack]
        return True

    def remove_attack(self, name: str | None = None, *, attack_name: str | None = None) -> bool:
        """Forgets an attack, or returns False if it is not known. `wait` replaces the last one."""
        attack = attack_key(_either(name, attack_name))
        if attack not in self.attacks:
            return False
        del self.attacks[attack]
        if not self.attacks:
            self.attacks[WAIT] = 0
        return True

    def win_fight(self) -> None:
        self._gain_exp(WIN_EXP)

    def lose_fight(self) -> None:
        self._gain_exp(LOSS_EXP)

    def _gain_exp(self, exp: int) -> None:
        """Adds exp, with a dragon's or a ghost's growth, and heals the monster."""
        steps = (self.exp + exp) // EXP_PER_GROWTH - self.exp // EXP_PER_GROWTH
        self.exp += exp
        if self.type.casefold() == DRAGON:
            for attack in self.attacks.keys() - {WAIT}:
                self.attacks[attack] += steps
        elif self.type.casefold() == GHOST:
            self.max_hp += GHOST_GROWTH_HP * steps
        self.current_hp = self.max_hp


class Dragon(Monster):
    """Every 10 exp, each attack it knows then, except `wait`, gains 1 damage."""

    def __init__(self, name: str, hp: int = DEFAULT_HP) -> None:
        super().__init__(name, hp, DRAGON)


class Ghost(Monster):
    """Every 10 exp, it gains 5 max HP."""

    def __init__(self, name: str, hp: int = DEFAULT_HP) -> None:
        super().__init__(name, hp, GHOST)


def _either(name: str | None, attack_name: str | None) -> str:
    given = [argument for argument in (name, attack_name) if argument is not None]
    if len(given) != 1:
        raise TypeError("give the attack once: by position, as name= or as attack_name=")
    return given[0]
