"""/pokedex import, /pokedex reset and /pokedex undo."""

import io
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

import discord
from discord import app_commands

from kaijudex.discord_ui.features.imports import preview as screens
from kaijudex.discord_ui.features.imports import questions
from kaijudex.discord_ui.features.imports.questions import NO_HEADER, ImportAction, open_question
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS
from kaijudex.discord_ui.framework.text import command, mention, plain
from kaijudex.discord_ui.shared.buttons import SharedAction, confirmation, meaning_of, undo_button
from kaijudex.discord_ui.shared.cards import AMBER, card, notice
from kaijudex.errors import FileRefused, NextStep, OutOfDate, Refusal
from kaijudex.formats.limits import POKEDEX_EXPORT, POKEDEX_FILE
from kaijudex.formats.picture_file import FORMATS, extension_of
from kaijudex.formats.pokedex.choices import USUAL_DEFAULTS, Choices, Draft, checked_default
from kaijudex.formats.pokedex.reader import PokedexReading, examine_pokedex, is_workbook
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.world_zip import UPLOADED_ZIP, WorldZip, naming_file, open_zip
from kaijudex.language import _, lazy, ngettext, pgettext
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.services import imports, worlds
from kaijudex.services.pokedex import find_species, find_type
from kaijudex.wording.imports import art_leaves, undo_summary

# The dispatcher gives up after two minutes.
_MAX_ZIP_SECONDS = 90
_SECONDS_BETWEEN_EDITS = 2


@slash_command("pokedex import", ReplyMode.PRIVATE)
@app_commands.describe(
    file="A table of names, types and places (workbook, CSV, JSON), or a zip with pictures"
)
async def preview_import(request: Request, file: discord.Attachment) -> Reply:
    """Replace this server's Pokédex, after a preview. Needs Manage Server"""
    worlds.require_permission(request.actor)
    if extension_of(file.filename) in FORMATS:
        raise Refusal(
            _("That file is a picture. To import pictures, put them in a zip."),
            NextStep(lazy("To give one species its picture, use {command}."), "pokedex edit"),
        )
    is_zip = extension_of(file.filename) == "zip"
    may_be_an_export = file.filename.startswith("pokedex") and file.filename.endswith(".csv")
    kind = POKEDEX_EXPORT if may_be_an_export else POKEDEX_FILE
    async with request.download(file, UPLOADED_ZIP if is_zip else kind) as data:
        choices, name = Choices(encoding=request.code_page), None
        if archive := await _open_zip(request, data, choices):
            if len(archive.sheets) != 1:
                file_id = await _hold_zip(request, archive, Draft(choices))
                if archive.sheets:
                    return questions.ask_about_file(list(archive.sheets), file_id)
                async with _dropping_if_refused(request, file_id):
                    found = await request.run_slowly(imports.preview, None, file_id)
                return screens.preview_pictures(found, file_id)
            [(name, data)] = archive.sheets.items()
        with naming_file(name):
            reading = await _examine(request, data, choices)
        draft = _draft_of(reading, choices)
        if archive:
            file_id = await _hold_zip(request, archive, draft)
        else:
            file_id = await request.write(imports.hold_file, data, draft)
        if question := open_question(reading.layout, file_id):
            return question
        if reading.layout.guessed:
            return questions.choose_columns(reading.layout, file_id, reading.layout.guessed[0])
        async with _dropping_if_refused(request, file_id):
            found = await _proposal(request, reading, file_id, choices)
        return screens.preview(reading, found, file_id, draft)


@control(ImportAction.PREVIEW)
async def show_preview(request: Request, file_id: int) -> Reply:
    return await _preview_with(request, file_id)


@control(ImportAction.CHOOSE_FILE)
async def set_file(request: Request, file_id: int, number: int) -> Reply:
    await request.run_slowly(imports.choose_file, file_id, number)
    return await _preview_with(request, file_id)


@control(ImportAction.SKIP_ROWS)
async def skip_rows(request: Request, file_id: int) -> Reply:
    return await _preview_with(request, file_id, skip_incomplete=True)


