"""What an import asks: which column has which role, where the header is, and what fills gaps.

Choosing columns works on the draft alone, so it is quick with the largest file and counts towards
no limit.
"""

from collections.abc import Sequence
from enum import StrEnum

import discord
from discord import ButtonStyle, Embed

from kaijudex.discord_ui.framework import Reply, Request, control
from kaijudex.discord_ui.framework.controls import (
    MAX_OPTIONS,
    Button,
    FormField,
    button,
    form,
    menu,
    option,
)
from kaijudex.discord_ui.framework.reply import Row
from kaijudex.discord_ui.framework.text import command, plain
from kaijudex.discord_ui.shared import cards
from kaijudex.discord_ui.shared.buttons import cancelled, meaning_of
from kaijudex.formats.pokedex.choices import USUAL_DEFAULTS, Column, Layout
from kaijudex.formats.pokedex.reader import TO_BATTLE
from kaijudex.formats.pokedex.roles import REQUIRED_ROLES, Role
from kaijudex.language import _, lazy, pgettext
from kaijudex.rules.elements import STANDARD_TYPES, Type, plays_as
from kaijudex.rules.names import MAX_NAME_LENGTH, fingerprint
from kaijudex.rules.showing import Paging
from kaijudex.services import imports
from kaijudex.wording.imports import columns_for
from kaijudex.wording.types import type_name


class ImportAction(StrEnum):
    """The controls that read the file again, whose handlers a screen cannot import."""

    IMPORT = "import.apply"
    ADD = "import.add"
    IMPORT_PICTURES = "import.pictures"
    PREVIEW = "import.preview"
    CHOOSE_HEADER_ROW = "import.header_row"
    SET_DEFAULTS = "import.defaults"
    CHOOSE_SHEET = "import.sheet"
    CHOOSE_FILE = "import.file"
    SKIP_ROWS = "import.skip"
    CHOOSE_FIXES = "import.fixes"
    ACCEPT_RENAMES = "import.accept_renames"
    CHOOSE_RENAMES = "import.renames"
    PAIR = "import.pair"
    SHOW_TYPE = "import.type"
    SET_TYPE = "import.plays_as"


_ROLES = tuple(Role)
_NO_COLUMN = 0
NO_HEADER = 0
_COLUMNS_A_PAGE = MAX_OPTIONS - 1
_ROLES_ROOM = 700
_FIRST_ROWS_SHOWN = 5
_NO_COLUMN_FOR = {
    Role.NAME: lazy("No column looks like a name."),
    Role.TYPE: lazy("No column looks like a type. Choose one, or give a default type."),
    Role.CONTINENT: lazy("No column looks like a continent. Choose one, or give a default place."),
}


@control("import.role")
async def show_role(request: Request, file_id: int, role: int, page: int | None = None) -> Reply:
    draft = await request.read(imports.held_draft, file_id)
    return choose_columns(draft.layout, file_id, meaning_of(role, _ROLES), page)


@control("import.columns")
async def set_columns(request: Request, file_id: int, role: int, page: int, *numbers: int) -> Reply:
    """Gives a role its columns. Continents that were chosen on another page stay chosen."""
    draft, changed = await request.read(imports.held_draft, file_id), meaning_of(role, _ROLES)
    if _NO_COLUMN in numbers:
        numbers = ()
    elif changed is Role.CONTINENT:
        shown, _paging = cards.page_of(draft.layout.columns, page, _COLUMNS_A_PAGE)
        numbers += tuple(c.number for c in draft.layout.columns_of(changed) if c not in shown)
    draft = draft.with_columns(changed, [number - 1 for number in numbers])
    await request.write(imports.revise, file_id, draft)
    if changed is Role.TYPE and Role.CONTINENT not in draft.layout.filled:
        return choose_columns(draft.layout, file_id, Role.CONTINENT)
    question = open_question(draft.layout, file_id)
    return question or choose_columns(draft.layout, file_id, changed, page)


