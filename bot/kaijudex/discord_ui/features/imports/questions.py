"""What an import asks: which column has which role, where the header is, and what fills gaps."""

from collections.abc import Sequence
from enum import StrEnum

import discord
from discord import ButtonStyle, Embed

from kaijudex.discord_ui.framework import Reply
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
from kaijudex.discord_ui.shared.cards import (
    AMBER,
    add_list,
    brief,
    card,
    options_around,
    page_label,
    page_of,
)
from kaijudex.formats.pokedex.choices import USUAL_DEFAULTS, Column, Draft, Layout
from kaijudex.formats.pokedex.reader import TO_BATTLE
from kaijudex.formats.pokedex.roles import REQUIRED_ROLES, Role
from kaijudex.language import _, lazy, pgettext
from kaijudex.rules.elements import STANDARD_TYPES, Type, plays_as
from kaijudex.rules.long_lists import Paging
from kaijudex.rules.names import MAX_NAME_LENGTH, fingerprint
from kaijudex.wording.imports import columns_for
from kaijudex.wording.types import type_name


class ImportAction(StrEnum):
    IMPORT = "import.apply"
    ADD = "import.add"
    IMPORT_PICTURES = "import.pictures"
    CANCEL_IMPORT = "import.cancel"
    PREVIEW = "import.preview"
    SHOW_ROLE = "import.role"
    CHOOSE_COLUMNS = "import.columns"
    CHOOSE_HEADER_ROW = "import.header_row"
    OPEN_DEFAULTS = "import.defaults_form"
    SET_DEFAULTS = "import.defaults"
    CHOOSE_SHEET = "import.sheet"
    CHOOSE_FILE = "import.file"
    SKIP_ROWS = "import.skip"
    CHOOSE_FIXES = "import.fixes"
    ACCEPT_RENAMES = "import.accept_renames"
    CHOOSE_RENAMES = "import.renames"
    OPEN_PAIR = "import.pair_form"
    PAIR = "import.pair"
    SHOW_TYPE = "import.type"
    SET_TYPE = "import.plays_as"


ROLES = tuple(Role)
NO_COLUMN = 0
NO_HEADER = 0
_COLUMNS_A_PAGE = MAX_OPTIONS - 1
_ROLES_ROOM = 700
_FIRST_ROWS_SHOWN = 5
_NO_COLUMN_FOR = {
    Role.NAME: lazy("No column looks like a name."),
    Role.TYPE: lazy("No column looks like a type. Choose one, or give a default type."),
    Role.CONTINENT: lazy("No column looks like a continent. Choose one, or give a default place."),
}


def choose_columns(
    layout: Layout, file_id: int, role: Role, page_number: int | None = None
) -> Reply:
    """Asks which column has a role. With no page given, it shows that of the present column."""
    if page_number is None:
        page_number = min(layout.roles.get(role, ()), default=0) // _COLUMNS_A_PAGE
    shown, page = columns_page(layout, page_number)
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
        page=page_label(page),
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


def columns_page(layout: Layout, number: int) -> tuple[Sequence[Column], Paging]:
    return page_of(layout.columns, number, _COLUMNS_A_PAGE)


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
        title = _("Columns of the sheet {sheet}", sheet=brief(layout.sheet or ""))
    add_list(embed, title, lines, separator, _ROLES_ROOM)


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
        options.append(option(_("No column"), NO_COLUMN))
    if not options:
        return []
    state = (ImportAction.CHOOSE_COLUMNS, file_id, ROLES.index(role), page)
    if role is Role.CONTINENT:
        return [
            menu(_("Choose the columns"), options, *state, min_values=0, max_values=len(options))
        ]
    return [menu(_("Choose the column"), options, *state)]


def _role_menu(layout: Layout, file_id: int) -> Row:
    options = [
        option(role.heading, number, columns_for(layout, role) or _("No column"))
        for number, role in enumerate(ROLES)
    ]
    return [menu(_("Change another role"), options, ImportAction.SHOW_ROLE, file_id)]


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
    for number in options_around(range(len(sheets)), sheets.index(layout.sheet), room):
        options.append(option(sheets[number].strip() or pgettext("sheet", "No name"), number))
    return [menu(_("Read another sheet"), options, ImportAction.CHOOSE_SHEET, file_id)]


def _buttons(layout: Layout, file_id: int, role: Role, page: Paging) -> Row:
    onward = (file_id, ROLES.index(role), (page.number + 1) % page.pages)
    more = button(pgettext("button", "More columns"), ImportAction.SHOW_ROLE, *onward)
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
    add_list(embed, _("The first rows"), lines)
    none = button(_("No header"), ImportAction.CHOOSE_HEADER_ROW, file_id, NO_HEADER)
    menus = [_header_menu(layout, file_id), _sheet_menu(layout, file_id)]
    return Reply(embed, [*menus, [none, cancel_button(file_id)]])


def _ask_about_names(file_id: int) -> Reply:
    embed = card(
        _("Are these species?"),
        _("That looks like a battle file, with one name a line."),
        TO_BATTLE.sentence(command(TO_BATTLE.command)),
        _("To import the names as species, give them all a type and a place."),
        colour=AMBER,
    )
    label = pgettext("button", "Give a type and a place")
    give = button(label, ImportAction.OPEN_DEFAULTS, file_id, style=ButtonStyle.primary)
    return Reply(embed, [[give, cancel_button(file_id)]])


def defaults_form(draft: Draft, file_id: int) -> discord.ui.Modal:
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


def pair_form(file_id: int) -> discord.ui.Modal:
    fields = [
        FormField("old", _("Its name in the Pokédex"), max_length=MAX_NAME_LENGTH),
        FormField("new", _("Its new name in the file"), max_length=MAX_NAME_LENGTH),
    ]
    # Translators: at most 45 characters.
    return form(_("Rename a species"), fields, ImportAction.PAIR, file_id)


def ask_about_type(type: Type, file_id: int) -> Reply:
    title = _("What should {type} play as?", type=brief(str(type)))
    embed = card(title, _("That decides damage, the edge, HP and colour."), colour=AMBER)
    options = [
        option(type_name(standard), number, is_chosen=standard == plays_as(type))
        for number, standard in enumerate(STANDARD_TYPES)
    ]
    state = (ImportAction.SET_TYPE, file_id, fingerprint(str(type)))
    back = button(pgettext("button", "Preview"), ImportAction.PREVIEW, file_id)
    standards = menu(_("Choose a standard type"), options, *state)
    return Reply(embed, [[standards], [back, cancel_button(file_id)]])


def defaults_button(file_id: int) -> Button:
    return button(pgettext("button", "Default type or place"), ImportAction.OPEN_DEFAULTS, file_id)


def cancel_button(file_id: int) -> Button:
    return button(pgettext("button", "Cancel"), ImportAction.CANCEL_IMPORT, file_id)


def _question(title: str, *lines: str, page: str = "") -> Embed:
    return card(title, *lines, colour=AMBER, footer=[page, _("Nothing changes until you import")])