@control(ImportAction.CHOOSE_FIXES)
async def choose_fixes(request: Request, file_id: int, first: int, *numbers: int) -> Reply:
    """Takes the fixes chosen in the menu that starts at `first`, and keeps other menus' choices."""
    draft = await request.read(imports.held_draft, file_id)
    fixes = tuple(
        typo
        for number, typo in enumerate(draft.typos)
        if (number in numbers if 0 <= number - first < MAX_OPTIONS else typo in draft.choices.fixes)
    )
    return await _preview_with(request, file_id, fixes=fixes)


@control(ImportAction.CHOOSE_HEADER_ROW)
async def set_header_row(request: Request, file_id: int, row: int) -> Reply:
    """Takes that row for the header, or none, and then asks for the columns."""
    old = (await request.read(imports.held_draft, file_id)).choices_for_this_sheet
    kept = {role: indexes for role, indexes in old.columns.items() if indexes}
    choices = replace(old, columns=kept, skip_incomplete=False, fixes=())
    choices = replace(choices, has_header=row != NO_HEADER, header_row=row or None)
    return await _columns_with(request, file_id, choices)


@control(ImportAction.CHOOSE_SHEET)
async def set_sheet(request: Request, file_id: int, number: int) -> Reply:
    """Reads another sheet. The number after the last sheet's stands for them all."""
    draft = await request.read(imports.held_draft, file_id)
    old, sheets = draft.choices, draft.layout.sheets
    choices = Choices(encoding=old.encoding, defaults=old.defaults)
    if number == len(sheets):
        choices = replace(choices, sheet=old.sheet, header_row=old.header_row, all_sheets=True)
    else:
        choices = replace(choices, sheet=meaning_of(number, sheets))
    return await _columns_with(request, file_id, choices)


@control(ImportAction.SET_DEFAULTS)
async def set_defaults(request: Request, file_id: int) -> Reply:
    typed = {role: request.form.get(role, "").strip() for role in USUAL_DEFAULTS}
    defaults = {role: checked_default(role, text) for role, text in typed.items() if text}
    return await _preview_with(request, file_id, defaults=defaults)


@control(ImportAction.ACCEPT_RENAMES)
async def accept_renames(request: Request, file_id: int) -> Reply:
    found = await _as_previewed(request, file_id)
    renames = {**found.renames, **found.likely_renames}
    return await _preview_with(request, file_id, renames=renames)


@control(ImportAction.CHOOSE_RENAMES)
async def choose_renames(request: Request, file_id: int, *numbers: int) -> Reply:
    """Takes the renames chosen in the menu, and keeps those that it had no room for."""
    found = await _as_previewed(request, file_id)
    offered = screens.renames_in_menu(found)
    pairs = [pair for pair in found.renames.items() if pair not in offered.values()]
    pairs += [pair for number, pair in offered.items() if number in numbers]
    return await _preview_with(request, file_id, renames=dict(pairs))


@control(ImportAction.PAIR)
async def pair(request: Request, file_id: int) -> Reply:
    """Takes a species that leaves and one that arrives for the same one."""
    found = await _as_previewed(request, file_id)
    old = find_species(found.old, request.form.get("old", "")).name
    new = find_species(found.world, request.form.get("new", "")).name
    if found.world.species(old) or found.old.species(new):
        raise Refusal(
            _("Give a species that the file lacks, and a name that the Pokédex does not have yet.")
        )
    renames = {before: after for before, after in found.renames.items() if after != new}
    return await _preview_with(request, file_id, renames=renames | {old: new})


@control(ImportAction.SHOW_TYPE)
async def show_type(request: Request, file_id: int, type: int) -> Reply:
    world = (await _as_previewed(request, file_id)).world
    return questions.ask_about_type(world.type(find_type(world, type).name), file_id)


@control(ImportAction.SET_TYPE)
async def set_type(request: Request, file_id: int, type: int, standard: int) -> Reply:
    draft = await request.read(imports.held_draft, file_id)
    found = await _as_previewed(request, file_id)
    chosen = {find_type(found.world, type).name: meaning_of(standard, STANDARD_TYPES)}
    return await _preview_with(request, file_id, plays_as={**draft.choices.plays_as, **chosen})


