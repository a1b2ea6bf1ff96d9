"""How an attack's element fares against a type."""

from math import ceil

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
_CHART: dict[str, dict[float, str]] = {
    "normal": {0.5: "rock steel", 0: "ghost"},
    "dark": {2: "ghost psychic", 0.5: "dark fairy fighting"},
    "fire": {2: "bug grass ice steel", 0.5: "dragon fire rock water"},
    "ice": {2: "dragon flying grass ground", 0.5: "fire ice steel water"},
    "flying": {2: "bug fighting grass", 0.5: "electric rock steel"},
    "ground": {2: "electric fire poison rock steel", 0.5: "bug grass", 0: "flying"},
}
_FACTORS = {
    (attack, type): factor
    for attack, element in ELEMENT_OF.items()
    for factor, types in _CHART[element].items()
    for type in types.split()
}


def factor(attack: str, target_type: str) -> float:
    return _FACTORS.get((attack, target_type.casefold()), 1)


def types_by_factor(attack: str) -> dict[float, list[str]]:
    chart = _CHART[ELEMENT_OF[attack]] if attack in ELEMENT_OF else {}
    return {factor: types.split() for factor, types in chart.items()}


def scaled(damage: int, attack: str, target_type: str) -> int:
    """The damage after the element's factor. Halves round up."""
    return ceil(damage * factor(attack, target_type))
