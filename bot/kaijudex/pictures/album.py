"""A page of a member's album: a tile for each species, in colour once it is caught."""

import zlib
from threading import Lock

from cachetools import LRUCache, cached
from PIL import Image, ImageDraw

from kaijudex.language import _, format_number
from kaijudex.pictures.canvas import WHITE, WIDTH, Canvas, Font, Picture, can_draw, mix
from kaijudex.pictures.portraits import shape, sprite
from kaijudex.pictures.portraits.genes import element_of
from kaijudex.rules.showing import shorten, some_of
from kaijudex.rules.species import Look
from kaijudex.rules.world import Progress

MAX_CACHED_BYTES = 6 * 1024 * 1024

_MARGIN = 24
_GAP = 8
_HEADING = 132
_COLUMNS = {4: 12, 6: 24, 8: 40}
"""With the most species for each. Discord would shrink a picture that is taller than wide."""
_LONGEST_NAME = 20
_NAMES_IN_ALT_TEXT = 40
_NIGHT = (30, 30, 54)
_EMPTY = (70, 70, 110)
_SHADOW = (22, 22, 42)
_FAINT = (160, 160, 196)
_GOLD = (255, 208, 72)

Slots = tuple[tuple[Look, bool], ...]
"""Each species' look, and whether it is caught."""


def album_page(place: str, slots: Slots, progress: Progress) -> Picture:
    """Draws up to 60 species. A smaller place has fewer columns, so larger tiles."""
    columns = next((count for count in _COLUMNS if progress.total <= _COLUMNS[count]), 10)
    step = (WIDTH - 2 * _MARGIN + _GAP) // columns
    side, font = step - _GAP, Font(min(step // 5, 30), bold=True)
    rows, row_height = -(-len(slots) // columns), step + font.size + _GAP
    canvas = Canvas(_HEADING + rows * row_height + _MARGIN - _GAP, colour=_NIGHT)
    _draw_heading(canvas, place, progress)
    for index, (look, is_caught) in enumerate(slots):
        x, y = _MARGIN + index % columns * step, _HEADING + index // columns * row_height
        pixels = zlib.decompress(_packed_tile(look, is_caught, side))
        canvas.paste(Image.frombytes("RGB", (side, side), pixels), x + side / 2, y + side)
        if can_draw(name := font.cut(_caption(look.name), step * 5 // 4)):
            colour = _GOLD if look.is_shiny else WHITE if is_caught else _FAINT
            middle = y + (side + row_height - _GAP) / 2 + 1
            canvas.text(x + side / 2, middle, name, "centre", colour, True, font.size, step - 4)
    return canvas.finish(
        _in_words(place, slots, progress), *(look for look, is_caught in slots if is_caught)
    )


def _caption(name: str) -> str:
    """Shortens a name, and drops the signs that no font has, such as ♀ on some hosts."""
    return "".join(one for one in shorten(name, _LONGEST_NAME) if one.isalnum() or can_draw(one))


def _draw_heading(canvas: Canvas, place: str, progress: Progress) -> None:
    caught, total = progress
    count, length = f"{format_number(caught)} / {format_number(total)}", WIDTH - 2 * _MARGIN
    colour = _GOLD if caught == total else WHITE
    canvas.text(WIDTH - _MARGIN, 52, count, "right", colour, True, 52)
    room = length - canvas.width_of(count, True, 52) - _MARGIN
    if can_draw(title := Font(40, True).cut(place, room)):
        canvas.text(_MARGIN, 52, title, "left", colour, True, 52, room)
    canvas.box(_MARGIN, 96, length, 16, _EMPTY, 8)
    if caught:
        canvas.box(_MARGIN, 96, max(length * caught / total, 18), 16, _GOLD, 8)


@cached(LRUCache(MAX_CACHED_BYTES, len), lock=Lock())
def _packed_tile(look: Look, is_caught: bool, side: int) -> bytes:
    """Draws a tile and compresses it. A shiny's has a golden frame."""
    inset = side // 18
    backdrop = mix(element_of(look.types[0]).colours[0], WHITE, 0.6) if is_caught else _EMPTY
    tile, frame = Image.new("RGB", (side, side), _NIGHT), _GOLD if look.is_shiny else None
    corners = (0, 0, side - 1, side - 1)
    ImageDraw.Draw(tile).rounded_rectangle(corners, 2 * inset, backdrop, frame, inset)
    if is_caught:
        creature = sprite(look, side - 2 * inset)
        gap_above = (creature.getbbox() or (0, 0))[1] if look.art else 0
        tile.paste(creature, (inset, inset - gap_above // 2), creature)
    else:
        tile.paste(_SHADOW, (inset, inset), shape(look, side - 2 * inset))
    return zlib.compress(tile.tobytes(), 1)


def _in_words(place: str, slots: Slots, progress: Progress) -> str:
    sentences = [
        _(
            "An album of {place}, with {caught} of {total} species caught. "
            "The rest are silhouettes.",
            place=place,
            **progress._asdict(),
        )
    ]
    if shinies := [look.name for look, _caught in slots if look.is_shiny]:
        sentences.append(_("Shiny: {names}.", names=some_of(shinies, _NAMES_IN_ALT_TEXT)))
    if caught := [look.name for look, is_caught in slots if is_caught]:
        sentences.append(_("In colour: {names}.", names=some_of(caught, _NAMES_IN_ALT_TEXT)))
    return " ".join(sentences)