@control(ImportAction.IMPORT)
async def import_file(
    request: Request, file_id: int, replaces: int, fixes: int, fingerprint: int, adds: int = 0
) -> Reply:
    """Imports the held file, or shows its preview again if that is no longer true."""
    draft = await request.read(imports.held_draft, file_id)
    if fingerprint != draft.fingerprint:
        return await _preview_with(request, file_id, screens.CHOICES_CHANGED())
    data = await request.run_slowly(imports.held_file, file_id)
    reading = await _examine(request, data, replace(draft.choices, fix_all=bool(fixes)))
    if reading.obstacle or reading.layout.doubtful_row:
        return await _preview_with(request, file_id)
    found = await _proposal(request, reading, file_id, draft.choices)
    if adds:  # The types play as the preview said.
        choices = replace(draft.choices, adds=True, plays_as=found.world.plays_as)
        found = await _proposal(request, reading, file_id, choices)
    try:
        await request.run_slowly(imports.apply, found.world, replaces, file_id, found.renames)
    except OutOfDate:
        return await _preview_with(request, file_id, screens.POKEDEX_CHANGED())
    news = ngettext(
        "{member} imported **{count} species**.",
        "{member} imported **{count} species**.",
        len(reading.species),
        member=mention(request.actor.user_id),
    )
    title = _("The Pokédex has grown") if adds else _("A new Pokédex")
    return screens.announced(pgettext("the Pokédex", "Imported."), title, news)


@control(ImportAction.ADD)
async def add_to_world(request: Request, file_id: int, replaces: int, fingerprint: int) -> Reply:
    return await import_file(request, file_id, replaces, 0, fingerprint, adds=True)


@control(ImportAction.IMPORT_PICTURES)
async def import_pictures(request: Request, file_id: int, replaces: int) -> Reply:
    await request.read(imports.held_draft, file_id)
    found = await request.run_slowly(imports.preview, None, file_id)
    if found.replaces != replaces:
        return screens.preview_pictures(found, file_id, screens.POKEDEX_CHANGED())
    await request.run_slowly(imports.apply, found.world, replaces, file_id)
    count = len(found.pictured)
    return notice(
        ngettext("Stored {count} picture.", "Stored {count} pictures.", count), [undo_button()]
    )


async def _as_previewed(request: Request, file_id: int) -> imports.Proposal:
    choices = (await request.read(imports.held_draft, file_id)).choices
    reading = await _examine(request, await request.run_slowly(imports.held_file, file_id), choices)
    return await _proposal(request, reading, file_id, choices)


async def _proposal(
    request: Request, reading: PokedexReading, file_id: int, choices: Choices
) -> imports.Proposal:
    """Works out what the import would do, and refuses a file or a world too large for Discord."""
    if imports.is_huge(reading.species):
        await request.run_slowly(imports.drop, file_id)
    else:
        found = await request.run_slowly(imports.preview, reading, file_id, choices)
        if not imports.is_huge(found.world.all_species):
            return found
    raise FileRefused(
        _(
            "That would pass Discord's limit of {species} species, or of {habitats} habitats in "
            "all. Shorten the file, or ask the host to import it with the kaijudex command line.",
            species=imports.MAX_QUICK_SPECIES,
            habitats=imports.MAX_QUICK_HABITATS,
        )
    )


@asynccontextmanager
async def _dropping_if_refused(request: Request, file_id: int) -> AsyncIterator[None]:
    """Lets go of a held file whose first preview is refused, since no button leads to it."""
    try:
        yield
    except FileRefused:
        await request.run_slowly(imports.drop, file_id)
        raise


async def _examine(request: Request, data: bytes, choices: Choices) -> PokedexReading:
    examine = partial(examine_pokedex, choices=choices)
    # A workbook's size says nothing of how long it takes.
    run = request.run_in_process if is_workbook(data) else request.parse
    return await run(examine, data)


async def _read_again(
    request: Request, file_id: int, choices: Choices
) -> tuple[PokedexReading, Draft]:
    reading = await _examine(request, await request.run_slowly(imports.held_file, file_id), choices)
    draft = _draft_of(reading, choices)
    await request.write(imports.revise, file_id, draft)
    return reading, draft


