"""/battle, and stepping through a stored battle."""

from collections.abc import Callable
from functools import partial
from zlib import crc32

import discord
from cachetools import LRUCache
from discord import ButtonStyle, app_commands

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import FormField, button, form
from kaijudex.discord_ui.framework.reply import Drawing, Row
from kaijudex.discord_ui.framework.request import MAX_LIGHT_FILE_BYTES
from kaijudex.discord_ui.framework.text import plain
from kaijudex.discord_ui.shared.battles import battle_result, parse_stored
from kaijudex.discord_ui.shared.buttons import SharedAction
from kaijudex.discord_ui.shared.cards import BLUE, GREEN, RED, add_list, brief, card
from kaijudex.formats.battle_record import BattleRecord
from kaijudex.formats.limits import BATTLE_FILE
from kaijudex.language import _, lazy, ngettext, pgettext
from kaijudex.pictures.battles import line_at
from kaijudex.rules.battles import Frame
from kaijudex.rules.history import BattleSummary
from kaijudex.rules.species import Look
from kaijudex.services import battles, history
from kaijudex.wording.battles import (
    Excerpt,
    excerpt_typed,
    excerpt_upload,
    headline,
    stored_frames,
    what_happened,
)
from kaijudex.wording.history import outcome

NAMES_FIELD = "names"
SAMPLE = "Gezora\nMoguera\nMothra\nGodzilla\nVaran\nMothra"
FRAMES_AT_ONCE = 100
# Reaching a frame of a large battle is costly, and the frames around it then come almost free.
_stretches: LRUCache[object, list[Frame]] = LRUCache(maxsize=32)


@slash_command("battle")
@app_commands.describe(file="One name a line, in order of arrival. Leave it out to type the names")
async def battle(
    request: Request, file: discord.Attachment | None = None
) -> Reply | discord.ui.Modal:
    """Godzilla and Mothra against a line of space monsters"""
    if file is None:
        return await open_form(request)
    read = partial(excerpt_upload, encoding=request.code_page)
    async with request.download(file, BATTLE_FILE) as data:
        return await _fight(request, read, data)


@control(SharedAction.NEW_BATTLE, ReplyMode.PRIVATE)
async def open_form(request: Request) -> discord.ui.Modal:
    names = FormField(
        NAMES_FIELD,
        pgettext("form label", "One name a line"),
        # Translators: at most 100 characters.
        hint=_(
            "Godzilla and Mothra defeat the first in line. Leave this empty to run the example."
        ),
        placeholder=SAMPLE,
        is_required=False,
        is_long=True,
    )
    return form(pgettext("form title", "Who arrives, in order?"), [names], typed_battle)


@control("battle.typed", ReplyMode.PUBLIC)
async def typed_battle(request: Request) -> Reply:
    await request.count_upload()
    typed = request.form.get(NAMES_FIELD, "")
    names = typed if typed.strip() else SAMPLE
    return await _fight(request, excerpt_typed, names.encode(errors="replace"))


async def _fight(
    request: Request, read: Callable[[bytes], tuple[BattleRecord, Excerpt]], data: bytes
) -> Reply:
    record, excerpt = await request.parse(read, data)
    return battle_result(await request.write(battles.store_upload, record), excerpt)


@control(SharedAction.REPLAY, ReplyMode.PRIVATE)
@control("battle.step")
async def step_to(request: Request, number: int, position: int = 1, which_button: int = 0) -> Reply:
    """Shows one step. `which_button` only keeps apart the ids of two that lead to the same one."""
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
    """Lists who is in line, to be shown side by side, so that the buttons below never move."""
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
            step_to,
            battle.number,
            target,
            which_button,
            style=style,
            disabled=target == position or not 1 <= target <= last,
        )
        for which_button, (label, target, style) in enumerate(targets)
    ]
