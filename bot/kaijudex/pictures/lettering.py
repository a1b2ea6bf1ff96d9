"""Text in Roboto. FreeType takes long over a letter, so each is rendered once and then stamped."""

from functools import cache, lru_cache
from typing import NamedTuple

from font_roboto import font_files
from PIL import Image, ImageDraw, ImageFont

from kaijudex.pictures.colours import Colour
from kaijudex.rules.safe_text import shorten

_MAX_CUT_LENGTH = 60
_NOT_IN_ANY_FONT = "\uffff"
_SHARE_TO_THE_LEFT = {"l": 0, "m": 0.5, "r": 1}


class Font(NamedTuple):
    """Writes text from cached letters, which is quicker than shaping each string."""

    size: int
    bold: bool = False

    def width_of(self, text: str) -> int:
        return round(sum(_glyph(letter, self).advance for letter in text))

    def fitting(self, text: str, room: float) -> "Font":
        """This font, or the largest smaller one in which the text fits."""
        font = self
        while (width := font.width_of(text)) > room and font.size > 1:
            font = font._replace(size=max(int(font.size * room / width), 1))
        return font

    def cut(self, text: str, room: int) -> str:
        """The text, or as much of it as fits with an ellipsis."""
        cuts = (shorten(text, length) for length in range(min(len(text), _MAX_CUT_LENGTH), 0, -1))
        return next((cut for cut in cuts if self.width_of(cut) <= room), "…")

    def write(
        self, draw: ImageDraw.ImageDraw, x: float, y: float, text: str, anchor: str, colour: Colour
    ) -> None:
        """`anchor` is Pillow's: l, m or r, then a (top), m (middle) or s (baseline)."""
        x -= self.width_of(text) * _SHARE_TO_THE_LEFT[anchor[0]]
        for letter in text:
            mask, left, top, advance = _glyph(letter, self, anchor[1])
            draw.bitmap((round(x + left), round(y + top)), mask, colour)
            x += advance


class _Glyph(NamedTuple):
    mask: Image.Image
    left: int
    top: int
    advance: float


def can_draw(text: str) -> bool:
    font = Font(16)
    missing = _glyph(_NOT_IN_ANY_FONT, font)
    return text.isprintable() and all(_glyph(letter, font) != missing for letter in set(text))


@lru_cache(maxsize=2048)
def _glyph(letter: str, font: Font, vertical_anchor: str = "m") -> _Glyph:
    face, anchor = _face(font), f"l{vertical_anchor}"
    letter = letter if letter.isprintable() else _NOT_IN_ANY_FONT
    left, top, right, bottom = map(round, face.getbbox(letter, anchor=anchor))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), letter, 255, face, anchor)
    return _Glyph(mask, left, top, face.getlength(letter))


@cache
def _face(font: Font) -> ImageFont.FreeTypeFont:
    file = font_files["RobotoBold" if font.bold else "Roboto"]
    return ImageFont.truetype(file, font.size, layout_engine=ImageFont.Layout.BASIC)
