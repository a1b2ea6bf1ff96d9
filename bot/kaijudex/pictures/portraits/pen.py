"""A pen that notes shapes down, so that the whole drawing can be scaled to fit when painted.

A path is written as in SVG's `points`: "0,0 3,-4 6,0", with y downwards. The curve is pulled
towards each point, and has a sharp corner at one that ends in "!".
"""

from cmath import rect
from dataclasses import dataclass, replace
from functools import cache
from math import radians
from typing import NamedTuple, Self

from kaijudex.pictures.colours import Colour

OUTLINE = (44, 32, 56)

_STEPS_IN_A_BEND = 4


class Oval(NamedTuple):
    centre: complex
    radii: complex
    colour: Colour
    is_solid: bool
    """A solid shape has an outline and a shadow. Any other is a flat mark."""


class Patch(NamedTuple):
    """A filled polygon."""

    points: list[complex]
    colour: Colour
    is_solid: bool
    is_shaded: bool


class Stroke(NamedTuple):
    """A line whose thickness changes along its points."""

    points: list[complex]
    radii: list[float]
    colour: Colour
    is_solid: bool


Shape = Oval | Patch | Stroke


@dataclass(frozen=True)
class Pen:
    """Notes shapes down. Points are complex numbers, so that turning one is a product."""

    shapes: list[Shape]
    origin: complex = 0
    right: complex = 1
    down: complex = 1j

    def at(self, x: float, y: float, scale: float = 1, turn: float = 0) -> Self:
        """Gives a pen whose origin is here. `turn` is clockwise, in degrees."""
        step = rect(scale, radians(turn))
        right = self.right * step.real + self.down * step.imag
        down = self.down * step.real - self.right * step.imag
        return type(self)(self.shapes, self._place(complex(x, y)), right, down)

    def stretched(self, width: float, height: float = 1) -> Self:
        return replace(self, right=self.right * width, down=self.down * height)

    def mirrored(self) -> Self:
        return self.stretched(-1)

    def both_sides(self) -> tuple[Self, Self]:
        return self, self.mirrored()

    def oval(self, colour: Colour, x: float, y: float, x_radius: float, y_radius: float) -> None:
        self._add_oval(colour, complex(x, y), x_radius, y_radius, is_solid=True)

    def ball(self, colour: Colour, x: float, y: float, radius: float) -> None:
        self.oval(colour, x, y, radius, radius)

    def dot(self, colour: Colour, x: float, y: float, x_radius: float, y_radius: float = 0) -> None:
        self._add_oval(colour, complex(x, y), x_radius, y_radius or x_radius, is_solid=False)

    def lump(self, colour: Colour, path: str) -> None:
        """Draws a rounded mass with a shadow. The shadow would leak from a deep dent."""
        self.shapes.append(Patch(self._trace(path, True), colour, True, True))

    def cutout(self, colour: Colour, path: str) -> None:
        self.shapes.append(Patch(self._trace(path, True), colour, True, False))

    def mark(self, colour: Colour, path: str) -> None:
        self.shapes.append(Patch(self._trace(path, True), colour, False, False))

    def limb(self, colour: Colour, path: str, first_radius: float, last_radius: float) -> None:
        self._add_stroke(colour, path, first_radius, last_radius, is_solid=True)

    def line(self, path: str, radius: float = 0.38, colour: Colour = OUTLINE) -> None:
        self._add_stroke(colour, path, radius, radius, is_solid=False)

    def _add_oval(
        self, colour: Colour, centre: complex, x_radius: float, y_radius: float, is_solid: bool
    ) -> None:
        radii = complex(x_radius * abs(self.right), y_radius * abs(self.down))
        self.shapes.append(Oval(self._place(centre), radii, colour, is_solid))

    def _add_stroke(
        self, colour: Colour, path: str, first: float, last: float, is_solid: bool
    ) -> None:
        points = self._trace(path, False)
        growth = (last - first) / (len(points) - 1)
        radii = [(first + growth * index) * abs(self.right) for index in range(len(points))]
        self.shapes.append(Stroke(points, radii, colour, is_solid))

    def _trace(self, path: str, is_closed: bool) -> list[complex]:
        return [self._place(point) for point in _curve(path, is_closed)]

    def _place(self, point: complex) -> complex:
        return self.origin + self.right * point.real + self.down * point.imag


@cache
def _curve(path: str, is_closed: bool) -> list[complex]:
    """Traces a path as quadratic Bézier curves. Paths are constants, which bounds the cache."""
    words = path.split()
    points = [complex(*map(float, word.rstrip("!").split(","))) for word in words]
    is_corner = [word.endswith("!") for word in words]
    if not is_closed:
        is_corner[0] = is_corner[-1] = True
    curve = []
    for index, point in enumerate(points):
        if is_corner[index]:
            curve.append(point)
            continue
        start, end = (
            points[other] if is_corner[other] else (points[other] + point) / 2
            for other in (index - 1, (index + 1) % len(points))
        )
        for step in range(_STEPS_IN_A_BEND):
            t = (step + 0.5) / _STEPS_IN_A_BEND
            curve.append((1 - t) ** 2 * start + 2 * t * (1 - t) * point + t**2 * end)
    return curve