async def _preview_with(request: Request, file_id: int, warning: str = "", **changes: Any) -> Reply:
    """Shows the preview, or the next question, after these changes to the choices."""
    choices = replace((await request.read(imports.held_draft, file_id)).choices, **changes)
    reading, draft = await _read_again(request, file_id, choices)
    if question := open_question(reading.layout, file_id):
        return question
    found = await _proposal(request, reading, file_id, choices)
    return screens.preview(reading, found, file_id, draft, warning)


async def _columns_with(request: Request, file_id: int, choices: Choices) -> Reply:
    """Reads the file again, and asks for the type's column, or if it has one, the continents'."""
    layout = (await _read_again(request, file_id, choices))[0].layout
    role = Role.CONTINENT if Role.TYPE in layout.filled else Role.TYPE
    return open_question(layout, file_id) or questions.choose_columns(layout, file_id, role)


def _draft_of(reading: PokedexReading, choices: Choices) -> Draft:
    return Draft(choices, reading.layout, tuple(typo.written for typo in reading.typos))


async def _open_zip(request: Request, data: bytes, choices: Choices) -> WorldZip | None:
    opening = partial(open_zip, io.BytesIO(data), _MAX_ZIP_SECONDS, choices)
    return await request.run_slowly(lambda *_: opening()) if data.startswith(b"PK") else None


async def _hold_zip(request: Request, archive: WorldZip, draft: Draft) -> int:
    """Stores the pictures a few at a time, so that other servers' slow work runs in between."""
    file_id, shown_at = await request.run_slowly(imports.hold_zip, archive, draft), monotonic()
    while archive.done < archive.total:
        if monotonic() - shown_at >= _SECONDS_BETWEEN_EDITS:
            line = _("Reading pictures: {done} of {total}…", done=archive.done, total=archive.total)
            await request.show_progress(line)
            shown_at = monotonic()
        await request.run_slowly(imports.hold_more, archive, file_id)
    return file_id


@slash_command("pokedex undo", ReplyMode.PRIVATE)
@control(SharedAction.UNDO)
async def ask_to_undo(request: Request) -> Reply:
    """Take back the latest import, reset or removal. Needs Manage Server"""
    change, kept_id = await request.run_slowly(imports.preview_undo)
    embed = card(
        _("Put the earlier Pokédex back?"),
        undo_summary(change.world),
        colour=AMBER,
        footer=[_("Members keep their monsters"), _("A second undo takes this back")],
    )
    screens.add_changes(embed, _("Changes"), change)
    label = pgettext("button", "Put it back")
    return Reply(embed, [confirmation(label, confirm_undo, kept_id, change.replaces)])


@control("import.undo_confirmed")
async def confirm_undo(request: Request, kept_id: int, replaces: int) -> Reply:
    await request.run_slowly(imports.undo, kept_id, replaces)
    news = _("{member} put it back.", member=mention(request.actor.user_id))
    receipt = pgettext("the Pokédex", "Undone.")
    return screens.announced(receipt, _("The earlier Pokédex is back"), news)


@slash_command("pokedex reset", ReplyMode.PRIVATE)
async def reset(request: Request) -> Reply:
    """Go back to the bundled Pokédex. Needs Manage Server"""
    world = await request.read(imports.own_world)
    size, version, pictures = len(world), world.version, world.pictured
    embed = card(
        _("Go back to the bundled Pokédex?"),
        ngettext(
            "This removes the server's own {count} species. To keep a copy, use {command} first.",
            "This removes the server's own {count} species. To keep a copy, use {command} first.",
            size,
            command=command("pokedex export") + (" `art:True`" if pictures else ""),
        ),
        plain(art_leaves(pictures), 250) if pictures else "",
        colour=AMBER,
        footer=[_("Members keep their monsters")],
    )
    return Reply(embed, [confirmation(pgettext("button", "Reset"), confirm_reset, version)])


@control("import.reset")
async def confirm_reset(request: Request, replaces: int) -> Reply:
    await request.run_slowly(imports.reset, replaces)
    news = _("{member} reset the Pokédex.", member=mention(request.actor.user_id))
    receipt = pgettext("the Pokédex", "Reset.")
    return screens.announced(receipt, _("The bundled Pokédex is back"), news)
