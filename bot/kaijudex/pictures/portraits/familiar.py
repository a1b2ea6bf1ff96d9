"""The body and colour of creatures that the game knows by name.

They serve where no Pokédex gives any: for a space monster, a starter, a fight from an earlier
release, or a bundled species in a server's own list.
"""

import csv
from functools import cache
from zlib import crc32

from kaijudex.resources import DATA
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.name_search import loose
from kaijudex.rules.names import identity
from kaijudex.rules.species import Look

_KAIJU = {
    "dogora": ("jelly", "#88c8f0"),
    "ganimes": ("crab", "#c86848"),
    "gezora": ("jelly", "#d0d8e8"),
    "ghidorah": ("serpent", "#e8b830"),
    "gigan": ("biped", "#48a098"),
    "hedorah": ("blob", "#808870"),
    "kamoebas": ("beast", "#88a060"),
    "megalon": ("moth", "#a88850"),
    "minilla": ("giant", "#a0b098"),
    "moguera": ("giant", "#a0b8d8"),
    "orga": ("giant", "#988898"),
}
_SPACE_MONSTER_TYPES = {
    "dogora": "psychic", "ganimes": "water", "gezora": "ice", "ghidorah": "dragon",
    "gigan": "steel", "hedorah": "poison", "kamoebas": "rock", "megalon": "bug",
    "moguera": "ground", "orga": "dark",
}  # fmt: skip

# With few evolutions behind them or none, these would be drawn as babies.
_LEAST_STAGES = {
    **dict.fromkeys(["aerodactyl", "articuno", "gyarados", "mewtwo", "moltres"], 2),
    **dict.fromkeys(["onix", "pinsir", "rhydon", "scyther", "tauros", "zapdos"], 2),
    **dict.fromkeys(["electabuzz", "hitmonchan", "hitmonlee", "kangaskhan", "lapras"], 1),
    **dict.fromkeys(["magmar", "snorlax"], 1),
}


def space_monster_look(name: str) -> Look:
    """A space monster has no type, so its name chooses one for its portrait."""
    key = identity(name)
    by_chance = STANDARD_TYPES[crc32(key.encode()) % len(STANDARD_TYPES)]
    return Look(name, (_SPACE_MONSTER_TYPES.get(key, by_chance),), key, stage=2)


def with_familiar_traits(look: Look) -> Look:
    name = loose(look.name)
    look = look._replace(stage=max(look.stage, _LEAST_STAGES.get(name, 0)))
    if look.body or look.colour or not (found := _traits_by_name().get(name)):
        return look
    return look._replace(body=found[0], colour=found[1])


@cache
def _traits_by_name() -> dict[str, tuple[str, str]]:
    rows = csv.DictReader((DATA / "pokedex-facts.csv").read_text("utf-8").splitlines())
    return _KAIJU | {
        loose(name): (row["body"], row["colour"])
        for row in rows
        for name in filter(None, (row["name"], row["shown_as"]))
    }
