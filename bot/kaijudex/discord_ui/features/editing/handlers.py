"""/pokedex edit and /pokedex remove. The services check for a manager at every step."""

import discord
from discord import app_commands

from kaijudex.discord_ui.features.editing import forms, screens
from kaijudex.discord_ui.features.editing.screens import EditAction
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.shared import autocomplete
from kaijudex.formats.picture_file import PICTURE_FILE, Upload
from kaijudex.language import _
from kaijudex.services.pokedex import art, editing, replacing
from kaijudex.services.pokedex.editing import Reference, Unknown


@slash_command("pokedex edit", ReplyMode.PRIVATE)
@app_commands.describe(
    name="The species, or the name of a new one", picture="Its new picture: PNG, JPEG, WebP or GIF"
)
@app_commands.autocomplete(name=autocomplete.pokemon)
async def edit(request: Request, name: str, picture: discord.Attachment | None = None) -> Reply:
    """Correct or add one species. Needs Manage Server"""
    if picture:
        name = (await request.read(editing.get, name)).species.name
        async with request.download(picture, PICTURE_FILE) as data:
            await request.run_slowly(art.set_picture, name, Upload(picture.filename, data))
        return screens.editor(await request.read(editing.get, name), _("✅ Saved the picture."))
    found = await request.read(editing.find, name)
    return screens.offer_to_add(found) if isinstance(found, Unknown) else screens.editor(found)


@control(EditAction.EDIT)
async def edit_instead(request: Request, number: int, checksum: int) -> Reply:
    return screens.editor(await request.read(editing.get, Reference(number, checksum)))


@control(EditAction.REMOVE_PICTURE)
async def remove_picture(request: Request, number: int, checksum: int) -> Reply:
    name = (await request.read(editing.get, Reference(number, checksum))).species.name
    await request.run_slowly(art.set_picture, name, None)
    return screens.editor(await request.read(editing.get, name), _("✅ Removed the picture."))


@control(EditAction.OPEN_FORM)
async def open_form(request: Request, number: int, checksum: int, details: int) -> discord.ui.Modal:
    found = await request.read(editing.get, Reference(number, checksum))
    return forms.edit_form(found, part=details)


@control(EditAction.SAVE)
async def save(request: Request, number: int, checksum: int) -> Reply:
    texts = forms.texts_from(request.form)
    return screens.saved(await request.write(editing.save, Reference(number, checksum), texts))


@control(EditAction.FIX_TYPO)
async def fix_typo(request: Request, number: int, checksum: int, written: int) -> Reply:
    reference = Reference(number, checksum)
    return screens.saved(await request.write(editing.fix_typo, reference, written))


@control(EditAction.OPEN_ADD_FORM)
async def open_add_form(request: Request) -> discord.ui.Modal:
    replacing.require_permission(request.actor)
    return forms.add_form(screens.offered_name(request.interaction.message))


@control(EditAction.ADD)
async def add(request: Request) -> Reply:
    return screens.saved(await request.write(editing.save, None, forms.texts_from(request.form)))


@slash_command("pokedex remove", ReplyMode.PRIVATE)
@app_commands.describe(name="The species")
@app_commands.autocomplete(name=autocomplete.pokemon)
async def remove(request: Request, name: str) -> Reply:
    """Remove one species from this server's Pokédex. Needs Manage Server"""
    return screens.confirm_removal(await request.read(editing.get, name))


@control(EditAction.ASK_TO_REMOVE)
async def ask_to_remove(request: Request, number: int, checksum: int) -> Reply:
    return screens.confirm_removal(await request.read(editing.get, Reference(number, checksum)))


@control(EditAction.REMOVE)
async def confirm_removal(request: Request, number: int, checksum: int) -> Reply:
    return screens.removed(await request.write(editing.remove, Reference(number, checksum)))
