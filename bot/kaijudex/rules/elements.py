"""The chart of 18 types: how an attack fares against a monster, and who has the edge."""

from collections.abc import Iterable, Sequence
from math import ceil, prod
from typing import Self

from kaijudex.rules.monster import BASE_DAMAGE, strongest_first

ELEMENT_OF = {
    "slash": "normal",
    "double_hit": "normal",
    "sneak_attack": "dark",
    "fire_storm": "fire",
    "ice_storm": "ice",
    "whirlwind": "flying",
    "tornado": "flying",
    "earthquake": "ground",
}
STRONG = 2
WEAK = 0.5

# What each type is strong against, weak against and useless against.
_CHART: dict[str, dict[float, str]] = {
    "normal": {WEAK: "rock steel", 0: "ghost"},
    "fire": {STRONG: "bug grass ice steel", WEAK: "dragon fire rock water"},
    "water": {STRONG: "fire ground rock", WEAK: "dragon grass water"},
    "electric": {STRONG: "flying water", WEAK: "dragon electric grass", 0: "ground"},
    "grass": {STRONG: "ground rock water", WEAK: "bug dragon fire flying grass poison steel"},
    "ice": {STRONG: "dragon flying grass ground", WEAK: "fire ice steel water"},
    "fighting": {
        STRONG: "dark ice normal rock steel",
        WEAK: "bug fairy flying poison psychic",
        0: "ghost",
    },
    "poison": {STRONG: "fairy grass", WEAK: "ghost ground poison rock", 0: "steel"},
    "ground": {STRONG: "electric fire poison rock steel", WEAK: "bug grass", 0: "flying"},
    "flying": {STRONG: "bug fighting grass", WEAK: "electric rock steel"},
    "psychic": {STRONG: "fighting poison", WEAK: "psychic steel", 0: "dark"},
    "bug": {STRONG: "dark grass psychic", WEAK: "fairy fighting fire flying ghost poison steel"},
    "rock": {STRONG: "bug fire flying ice", WEAK: "fighting ground steel"},
    "ghost": {STRONG: "ghost psychic", WEAK: "dark", 0: "normal"},
    "dragon": {STRONG: "dragon", WEAK: "steel", 0: "fairy"},
    "dark": {STRONG: "ghost psychic", WEAK: "dark fairy fighting"},
    "steel": {STRONG: "fairy ice rock", WEAK: "electric fire steel water"},
    "fairy": {STRONG: "dark dragon fighting", WEAK: "fire poison steel"},
}
STANDARD_TYPES = tuple(_CHART)
_FACTORS = {
    (element, type): factor
    for element, row in _CHART.items()
    for factor, types in row.items()
    for type in types.split()
}


class OwnType(str):
    """A type outside the 18. It is its own name, and carries the standard type that it plays as."""

    plays_as: str | None
    """None if it is neutral."""

    def __new__(cls, name: str, plays_as: str | None = None) -> Self:
        type = super().__new__(cls, name)
        type.plays_as = plays_as
        return type

    # Two worlds may have the same name for different things, and caches must tell them apart.
    def __eq__(self, other: object) -> bool:
        is_alike = not isinstance(other, OwnType) or other.plays_as == self.plays_as
        return is_alike and super().__eq__(other) is True

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def plays_as(type: str) -> str:
    """The standard type that stands for it. For a neutral one, a name that is in no chart."""
    return (type.plays_as if isinstance(type, OwnType) else None) or type.casefold()


def factor(attack: str, *target_types: str) -> float:
    """Both types count: their factors multiply, kept between ½ and 2, and 0 stays 0."""
    element = ELEMENT_OF.get(attack, "")
    product = prod(_FACTORS.get((element, plays_as(type)), 1) for type in target_types)
    return product and min(max(product, WEAK), STRONG)


def scaled(damage: int, attack: str, *target_types: str, bonus: int = 0) -> int:
    """The damage after the factor, halves rounding up, and then the bonus if it hurts at all."""
    dealt = ceil(damage * factor(attack, *target_types))
    return dealt and dealt + bonus


def has_edge(types: Iterable[str], target_types: Sequence[str]) -> bool:
    """Whether one of the types is strong against one of the target's."""
    return any(
        _FACTORS.get((plays_as(type), plays_as(target))) == STRONG
        for type in types
        for target in target_types
    )


def attacks_that_hurt(*target_types: str) -> list[str]:
    """Those that do double damage, strongest first."""
    attacks = strongest_first(BASE_DAMAGE)
    return [attack for attack in attacks if factor(attack, *target_types) == STRONG]


def types_with_edge(*target_types: str, among: Iterable[str] = STANDARD_TYPES) -> list[str]:
    """Those that have the edge over the target, by the alphabet."""
    return sorted((type for type in among if has_edge([type], target_types)), key=str.casefold)
