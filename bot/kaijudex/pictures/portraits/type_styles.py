"""What each type lends a creature: its colours, its emblem and the bodies that suit it."""

from collections.abc import Callable, Sequence
from colorsys import hsv_to_rgb
from hashlib import blake2b
from typing import NamedTuple, TypeVar

from kaijudex.pictures.colours import Colour, from_hex
from kaijudex.pictures.portraits import emblems
from kaijudex.pictures.portraits.pen import Pen
from kaijudex.rules.elements import plays_as
from kaijudex.rules.names import identity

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
        emblems.tuft,
        "beast biped blob beast giant biped blob",
    ),
    "fire": _element("f88038 e85848 f8a848", emblems.flame, "beast biped bird serpent beast"),
    "water": _element(
        "58a0f0 48c0d8 7888e8 88c8f8 40b0b0", emblems.fin, "fish jelly serpent crab biped fish blob"
    ),
    "electric": _element(
        "f8d038 f8b830 e0e050", emblems.bolt, "bird jelly serpent spirit crab giant"
    ),
    "grass": _element(
        "78c858 a8d860 60c890", emblems.leaves, "blob beast biped jelly serpent blob"
    ),
    "ice": _element("90e0e8 c0e4f8 a8c8f8", emblems.crystals, "beast bird giant blob fish"),
    "fighting": _element("d87050 e09868 c86878", emblems.spikes, "biped giant giant"),
    "poison": _element(
        "b070d0 d080c8 8878d8", emblems.bubbles, "blob serpent jelly beast spirit blob"
    ),
    "ground": _element("d8a858 b88050 d89068", emblems.drill, "beast serpent giant crab"),
    "flying": _element("98a8f0 78c0e8 c8a078 b8b8d0", emblems.plume, "bird"),
    "psychic": _element("f878a8 d890e8 f8a098", emblems.orb, "biped spirit jelly beast blob"),
    "bug": _element("b0c838 78b860 d8c048 e09048", emblems.feelers, "moth crab moth grub"),
    "rock": _element("b0a078 a09898 b88870", emblems.stones, "giant crab serpent beast"),
    "ghost": _element("8870c8 a898e0 7078b8", emblems.wisp, "spirit"),
    "dragon": _element("7868f0 48a8a0 d86078", emblems.horns, "serpent biped"),
    "dark": _element("786888 687090 886878", emblems.crescent, "beast biped spirit"),
    "steel": _element("a8b8c8 90a8b0 c0b8a8", emblems.blade, "giant crab beast"),
    "fairy": _element("f8a8d0 f8c0c0 e0b8f8", emblems.star, "blob moth biped"),
}


def element_of(type: str) -> Element:
    """A neutral type gets a hue of its own, and borrows the rest from one of the 18."""
    key = identity(plays_as(type))
    if key in _ELEMENTS:
        return _ELEMENTS[key]
    hue = pick(key, "hue", range(360)) / 360
    red, green, blue = (round(255 * part) for part in hsv_to_rgb(hue, 0.55, 0.9))
    return pick(key, "element", list(_ELEMENTS.values()))._replace(colours=[(red, green, blue)])


def pick(name: str, trait: str, options: Sequence[T]) -> T:
    """The same choice in every process, and one that no other trait disturbs."""
    digest = blake2b(f"{trait}:{name}".encode(errors="replace"), digest_size=8).digest()
    return options[int.from_bytes(digest) % len(options)]
