"""/battle"""

from typing import Any, cast

import discord
from discord import app_commands

from kaijudex.discord_ui.actions.battle import BattleAction
from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered
from kaijudex.discord_ui.screens import battle as screens
from kaijudex.formats.limits import BATTLE_FILE
from kaijudex.services import battles
from kaijudex.wording.battle_excerpt import excerpt_upload


@app_commands.command()
@app_commands.describe(file="One name a line, in order of arrival. Leave it out to type the names")
@answered()
async def battle(
    request: Request, file: discord.Attachment | None = None
) -> Reply | discord.ui.Modal:
    """Godzilla and Mothra against a line of space monsters"""
    if file is None:
        return screens.form()
    async with request.download(file, BATTLE_FILE) as data:
        return await _fight(request, data)


async def typed_battle(request: Request) -> Reply:
    await request.count_upload()
    row = cast(dict[str, Any], request.interaction.data)["components"][0]
    return await _fight(request, row["components"][0]["value"].encode(errors="replace"))


async def _fight(request: Request, data: bytes) -> Reply:
    record, excerpt = await request.parse(excerpt_upload, data)
    return screens.result(await request.write(battles.store_upload, record), excerpt)


COMMANDS: list[SlashCommand] = [battle]
CONTROLS = [Control(BattleAction.TYPED_BATTLE, typed_battle, ReplyMode.PUBLIC)]
