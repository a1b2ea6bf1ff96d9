"""What every picture shares: size, colours, lettering, and saving as a small file.

Text is in the bundled font, or the host's own for the letters that it lacks. FreeType takes long
over a letter, so each is rendered once, then stamped.
"""

import io
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import takewhile
from operator import eq
from typing import Literal, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from kaijudex.rules.showing import shorten
from kaijudex.rules.species import Look

Colour = tuple[int, int, int]
"""Red, green and blue, from 0 to 255."""
Point = tuple[float, float]
Align = Literal["left", "centre", "right"]
Face = ImageFont.FreeTypeFont

# A phone shows this width at about a third, where the text is still 10 pixels high.
WIDTH = 960
MARGIN = 28
TEXT_SIZE = 30
WHITE = (255, 255, 255)
# Opaque, so that the picture reads the same in dark and light themes.
PAPER = (250, 250, 247)
INK = (32, 34, 40)
FAINT_INK = (96, 100, 110)
GRID = (222, 226, 230)
BLUE = (22, 84, 160)
GREEN = (24, 128, 92)
ORANGE = (196, 84, 16)

MAX_ALT_TEXT_LENGTH = 1024
_TITLE_SIZE = 40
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


@dataclass(frozen=True)
class Picture:
    content: bytes
    """A PNG file, or a JPEG if it shows stored art."""
    alt_text: str
    key: Mapping[str, str] = field(default_factory=dict)
    """For each label that is drawn as a number, the name that it stands for."""

    def file_name(self, png_name: str) -> str:
        is_jpeg = self.content.startswith(b"\xff\xd8")
        return png_name.replace(".png", ".jpg") if is_jpeg else png_name

    def short_key(self, width: int) -> dict[str, str]:
        """Cuts each name in the key to the width, keeping the part that sets it apart."""
        names = self.key.values()
        return {label: _cut_apart(name, names, width) for label, name in self.key.items()}


def _cut_apart(name: str, names: Iterable[str], width: int) -> str:
    shared = max((_shared_start(name, other) for other in names if other != name), default=0)
    if len(name) <= width or shared < width - 1:
        return shorten(name, width)
    start = name[: width // 3] + "…"
    room = width - len(start)
    return start + shorten(name[min(shared - room // 2, len(name) - room) :], room)


def _shared_start(first: str, second: str) -> int:
    return sum(takewhile(bool, map(eq, first, second)))


class Canvas:
    """A picture in the making. It keeps the key to the labels that it had to number."""

    def __init__(
        self, height: int, title: str = "", subtitle: str = "", colour: Colour = PAPER
    ) -> None:
        self._image = Image.new("RGB", (WIDTH, height), colour)
        self._draw = ImageDraw.Draw(self._image)
        self._numbers: dict[str, str] = {}
        # The message has a title of its own, so one that cannot be drawn is cropped off.
        self._cropped = 0 if can_draw(title) else _TITLE_SIZE + 12
        if not self._cropped:
            self.text(MARGIN, MARGIN + 23, title, bold=True, size=_TITLE_SIZE)
        self.text(MARGIN, MARGIN + 72, subtitle, colour=FAINT_INK)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        align: Align = "left",
        colour: Colour = INK,
        bold: bool = False,
        size: int = TEXT_SIZE,
        room: float = WIDTH - 2 * MARGIN,
    ) -> None:
        """Writes text, smaller if it would pass its room, or as a number if no font has it."""
        text = text if can_draw(text) else self._number(text)
        Font(size, bold).fitting(text, room).write(self._draw, x, y, text, align, colour)

    def upright_text(self, x: int, bottom: int, text: str) -> None:
        """Writes text that reads upwards, centred on x."""
        strip = Image.new("RGB", (self.width_of(text) + 2, TEXT_SIZE + 10), PAPER)
        Font(TEXT_SIZE).write(ImageDraw.Draw(strip), 0, strip.height / 2, text, "left", INK)
        upright = strip.transpose(Image.Transpose.ROTATE_90)
        self._image.paste(upright, (x - upright.width // 2, bottom - upright.height))

    def box(
        self, x: float, y: float, width: float, height: float, colour: Colour, radius: int = 6
    ) -> None:
        corners = (round(x), round(y), round(x + width), round(y + height))
        self._draw.rounded_rectangle(corners, radius, colour)

    def oval(self, x: float, y: float, x_radius: float, y_radius: float, colour: Colour) -> None:
        self._draw.ellipse((x - x_radius, y - y_radius, x + x_radius, y + y_radius), colour)

    def line(self, points: Sequence[Point], colour: Colour, width: int = 3) -> None:
        self._draw.line(points, colour, width)

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        self._draw.polygon(points, colour)

    def paste(self, image: Image.Image, x: float, bottom: int) -> None:
        """Pastes an image, centred on x. Its background may be clear."""
        mask = image if image.has_transparency_data else None
        self._image.paste(image, (round(x - image.width / 2), bottom - image.height), mask)

    def width_of(self, text: str, bold: bool = False, size: int = TEXT_SIZE) -> int:
        """Measures the text, or the widest number that may stand for it."""
        return Font(size, bold).width_of(text if can_draw(text) else "(00)")

    def labels(
        self, names: Sequence[str], room: int, bold: bool = False, size: int = TEXT_SIZE
    ) -> list[str]:
        """Cuts each name to fit, or numbers it if no font has it or the cut is ambiguous."""
        cuts = {name: Font(size, bold).cut(name, room) for name in dict.fromkeys(names)}
        uses = Counter(cuts.values())
        return [
            cuts[name] if uses[cuts[name]] == 1 and can_draw(cuts[name]) else self._number(name)
            for name in names
        ]

    def finish(self, alt_text: str, *looks: Look) -> Picture:
        """Saves the picture, as a JPEG if any of the looks in it has stored art."""
        save = as_jpeg if any(look.art for look in looks) else as_png
        key = {number: name for name, number in self._numbers.items()}
        image = self._image.crop((0, self._cropped, *self._image.size))
        return Picture(save(image), shorten(alt_text, MAX_ALT_TEXT_LENGTH), key)

    def _number(self, name: str) -> str:
        return self._numbers.setdefault(name, f"({len(self._numbers) + 1})")


def mix(first: Colour, second: Colour, share_of_second: float) -> Colour:
    pairs = zip(first, second, strict=True)
    red, green, blue = (round(a + (b - a) * share_of_second) for a, b in pairs)
    return red, green, blue


def from_hex(digits: str) -> Colour:
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


def as_png(image: Image.Image) -> bytes:
    """Saves a flat drawing with a palette, which takes a third of the bytes and less time."""
    # Choosing the palette from a ninth of the pixels halves the time, and misses no flat colour.
    sample = image.resize((image.width // 3, image.height // 3), Image.Resampling.NEAREST)
    palette = sample.quantize(256, Image.Quantize.FASTOCTREE)
    file = io.BytesIO()
    image.quantize(palette=palette, dither=Image.Dither.NONE).save(file, "PNG", compress_level=1)
    return file.getvalue()


def as_jpeg(image: Image.Image) -> bytes:
    """Saves a picture with stored art, whose shades a palette would spoil."""
    file = io.BytesIO()
    image.save(file, "JPEG", quality=85, subsampling="4:4:4")
    return file.getvalue()
