"""/pokedex import.

Only what changes the rows reads the file again. Choosing columns works on the draft alone, so it
is quick with the largest file and counts towards no limit.
"""

from dataclasses import replace
from functools import partial

import discord
from discord import app_commands

from kaijudex.discord_ui.features.imports import preview as screens
from kaijudex.discord_ui.features.imports import questions, zips
from kaijudex.discord_ui.features.imports.columns import ROLES, choose_columns, columns_page
from kaijudex.discord_ui.features.imports.ids import ImportAction
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS
from kaijudex.discord_ui.shared.buttons import cancelled, meaning_of
from kaijudex.errors import NextStep, OutOfDate, Refusal
from kaijudex.formats.decoding import code_page_of
from kaijudex.formats.limits import POKEDEX_EXPORT, POKEDEX_FILE
from kaijudex.formats.picture_file import FORMATS, extension_of
from kaijudex.formats.pokedex.choices import USUAL_DEFAULTS, Choices, Draft, Layout, checked_default
from kaijudex.formats.pokedex.reader import PokedexReading, examine_pokedex, is_workbook
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.world_zip import UPLOADED_ZIP
from kaijudex.language import _, lazy
from kaijudex.services.pokedex import art_import, imports, replacing


@slash_command("pokedex import", ReplyMode.PRIVATE)
@app_commands.describe(
    file="A table of names, types and places (workbook, CSV, JSON), or a zip with pictures"
)
async def preview_import(request: Request, file: discord.Attachment) -> Reply:
    """Replace this server's Pokédex, after a preview. Needs Manage Server"""
    replacing.require_permission(request.actor)
    if extension_of(file.filename) in FORMATS:
        raise Refusal(
            _("That file is a picture. To import pictures, put them in a zip."),
            NextStep(lazy("To give one species its picture, use {command}."), "pokedex edit"),
        )
    is_zip = extension_of(file.filename) == "zip"
    may_be_an_export = file.filename.startswith("pokedex") and file.filename.endswith(".csv")
    kind = POKEDEX_EXPORT if may_be_an_export else POKEDEX_FILE
    async with request.download(file, UPLOADED_ZIP if is_zip else kind) as data:
        if archive := await zips.opened(request, data):
            if archive.sheet is None:
                file_id = await zips.hold(request, archive, Draft())
                plan = await request.run_slowly(art_import.plan, file_id, None)
                return zips.preview_pictures(plan, file_id)
            data = archive.sheet
        choices = Choices(encoding=code_page_of(request.interaction.locale.value))
        reading = await _examine(request, data, choices)
        draft = _draft_of(reading, choices)
        if archive:
            file_id = await zips.hold(request, archive, draft)
        else:
            file_id = await request.write(imports.hold_file, data, draft)
        if reading.layout.doubts or reading.layout.doubtful_row:
            return _columns(reading.layout, file_id)
        found = await request.run_slowly(imports.preview, reading, file_id)
        return screens.preview(found, file_id, draft)


@control(ImportAction.PREVIEW)
async def show_preview(request: Request, file_id: int) -> Reply:
    draft = await request.read(imports.held_draft, file_id)
    return await _preview_with(request, file_id, draft.choices)


@control(ImportAction.SKIP_ROWS)
async def skip_rows(request: Request, file_id: int) -> Reply:
    draft = await request.read(imports.held_draft, file_id)
    return await _preview_with(request, file_id, replace(draft.choices, skip_incomplete=True))


@control(ImportAction.CHOOSE_FIXES)
async def choose_fixes(request: Request, file_id: int, first: int, *numbers: int) -> Reply:
    """A menu holds the typos from `first` on, and leaves the others as they are."""
    draft = await request.read(imports.held_draft, file_id)
    fixes = tuple(
        typo
        for number, typo in enumerate(draft.typos)
        if (number in numbers if 0 <= number - first < MAX_OPTIONS else typo in draft.choices.fixes)
    )
    return await _preview_with(request, file_id, replace(draft.choices, fixes=fixes))


@control(ImportAction.SHOW_ROLE)
async def show_role(request: Request, file_id: int, role: int, page: int | None = None) -> Reply:
    draft = await request.read(imports.held_draft, file_id)
    return choose_columns(draft.layout, file_id, meaning_of(role, ROLES), page)


@control(ImportAction.CHOOSE_COLUMNS)
async def set_columns(request: Request, file_id: int, role: int, page: int, *numbers: int) -> Reply:
    """Continents that were chosen on another page stay chosen."""
    draft, changed = await request.read(imports.held_draft, file_id), meaning_of(role, ROLES)
    if changed is Role.CONTINENT:
        shown = columns_page(draft.layout, page).items
        numbers += tuple(c.number for c in draft.layout.columns_of(changed) if c not in shown)
    draft = draft.with_columns(changed, [number - 1 for number in numbers])
    await request.write(imports.revise, file_id, draft)
    if draft.layout.missing:
        return _columns(draft.layout, file_id)
    return choose_columns(draft.layout, file_id, changed, page)


