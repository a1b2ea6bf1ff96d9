"""A creature's traits, chosen by hashing its family's name and its own.

A body or a colour that its species gives takes the place of the hashed one.
"""

from collections.abc import Sequence
from typing import TypeVar

from PIL import ImageColor

from kaijudex.pictures.colours import WHITE, Colour, mix
from kaijudex.pictures.portraits.emblems import IVORY
from kaijudex.pictures.portraits.familiar import with_familiar_traits
from kaijudex.pictures.portraits.pen import OUTLINE, Pen
from kaijudex.pictures.portraits.type_styles import element_of, pick
from kaijudex.pictures.shiny import shiny_coat
from kaijudex.rules.elements import plays_as
from kaijudex.rules.names import identity
from kaijudex.rules.species import Look

T = TypeVar("T")

_MAX_STAGE = 3

_ASHEN = (150, 150, 165)
_LEAST_BRIGHTNESS = 88
_FURRY_TYPES = ("normal", "electric", "psychic", "fairy", "dark")
_HORNED_BODIES = ("biped", "beast", "giant", "serpent", "crab")


class Genes:
    """A family shares its body and face. Its members differ in markings, tint and bulk."""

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
        coat = shiny_coat(coat) if look.is_shiny else coat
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
        """The second type's emblem, if there is one."""
        self.second_element.emblem(pen, self.trim)


def _coat_of(colour: str) -> Colour:
    """A very dark one is lightened, or the outlines and the face would be lost in it."""
    red, green, blue = ImageColor.getrgb(colour)[:3]
    brightness = 0.3 * red + 0.59 * green + 0.11 * blue
    if brightness >= _LEAST_BRIGHTNESS:
        return red, green, blue
    return mix((red, green, blue), WHITE, (_LEAST_BRIGHTNESS - brightness) / (255 - brightness))
