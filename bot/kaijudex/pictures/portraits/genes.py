"""A creature's traits, chosen by hashing its family's name and its own.

A body or a colour that its species gives, or that the game knows by name, comes first.
"""

import colorsys
import csv
from collections.abc import Sequence
from functools import cache
from typing import TypeVar
from zlib import crc32

from PIL import ImageColor

from kaijudex.pictures.canvas import WHITE, Colour, mix
from kaijudex.pictures.portraits.pen import OUTLINE, Pen
from kaijudex.pictures.portraits.type_styles import IVORY, element_of, pick
from kaijudex.resources import DATA
from kaijudex.rules.elements import STANDARD_TYPES, plays_as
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
    """Gives a space monster a look. It has no type, so its name chooses one."""
    key = identity(name)
    by_chance = STANDARD_TYPES[crc32(key.encode()) % len(STANDARD_TYPES)]
    return Look(name, (_SPACE_MONSTER_TYPES.get(key, by_chance),), key, stage=2)


def with_familiar_traits(look: Look) -> Look:
    """Adds the body and colour of a creature known by name, where its Pokédex gives none."""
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


T = TypeVar("T")

_TURN_OF_HUE = 0.36
_LEAST_SATURATION = 0.5
"""So that a grey or white coat changes too."""
_MAX_STAGE = 3

_ASHEN = (150, 150, 165)
_LEAST_BRIGHTNESS = 88
_FURRY_TYPES = ("normal", "electric", "psychic", "fairy", "dark")
_HORNED_BODIES = ("biped", "beast", "giant", "serpent", "crab")


class Genes:
    """A creature's traits. A family shares body and face, and differs in markings and tint."""

    def __init__(self, look: Look, is_out: bool = False) -> None:
        look = with_familiar_traits(look)
        self._family = identity(look.family)
        self._name = identity(look.name)
        self.is_out = is_out
        """Knocked out in a fight."""
        self.stage = min(look.stage, _MAX_STAGE)
        self.element = element_of(look.types[0])
        self.second_element = element_of(look.types[-1])
        self.plan = look.body or self.inherited("plan", self.element.plans)
        self.is_described = look.body is not None
        """Its species gives its body, so it gets no odd features, such as a single eye."""
        is_mammal = self.plan == "biped" and self.element in map(element_of, _FURRY_TYPES)
        self.may_be_furry = not self.is_described or self.plan == "beast" or is_mammal
        self.may_have_horns = not self.is_described or self.plan in _HORNED_BODIES
        self.has_wings = bool({"flying", "dragon"} & set(map(plays_as, look.types)))

        colours = self.element.colours
        coat = mix(self.inherited("coat", colours), self.own("tint", colours), 0.25)
        coat = _coat_of(look.colour) if look.colour else mix(coat, OUTLINE, 0.05 * self.stage)
        coat = _shiny_coat(coat) if look.is_shiny else coat
        self.coat = mix(coat, _ASHEN, 0.6) if is_out else coat
        self.belly = mix(self.coat, IVORY, 0.68)
        self.far_side = mix(self.coat, OUTLINE, 0.25)
        self.trim = mix(self.second_element.colours[0], self.coat, 0.2 if look.colour else 0)
        if len(look.types) == 1 or (self.is_described and self.plan == "bird"):
            self.trim = mix(self.coat, self.inherited("trim", (WHITE, OUTLINE)), 0.4)

    def inherited(self, trait: str, options: Sequence[T]) -> T:
        return pick(self._family, trait, options)

    def own(self, trait: str, options: Sequence[T]) -> T:
        return pick(self._name, trait, options)

    def grown(self, at_first: float, each_stage: float) -> float:
        return at_first + each_stage * self.stage

    def crest(self, pen: Pen) -> None:
        self.element.emblem(pen, self.coat)

    def ornament(self, pen: Pen) -> None:
        """Draws the second type's emblem, or else the first's."""
        self.second_element.emblem(pen, self.trim)


def _coat_of(colour: str) -> Colour:
    """Reads a colour, and lightens one so dark that it would hide the outlines and face."""
    red, green, blue = ImageColor.getrgb(colour)[:3]
    brightness = 0.3 * red + 0.59 * green + 0.11 * blue
    if brightness >= _LEAST_BRIGHTNESS:
        return red, green, blue
    return mix((red, green, blue), WHITE, (_LEAST_BRIGHTNESS - brightness) / (255 - brightness))


def _shiny_coat(coat: Colour) -> Colour:
    hue, saturation, value = colorsys.rgb_to_hsv(*coat)
    turned = colorsys.hsv_to_rgb(
        (hue + _TURN_OF_HUE) % 1, max(saturation, _LEAST_SATURATION), max(value, 190)
    )
    red, green, blue = map(round, turned)
    return red, green, blue
