"""Text in a picture, in the bundled font, or the host's own for the letters that it lacks.

FreeType takes long over a letter, so each is rendered once, then stamped.
"""

import io
import unicodedata
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from kaijudex.pictures.colours import Colour
from kaijudex.rules.safe_text import shorten

Align = Literal["left", "centre", "right"]
Face = ImageFont.FreeTypeFont

NOTO_SANS_CJK = "NotoSansCJK-{weight}.ttc"
_MAX_CUT_LENGTH = 60
_NOT_IN_ANY_FONT = "\uffff"
_SHARE_TO_THE_LEFT = {"left": 0, "centre": 0.5, "right": 1}
_MIDDLE_TO_BASELINE = 0.35
"""As a share of the size. Letters of every font stand on this one line."""
_SIZE_TO_COMPARE = 16

_hosts_font = ""


class Font(NamedTuple):
    size: int
    bold: bool = False

    def width_of(self, text: str) -> int:
        return round(sum(_glyph(letter, self).advance for letter in text))

    def fitting(self, text: str, room: float) -> "Font":
        """Returns this font, or the largest smaller one in which the text fits."""
        font = self
        while (width := font.width_of(text)) > room and font.size > 1:
            font = font._replace(size=max(int(font.size * room / width), 1))
        return font

    def cut(self, text: str, room: int) -> str:
        """Returns the text, or as much of it as fits with an ellipsis."""
        if not text:
            return text
        cuts = (shorten(text, length) for length in range(min(len(text), _MAX_CUT_LENGTH), 0, -1))
        return next((cut for cut in cuts if self.width_of(cut) <= room), "…")

    def write(
        self, draw: ImageDraw.ImageDraw, x: float, y: float, text: str, align: Align, colour: Colour
    ) -> None:
        """Writes a line of text. `y` is the middle of the line."""
        x -= self.width_of(text) * _SHARE_TO_THE_LEFT[align]
        baseline = round(y + self.size * _MIDDLE_TO_BASELINE)
        for letter in text:
            mask, left, top, advance = _glyph(letter, self)
            draw.bitmap((round(x + left), baseline + top), mask, colour)
            x += advance


class _Glyph(NamedTuple):
    mask: Image.Image
    left: int
    top: int
    advance: float


def use_font(name: str) -> None:
    """Draws letters that the bundled font lacks with the host's, and forgets those drawn so far."""
    global _hosts_font
    _hosts_font = name
    for cached in (_spare_files, _spare_faces, _spare_with, _glyph):
        cached.cache_clear()


def can_draw(text: str) -> bool:
    return all(_is_bundled(letter) or _spare_with(letter) is not None for letter in set(text))


@lru_cache(maxsize=2048)
def _glyph(letter: str, font: Font) -> _Glyph:
    if _is_bundled(letter):
        return _render(letter, _bundled_face(*font))
    if (spare := _spare_with(letter)) is not None:
        return _render(letter, _spare_faces(*font)[spare])
    return _glyph("?", font)  # Only ever measured: what holds it is numbered or left out.


@lru_cache(maxsize=4096)
def _is_bundled(letter: str) -> bool:
    return _has(letter, _bundled_face(_SIZE_TO_COMPARE, False))


@lru_cache(maxsize=4096)
def _spare_with(letter: str) -> int | None:
    """Finds which of the spare faces has the letter."""
    faces = _spare_faces(_SIZE_TO_COMPARE, False)
    return next((index for index, face in enumerate(faces) if _has(letter, face)), None)


def _has(letter: str, face: Face) -> bool:
    """Letters are set one by one from the left, which would garble Arabic, Hebrew or Hindi."""
    if unicodedata.bidirectional(letter) in ("R", "AL") or unicodedata.category(letter) == "Mc":
        return False
    is_visible = letter.isprintable() or unicodedata.category(letter) == "Zs"
    return is_visible and _render(letter, face) != _render(_NOT_IN_ANY_FONT, face)


def _render(letter: str, face: Face) -> _Glyph:
    left, top, right, bottom = map(round, face.getbbox(letter, anchor="ls"))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), letter, 255, face, "ls")
    return _Glyph(mask, left, top, face.getlength(letter))


@lru_cache(maxsize=2)  # Each holds a copy of the whole font.
def _bundled_face(size: int, bold: bool) -> Face:
    """Opens Noto Sans, which has Latin, Greek and Cyrillic."""
    import pymupdf_fonts

    return _open(io.BytesIO(pymupdf_fonts.myfont("notosbo" if bold else "notos")), size)


@lru_cache(maxsize=2)
def _spare_faces(size: int, bold: bool) -> list[Face]:
    return [_open(file, size) for file in _spare_files(bold)]


def find_font(name: str) -> str | None:
    """Finds the path of a font that can be read. A bare name is sought among the system's."""
    try:
        return str(ImageFont.truetype(name).path)
    except OSError:
        return None


def system_font(bold: bool = False) -> str | None:
    regular = find_font(NOTO_SANS_CJK.format(weight="Regular"))
    return (bold and find_font(NOTO_SANS_CJK.format(weight="Bold"))) or regular


@cache
def _spare_files(bold: bool) -> list[str]:
    return list(filter(None, [_hosts_font and find_font(_hosts_font), system_font(bold)]))


def _open(file: str | io.BytesIO, size: int) -> Face:
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)
