"""One step of a replay: the queue from front to back, and whoever has just left it."""

from kaijudex.language import _, format_number, ngettext, pgettext
from kaijudex.pictures.canvas import BLUE, FAINT_INK, GREEN, GRID, INK, ORANGE, PAPER, Canvas
from kaijudex.pictures.colours import Colour, mix
from kaijudex.pictures.picture import Picture
from kaijudex.pictures.portraits import sprite
from kaijudex.pictures.portraits.familiar import space_monster_look
from kaijudex.rules.battle import GUARDIANS, guardian_named
from kaijudex.rules.battle_timeline import Frame
from kaijudex.rules.species import Look
from kaijudex.wording.battles import what_happened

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
    """`looks` are those of any who are a world's own invaders."""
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
        deed = (
            pgettext("under a guardian's name", "defeats")
            if step.defeated
            else pgettext("under a guardian's name", "finds nobody")
        )
        canvas.text(_OUTSIDE, 76, deed, "centre", FAINT_INK, size=_NAME_SIZE, room=_DEED_ROOM)
    if step.defeated:
        draw(step.defeated, _OUTSIDE, is_out=True)
    length = ngettext("{count} in line.", "{count} in line.", step.waiting)
    return canvas.finish(f"{what_happened(step)} {length}", *looks)


def _draw_end(canvas: Canvas, x: float, text: str, colour: Colour) -> None:
    """Both arrows point towards the front."""
    canvas.polygon([(x, 38), (x + 20, 26), (x + 20, 50)], colour)
    canvas.text(x + 30, 38, text, colour=colour, bold=True, room=_END_ROOM)
