"""/battle"""

from collections.abc import Callable
from functools import partial

import discord
from discord import app_commands

from kaijudex.discord_ui.features.battles.result import BattleAction, battle_result
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import FormField, form
from kaijudex.formats.battle_record import BattleRecord
from kaijudex.formats.limits import BATTLE_FILE
from kaijudex.language import _, pgettext
from kaijudex.services import battles
from kaijudex.services.battle_excerpts import Excerpt, excerpt_typed, excerpt_upload

NAMES_FIELD = "names"
SAMPLE = "Gezora\nMoguera\nMothra\nGodzilla\nVaran\nMothra"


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


@control(BattleAction.NEW_BATTLE, ReplyMode.PRIVATE)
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
    return form(
        pgettext("form title", "Who arrives, in order?"), [names], BattleAction.TYPED_BATTLE
    )


@control(BattleAction.TYPED_BATTLE, ReplyMode.PUBLIC)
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
