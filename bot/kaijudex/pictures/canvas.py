"""What the charts share: size, colours, font and labels."""

import io

from font_roboto import font_files
from PIL import Image, ImageDraw, ImageFont

from kaijudex.pictures.picture import Picture
from kaijudex.rules.safe_text import shorten

# A phone shows this width at about a third, where the text is still 10 pixels high.
WIDTH = 960
MARGIN = 28
TEXT_SIZE = 30
MAX_SHOWN = 12
# Opaque, so that the picture reads the same in dark and light themes.
PAPER = (250, 250, 247)
INK = (32, 34, 40)
FAINT_INK = (96, 100, 110)
BLUE = (22, 84, 160)
ORANGE = (196, 84, 16)

Colour = tuple[int, int, int]

_MAX_ALT_TEXT_LENGTH = 1024
_NOT_IN_ANY_FONT = "\uffff"


class Canvas:
    def __init__(self, height: int, title: str, subtitle: str) -> None:
        self._image = Image.new("RGB", (WIDTH, height), PAPER)
        self._draw = ImageDraw.Draw(self._image)
        self._font = _font("Roboto", TEXT_SIZE)
        self._key: dict[str, str] = {}
        self._draw.text((MARGIN, MARGIN), title, INK, _font("RobotoBold", 40))
        self.text(MARGIN, MARGIN + 72, subtitle, colour=FAINT_INK)

    def text(self, x: float, y: float, text: str, anchor: str = "lm", colour: Colour = INK) -> None:
        self._draw.text((x, y), text, colour, self._font, anchor)

    def upright_text(self, x: int, bottom: int, text: str) -> None:
        """Text that reads upwards, centred on x."""
        strip = Image.new("RGB", (self.width_of(text) + 2, TEXT_SIZE + 14), PAPER)
        ImageDraw.Draw(strip).text((0, strip.height / 2), text, INK, self._font, "lm")
        upright = strip.transpose(Image.Transpose.ROTATE_90)
        self._image.paste(upright, (x - upright.width // 2, bottom - upright.height))

    def box(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        self._draw.rounded_rectangle((x, y, x + width, y + height), 6, colour)

    def width_of(self, text: str) -> int:
        return round(self._font.getlength(text))

    def labels(self, names: list[str], room: int) -> list[str]:
        """Each name cut to fit, or a number if the font lacks it or the cut makes it ambiguous."""
        cut = [self._cut(name, room) for name in names]
        return [
            label if cut.count(label) == 1 and self._can_draw(label) else self._number(name)
            for name, label in zip(names, cut, strict=True)
        ]

    def finish(self, alt_text: str) -> Picture:
        png = io.BytesIO()
        self._image.save(png, "PNG", compress_level=3)
        return Picture(png.getvalue(), shorten(alt_text, _MAX_ALT_TEXT_LENGTH), self._key)

    def _cut(self, name: str, room: int) -> str:
        cuts = (shorten(name, length) for length in range(min(len(name), 40), 0, -1))
        return next((cut for cut in cuts if self.width_of(cut) <= room), "…")

    def _can_draw(self, text: str) -> bool:
        empty_box = bytes(self._font.getmask(_NOT_IN_ANY_FONT))
        return all(bytes(self._font.getmask(letter)) != empty_box for letter in set(text) - {" "})

    def _number(self, name: str) -> str:
        label = f"({len(self._key) + 1})"
        self._key[label] = name
        return label


def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_files[name], size, layout_engine=ImageFont.Layout.BASIC)
