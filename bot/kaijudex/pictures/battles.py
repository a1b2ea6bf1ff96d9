"""A battle's pictures: its chart, and one step of its replay."""

from itertools import pairwise
from math import ceil, log10
from typing import NamedTuple

from kaijudex.language import _, format_number, ngettext, pgettext
from kaijudex.pictures.canvas import (
    BLUE,
    FAINT_INK,
    GREEN,
    GRID,
    INK,
    MARGIN,
    ORANGE,
    PAPER,
    TEXT_SIZE,
    WIDTH,
    Canvas,
    Colour,
    Font,
    Picture,
    can_draw,
    mix,
)
from kaijudex.pictures.portraits import sprite
from kaijudex.pictures.portraits.genes import space_monster_look
from kaijudex.rules.battles import GUARDIANS, Frame, Outline, Reading, Step, guardian_named
from kaijudex.rules.showing import shorten
from kaijudex.rules.species import Look
from kaijudex.wording.battles import what_happened

_RIGHT = WIDTH - MARGIN
_NAME_ROOM = 230
_BARS_TOP = 200
_MAX_BARS_HEIGHT = 760
_MAX_ROWS_WITH_PORTRAITS = 5
_PORTRAIT = 72
_BEHIND = mix(ORANGE, PAPER, 0.4)
_AREA_TOP, _AREA_BOTTOM = 150, 420


class _Wait(NamedTuple):
    """A space monster's time in line, between two arrivals' indexes."""

    name: str
    start: int
    end: int | None
    guardian: str | None

    def __str__(self) -> str:
        name = shorten(self.name, 30)
        if self.guardian:
            return _("{name} is defeated by {guardian}.", name=name, guardian=self.guardian)
        return _("{name} is still in line.", name=name)


def battle_chart(outline: Outline) -> Picture:
    return _bars(outline.steps) if outline.steps else _lengths(outline.readings)


def _waits(steps: tuple[Step, ...]) -> list[_Wait]:
    """Pairs each space monster with its defeat: the nth to join is the nth to fall."""
    defeats = ((n, guardian_named(s.arrival)) for n, s in enumerate(steps) if s.defeated)
    return [
        _Wait(step.arrival, start, *next(defeats, (None, None)))
        for start, step in enumerate(steps)
        if not guardian_named(step.arrival)
    ]


