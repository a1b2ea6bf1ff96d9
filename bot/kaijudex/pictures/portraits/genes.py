"""A creature's traits, chosen by hashing its family's name and its own.

A body or a colour that its species gives, or that the game knows by name, comes first. Its type
lends it colours, suitable bodies and an emblem, which is worn as a crest, a tail or a ridge, and
rises about 10 from the origin.
"""

import colorsys
import csv
from collections.abc import Callable, Sequence
from colorsys import hsv_to_rgb
from functools import cache
from hashlib import blake2b
from typing import NamedTuple, TypeVar
from zlib import crc32

from PIL import ImageColor

from kaijudex.pictures.canvas import WHITE, Colour, from_hex, mix
from kaijudex.pictures.portraits.pen import OUTLINE, Pen
from kaijudex.resources import DATA
from kaijudex.rules.elements import STANDARD_TYPES, Type, plays_as
from kaijudex.rules.names import identity, loose
from kaijudex.rules.species import Look

IVORY = (255, 244, 220)
GOLD = (255, 214, 72)


def tuft(pen: Pen, colour: Colour) -> None:
    pen.cutout(colour, "-3,2! -5,-2 -5,-5! -2,-3.5! -1,-7 2,-8! 1.5,-4! 5,-5! 5,-1 3,2!")


def flame(pen: Pen, colour: Colour) -> None:
    pen.cutout((255, 104, 48), "0,2 -6,0 -4.5,-7! -2.5,-4.5! -2,-9 1.5,-12! 2,-6! 4.5,-8! 6,0")
    pen.mark(GOLD, "0,1.5 -3.6,0 -1,-4 0,-7! 3.6,-1")


def wisp(pen: Pen, colour: Colour) -> None:
    pen.cutout((128, 232, 224), "0,2 -5.5,0 -3,-6 1,-7 -1,-11! 5,-8 5,0")
    pen.mark(WHITE, "0,0.5 -2.5,-1 1,-5.5! 2.5,-1")


def fin(pen: Pen, colour: Colour) -> None:
    pen.cutout(mix(colour, WHITE, 0.5), "-3,2! -7,-5! -4,-5 -2.5,-6 0,-10! 2.5,-6 4,-5 7,-5! 3,2!")
    for path in ("-1.5,0 -4,-3.8", "0,0 0,-6.5", "1.5,0 4,-3.8"):
        pen.line(path, 0.3, colour)


def leaves(pen: Pen, colour: Colour) -> None:
    for turn, scale in ((-42, 0.85), (30, 1.05)):
        leaf = pen.at(0, 1, scale, turn)
        leaf.cutout((56, 160, 80), "0,0! -5,-6 0,-12! 5,-6")
        leaf.line("0,-1 0,-8", 0.32, (176, 232, 136))


def bolt(pen: Pen, colour: Colour) -> None:
    pen.cutout((255, 244, 130), "-2,2! -0.5,-3! -4,-3.5! 3,-12! 1.5,-6! 5,-5.5! 1,2!")


def crystals(pen: Pen, colour: Colour) -> None:
    for turn, scale in ((-38, 0.7), (38, 0.7), (0, 1)):
        crystal = pen.at(0, 1.5, scale, turn)
        crystal.cutout((224, 250, 255), "-1.6,0! -2.6,-8! 0,-12! 2.6,-8! 1.6,0!")
        crystal.mark((150, 214, 244), "0,0! 0,-12! 2.6,-8! 1.6,0!")


def spikes(pen: Pen, colour: Colour) -> None:
    pen.cutout((216, 60, 56), "-4,2! -6.5,-5! -2.5,-3! 0,-9! 2.5,-3! 6.5,-5! 4,2!")


def bubbles(pen: Pen, colour: Colour) -> None:
    for x, y, radius in ((3, -2, 2.6), (-1.6, -1.6, 3.8), (1.6, -8.2, 1.7)):
        pen.ball((232, 104, 208), x, y, radius)
        pen.dot(WHITE, x - radius / 3, y - radius / 3, radius / 4)


def drill(pen: Pen, colour: Colour) -> None:
    pen.cutout(IVORY, "-3.4,2! -2.6,-4 0,-9! 2.6,-4 3.4,2!")
    pen.line("-2.6,-1 2.2,-2.8", 0.3)
    pen.line("-1.7,-4 1.3,-5.2", 0.3)


def plume(pen: Pen, colour: Colour) -> None:
    for turn, scale in ((50, 0.7), (18, 0.9), (-18, 1)):
        pen.at(0, 1.5, scale, turn).cutout(mix(colour, WHITE, 0.6), "0,0! -3.6,-8 1,-12! 3,-6")


def orb(pen: Pen, colour: Colour) -> None:
    pen.limb(colour, "0,1 0,-4", 1, 0.5)
    pen.ball((128, 224, 255), 0, -6.5, 3.2)
    pen.dot(WHITE, -1, -7.6, 0.9)


