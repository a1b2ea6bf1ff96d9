"""What members call a type or a rarity."""

from kaijudex.language import _, lazy_pgettext
from kaijudex.rules.elements import PlaysAs, Type
from kaijudex.rules.names import identity
from kaijudex.rules.species import Rarity, capitalised

_STANDARD = {
    "normal": lazy_pgettext("type", "Normal"),
    "fire": lazy_pgettext("type", "Fire"),
    "water": lazy_pgettext("type", "Water"),
    "electric": lazy_pgettext("type", "Electric"),
    "grass": lazy_pgettext("type", "Grass"),
    "ice": lazy_pgettext("type", "Ice"),
    "fighting": lazy_pgettext("type", "Fighting"),
    "poison": lazy_pgettext("type", "Poison"),
    "ground": lazy_pgettext("type", "Ground"),
    "flying": lazy_pgettext("type", "Flying"),
    "psychic": lazy_pgettext("type", "Psychic"),
    "bug": lazy_pgettext("type", "Bug"),
    "rock": lazy_pgettext("type", "Rock"),
    "ghost": lazy_pgettext("type", "Ghost"),
    "dragon": lazy_pgettext("type", "Dragon"),
    "dark": lazy_pgettext("type", "Dark"),
    "steel": lazy_pgettext("type", "Steel"),
    "fairy": lazy_pgettext("type", "Fairy"),
}
_RARITIES = {
    Rarity.COMMON: lazy_pgettext("rarity", "Common"),
    Rarity.UNCOMMON: lazy_pgettext("rarity", "Uncommon"),
    Rarity.RARE: lazy_pgettext("rarity", "Rare"),
    Rarity.LEGENDARY: lazy_pgettext("rarity", "Legendary"),
}


def type_name(type: Type) -> str:
    """Translates one of the 18. A world's own type keeps its own name."""
    standard = _STANDARD.get(str(type).casefold())
    return standard() if standard else capitalised(str(type))


def with_standard(type: str, world: PlaysAs, shown: str) -> str:
    """Adds what a world's own type plays as to `shown`, which is its name."""
    if standard := world.get(identity(type)):
        return _("{type} (plays as {standard})", type=shown, standard=type_name(standard))
    return shown


def rarity_name(rarity: Rarity) -> str:
    return _RARITIES[rarity]()