def _bars(steps: tuple[Step, ...]) -> Picture:
    waits = _waits(steps)
    has_portraits = 0 < len(waits) <= _MAX_ROWS_WITH_PORTRAITS
    row = _PORTRAIT + 4 if has_portraits else min(_MAX_BARS_HEIGHT // max(len(waits), 1), 48)
    bottom = _BARS_TOP + row * max(len(waits), 1)
    canvas = Canvas(bottom + MARGIN, _("First in, first out"))
    _draw_legend(canvas, anyone_waits=steps[-1].waiting > 0)

    size = min(row - 1, TEXT_SIZE)
    labels = canvas.labels([wait.name for wait in waits], _NAME_ROOM, size=size)
    heading = pgettext("chart", "Arrivals")
    names_end = MARGIN + max(canvas.width_of(text, size=size) for text in [*labels, heading])
    left = names_end + (_PORTRAIT + 20 if has_portraits else 20)
    column = (_RIGHT - left) / len(steps)
    xs = [left + column * (index + 0.5) for index in range(len(steps))]
    canvas.text(MARGIN, _BARS_TOP - 36, heading, colour=FAINT_INK, size=size)
    _draw_arrivals(canvas, steps, xs, min(column / 2 - 1, 24), bottom)

    thickness = min(row * 0.8, 42)
    for index, (wait, label) in enumerate(zip(waits, labels, strict=True)):
        y = _BARS_TOP + row * (index + 0.5)
        canvas.text(MARGIN, y, label, size=size)
        if has_portraits:
            portrait = sprite(space_monster_look(wait.name), _PORTRAIT, faces_right=True)
            canvas.paste(portrait, left - _PORTRAIT / 2 - 6, round(y + _PORTRAIT / 2 - 4))
        start, end = xs[wait.start], _RIGHT if wait.end is None else xs[wait.end]
        is_first_left = index == len(waits) - steps[-1].waiting
        colour = GUARDIAN_COLOURS.get(wait.guardian or "", ORANGE if is_first_left else _BEHIND)
        canvas.box(start, y - thickness / 2, end - start, thickness, colour, 8)
        caption = pgettext("chart: first in line", "first") if is_first_left else wait.guardian
        if caption and canvas.width_of(caption, True, size - 4) + 20 <= end - start:
            canvas.text(end - 10, y, caption, "right", PAPER, True, size - 4)
    fates = " ".join(map(str, waits)) or _("No space monster came.")
    if not waits:
        canvas.text(MARGIN, _BARS_TOP + row / 2, fates)
    kind = ngettext("Timeline of {count} arrival.", "Timeline of {count} arrivals.", len(steps))
    return canvas.finish(f"{kind} {fates}")


def _draw_legend(canvas: Canvas, *, anyone_waits: bool) -> None:
    colours = {_("Fell to {guardian}", guardian=n): c for n, c in GUARDIAN_COLOURS.items()}
    if anyone_waits:
        colours[pgettext("chart", "Still in line")] = ORANGE
    swatch, gap = 46, 30
    room = _RIGHT - MARGIN + gap - (swatch + gap) * len(colours)
    size = Font(TEXT_SIZE).fitting("".join(filter(can_draw, colours)), room).size
    x = MARGIN
    for meaning, colour in colours.items():
        canvas.box(x, MARGIN + 62, swatch - 10, 22, colour)
        canvas.text(x + swatch, MARGIN + 72, meaning, colour=FAINT_INK, size=size)
        x += swatch + canvas.width_of(meaning, size=size) + gap


def _draw_arrivals(
    canvas: Canvas, steps: tuple[Step, ...], xs: list[float], radius: float, bottom: int
) -> None:
    """Draws a dot for each space monster, and a disc for each guardian, pale if it met nobody."""
    y = _BARS_TOP - 36
    canvas.line([(xs[0], y), (_RIGHT, y)], GRID)
    for step, x in zip(steps, xs, strict=True):
        if not (guardian := guardian_named(step.arrival)):
            canvas.oval(x, y, min(radius, 7), min(radius, 7), FAINT_INK)
            continue
        colour = GUARDIAN_COLOURS[guardian]
        if step.defeated:
            canvas.line([(x, y), (x, bottom)], mix(colour, PAPER, 0.75))
        canvas.oval(x, y, radius, radius, colour if step.defeated else mix(colour, PAPER, 0.55))
        if radius >= 14:
            canvas.text(x, y, guardian[0], "centre", PAPER, True, 28 if radius >= 20 else 20)


def _lengths(readings: tuple[Reading, ...]) -> Picture:
    arrivals, left_in_line = readings[-1].arrived, readings[-1].waiting
    longest = max(reading.peak for reading in readings)
    summary = _summary(arrivals, left_in_line)
    canvas = Canvas(_AREA_BOTTOM + 70, _("How long the line was"), summary)

    tick = _round_number(longest / 4)
    top = tick * max(ceil(longest / tick), 1)
    left = MARGIN + canvas.width_of(format_number(top)) + 14

    def y_of(waiting: int) -> float:
        return _AREA_BOTTOM - (_AREA_BOTTOM - _AREA_TOP) * waiting / top

    for waiting in range(0, top + 1, tick):
        canvas.line([(left, y_of(waiting)), (_RIGHT, y_of(waiting))], GRID, 2)
        canvas.text(left - 14, y_of(waiting), format_number(waiting), "right", FAINT_INK)
    lengths: list[tuple[float, int]] = [(0, 0)]
    for before, after in pairwise(readings):
        if after.peak > max(before.waiting, after.waiting):
            lengths.append(((before.arrived + after.arrived) / 2, after.peak))
        lengths.append((after.arrived, after.waiting))
    points = [(left + (_RIGHT - left) * n / arrivals, y_of(waiting)) for n, waiting in lengths]
    canvas.polygon([*points, (_RIGHT, _AREA_BOTTOM)], mix(ORANGE, PAPER, 0.78))
    canvas.line(points, ORANGE, 3)
    canvas.oval(*points[-1], 9, 9, ORANGE)
    canvas.text(left, _AREA_BOTTOM + 34, _("First arrival"), colour=FAINT_INK)
    canvas.text(_RIGHT, _AREA_BOTTOM + 34, _("Last arrival"), "right", FAINT_INK)
    kind = _("Chart of the line's length. The longest was {length}.", length=longest)
    return canvas.finish(f"{kind} {summary}")


def _summary(arrivals: int, waiting: int) -> str:
    if waiting:
        return ngettext(
            "{count} arrival, and {waiting} still in line at the end",
            "{count} arrivals, and {waiting} still in line at the end",
            arrivals,
            waiting=waiting,
        )
    return ngettext(
        "{count} arrival, and nobody left at the end",
        "{count} arrivals, and nobody left at the end",
        arrivals,
    )


def _round_number(at_least: float) -> int:
    """Rounds up to 1, 2 or 5, followed by zeros."""
    power: int = 10 ** int(log10(max(at_least, 1)))
    return next(power * digit for digit in (1, 2, 5, 10) if power * digit >= at_least)


GUARDIAN_COLOURS = dict(zip(GUARDIANS, (BLUE, GREEN), strict=True))

_SLOTS = 4
_SLOT = 178
_LEFT = 224
_TOP, _BOTTOM = 76, 296
_SPRITE = 144
_NAME_SIZE = 28
_END_ROOM = 316
_DEED_ROOM = 200
_OUTSIDE = 108
"""The middle of the place before the front, where a guardian's work is shown."""


def line_at(frame: Frame, looks: tuple[Look, ...] = ()) -> Picture:
    """Draws the queue after one arrival. `looks` are those of a world's own invaders."""
    step, guardian = frame.step, guardian_named(frame.step.arrival)
    canvas = Canvas(_BOTTOM + 24)
    right = _LEFT + _SLOTS * _SLOT
    canvas.box(_LEFT - 6, _TOP - 6, right - _LEFT + 12, _BOTTOM - _TOP + 12, GRID, 16)
    front, back = _("Front: dequeue"), _("Back: enqueue")
    _draw_end(canvas, _LEFT, front, GUARDIAN_COLOURS.get(guardian or "", FAINT_INK))
    start_of_back = right - min(canvas.width_of(back, True), _END_ROOM) - 30
    _draw_end(canvas, start_of_back, back, FAINT_INK if guardian else ORANGE)

    shown: list[str | None] = list(frame.front)  # None is the slot that counts the rest.
    if step.waiting > _SLOTS:
        shown = [*frame.front[: _SLOTS - 2], None, frame.back]
    names = list(filter(None, [*shown, step.defeated]))
    labels = dict(zip(names, canvas.labels(names, _SLOT - 16, size=_NAME_SIZE), strict=True))
    own_looks = {look.name: look for look in looks}

    def draw(name: str, x: float, *, is_out: bool = False) -> None:
        look = own_looks.get(name) or space_monster_look(name)
        canvas.paste(sprite(look, _SPRITE, is_out=is_out), x, _BOTTOM - 56)
        canvas.text(x, _BOTTOM - 30, labels[name], "centre", INK, size=_NAME_SIZE)

    for slot in range(_SLOTS):
        x = _LEFT + _SLOT * (slot + 0.5)
        has_just_joined = not guardian and slot == len(shown) - 1
        colour = mix(ORANGE, PAPER, 0.75) if has_just_joined else PAPER
        canvas.box(x - _SLOT / 2 + 3, _TOP, _SLOT - 6, _BOTTOM - _TOP, colour, 12)
        if slot < len(shown) and (name := shown[slot]):
            draw(name, x)
        elif slot < len(shown):
            more = f"+{format_number(step.waiting - _SLOTS + 1)}"
            canvas.text(x, (_TOP + _BOTTOM) / 2, more, "centre", FAINT_INK, True, 36, _SLOT - 16)
    if guardian:
        canvas.text(_OUTSIDE, 38, guardian, "centre", GUARDIAN_COLOURS[guardian], True, 36)
        deed = pgettext("under a guardian's name", "finds nobody")
        if step.defeated:
            deed = pgettext("under a guardian's name", "defeats")
        canvas.text(_OUTSIDE, 76, deed, "centre", FAINT_INK, size=_NAME_SIZE, room=_DEED_ROOM)
    if step.defeated:
        draw(step.defeated, _OUTSIDE, is_out=True)
    length = ngettext("{count} in line.", "{count} in line.", step.waiting)
    return canvas.finish(f"{what_happened(step)} {length}", *looks)


def _draw_end(canvas: Canvas, x: float, text: str, colour: Colour) -> None:
    """Labels one end of the queue, with an arrow towards the front."""
    canvas.polygon([(x, 38), (x + 20, 26), (x + 20, 50)], colour)
    canvas.text(x + 30, 38, text, colour=colour, bold=True, room=_END_ROOM)