def choose_columns(
    layout: Layout, file_id: int, role: Role, page_number: int | None = None
) -> Reply:
    """Asks which column has a role. With no page given, it shows that of the present column."""
    if page_number is None:
        page_number = min(layout.roles.get(role, ()), default=0) // _COLUMNS_A_PAGE
    shown, page = cards.page_of(layout.columns, page_number, _COLUMNS_A_PAGE)
    embed = _question(
        _("Which columns hold the continents?")
        if role is Role.CONTINENT
        # Translators: {role} is any message of the context "role", so give it no article.
        else _("Which column holds the {role}?", role=role.label),
        _NO_COLUMN_FOR[role]() if role in REQUIRED_ROLES and role not in layout.filled else "",
        *(
            _(
                "I took {column} as the {role}, but that is a guess.",
                column=plain(layout.columns_of(guessed)[0].cited),
                role=guessed.label,
            )
            for guessed in layout.guessed
        ),
        page=cards.page_label(page),
    )
    add_roles(embed, layout)
    rows = [
        _column_menu(layout, file_id, role, shown, page.number),
        _role_menu(layout, file_id),
        _header_menu(layout, file_id),
        _sheet_menu(layout, file_id),
        _buttons(layout, file_id, role, page),
    ]
    return Reply(embed, rows)


def add_roles(embed: Embed, layout: Layout, separator: str = "\n") -> None:
    lines = [
        _(
            "**{label}:** {value}",
            label=role.heading,
            value=plain(_source_of(role, layout), 60) or "❓",
        )
        for role in Role
        if role in REQUIRED_ROLES or layout.roles.get(role)
    ]
    title = _("Columns")
    if (layout.is_workbook or layout.sheets[1:]) and not layout.joins_sheets:
        title = _("Columns of the sheet {sheet}", sheet=cards.brief(layout.sheet or ""))
    cards.add_list(embed, title, lines, separator, _ROLES_ROOM)


def _source_of(role: Role, layout: Layout) -> str:
    if role in layout.filled or role in layout.missing:
        return columns_for(layout, role)
    if role is Role.CONTINENT and layout.joins_sheets:
        return _("each sheet's name")
    return pgettext("default type or place", "{value} for all", value=layout.defaults[role])


def _column_menu(
    layout: Layout, file_id: int, role: Role, shown: Sequence[Column], page: int
) -> Row:
    chosen = layout.columns_of(role)
    options = [
        option(
            column.heading or _("Column {number}", number=column.number),
            column.number,
            ", ".join(column.examples) or pgettext("column", "Empty"),
            is_chosen=column in chosen,
        )
        for column in shown
    ]
    if role is not Role.NAME:
        options.append(option(_("No column"), _NO_COLUMN))
    if not options:
        return []
    state = (set_columns, file_id, _ROLES.index(role), page)
    if role is Role.CONTINENT:
        return [
            menu(_("Choose the columns"), options, *state, min_values=0, max_values=len(options))
        ]
    return [menu(_("Choose the column"), options, *state)]


def _role_menu(layout: Layout, file_id: int) -> Row:
    options = [
        option(role.heading, number, columns_for(layout, role) or _("No column"))
        for number, role in enumerate(_ROLES)
    ]
    return [menu(_("Change another role"), options, show_role, file_id)]


def _header_menu(layout: Layout, file_id: int) -> Row:
    if not layout.top_rows:
        return []
    rows = [option(_("Row {number}", number=str(n)), n, start) for n, start in layout.top_rows]
    options = [*rows, option(_("No header"), NO_HEADER)]
    return [menu(_("Choose the header row"), options, ImportAction.CHOOSE_HEADER_ROW, file_id)]


def _sheet_menu(layout: Layout, file_id: int) -> Row:
    if layout.sheet is None or len(layout.sheets) < 2:
        return []
    sheets, detail = layout.sheets, _("Joins those with the same header")
    options = [option(_("All sheets"), len(sheets), detail)] if layout.is_workbook else []
    room = MAX_OPTIONS - len(options)
    for number in cards.options_around(range(len(sheets)), sheets.index(layout.sheet), room):
        options.append(option(sheets[number].strip() or pgettext("sheet", "No name"), number))
    return [menu(_("Read another sheet"), options, ImportAction.CHOOSE_SHEET, file_id)]


def _buttons(layout: Layout, file_id: int, role: Role, page: Paging) -> Row:
    onward = (file_id, _ROLES.index(role), (page.number + 1) % page.pages)
    more = button(pgettext("button", "More columns"), show_role, *onward)
    return [
        button(
            pgettext("button", "Preview"),
            ImportAction.PREVIEW,
            file_id,
            style=ButtonStyle.primary,
            disabled=bool(layout.missing),
        ),
        *([more] if page.pages > 1 else []),
        defaults_button(file_id),
        cancel_button(file_id),
    ]


def open_question(layout: Layout, file_id: int) -> Reply | None:
    """Asks the first question that must be answered before a preview, if there is one."""
    if layout.may_be_a_battle:
        return _ask_about_names(file_id)
    if layout.doubtful_row:
        return _ask_about_header(layout, file_id)
    return choose_columns(layout, file_id, layout.missing[0]) if layout.missing else None