@control(ImportAction.CHOOSE_HEADER)
async def set_header(request: Request, file_id: int, has_header: int) -> Reply:
    draft = await request.read(imports.held_draft, file_id)
    reading, _ = await _read_again(request, file_id, _with_header(draft, bool(has_header)))
    return _columns(reading.layout, file_id)


@control(ImportAction.CHOOSE_HEADER_ROW)
async def set_header_row(request: Request, file_id: int, row: int) -> Reply:
    draft = await request.read(imports.held_draft, file_id)
    choices = _with_header(draft, row != questions.NO_HEADER, row or None)
    return await _preview_with(request, file_id, choices)


@control(ImportAction.CHOOSE_SHEET)
async def set_sheet(request: Request, file_id: int, number: int) -> Reply:
    """The number after the last sheet's stands for them all."""
    draft = await request.read(imports.held_draft, file_id)
    old, sheets = draft.choices, draft.layout.sheets
    choices = Choices(encoding=old.encoding, defaults=old.defaults)
    if number == len(sheets):
        choices = replace(choices, sheet=old.sheet, header_row=old.header_row, all_sheets=True)
    else:
        choices = replace(choices, sheet=meaning_of(number, sheets))
    reading, _ = await _read_again(request, file_id, choices)
    return _columns(reading.layout, file_id)


@control(ImportAction.OPEN_DEFAULTS)
async def open_defaults(request: Request, file_id: int) -> discord.ui.Modal:
    return questions.defaults_form(await request.read(imports.held_draft, file_id), file_id)


@control(ImportAction.SET_DEFAULTS)
async def set_defaults(request: Request, file_id: int) -> Reply:
    draft = await request.read(imports.held_draft, file_id)
    typed = {role: request.form.get(role, "").strip() for role in USUAL_DEFAULTS}
    defaults = {role: checked_default(role, text) for role, text in typed.items() if text}
    return await _preview_with(request, file_id, replace(draft.choices, defaults=defaults))


@control(ImportAction.IMPORT)
async def apply_import(
    request: Request, file_id: int, replaces: int, fix_typos: int, fingerprint: int = 0
) -> Reply:
    draft = await request.read(imports.held_draft, file_id)
    if fingerprint != draft.fingerprint:
        return await _preview_with(request, file_id, draft.choices, screens.CHOICES_CHANGED())
    data = await request.read(imports.held_file, file_id)
    reading = await _examine(request, data, replace(draft.choices, fix_all=bool(fix_typos)))
    # If the bot was upgraded since the preview, it may now read the file differently.
    if reading.obstacle or not draft.is_read_as(reading.layout):
        return await _preview_with(request, file_id, draft.choices)
    try:
        await request.run_slowly(imports.apply, reading, replaces, file_id)
    except OutOfDate:
        return await _preview_with(request, file_id, draft.choices, screens.POKEDEX_CHANGED())
    return screens.imported(len(reading.species), request.actor.user_id)


@control(ImportAction.CANCEL_IMPORT)
async def cancel_import(request: Request, file_id: int) -> Reply:
    await request.write(imports.cancel, file_id)
    return cancelled()


async def _examine(request: Request, data: bytes, choices: Choices) -> PokedexReading:
    examine = partial(examine_pokedex, choices=choices)
    # A workbook's size says nothing of how long it takes.
    run = request.run_in_process if is_workbook(data) else request.parse
    return await run(examine, data)


async def _read_again(
    request: Request, file_id: int, choices: Choices
) -> tuple[PokedexReading, Draft]:
    reading = await _examine(request, await request.read(imports.held_file, file_id), choices)
    draft = _draft_of(reading, choices)
    await request.write(imports.revise, file_id, draft)
    return reading, draft


async def _preview_with(
    request: Request, file_id: int, choices: Choices, warning: str = ""
) -> Reply:
    reading, draft = await _read_again(request, file_id, choices)
    if reading.layout.missing:
        return _columns(reading.layout, file_id)
    found = await request.run_slowly(imports.preview, reading, file_id)
    return screens.preview(found, file_id, draft, warning)


def _draft_of(reading: PokedexReading, choices: Choices) -> Draft:
    return Draft(choices, reading.layout, tuple(typo.written for typo in reading.typos))


def _with_header(draft: Draft, has_header: bool, row: int | None = None) -> Choices:
    old = draft.choices_for_this_sheet
    kept = {role: indexes for role, indexes in old.columns.items() if indexes}
    return replace(
        old, has_header=has_header, header_row=row, columns=kept, skip_incomplete=False, fixes=()
    )


def _columns(layout: Layout, file_id: int) -> Reply:
    """The first question that the reading leaves open, or else the choice of columns."""
    if layout.may_be_a_battle:
        return questions.ask_about_names(file_id)
    if row := layout.doubtful_row:
        return questions.ask_about_header(file_id, row, dict(layout.top_rows).get(row, ""))
    return choose_columns(layout, file_id, next(iter(layout.doubts), Role.NAME), None)
