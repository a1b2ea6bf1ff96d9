"""Monsters on a stage: an invasion's line, a fight and a trade."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from PIL import Image

from kaijudex.pictures.canvas import WIDTH, Canvas
from kaijudex.pictures.colours import WHITE, Colour, mix
from kaijudex.pictures.lettering import can_draw
from kaijudex.pictures.picture import Picture
from kaijudex.pictures.portraits import sprite
from kaijudex.pictures.portraits.type_styles import element_of
from kaijudex.rules.species import Look, capitalised

MAX_IN_LINE = 4

_HEIGHT = 440
_GROUND = 284
_FEET = _GROUND + 10
_NAME_LINE = _GROUND + 84
_CAPTION_LINE = _GROUND + 124
_DUO_X = 230
_DUO_SIZE = 272
_ARROW = ((-56, -44), (20, -44), (20, -64), (60, -32), (20, 0), (20, -20), (-56, -20))
_DAY = ((72, 152, 224), (184, 228, 240))
_NIGHT = ((44, 42, 98), (150, 96, 160))
_SUNSET = ((96, 128, 208), (255, 204, 160))
_SKY_BANDS = 8
_EARTH = (30, 30, 54)
_EMPTY_BAR = (76, 76, 104)
HEALTHY, _HURT, _FAILING = (44, 150, 88), (190, 126, 20), (208, 60, 60)
_BAR_HEIGHT = 34
_NAME_SIZE = 34
_SPRITES_KEPT = 400


class Figure(NamedTuple):
    """A monster as a scene shows it."""

    look: Look
    hp: int
    max_hp: int
    name: str = ""
    """If it is not the look's."""
    caption: str = ""
    """Under the name, in place of its types."""

    @property
    def shown_name(self) -> str:
        return self.name or self.look.name

    def __str__(self) -> str:
        return f"{self.shown_name} with {max(self.hp, 0)} of {self.max_hp} HP"


class _Place(NamedTuple):
    """Where a figure stands in a scene."""

    x: int
    room: int
    """For its bar and its name."""
    size: int
    faces_right: bool = False


def line_scene(figures: tuple[Figure, ...], following: int) -> Picture:
    """The first few of an invasion's line, and how many follow them."""
    canvas = _stage(*_NIGHT, stars=40)
    behind = (366, 560, 754) if following else (396, 620, 844)
    places = [_Place(140, 230, 256), *(_Place(x, 176, 184) for x in behind)]
    _draw_figures(canvas, figures, places[: len(figures)])
    alt_text = f"The line of invaders, from the front: {', '.join(map(str, figures))}."
    if following:
        canvas.text(WIDTH - 58, _GROUND + 42, f"+{following}", "mm", WHITE, True, _NAME_SIZE)
        canvas.text(WIDTH - 58, _NAME_LINE, "more", "mm", WHITE)
        alt_text += f" {following} more behind them."
    return canvas.finish(alt_text)


def fight_scene(left: Figure, right: Figure) -> Picture:
    canvas = _stage(*_SUNSET, stars=0)
    canvas.text(WIDTH / 2, 150, "VS", "mm", WHITE, bold=True, size=84)
    places = [_Place(_DUO_X, 380, _DUO_SIZE, True), _Place(WIDTH - _DUO_X, 380, _DUO_SIZE)]
    _draw_figures(canvas, (left, right), places)
    return canvas.finish(f"{left} faces {right}.")


def trade_scene(left: Look, right: Look) -> Picture:
    canvas = _stage(*_DAY, stars=0, height=_FEET + 16)
    canvas.paste(sprite(left, _DUO_SIZE, faces_right=True), _DUO_X, _FEET)
    canvas.paste(sprite(right, _DUO_SIZE), WIDTH - _DUO_X, _FEET)
    for way in (1, -1):
        canvas.polygon([(WIDTH / 2 + way * x, 140 + way * y) for x, y in _ARROW], WHITE)
    return canvas.finish(f"{left.name} in exchange for {right.name}.")


def _stage(top: Colour, horizon: Colour, stars: int, height: int = _HEIGHT) -> Canvas:
    """A sky over a city."""
    canvas = Canvas(height, colour=_EARTH)
    band = _GROUND / _SKY_BANDS
    for index in range(_SKY_BANDS):
        canvas.box(0, band * index, WIDTH, band, mix(top, horizon, index / (_SKY_BANDS - 1)), 0)
    chance = Random(1954).random
    for _ in range(stars):
        canvas.box(WIDTH * chance(), 190 * chance(), 2, 2, mix(horizon, WHITE, 0.7), 0)
    for x in range(0, WIDTH, 32):
        tower = 14 + 70 * chance() ** 2
        canvas.box(x, _GROUND - tower, 26 + 10 * chance(), tower, mix(horizon, _EARTH, 0.3), 0)
    canvas.box(0, _GROUND, WIDTH, 14, mix(horizon, _EARTH, 0.6), 0)
    return canvas


def _draw_figures(canvas: Canvas, figures: Sequence[Figure], places: Sequence[_Place]) -> None:
    names = [figure.shown_name for figure in figures]
    labels = canvas.labels(names, min(place.room for place in places), True, _NAME_SIZE)
    for figure, label, place in zip(figures, labels, places, strict=True):
        pixels = _packed_sprite(figure.look, place.size, place.faces_right, figure.hp <= 0)
        image = Image.frombytes("RGBa", (place.size, place.size), zlib.decompress(pixels))
        canvas.paste(image, place.x, _FEET)
        _draw_bar(canvas, figure, place)
        canvas.text(place.x, _NAME_LINE, label, "mm", WHITE, True, _NAME_SIZE)
        caption = figure.caption or " / ".join(map(capitalised, figure.look.types))
        if can_draw(caption):
            colour = mix(element_of(figure.look.types[0]).colours[0], WHITE, 0.45)
            (caption,) = canvas.labels([caption], place.room)
            canvas.text(place.x, _CAPTION_LINE, caption, "mm", colour)


@lru_cache(maxsize=_SPRITES_KEPT)
def _packed_sprite(look: Look, size: int, faces_right: bool, is_out: bool) -> bytes:
    """Boards are redrawn after strikes, with the same few invaders. Packed, one takes 10 KiB."""
    return zlib.compress(sprite(look, size, faces_right, is_out).tobytes(), 1)


def _draw_bar(canvas: Canvas, figure: Figure, place: _Place) -> None:
    left, top, radius = place.x - place.room / 2, _GROUND + 24, _BAR_HEIGHT // 4
    hp = max(figure.hp, 0)
    share = min(hp / max(figure.max_hp, 1), 1)
    canvas.box(left, top, place.room, _BAR_HEIGHT, _EMPTY_BAR, radius)
    if share:
        colour = HEALTHY if share > 0.5 else _HURT if share > 0.25 else _FAILING
        length = max(place.room * share, 2 * radius + 2)
        canvas.box(left, top, length, _BAR_HEIGHT, colour, radius)
    middle = top + _BAR_HEIGHT / 2 + 1
    canvas.text(place.x, middle, f"{hp} / {figure.max_hp}", "mm", WHITE, bold=True)
