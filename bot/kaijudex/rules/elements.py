"""The chart of 18 types, who has the edge, and what a world's own types play as."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, prod

from kaijudex.rules.monster import BASE_DAMAGE, strongest_first
from kaijudex.rules.names import identity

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


@dataclass(frozen=True)
class TypeInWorld:
    """A world's own type, with the standard type that the world has it play as."""

    name: str
    plays_as: str

    def __str__(self) -> str:
        return self.name


Type = str | TypeInWorld
"""What `World.type` gives. A bare name is a standard type, or else a neutral one."""
PlaysAs = Mapping[str, str]
"""From the identity of each of a world's own types, to a standard type."""


def plays_as(type: Type) -> str:
    """Returns the standard type that stands for it, or for a neutral one, its own name."""
    return type.casefold() if isinstance(type, str) else type.plays_as


def factor(attack: str, *target_types: Type) -> float:
    """Multiplies an attack's factors against each type. Unless 0, it stays between ½ and 2."""
    element = ELEMENT_OF.get(attack, "")
    product = prod(_FACTORS.get((element, plays_as(type)), 1) for type in target_types)
    return product and min(max(product, WEAK), STRONG)


def scaled(damage: int, attack: str, *target_types: Type, bonus: int = 0) -> int:
    """Applies the factor to the damage, rounding up, and adds the bonus if it hurts at all."""
    dealt = ceil(damage * factor(attack, *target_types))
    return dealt and dealt + bonus


def has_edge(types: Iterable[Type], target_types: Sequence[Type]) -> bool:
    """Says whether one of the types is strong against one of the target's."""
    return any(
        _FACTORS.get((plays_as(type), plays_as(target))) == STRONG
        for type in types
        for target in target_types
    )


def attacks_that_hurt(*target_types: Type) -> list[str]:
    """Lists the attacks that do double damage, strongest first."""
    attacks = strongest_first(BASE_DAMAGE)
    return [attack for attack in attacks if factor(attack, *target_types) == STRONG]


def types_with_edge(*target_types: Type, among: Iterable[Type] = STANDARD_TYPES) -> list[Type]:
    """Lists the types that have the edge over the target, by the alphabet."""
    strong = (type for type in among if has_edge([type], target_types))
    return sorted(strong, key=lambda type: str(type).casefold())


def in_world(name: str, world: PlaysAs) -> Type:
    """Pairs a world's own type with what it plays as. Any other stays a bare name."""
    return TypeInWorld(name, standard) if (standard := world.get(identity(name))) else name


def types_in_world(first: str, second: str | None, world: PlaysAs) -> tuple[Type, ...]:
    return tuple(in_world(name, world) for name in (first, second) if name)


def assign(
    uses: Mapping[str, int],
    settled: PlaysAs,
    original_of: Callable[[str], str | None] = lambda name: None,
) -> dict[str, str]:
    """Decides what each own type plays as. `uses` counts each type's species, in file order.

    One that is not settled plays as its original if it is a translation, and otherwise as the
    standard type that the fewest species play as so far.
    """
    keys = {name: identity(name) for name in uses}
    originals = {keys[name]: type for name in uses if (type := original_of(name))}
    known = {**originals, **settled, **{type: type for type in STANDARD_TYPES}}
    played = Counter[str]()
    for name in sorted(uses, key=lambda name: keys[name] not in known):
        standard = known.setdefault(keys[name], min(STANDARD_TYPES, key=played.__getitem__))
        played[standard] += uses[name]
    return {key: known[key] for key in keys.values() if key not in STANDARD_TYPES}
