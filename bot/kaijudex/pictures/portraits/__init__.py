"""Portraits drawn by code from a name and its types, so that any world has art.

`genes` chooses a creature's traits, and `bodies` and `heads` draw them with a `pen`. A species'
stored art takes the place of all that.
"""

from PIL import Image, ImageDraw

from kaijudex.language import _, format_list, lazy_pgettext
from kaijudex.pictures.art import as_sprite, stored_art
from kaijudex.pictures.canvas import as_jpeg, as_png
from kaijudex.pictures.colours import WHITE, mix
from kaijudex.pictures.picture import Picture
from kaijudex.pictures.portraits.bodies import BODIES
from kaijudex.pictures.portraits.genes import Genes
from kaijudex.pictures.portraits.pen import OUTLINE, Pen, paint
from kaijudex.pictures.shiny import with_sparkles
from kaijudex.rules.species import Look
from kaijudex.wording.types import type_name

# Discord shows a thumbnail at 80 points, which is 160 pixels or more on a phone.
SIZE = 192

_PADDING = 6
_DUSK = (246, 214, 150)
_SHARE_FILLED_BY_STAGE = (0.8, 0.9, 0.98, 1)
_BODY_NAMES = {
    "biped": lazy_pgettext("body", "biped"),
    "beast": lazy_pgettext("body", "beast"),
    "bird": lazy_pgettext("body", "bird"),
    "serpent": lazy_pgettext("body", "serpent"),
    "blob": lazy_pgettext("body", "blob"),
    "giant": lazy_pgettext("body", "giant"),
    "fish": lazy_pgettext("body", "fish"),
    "jelly": lazy_pgettext("body", "jelly"),
    "crab": lazy_pgettext("body", "crab"),
    "moth": lazy_pgettext("body", "moth"),
    "grub": lazy_pgettext("body", "grub"),
    "spirit": lazy_pgettext("body", "spirit"),
}


def portrait(look: Look) -> Picture:
    genes = Genes(look)
    backdrop = mix(genes.element.colours[0], WHITE, 0.72)
    image = Image.new("RGB", (SIZE, SIZE), backdrop)
    ImageDraw.Draw(image).rectangle((0, SIZE - 36, SIZE, SIZE), mix(backdrop, genes.coat, 0.3))
    creature = sprite(look, SIZE - 2 * _PADDING)
    image.paste(creature, (_PADDING, _PADDING), creature)
    if look.art:
        return Picture(as_jpeg(image), look.name)
    types, body = format_list(list(map(type_name, look.types))), _BODY_NAMES[genes.plan]()
    # Translators: such as "Charizard, drawn as a cartoon Fire and Flying biped."
    alt = _("{name}, drawn as a cartoon {types} {body}.", name=look.name, types=types, body=body)
    return Picture(as_png(image), alt)


def sprite(look: Look, size: int, faces_right: bool = False, is_out: bool = False) -> Image.Image:
    """Draws the creature alone, standing at the bottom of a clear square."""
    if art := stored_art(look):
        image = as_sprite(art, size, is_out)
    else:
        genes, pen = Genes(look, is_out), Pen([])
        BODIES[genes.plan](pen.mirrored() if faces_right else pen, genes)
        image = paint(pen.shapes, size, _SHARE_FILLED_BY_STAGE[genes.stage])
    return with_sparkles(image) if look.is_shiny else image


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