def ask_about_file(names: Sequence[str], file_id: int) -> Reply:
    embed = _question(
        _("Which file lists the species?"),
        _("That zip has several that could, and its pictures do not show which."),
    )
    paths = enumerate(name.rpartition("/") for name in names)
    options = [option(file, number, folder) for number, (folder, _slash, file) in paths]
    files = menu(_("Choose the file"), options, ImportAction.CHOOSE_FILE, file_id)
    return Reply(embed, [[files], [cancel_button(file_id)]])


def _ask_about_header(layout: Layout, file_id: int) -> Reply:
    embed = _question(
        _("Which row holds the headings?"),
        _("The species start below it. If the file has no headings, choose **No header**."),
    )
    lines = [
        _("**{label}:** {value}", label=_("Row {number}", number=str(number)), value=plain(start))
        for number, start in layout.top_rows[:_FIRST_ROWS_SHOWN]
    ]
    cards.add_list(embed, _("The first rows"), lines)
    none = button(_("No header"), ImportAction.CHOOSE_HEADER_ROW, file_id, NO_HEADER)
    menus = [_header_menu(layout, file_id), _sheet_menu(layout, file_id)]
    return Reply(embed, [*menus, [none, cancel_button(file_id)]])


def _ask_about_names(file_id: int) -> Reply:
    embed = cards.card(
        _("Are these species?"),
        _("That looks like a battle file, with one name a line."),
        TO_BATTLE.sentence(command(TO_BATTLE.command)),
        _("To import the names as species, give them all a type and a place."),
        colour=cards.AMBER,
    )
    label = pgettext("button", "Give a type and a place")
    give = button(label, open_defaults, file_id, style=ButtonStyle.primary)
    return Reply(embed, [[give, cancel_button(file_id)]])


@control("import.defaults_form")
async def open_defaults(request: Request, file_id: int) -> discord.ui.Modal:
    draft = await request.read(imports.held_draft, file_id)
    texts = {
        Role.TYPE: (_("Default type"), _("For every species that has no type")),
        Role.CONTINENT: (_("Default place"), _("For every species that has no place")),
    }
    # Only a standard type's English name is stored as that type.
    usuals = USUAL_DEFAULTS | {Role.CONTINENT: pgettext("a continent's name", "Everywhere")}
    fields = [
        FormField(
            role,
            label,
            draft.choices.defaults.get(role, "" if role in draft.layout.filled else usuals[role]),
            hint,
            placeholder=usuals[role],
            is_required=False,
            max_length=MAX_NAME_LENGTH,
        )
        for role, (label, hint) in texts.items()
    ]
    # Translators: at most 45 characters.
    return form(_("Fill what the file leaves empty"), fields, ImportAction.SET_DEFAULTS, file_id)


@control("import.pair_form")
async def open_pair(request: Request, file_id: int) -> discord.ui.Modal:
    await request.read(imports.held_draft, file_id)
    fields = [
        FormField("old", _("Its name in the Pokédex"), max_length=MAX_NAME_LENGTH),
        FormField("new", _("Its new name in the file"), max_length=MAX_NAME_LENGTH),
    ]
    # Translators: at most 45 characters.
    return form(_("Rename a species"), fields, ImportAction.PAIR, file_id)


def ask_about_type(type: Type, file_id: int) -> Reply:
    title = _("What should {type} play as?", type=cards.brief(str(type)))
    embed = cards.card(
        title, _("That decides damage, the edge, HP and colour."), colour=cards.AMBER
    )
    options = [
        option(type_name(standard), number, is_chosen=standard == plays_as(type))
        for number, standard in enumerate(STANDARD_TYPES)
    ]
    state = (ImportAction.SET_TYPE, file_id, fingerprint(str(type)))
    back = button(pgettext("button", "Preview"), ImportAction.PREVIEW, file_id)
    standards = menu(_("Choose a standard type"), options, *state)
    return Reply(embed, [[standards], [back, cancel_button(file_id)]])


def defaults_button(file_id: int) -> Button:
    return button(pgettext("button", "Default type or place"), open_defaults, file_id)


@control("import.cancel")
async def cancel_import(request: Request, file_id: int) -> Reply:
    await request.write(imports.cancel, file_id)
    return cancelled()


def cancel_button(file_id: int) -> Button:
    return button(pgettext("button", "Cancel"), cancel_import, file_id)


def _question(title: str, *lines: str, page: str = "") -> Embed:
    return cards.card(
        title, *lines, colour=cards.AMBER, footer=[page, _("Nothing changes until you import")]
    )
