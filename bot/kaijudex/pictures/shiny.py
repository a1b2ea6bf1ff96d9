"""What sets a shiny monster apart: another coat if it is drawn, and sparkles on any picture."""

import colorsys

from PIL import Image, ImageDraw

from kaijudex.pictures.colours import Colour

_TURN_OF_HUE = 0.36
_LEAST_SATURATION = 0.5
"""So that a grey or white coat changes too."""
_SPARKLES = ((0.85, 0.15, 0.27), (0.92, 0.36, 0.13), (0.09, 0.12, 0.17))
"""Each one's centre and width, as shares of the sprite's."""
_EDGE_THEN_FILL = (((122, 74, 10, 255), 1), ((255, 226, 92, 255), 0.76))
_STAR = ((64, 0), (83, 45), (128, 64), (83, 83), (64, 128), (45, 83), (0, 64), (45, 45))


def shiny_coat(coat: Colour) -> Colour:
    hue, saturation, value = colorsys.rgb_to_hsv(*coat)
    turned = colorsys.hsv_to_rgb(
        (hue + _TURN_OF_HUE) % 1, max(saturation, _LEAST_SATURATION), max(value, 190)
    )
    red, green, blue = map(round, turned)
    return red, green, blue


def with_sparkles(sprite: Image.Image) -> Image.Image:
    sparkling, star = sprite.copy(), Image.new("L", (128, 128))
    ImageDraw.Draw(star).polygon(_STAR, 255)
    for x, y, width in _SPARKLES:
        for colour, share in _EDGE_THEN_FILL:
            radius = max(round(sprite.width * width * share / 2), 1)
            corner = (round(sprite.width * x) - radius, round(sprite.height * y) - radius)
            mask = star.resize((2 * radius, 2 * radius))
            sparkling.paste(Image.new(sprite.mode, mask.size, colour), corner, mask)
    return sparkling
