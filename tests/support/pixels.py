"""Looking into a finished picture."""

import io

from PIL import Image


def opened(picture):
    return Image.open(io.BytesIO(picture.content))


def area_of(colour, picture):
    """How many pixels have the colour. A palette may be a little off it."""
    found = opened(picture).convert("RGB").getcolors()
    return sum(
        count
        for count, other in found
        if all(abs(a - b) <= 6 for a, b in zip(colour, other, strict=True))
    )
