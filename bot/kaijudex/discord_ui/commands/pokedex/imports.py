"""/pokedex import and /pokedex reset."""

from functools import partial

import discord
from discord import app_commands

from kaijudex.discord_ui.actions.imports import ImportAction
from kaijudex.discord_ui.commands.general import cancel
from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered
from kaijudex.discord_ui.screens.pokedex import imports as screens
from kaijudex.errors import OutOfDate
from kaijudex.formats.limits import POKEDEX_FILE
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.services.pokedex import imports, replacing


@app_commands.command(name="import")
@app_commands.describe(file="Text or CSV, one Pokémon a line: name,type,continent[,continent...]")
@answered(ReplyMode.PRIVATE)
async def preview_import(request: Request, file: discord.Attachment) -> Reply:
    """Replace this server's Pokédex, after a preview. Needs Manage Server"""
    imports.require_permission(request.actor)
    async with request.download(file, POKEDEX_FILE) as data:
        preview = await _preview(request, data)
        return screens.preview(preview, await request.write(imports.hold_file, data))


async def apply_import(request: Request, file_id: int, replaces: int, fix_typos: int) -> Reply:
    data = await request.read(imports.held_file, file_id)
    reading = await request.parse(partial(read_pokedex, fix_typos=bool(fix_typos)), data)
    try:
        await request.run_slowly(imports.apply, reading.species, replaces, file_id)
    except OutOfDate:
        return screens.preview(await _preview(request, data), file_id, is_afresh=True)
    return screens.imported(len(reading.records), request.actor.user_id)


async def cancel_import(request: Request, file_id: int) -> Reply:
    await request.write(imports.cancel, file_id)
    return await cancel(request)


@app_commands.command()
@answered(ReplyMode.PRIVATE)
async def reset(request: Request) -> Reply:
    """Go back to the bundled Pokédex. Needs Manage Server"""
    return screens.confirm_reset(*await request.read(replacing.own_pokedex))


async def confirm_reset(request: Request, replaces: int) -> Reply:
    await request.run_slowly(replacing.reset, replaces)
    return screens.was_reset(request.actor.user_id)


async def _preview(request: Request, data: bytes) -> imports.Preview:
    return await request.run_slowly(imports.preview, await request.parse(read_pokedex, data))


COMMANDS: list[SlashCommand] = [preview_import, reset]
CONTROLS = [
    Control(ImportAction.IMPORT, apply_import),
    Control(ImportAction.CANCEL_IMPORT, cancel_import),
    Control(ImportAction.RESET_POKEDEX, confirm_reset),
]
