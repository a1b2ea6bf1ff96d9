"""/battle"""

from collections.abc import Callable

import discord
from discord import app_commands

from kaijudex.discord_ui.actions.battle import BattleAction
from kaijudex.discord_ui.features.battles import replay
from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered
from kaijudex.discord_ui.screens import battle as screens
from kaijudex.formats.battle_record import BattleRecord
from kaijudex.formats.limits import BATTLE_FILE
from kaijudex.services import battles
from kaijudex.wording.battle_excerpt import Excerpt, excerpt_typed, excerpt_upload


@app_commands.command()
@app_commands.describe(file="One name a line, in order of arrival. Leave it out to type the names")
@answered()
async def battle(
    request: Request, file: discord.Attachment | None = None
) -> Reply | discord.ui.Modal:
    """Godzilla and Mothra against a line of space monsters"""
    if file is None:
        return await open_form(request)
    async with request.download(file, BATTLE_FILE) as data:
        return await _fight(request, excerpt_upload, data)


async def open_form(request: Request) -> discord.ui.Modal:
    return screens.form()


async def typed_battle(request: Request) -> Reply:
    await request.count_upload()
    typed = request.form.get(screens.NAMES_FIELD, "")
    names = typed if typed.strip() else screens.SAMPLE
    return await _fight(request, excerpt_typed, names.encode(errors="replace"))


async def _fight(
    request: Request, read: Callable[[bytes], tuple[BattleRecord, Excerpt]], data: bytes
) -> Reply:
    record, excerpt = await request.parse(read, data)
    return screens.result(await request.write(battles.store_upload, record), excerpt)


COMMANDS: list[SlashCommand] = [battle]
CONTROLS = [
    Control(BattleAction.NEW_BATTLE, open_form, ReplyMode.PRIVATE),
    Control(BattleAction.TYPED_BATTLE, typed_battle, ReplyMode.PUBLIC),
    *replay.CONTROLS,
]
