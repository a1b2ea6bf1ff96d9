"""A heat map of how many Pokémon of each type live on each continent."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from kaijudex.pictures.canvas import BLUE, INK, MARGIN, MAX_SHOWN, PAPER, WIDTH, Canvas
from kaijudex.pictures.colours import mix
from kaijudex.pictures.picture import Picture
from kaijudex.rules.safe_text import shorten
from kaijudex.rules.species import capitalised
from kaijudex.wording.counts import some_of, tallies

MAX_TYPES = 18

_CONTINENT_ROOM = 204
_TYPE_ROOM = 130
_TOP = 130 + _TYPE_ROOM + 10
_ROW = 52
_GAP = 3
_COUNT_SIZES = (30, 26, 22, 18)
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
    """`counts` gives each continent's number of each type."""
    continents = sorted(counts, key=lambda name: -sum(counts[name].values()))[:MAX_SHOWN]
    totals: Counter[str] = Counter()
    for continent in continents:
        totals.update(counts[continent])
    types = [type for type, _ in totals.most_common(MAX_TYPES)]
    return Census(
        tuple(continents),
        tuple(map(capitalised, types)),
        tuple(tuple(counts[name].get(type, 0) for type in types) for name in continents),
        len(counts),
        len(set[str]().union(*counts.values())),
    )


def world_map(world: Census) -> Picture:
    scope = (
        f"{_share(len(world.continents), world.continents_in_all, 'continents')}, "
        f"{_share(len(world.types), world.types_in_all, 'types')}"
    ).capitalize()
    height = _TOP + _ROW * len(world.continents) + MARGIN
    canvas = Canvas(height, "Pokémon by continent and type", scope)
    left = MARGIN + _CONTINENT_ROOM + 8
    column = (WIDTH - MARGIN - left) // len(world.types)
    for row, label in enumerate(canvas.labels(world.continents, _CONTINENT_ROOM)):
        canvas.text(left - 10, _TOP + _ROW * row + (_ROW - _GAP) / 2, label, "rm")
    for index, label in enumerate(canvas.labels(world.types, _TYPE_ROOM)):
        canvas.upright_text(left + column * index + (column - _GAP) // 2, _TOP - 10, label)
    _draw_cells(canvas, world, left, column)
    return canvas.finish(f"Heat map of Pokémon by continent and type. {scope}. {_in_words(world)}.")


def _draw_cells(canvas: Canvas, world: Census, left: int, column: int) -> None:
    most = max(map(max, world.counts))
    width, height = column - _GAP, _ROW - _GAP
    widest = "0" * max(len(_short(count)) for counts in world.counts for count in counts)
    fitting = (size for size in _COUNT_SIZES if canvas.width_of(widest, size=size) < width)
    size = next(fitting, _COUNT_SIZES[-1])
    for row, counts in enumerate(world.counts):
        for index, count in enumerate(counts):
            x, y = left + column * index, _TOP + _ROW * row
            canvas.box(x, y, width, height, mix(_EMPTY, BLUE, count and 0.1 + 0.9 * count / most))
            if count:
                colour = PAPER if count / most > 0.6 else INK
                canvas.text(x + width / 2, y + height / 2, _short(count), "mm", colour, size=size)


def _in_words(world: Census) -> str:
    rows = []
    for continent, counts in zip(world.continents, world.counts, strict=True):
        commonest = dict((+Counter(dict(zip(world.types, counts, strict=True)))).most_common())
        rows.append(f"{shorten(continent, 40)}: {some_of(tallies(commonest), 3)}")
    return "; ".join(rows)


def _share(shown: int, total: int, plural: str) -> str:
    return f"all {plural}" if shown == total else f"largest {shown} of {total:,} {plural}"


def _short(count: int) -> str:
    """At most three characters, which is what a cell holds."""
    return str(count) if count < 1000 else f"{round(count / 1000)}k"
