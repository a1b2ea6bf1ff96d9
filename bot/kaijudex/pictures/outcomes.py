"""Who won a server's battles and invasions, and which monsters were defeated most."""

from kaijudex.pictures.canvas import BLUE, FAINT_INK, MARGIN, ORANGE, WIDTH, Canvas
from kaijudex.pictures.colours import Colour
from kaijudex.pictures.picture import Picture
from kaijudex.rules.history import Stats
from kaijudex.wording.counts import tallies
from kaijudex.wording.history import who_won

_NAME_ROOM = 300
_NUMBER_ROOM = 180
_TOP = 84
_ROW = 52


def outcomes(stats: Stats) -> Picture:
    groups = {
        "Battles won": [
            ("Guardians", stats.battles.guardians, BLUE),
            ("Space monsters", stats.battles.space_monsters, ORANGE),
        ]
    }
    if any(stats.invasions):
        groups["Invasions won"] = [
            ("Defenders", stats.invasions.guardians, BLUE),
            ("Invaders", stats.invasions.space_monsters, ORANGE),
        ]
    alt_text = ["Bar chart.", *who_won(stats)]
    if stats.most_defeated:
        groups["Most defeated"] = [(*tally, FAINT_INK) for tally in stats.most_defeated]
        alt_text.append(f"Most defeated: {', '.join(tallies(dict(stats.most_defeated)))}.")
    rows = sum(len(bars) + 1 for bars in groups.values())
    canvas = Canvas(_TOP + _ROW * rows + MARGIN, "Who holds the line")
    top = _TOP
    for heading, bars in groups.items():
        canvas.text(MARGIN, top + 26, heading, colour=FAINT_INK, bold=True)
        _bars(canvas, top + _ROW, bars)
        top += _ROW * (len(bars) + 1)
    return canvas.finish(" ".join(alt_text))


def _bars(canvas: Canvas, top: float, bars: list[tuple[str, int, Colour]]) -> None:
    left = MARGIN + _NAME_ROOM + 12
    scale = (WIDTH - MARGIN - _NUMBER_ROOM - left) / max(1, *(count for _, count, _ in bars))
    labels = canvas.labels([name for name, _, _ in bars], _NAME_ROOM)
    for row, (_, count, colour) in enumerate(bars):
        y, length = top + _ROW * row, max(count * scale, 3)
        canvas.text(left - 12, y + 20, labels[row], "rm")
        canvas.box(left, y, length, 40, colour)
        canvas.text(left + length + 12, y + 20, f"{count:,}")
