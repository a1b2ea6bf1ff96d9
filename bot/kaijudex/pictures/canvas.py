"""What every picture shares: size, colours, labels, and saving as a small file."""

import io
from collections import Counter
from collections.abc import Sequence

from PIL import Image, ImageDraw

from kaijudex.pictures.colours import Colour
from kaijudex.pictures.lettering import Align, Font, can_draw
from kaijudex.pictures.picture import MAX_ALT_TEXT_LENGTH, Picture
from kaijudex.rules.safe_text import shorten
from kaijudex.rules.species import Look

# A phone shows this width at about a third, where the text is still 10 pixels high.
WIDTH = 960
MARGIN = 28
TEXT_SIZE = 30
# Opaque, so that the picture reads the same in dark and light themes.
PAPER = (250, 250, 247)
INK = (32, 34, 40)
FAINT_INK = (96, 100, 110)
GRID = (222, 226, 230)
BLUE = (22, 84, 160)
GREEN = (24, 128, 92)
ORANGE = (196, 84, 16)

Point = tuple[float, float]

_TITLE_SIZE = 40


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
