"""What members call a type or a rarity."""

from kaijudex.language import _, translated
from kaijudex.rules.elements import STANDARD_TYPES, PlaysAs, Type
from kaijudex.rules.names import identity
from kaijudex.rules.species import Rarity, capitalised


def type_name(type: Type) -> str:
    """Translates one of the 18. A world's own type keeps its own name."""
    if (name := str(type)).casefold() in STANDARD_TYPES:
        return translated("type", name.casefold().capitalize())
    return capitalised(name)


def with_standard(type: str, world: PlaysAs, shown: str) -> str:
    """Adds what a world's own type plays as to `shown`, which is its name."""
    if standard := world.get(identity(type)):
        return _("{type} (plays as {standard})", type=shown, standard=type_name(standard))
    return shown


def rarity_name(rarity: Rarity) -> str:
    return translated("rarity", rarity.capitalize())
