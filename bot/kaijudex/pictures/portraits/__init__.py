"""Portraits drawn by code from a name and its types, so that any world has art.

`genes` chooses a creature's traits, and `bodies` draws them with a `pen`. A species'
stored art takes the place of all that.
"""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from PIL import Image, ImageDraw

from kaijudex.language import _, format_list, translated
from kaijudex.pictures.canvas import WHITE, Picture, as_jpeg, as_png, mix
from kaijudex.pictures.portraits.bodies import BODIES
from kaijudex.pictures.portraits.genes import Genes
from kaijudex.pictures.portraits.pen import OUTLINE, Pen, paint
from kaijudex.rules.species import Look
from kaijudex.wording.types import type_name

# Discord shows a thumbnail at 80 points, which is 160 pixels or more on a phone.
SIZE = 192

_PADDING = 6
_DUSK = (246, 214, 150)
_SHARE_FILLED_BY_STAGE = (0.8, 0.9, 0.98, 1)
_SPARKLES = ((0.85, 0.15, 0.27), (0.92, 0.36, 0.13), (0.09, 0.12, 0.17))
"""Each one's centre and width, as shares of the sprite's."""
_EDGE_THEN_FILL = (((122, 74, 10, 255), 1), ((255, 226, 92, 255), 0.76))
_STAR = ((64, 0), (83, 45), (128, 64), (83, 83), (64, 128), (45, 83), (0, 64), (45, 45))

Loader = Callable[[str], bytes | None]

_load: ContextVar[Loader] = ContextVar("load")


def portrait(look: Look) -> Picture:
    genes = Genes(look)
    backdrop = mix(genes.element.colours[0], WHITE, 0.72)
    image = Image.new("RGB", (SIZE, SIZE), backdrop)
    ImageDraw.Draw(image).rectangle((0, SIZE - 36, SIZE, SIZE), mix(backdrop, genes.coat, 0.3))
    creature = sprite(look, SIZE - 2 * _PADDING)
    image.paste(creature, (_PADDING, _PADDING), creature)
    if look.art:
        return Picture(as_jpeg(image), look.name)
    types, body = format_list(list(map(type_name, look.types))), translated("body", genes.plan)
    # Translators: such as "Charizard, drawn as a cartoon Fire and Flying biped."
    alt = _("{name}, drawn as a cartoon {types} {body}.", name=look.name, types=types, body=body)
    return Picture(as_png(image), alt)


def sprite(look: Look, size: int, faces_right: bool = False, is_out: bool = False) -> Image.Image:
    """Draws the creature alone, standing at the bottom of a clear square."""
    if art := stored_art(look):
        image = _as_sprite(art, size, is_out)
    else:
        genes, pen = Genes(look, is_out), Pen([])
        BODIES[genes.plan](pen.mirrored() if faces_right else pen, genes)
        image = paint(pen.shapes, size, _SHARE_FILLED_BY_STAGE[genes.stage])
    return _with_sparkles(image) if look.is_shiny else image


def shape(look: Look, size: int) -> Image.Image:
    """Draws the creature's outline, filled, as a mask."""
    if (art := stored_art(look)) and not art.has_transparency_data:
        look = look._replace(art=None)  # Its shape would be a rectangle.
    return sprite(look, size).getchannel("a")


def silhouette(look: Look) -> Picture:
    """Draws only the shape. Nothing else of the creature reaches the file or its alt text."""
    image = Image.new("RGB", (SIZE, SIZE), _DUSK)
    image.paste(OUTLINE, (2 * _PADDING, 2 * _PADDING), shape(look, SIZE - 4 * _PADDING))
    return Picture(as_png(image), _("The silhouette of a wild creature."))


@contextmanager
def art_from(load: Loader) -> Iterator[None]:
    """Makes whatever is drawn in the block find its art through `load`."""
    token = _load.set(load)
    try:
        yield
    finally:
        _load.reset(token)


def stored_art(look: Look) -> Image.Image | None:
    """Opens the look's art, or gives None if it has none or that has been removed."""
    file = _load.get()(look.art) if look.art else None
    return Image.open(io.BytesIO(file), formats=("PNG", "JPEG", "TGA")) if file else None


def _as_sprite(art: Image.Image, size: int, is_out: bool) -> Image.Image:
    """Fits the art at the bottom of a clear square, unmirrored, as it may face either way."""
    clear = (art.convert("LA") if is_out else art).convert("RGBA").convert("RGBa")
    width, height = (max(size * side // max(art.size), 1) for side in art.size)
    fitted = clear.resize((width, height), Image.Resampling.BILINEAR)
    square = Image.new("RGBa", (size, size))
    square.paste(fitted, ((size - fitted.width) // 2, size - fitted.height))
    return square


def _with_sparkles(sprite: Image.Image) -> Image.Image:
    sparkling, star = sprite.copy(), Image.new("L", (128, 128))
    ImageDraw.Draw(star).polygon(_STAR, 255)
    for x, y, width in _SPARKLES:
        for colour, share in _EDGE_THEN_FILL:
            radius = max(round(sprite.width * width * share / 2), 1)
            corner = (round(sprite.width * x) - radius, round(sprite.height * y) - radius)
            mask = star.resize((2 * radius, 2 * radius))
            sparkling.paste(Image.new(sprite.mode, mask.size, colour), corner, mask)
    return sparkling
