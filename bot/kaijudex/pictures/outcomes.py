"""Who won a server's battles, and which monsters were defeated most."""

from kaijudex.pictures.canvas import BLUE, FAINT_INK, MARGIN, ORANGE, WIDTH, Canvas
from kaijudex.pictures.colours import Colour
from kaijudex.pictures.picture import Picture
from kaijudex.wording.counts import counted, tallies

_NAME_ROOM = 300
_NUMBER_ROOM = 180
_TOP = 140
_ROW = 52


def outcomes(guardians_won: int, space_monsters_won: int, most_defeated: dict[str, int]) -> Picture:
    battles = counted(guardians_won + space_monsters_won, "battle")
    rows = 2 + (len(most_defeated) + 1.5 if most_defeated else 0)
    canvas = Canvas(_TOP + round(_ROW * rows) + MARGIN, "Who holds the line", battles)
    wins = [
        ("Guardians won", guardians_won, BLUE),
        ("Space monsters won", space_monsters_won, ORANGE),
    ]
    _bars(canvas, _TOP, wins)
    alt_text = (
        f"Bar chart of {battles}: the guardians won {guardians_won:,} "
        f"and the space monsters {space_monsters_won:,}."
    )
    if most_defeated:
        heading = f"Most defeated: the top {len(most_defeated)}"
        canvas.text(MARGIN, _TOP + _ROW * 2.9, heading, colour=FAINT_INK)
        labels = canvas.labels(list(most_defeated), _NAME_ROOM)
        bars = zip(labels, most_defeated.values(), strict=True)
        _bars(canvas, _TOP + _ROW * 3.5, [(label, count, FAINT_INK) for label, count in bars])
        alt_text += f" Most defeated: {', '.join(tallies(most_defeated))}."
    return canvas.finish(alt_text)


def _bars(canvas: Canvas, top: float, bars: list[tuple[str, int, Colour]]) -> None:
    left = MARGIN + _NAME_ROOM + 12
    scale = (WIDTH - MARGIN - _NUMBER_ROOM - left) / max(1, *(count for _, count, _ in bars))
    for row, (label, count, colour) in enumerate(bars):
        y, length = top + _ROW * row, max(count * scale, 3)
        canvas.text(left - 12, y + 20, label, "rm")
        canvas.box(left, y, length, 40, colour)
        canvas.text(left + length + 12, y + 20, f"{count:,}")
