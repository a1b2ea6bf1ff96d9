"""Who won a server's battles and invasions, and which monsters were defeated most."""

from kaijudex.language import _, format_number, pgettext
from kaijudex.pictures.canvas import BLUE, FAINT_INK, MARGIN, ORANGE, WIDTH, Canvas, Colour, Picture
from kaijudex.rules.history import Stats
from kaijudex.rules.showing import tallies
from kaijudex.wording.history import who_won

_NAME_ROOM = 300
_LONGEST_NAME = 400
"""Up to this width, a name is made smaller and not cut."""
_NUMBER_ROOM = 180
_TOP = 84
_ROW = 52


def outcomes(stats: Stats) -> Picture:
    groups = {
        pgettext("chart", "Battles won"): [
            (pgettext("chart", "Guardians"), stats.battles.guardians, BLUE),
            (pgettext("chart", "Space monsters"), stats.battles.space_monsters, ORANGE),
        ]
    }
    if any(stats.invasions):
        groups[pgettext("chart", "Invasions won")] = [
            (pgettext("chart", "Defenders"), stats.invasions.guardians, BLUE),
            (pgettext("chart", "Invaders"), stats.invasions.space_monsters, ORANGE),
        ]
    alt_text = [_("Bar chart."), *who_won(stats)]
    if stats.most_defeated:
        groups[pgettext("chart", "Most defeated")] = [
            (*tally, FAINT_INK) for tally in stats.most_defeated
        ]
        names = ", ".join(tallies(dict(stats.most_defeated)))
        alt_text.append(_("Most defeated: {names}.", names=names))
    rows = sum(len(bars) + 1 for bars in groups.values())
    canvas = Canvas(_TOP + _ROW * rows + MARGIN, _("Who holds the line"))
    top = _TOP
    for heading, bars in groups.items():
        canvas.text(MARGIN, top + 26, heading, colour=FAINT_INK, bold=True)
        _bars(canvas, top + _ROW, bars)
        top += _ROW * (len(bars) + 1)
    return canvas.finish(" ".join(alt_text))


def _bars(canvas: Canvas, top: float, bars: list[tuple[str, int, Colour]]) -> None:
    left = MARGIN + _NAME_ROOM + 12
    names, counts, colours = zip(*bars, strict=True)
    scale = (WIDTH - MARGIN - _NUMBER_ROOM - left) / max(1, *counts)
    labels = canvas.labels(names, _LONGEST_NAME)
    for row, (count, colour) in enumerate(zip(counts, colours, strict=True)):
        y, length = top + _ROW * row, max(count * scale, 3)
        canvas.text(left - 12, y + 20, labels[row], "right", room=_NAME_ROOM)
        canvas.box(left, y, length, 40, colour)
        canvas.text(left + length + 12, y + 20, format_number(count))
