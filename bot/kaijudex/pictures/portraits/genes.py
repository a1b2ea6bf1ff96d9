"""A creature's traits, chosen by hashing its family's name and its own."""

from collections.abc import Sequence
from typing import TypeVar

from kaijudex.pictures.colours import WHITE, mix
from kaijudex.pictures.portraits.emblems import IVORY
from kaijudex.pictures.portraits.pen import OUTLINE, Pen
from kaijudex.pictures.portraits.type_styles import element_of, pick
from kaijudex.rules.names import identity
from kaijudex.rules.species import Look

T = TypeVar("T")

MAX_STAGE = 3

_ASHEN = (150, 150, 165)


class Genes:
    """A family shares its body and face. Its members differ in markings, tint and bulk."""

    def __init__(self, look: Look, is_out: bool = False) -> None:
        self._family = identity(look.family)
        self._name = identity(look.name)
        self.is_out = is_out
        """Knocked out in a fight."""
        self.stage = min(look.stage, MAX_STAGE)
        self.element = element_of(look.types[0])
        self.second_element = element_of(look.types[-1])
        self.plan = self.inherited("plan", self.element.plans)
        self.has_wings = bool({"flying", "dragon"} & set(map(identity, look.types)))

        colours = self.element.colours
        coat = mix(self.inherited("coat", colours), self.own("tint", colours), 0.25)
        self.coat = mix(coat, _ASHEN if is_out else OUTLINE, 0.6 if is_out else 0.05 * self.stage)
        self.belly = mix(self.coat, IVORY, 0.68)
        self.far_side = mix(self.coat, OUTLINE, 0.25)
        self.trim = self.second_element.colours[0]
        if len(look.types) == 1:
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
