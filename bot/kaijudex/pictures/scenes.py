"""Monsters on a stage: an invasion's line, a fight and a trade."""

import zlib
from functools import lru_cache
from random import Random
from typing import NamedTuple

from PIL import Image

from kaijudex.language import _, ngettext, pgettext
from kaijudex.pictures.canvas import (
    TEXT_SIZE,
    WHITE,
    WIDTH,
    Canvas,
    Colour,
    Font,
    Picture,
    can_draw,
    mix,
)
from kaijudex.pictures.portraits import sprite
from kaijudex.pictures.portraits.genes import element_of
from kaijudex.rules.species import Look
from kaijudex.wording.types import type_name

_SIZES_IN_LINE = (256, 184, 184, 184)
MAX_IN_LINE = len(_SIZES_IN_LINE)
_ESCORT_SIZE, _BOSS_SIZE = 160, 300

_HEIGHT = 440
_GROUND = 284
_FEET = _GROUND + 10
_NAME_LINE = _GROUND + 84
_DUO_X = 230
_DUO_SIZE = 272
_DUO_ROOM = 380
_LINE_ROOM = 176
_ARROW = ((-56, -44), (20, -44), (20, -64), (60, -32), (20, 0), (20, -20), (-56, -20))
_DAY = ((72, 152, 224), (184, 228, 240))
_NIGHT = ((44, 42, 98), (150, 96, 160))
_SUNSET = ((96, 128, 208), (255, 204, 160))
_SKY_BANDS = 8
_EARTH = (30, 30, 54)
_EMPTY_BAR = (76, 76, 104)
HEALTHY, _HURT, _FAILING = (44, 150, 88), (190, 126, 20), (208, 60, 60)
_BAR_HEIGHT = 34
_ROOM_FOR_A_BAR = 40
_NAME_SIZE = 34
_STACKED_SIZE = 24
_MOST_SQUEEZE = 1.3
"""Text up to this many times its room is made smaller. Wider text is stacked or cut."""


class Figure(NamedTuple):
    """A monster as a scene shows it."""

    look: Look
    hp: int
    max_hp: int
    name: str
    caption: str = ""
    """Under the name, in place of its types."""

    @property
    def hp_left(self) -> int:
        return max(self.hp, 0)

    def __str__(self) -> str:
        hp = self.hp_left
        return _("{name} has {hp} of {max_hp} HP.", name=self.name, hp=hp, max_hp=self.max_hp)


