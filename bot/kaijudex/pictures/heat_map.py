"""How many Pokémon of each type live on each continent."""

from kaijudex.pictures.canvas import BLUE, INK, MARGIN, MAX_SHOWN, PAPER, WIDTH, Canvas, Colour
from kaijudex.pictures.picture import Picture
from kaijudex.rules.pokedex import Pokedex
from kaijudex.wording.reports import some_of, tallies

_CONTINENT_ROOM = 220
_TYPE_ROOM = 140
_TOP = 130 + _TYPE_ROOM + 10
_ROW = 56
_GAP = 4
_EMPTY = (234, 236, 238)


def heat_map(pokedex: Pokedex) -> Picture:
    continents = sorted(pokedex.continents.values(), key=lambda c: -c.total)[:MAX_SHOWN]
    types = sorted(pokedex.types, key=lambda type: -sum(c.types.get(type, 0) for c in continents))[
        :MAX_SHOWN
    ]
    scope = (
        f"{_share(len(continents), len(pokedex.continents), 'continents')}, "
        f"{_share(len(types), len(pokedex.types), 'types')}"
    ).capitalize()
    canvas = Canvas(_TOP + _ROW * len(continents) + MARGIN, "Pokémon by continent and type", scope)

    left = MARGIN + _CONTINENT_ROOM + 12
    column = (WIDTH - MARGIN - left) // len(types)
    names = canvas.labels([continent.name for continent in continents], _CONTINENT_ROOM)
    for index, label in enumerate(canvas.labels(types, _TYPE_ROOM)):
        canvas.upright_text(left + column * index + (column - _GAP) // 2, _TOP - 10, label)
    most = max(continent.types.get(type, 1) for continent in continents for type in types)
    for row, (continent, name) in enumerate(zip(continents, names, strict=True)):
        y = _TOP + _ROW * row
        middle = y + (_ROW - _GAP) / 2
        canvas.text(left - 12, middle, name, "rm")
        for index, type in enumerate(types):
            x, count = left + column * index, continent.types.get(type, 0)
            canvas.box(x, y, column - _GAP, _ROW - _GAP, _shade(count / most))
            if count:
                colour = PAPER if count / most > 0.6 else INK
                canvas.text(x + (column - _GAP) / 2, middle, _short(count), "mm", colour)

    rows = (f"{c.name}: {some_of(tallies(c.types), 3)}" for c in continents)
    return canvas.finish(f"Heat map of Pokémon by continent and type. {scope}. {'; '.join(rows)}.")


def _share(shown: int, total: int, plural: str) -> str:
    return f"all {plural}" if shown == total else f"largest {shown} of {total} {plural}"


def _shade(strength: float) -> Colour:
    weight = strength and 0.1 + 0.9 * strength
    red, green, blue = (round(a + (b - a) * weight) for a, b in zip(_EMPTY, BLUE, strict=True))
    return red, green, blue


def _short(count: int) -> str:
    """At most three characters, which is what a cell holds."""
    return str(count) if count < 1000 else f"{round(count / 1000)}k"
