"""Stepping through a stored battle."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import TypeVar
from zlib import crc32

from cachetools import LRUCache
from discord import ButtonStyle

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control
from kaijudex.discord_ui.framework.controls import Button, button
from kaijudex.discord_ui.framework.reply import Drawing, Row
from kaijudex.discord_ui.framework.request import MAX_LIGHT_FILE_BYTES
from kaijudex.discord_ui.framework.text import plain
from kaijudex.discord_ui.shared.cards import BLUE, GREEN, RED, add_list, brief, card
from kaijudex.formats.battle_record import unpacked_size
from kaijudex.language import _, lazy, ngettext, pgettext
from kaijudex.pictures.battles import line_at
from kaijudex.rules.battle_timeline import Frame
from kaijudex.rules.history import BattleSummary
from kaijudex.rules.species import Look
from kaijudex.services import history
from kaijudex.services.battle_excerpts import stored_frames
from kaijudex.wording.battles import headline, what_happened
from kaijudex.wording.history import outcome

T = TypeVar("T")

FRAMES_AT_ONCE = 100

# Reaching a frame of a large battle is costly, and the frames around it then come almost free.
_stretches: LRUCache[object, list[Frame]] = LRUCache(maxsize=32)


class ReplayAction(StrEnum):
    START = "battle.replay"
    STEP = "battle.step"


@control(ReplayAction.START, ReplyMode.PRIVATE)
async def start(request: Request, number: int) -> Reply:
    return await step_to(request, number, 1)


@control(ReplayAction.STEP)
async def step_to(request: Request, number: int, position: int, which_button: int = 0) -> Reply:
    """`which_button` only keeps apart the ids of two buttons that lead to the same step."""
    battle, packed = await request.read(history.battle, number, MAX_LIGHT_FILE_BYTES)
    stretch, index = divmod(min(max(position, 1), battle.arrivals) - 1, FRAMES_AT_ONCE)
    key = (request.actor.server_id, battle, crc32(packed), stretch)
    if (frames := _stretches.get(key)) is None:
        read = partial(stored_frames, skipped=stretch * FRAMES_AT_ONCE, most=FRAMES_AT_ONCE)
        frames = await parse_stored(request, read, number, packed)
        _stretches[key] = frames
    frame = frames[index]
    names = {name for name in (*frame.front, frame.back, frame.step.defeated) if name}
    looks = await request.read(history.invader_looks, names) if battle.invasion else ()
    return _frame_card(battle, frame, looks)


async def parse_stored(
    request: Request, reader: Callable[[bytes], T], number: int, packed: bytes
) -> T:
    """Run a function of a battle's packed arrivals. Large ones are loaded only in their turn."""
    if not packed:
        _battle, packed = await request.run_slowly(history.battle, number)
    return await request.parse(reader, packed, unpacked_size(packed, MAX_LIGHT_FILE_BYTES + 1))


def replay_button(number: int) -> Button:
    return button(
        pgettext("button", "Replay"),
        ReplayAction.START,
        number,
        style=ButtonStyle.primary,
        emoji="▶️",
    )


def _frame_card(battle: BattleSummary, frame: Frame, looks: tuple[Look, ...]) -> Reply:
    is_last = frame.position == battle.arrivals
    title = (
        lazy("Step {number} of {total}") if battle.invasion else lazy("Arrival {number} of {total}")
    )
    embed = card(
        title(number=frame.position, total=battle.arrivals),
        what_happened(frame.step, lambda name: f"**{plain(name)}**"),
        colour=(RED if battle.first_in_line else GREEN) if is_last else BLUE,
        footer=[_("Replay of #{number}", number=str(battle.number)), _("First in, first out")],
    )
    add_list(embed, _("In line: {count}", count=frame.step.waiting), _line(frame), " ← ")
    if is_last:
        ending = outcome(battle) if battle.invasion else headline(battle.first_in_line)
        add_list(embed, pgettext("of a replay", "The end"), [plain(ending, 300)])
    return Reply(embed, [_buttons(battle, frame.position)], image=Drawing(line_at, frame, looks))


def _line(frame: Frame) -> list[str]:
    """Side by side, so that the buttons below stay where they are as the line grows."""
    if frame.back is None:
        return [_("The line is empty.")]
    names = [brief(name) for name in frame.front]
    unseen = frame.step.waiting - len(names)
    if unseen > 1:
        names.append(ngettext("*{count} more*", "*{count} more*", unseen - 1))
    if unseen:
        names.append(brief(frame.back))
    front, back = pgettext("of the line", "front"), pgettext("of the line", "back")
    return [f"`{front}`", *names, f"`{back}`"]


def _buttons(battle: BattleSummary, position: int) -> Row:
    last = battle.arrivals
    targets = [
        (pgettext("button", "First"), 1, ButtonStyle.secondary),
        (pgettext("button", "Back"), position - 1, ButtonStyle.secondary),
        (pgettext("button", "Next"), position + 1, ButtonStyle.primary),
        (pgettext("button", "Last"), last, ButtonStyle.secondary),
    ]
    return [
        button(
            label,
            ReplayAction.STEP,
            battle.number,
            target,
            which_button,
            style=style,
            disabled=target == position or not 1 <= target <= last,
        )
        for which_button, (label, target, style) in enumerate(targets)
    ]
