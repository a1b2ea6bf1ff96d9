"""Turns a pen's shapes into pixels, each with its outline and shadow."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from PIL import Image, ImageDraw

from kaijudex.pictures.colours import Colour, mix
from kaijudex.pictures.portraits.pen import OUTLINE, Oval, Patch, Shape, Stroke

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
