"""A creature's shape alone. Nothing else of it reaches the pixels, the file or the alt text."""

from PIL import Image

from kaijudex.language import _
from kaijudex.pictures.art import stored_art
from kaijudex.pictures.picture import Picture
from kaijudex.pictures.png import as_png
from kaijudex.pictures.portraits import SIZE, sprite
from kaijudex.pictures.portraits.pen import OUTLINE
from kaijudex.rules.species import Look

_DUSK = (246, 214, 150)
_PADDING = 12


def silhouette(look: Look) -> Picture:
    if (art := stored_art(look)) and not art.has_transparency_data:
        look = look._replace(art=None)  # Its shape would be a rectangle.
    image = Image.new("RGB", (SIZE, SIZE), _DUSK)
    shape = sprite(look, SIZE - 2 * _PADDING).getchannel("a")
    image.paste(OUTLINE, (_PADDING, _PADDING), shape)
    return Picture(as_png(image), _("The silhouette of a wild creature."))