def line_scene(looks: tuple[Look, ...], following: int, has_boss: bool = False) -> Picture:
    """Draws the front of an invasion's line, without HP, so it holds until one of them falls.

    With `has_boss`, the last look is the boss's, and the `following` stand before it.
    """
    canvas = _stage(*_NIGHT, stars=40, height=_HEIGHT - _ROOM_FOR_A_BAR)
    name_line = _NAME_LINE - _ROOM_FOR_A_BAR
    xs = (140, 366, 560, 754) if following else (140, 396, 620, 844)
    places, count_x = list(zip(xs, _SIZES_IN_LINE, strict=True)), WIDTH - 58
    if has_boss:
        places, count_x = [(x, _ESCORT_SIZE) for x in (100, 290, 480)[: len(looks) - 1]], 620
        places.append((800 if places else WIDTH // 2, _BOSS_SIZE))
    names = [look.name for look in looks]
    labels = _labels(canvas, names, _LINE_ROOM)
    for look, label, (x, size) in zip(looks, labels, places, strict=False):
        canvas.paste(_cached_sprite(look, size), x, _FEET)
        _draw_name(canvas, x, name_line, label, look, "", _LINE_ROOM)
    alt_text = _("The line of invaders, from the front: {names}.", names=", ".join(names))
    if following:
        canvas.text(count_x, name_line, f"+{following}", "centre", WHITE, True, _NAME_SIZE)
        more = ngettext("{count} more behind them.", "{count} more behind them.", following)
        alt_text += f" {more}"
    return canvas.finish(alt_text, *looks)


def fight_scene(left: Figure, right: Figure) -> Picture:
    canvas = _stage(*_SUNSET, stars=0)
    if can_draw(versus := pgettext("between two fighters", "VS")):
        canvas.text(WIDTH / 2, 150, versus, "centre", WHITE, bold=True, size=84, room=180)
    labels = _labels(canvas, [left.name, right.name], _DUO_ROOM)
    for figure, label, x in zip((left, right), labels, (_DUO_X, WIDTH - _DUO_X), strict=True):
        fighter = sprite(figure.look, _DUO_SIZE, faces_right=x == _DUO_X, is_out=figure.hp <= 0)
        canvas.paste(fighter, x, _FEET)
        _draw_bar(canvas, figure, x)
        _draw_name(canvas, x, _NAME_LINE, label, figure.look, figure.caption, _DUO_ROOM)
    meeting = _("{name} faces {opponent}.", name=left.name, opponent=right.name)
    return canvas.finish(f"{meeting} {left} {right}", left.look, right.look)


def trade_scene(left: Look, right: Look) -> Picture:
    canvas = _stage(*_DAY, stars=0, height=_FEET + 16)
    canvas.paste(sprite(left, _DUO_SIZE, faces_right=True), _DUO_X, _FEET)
    canvas.paste(sprite(right, _DUO_SIZE), WIDTH - _DUO_X, _FEET)
    for way in (1, -1):
        canvas.polygon([(WIDTH / 2 + way * x, 140 + way * y) for x, y in _ARROW], WHITE)
    alt_text = _("{offered} in exchange for {wanted}.", offered=left.name, wanted=right.name)
    return canvas.finish(alt_text, left, right)


def _stage(top: Colour, horizon: Colour, stars: int, height: int = _HEIGHT) -> Canvas:
    """Draws a sky over a city."""
    canvas = Canvas(height, colour=_EARTH)
    band = _GROUND / _SKY_BANDS
    for index in range(_SKY_BANDS):
        canvas.box(0, band * index, WIDTH, band, mix(top, horizon, index / (_SKY_BANDS - 1)), 0)
    chance = Random(1954).random
    for _star in range(stars):
        canvas.box(WIDTH * chance(), 190 * chance(), 2, 2, mix(horizon, WHITE, 0.7), 0)
    for x in range(0, WIDTH, 32):
        tower = 14 + 70 * chance() ** 2
        canvas.box(x, _GROUND - tower, 26 + 10 * chance(), tower, mix(horizon, _EARTH, 0.3), 0)
    canvas.box(0, _GROUND, WIDTH, 14, mix(horizon, _EARTH, 0.6), 0)
    return canvas


def _labels(canvas: Canvas, names: list[str], room: int) -> list[str]:
    """Cuts names to fit. One that no font has is left out, since the message gives it."""
    drawable = [name if can_draw(name) else "" for name in names]
    return canvas.labels(drawable, round(room * _MOST_SQUEEZE), True, _NAME_SIZE)


def _draw_name(
    canvas: Canvas, x: int, y: int, label: str, look: Look, caption: str, room: int
) -> None:
    """Writes a name, and under it the caption or else the types."""
    canvas.text(x, y, label, "centre", WHITE, True, _NAME_SIZE, room)
    parts = list(filter(can_draw, [caption] if caption else map(type_name, look.types)))
    colour = mix(element_of(look.types[0]).colours[0], WHITE, 0.45)
    widest = round(room * _MOST_SQUEEZE)
    if parts[1:] and canvas.width_of(" / ".join(parts)) > widest:
        font, lines = Font(_STACKED_SIZE), {y + 31: parts[0], y + 55: parts[1]}
    else:
        font, lines = Font(TEXT_SIZE), {y + 40: " / ".join(parts)}
    for middle, line in lines.items():
        canvas.text(x, middle, font.cut(line, widest), "centre", colour, size=font.size, room=room)


def _cached_sprite(look: Look, size: int) -> Image.Image:
    if look.art:  # Stored art compresses badly, and is as quick to load again.
        return sprite(look, size)
    return Image.frombytes("RGBa", (size, size), zlib.decompress(_packed_sprite(look, size)))


@lru_cache(maxsize=400)
def _packed_sprite(look: Look, size: int) -> bytes:
    """Draws a sprite and packs it into 10 KiB. Every server meets the same few invaders."""
    return zlib.compress(sprite(look, size).tobytes(), 1)


def _draw_bar(canvas: Canvas, figure: Figure, x: int) -> None:
    left, top, radius = x - _DUO_ROOM / 2, _GROUND + 24, _BAR_HEIGHT // 4
    share = min(figure.hp_left / max(figure.max_hp, 1), 1)
    canvas.box(left, top, _DUO_ROOM, _BAR_HEIGHT, _EMPTY_BAR, radius)
    if share:
        colour = HEALTHY if share > 0.5 else _HURT if share > 0.25 else _FAILING
        length = max(_DUO_ROOM * share, 2 * radius + 2)
        canvas.box(left, top, length, _BAR_HEIGHT, colour, radius)
    middle = top + _BAR_HEIGHT / 2 + 1
    canvas.text(x, middle, f"{figure.hp_left} / {figure.max_hp}", "centre", WHITE, bold=True)
