"""A heat map of how many species of each type live on each continent."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from kaijudex.language import _
from kaijudex.pictures.canvas import (
    BLUE,
    INK,
    MARGIN,
    PAPER,
    TEXT_SIZE,
    WIDTH,
    Canvas,
    Font,
    Picture,
    Point,
    can_draw,
    mix,
)
from kaijudex.rules.showing import shorten, some_of, tallies
from kaijudex.wording.pokedex import continent_name
from kaijudex.wording.types import type_name

MAX_CONTINENTS = 12

_MAX_TYPES = 18
_MAX_WIDE_COLUMNS = 12
_CONTINENT_ROOM = 212
_LEAST_TYPE_ROOM = 80
_TITLE_ROOM = 140
_MAX_ROW = 52
_GAP = 3
_EMPTY = (234, 236, 238)


class Census(NamedTuple):
    """The part of a world that fits the map, largest first."""

    continents: tuple[str, ...]
    types: tuple[str, ...]
    counts: tuple[tuple[int, ...], ...]
    """A row for each continent, with a number for each type."""
    continents_in_all: int
    types_in_all: int


def census(counts: Mapping[str, Mapping[str, int]]) -> Census:
    """Chooses what the map shows, from each continent's number of each type."""
    continents = sorted(counts, key=lambda name: -sum(counts[name].values()))[:MAX_CONTINENTS]
    totals: Counter[str] = Counter()
    for continent in continents:
        totals.update(counts[continent])
    types = [type for type, _count in totals.most_common(_MAX_TYPES)]
    return Census(
        tuple(continent_name(name, counts) for name in continents),
        tuple(map(type_name, types)),
        tuple(tuple(counts[name].get(type, 0) for type in types) for name in continents),
        len(counts),
        len(set[str]().union(*counts.values())),
    )


def world_map(world: Census) -> Picture:
    scope = _scope(world)
    rows, columns, counts = world.continents, world.types, world.counts
    type_widths = map(Font(TEXT_SIZE).width_of, filter(can_draw, world.types))
    row_room = _CONTINENT_ROOM
    column_room = min(max([_LEAST_TYPE_ROOM, *type_widths]), row_room)
    if len(columns) > _MAX_WIDE_COLUMNS and max(map(max, counts)) >= 100:
        # So many columns are too narrow for three digits. There are fewer continents than types.
        rows, columns, counts = columns, rows, tuple(zip(*counts, strict=True))
        row_room, column_room = column_room, row_room
    left, top = MARGIN + row_room + 8, _TITLE_ROOM + column_room
    width = (WIDTH - MARGIN - left) // len(columns)
    height = min(_MAX_ROW, (WIDTH - MARGIN - top) // len(rows))
    canvas = Canvas(top + height * len(rows) + MARGIN, _("Species by continent and type"), scope)
    for index, label in enumerate(canvas.labels(rows, row_room)):
        canvas.text(left - 10, top + height * index + (height - _GAP) / 2, label, "right")
    for index, label in enumerate(canvas.labels(columns, column_room)):
        canvas.upright_text(left + width * index + (width - _GAP) // 2, top - 10, label)
    _draw_cells(canvas, counts, (left, top), width - _GAP, height - _GAP)
    return canvas.finish(
        _(
            "Heat map of species by continent and type. {scope}. {counts}.",
            scope=scope,
            counts=_in_words(world),
        )
    )


def _draw_cells(
    canvas: Canvas, grid: tuple[tuple[int, ...], ...], corner: Point, width: int, height: int
) -> None:
    most = max(map(max, grid))
    widest = "0" * max(len(_short(count)) for counts in grid for count in counts)
    size = Font(TEXT_SIZE).fitting(widest, width - 6).size
    for row, counts in enumerate(grid):
        for column, count in enumerate(counts):
            x, y = corner[0] + (width + _GAP) * column, corner[1] + (height + _GAP) * row
            shade = mix(_EMPTY, BLUE, 0.1 + 0.9 * count / most) if count else _EMPTY
            canvas.box(x, y, width, height, shade)
            if count:
                colour = PAPER if count / most > 0.6 else INK
                canvas.text(
                    x + width / 2, y + height / 2, _short(count), "centre", colour, size=size
                )


def _in_words(world: Census) -> str:
    rows = []
    for continent, counts in zip(world.continents, world.counts, strict=True):
        present = {type: count for type, count in zip(world.types, counts, strict=True) if count}
        commonest = dict(Counter(present).most_common())
        rows.append(f"{shorten(continent, 40)}: {some_of(tallies(commonest), 3)}")
    return "; ".join(rows)


def _scope(world: Census) -> str:
    continents, types = _("All continents"), _("All types")
    if (shown := len(world.continents)) < (total := world.continents_in_all):
        continents = _("Largest {shown} of {total} continents", shown=shown, total=total)
    if (shown := len(world.types)) < (total := world.types_in_all):
        types = _("Largest {shown} of {total} types", shown=shown, total=total)
    return f"{continents} · {types}"


def _short(count: int) -> str:
    """Writes a count in at most three characters, which is what a cell holds."""
    return str(count) if count < 1000 else f"{round(count / 1000)}k"