def feelers(pen: Pen, colour: Colour) -> None:
    for side in pen.both_sides():
        side.line("1.5,1 2,-6 5.5,-7.5", 0.5)
        side.ball((255, 150, 72), 5.5, -7.5, 1.6)


def stones(pen: Pen, colour: Colour) -> None:
    grey = (176, 176, 184)
    pen.lump(mix(grey, OUTLINE, 0.2), "0,2! 1,-4! 4.5,-5! 6.5,-1! 5,2!")
    pen.lump(grey, "-4.5,2! -5.5,-3! -2.5,-8! 1.5,-7! 3,-2! 2,2!")


def horns(pen: Pen, colour: Colour) -> None:
    for side in pen.both_sides():
        side.cutout(GOLD, "1,2! 1.5,-5 6,-10! 4.5,-4 5,2!")


def crescent(pen: Pen, colour: Colour) -> None:
    pen.cutout(GOLD, "0,2 -6,-1 -5,-8 -1,-9.5! -3,-5 1,-2 5.5,-5.5! 5,0")


def blade(pen: Pen, colour: Colour) -> None:
    pen.cutout((232, 238, 246), "-2.5,2! -3,-6! 0,-11! 3,-6! 2.5,2!")
    pen.mark((160, 172, 192), "0,2! 0,-11! 3,-6! 2.5,2!")


def star(pen: Pen, colour: Colour) -> None:
    points = (
        "0,-5.5! 1.7,-2! 5.3,-1.6! 2.7,1! 3.3,4.6! 0,2.8! -3.3,4.6! -2.7,1! -5.3,-1.6! -1.7,-2!"
    )
    pen.at(0, -3, 1, 12).cutout(GOLD, points)


T = TypeVar("T")

Emblem = Callable[[Pen, Colour], None]


class Element(NamedTuple):
    """How creatures of one type look."""

    colours: list[Colour]
    """The first stands for the type."""
    emblem: Emblem
    plans: list[str]


def _element(colours: str, emblem: Emblem, plans: str) -> Element:
    return Element([from_hex(colour) for colour in colours.split()], emblem, plans.split())


_ELEMENTS = {
    "normal": _element(
        "d8b890 f0dcc0 e0a060 b8b8d0 f0a8a0 a8c0a8",
        tuft,
        "beast biped blob beast giant biped blob",
    ),
    "fire": _element("f88038 e85848 f8a848", flame, "beast biped bird serpent beast"),
    "water": _element(
        "58a0f0 48c0d8 7888e8 88c8f8 40b0b0", fin, "fish jelly serpent crab biped fish blob"
    ),
    "electric": _element("f8d038 f8b830 e0e050", bolt, "bird jelly serpent spirit crab giant"),
    "grass": _element("78c858 a8d860 60c890", leaves, "blob beast biped jelly serpent blob"),
    "ice": _element("90e0e8 c0e4f8 a8c8f8", crystals, "beast bird giant blob fish"),
    "fighting": _element("d87050 e09868 c86878", spikes, "biped giant giant"),
    "poison": _element("b070d0 d080c8 8878d8", bubbles, "blob serpent jelly beast spirit blob"),
    "ground": _element("d8a858 b88050 d89068", drill, "beast serpent giant crab"),
    "flying": _element("98a8f0 78c0e8 c8a078 b8b8d0", plume, "bird"),
    "psychic": _element("f878a8 d890e8 f8a098", orb, "biped spirit jelly beast blob"),
    "bug": _element("b0c838 78b860 d8c048 e09048", feelers, "moth crab moth grub"),
    "rock": _element("b0a078 a09898 b88870", stones, "giant crab serpent beast"),
    "ghost": _element("8870c8 a898e0 7078b8", wisp, "spirit"),
    "dragon": _element("7868f0 48a8a0 d86078", horns, "serpent biped"),
    "dark": _element("786888 687090 886878", crescent, "beast biped spirit"),
    "steel": _element("a8b8c8 90a8b0 c0b8a8", blade, "giant crab beast"),
    "fairy": _element("f8a8d0 f8c0c0 e0b8f8", star, "blob moth biped"),
}


def element_of(type: Type) -> Element:
    """Gives a type's style. A neutral one has its own hue, and borrows the rest."""
    key = identity(plays_as(type))
    if key in _ELEMENTS:
        return _ELEMENTS[key]
    hue = pick(key, "hue", range(360)) / 360
    red, green, blue = (round(255 * part) for part in hsv_to_rgb(hue, 0.55, 0.9))
    return pick(key, "element", list(_ELEMENTS.values()))._replace(colours=[(red, green, blue)])


def pick(name: str, trait: str, options: Sequence[T]) -> T:
    """Chooses an option by hashing the name and the trait, alike in every process."""
    digest = blake2b(f"{trait}:{name}".encode(errors="replace"), digest_size=8).digest()
    return options[int.from_bytes(digest) % len(options)]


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
