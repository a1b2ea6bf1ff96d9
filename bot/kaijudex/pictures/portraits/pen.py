"""A pen that notes shapes down, and the painter that scales them to fit and makes their pixels.

A path is written as in SVG's `points`: "0,0 3,-4 6,0", with y downwards. The curve is pulled
towards each point, and has a sharp corner at one that ends in "!".
"""

from cmath import rect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from math import radians
from typing import NamedTuple, Self

from PIL import Image, ImageDraw

from kaijudex.pictures.canvas import Colour, mix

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


# Pillow draws hard edges, so the picture is painted larger and then shrunk.
_OVERSIZE = 2
_OUTLINE_SHARE = 0.013
_SHADOW = (60, 30, 110)
_TOWARDS_LIGHT = -0.5 - 0.85j
_LIT_SHARE = 0.9


def paint(shapes: Sequence[Shape], size: int, share_filled: float) -> Image.Image:
    """Paints the shapes at the bottom of a clear square, to fill that share of it."""
    side = size * _OVERSIZE
    outline = side * _OUTLINE_SHARE
    extremes = [point for shape in shapes if shape.is_solid for point in _extremes(shape)]
    xs, ys = [point.real for point in extremes], [point.imag for point in extremes]
    scale = (side * share_filled - 4 * outline) / max(max(xs) - min(xs), max(ys) - min(ys))
    feet = complex((min(xs) + max(xs)) / 2, max(ys))
    # Every pixel is either opaque or all zeros, so the alpha is premultiplied as it stands.
    image = Image.new("RGBa", (side, side))
    brush = _Brush(image, complex(side / 2, side - 2 * outline) - feet * scale, scale, outline)
    for shape in shapes:
        match shape:
            case Oval():
                brush.oval(shape)
            case Patch():
                brush.patch(shape)
            case Stroke():
                brush.stroke(shape)
    return image.reduce(_OVERSIZE)


class _Brush:
    """Paints a solid shape three times: wider for the outline, in shadow, and smaller in light."""

    def __init__(self, image: Image.Image, origin: complex, scale: float, outline: float) -> None:
        self._draw = ImageDraw.Draw(image)
        self._origin = origin
        self._scale = scale
        self._outline = outline

    def oval(self, oval: Oval) -> None:
        centre, radii = self._origin + oval.centre * self._scale, oval.radii * self._scale
        if oval.is_solid:
            self._ellipse(centre, radii + self._outline * (1 + 1j), OUTLINE)
            self._ellipse(centre, radii, _shaded(oval.colour))
            shift = complex(radii.real * _TOWARDS_LIGHT.real, radii.imag * _TOWARDS_LIGHT.imag)
            centre, radii = centre + shift * (1 - _LIT_SHARE), radii * _LIT_SHARE
        self._ellipse(centre, radii, oval.colour)

    def patch(self, patch: Patch) -> None:
        points = [self._origin + point * self._scale for point in patch.points]
        if patch.is_solid:
            self._polygon(_widened(points, self._outline), OUTLINE)
        if patch.is_shaded:
            self._polygon(points, _shaded(patch.colour))
            brightest = max(points, key=lambda point: (point / _TOWARDS_LIGHT).real)
            points = [brightest + (point - brightest) * _LIT_SHARE for point in points]
        self._polygon(points, patch.colour)

    def stroke(self, stroke: Stroke) -> None:
        points = [self._origin + point * self._scale for point in stroke.points]
        radii = [radius * self._scale for radius in stroke.radii]
        spine = list(zip(points, _normals(points), radii, strict=True))
        outline = [(self._outline, OUTLINE)] if stroke.is_solid else []
        for extra, colour in (*outline, (0, stroke.colour)):
            left = [point + normal * (radius + extra) for point, normal, radius in spine]
            right = [point - normal * (radius + extra) for point, normal, radius in spine]
            self._polygon(left + right[::-1], colour)
            for point, _, radius in (spine[0], spine[-1]):
                self._ellipse(point, (radius + extra) * (1 + 1j), colour)

    def _ellipse(self, centre: complex, radii: complex, colour: Colour) -> None:
        low, high = centre - radii, centre + radii
        self._draw.ellipse((low.real, low.imag, high.real, high.imag), (*colour, 255))

    def _polygon(self, points: list[complex], colour: Colour) -> None:
        self._draw.polygon([(point.real, point.imag) for point in points], (*colour, 255))


def _extremes(shape: Shape) -> Iterator[complex]:
    match shape:
        case Oval():
            yield from (shape.centre - shape.radii, shape.centre + shape.radii)
        case Patch():
            yield from shape.points
        case Stroke():
            for point, radius in zip(shape.points, shape.radii, strict=True):
                yield from (point - radius * (1 + 1j), point + radius * (1 + 1j))


def _normals(points: list[complex]) -> list[complex]:
    """Finds, for each point of a path, the step sideways that moves the path over by one."""
    edges = [(edge := end - start) / abs(edge) for start, end in pairwise(points)]
    bends = [before + after for before, after in pairwise([edges[0], *edges, edges[-1]])]
    # At a corner the step is longer, up to a limit that keeps sharp tips short.
    return [-2j * bend / ((length := abs(bend)) * max(length, 1.1)) for bend in bends]


def _widened(points: list[complex], width: float) -> list[complex]:
    ring = [points[-1], *points, points[0]]
    is_clockwise = sum((start.conjugate() * end).imag for start, end in pairwise(ring[1:])) > 0
    step = width if is_clockwise else -width
    normals = _normals(ring)[1:-1]
    return [point + normal * step for point, normal in zip(points, normals, strict=True)]


def _shaded(colour: Colour) -> Colour:
    return mix(colour, _SHADOW, 0.2)
