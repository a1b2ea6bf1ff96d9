"""Choosing which column of a file has which role."""

from discord import ButtonStyle, Embed

from kaijudex.discord_ui.features.imports.ids import ImportAction
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, button, menu, option
from kaijudex.discord_ui.framework.reply import Row
from kaijudex.discord_ui.framework.text import fit, plain
from kaijudex.discord_ui.shared.cards import AMBER, SHORT_NAME, Page, card, options_around, page_of
from kaijudex.formats.pokedex.layout import Column, Layout
from kaijudex.formats.pokedex.roles import REQUIRED_ROLES, Role
from kaijudex.wording.imports import columns_for

ROLES = tuple(Role)
NO_COLUMN = 0
_COLUMNS_A_PAGE = MAX_OPTIONS - 1
_ROLES_ROOM = 700


def choose_columns(layout: Layout, file_id: int, role: Role, page_number: int | None) -> Reply:
    """With no page given, the one that holds the role's column."""
    if page_number is None:
        page_number = min(layout.roles.get(role, ()), default=0) // _COLUMNS_A_PAGE
    page = columns_page(layout, page_number)
    which = (
        "columns hold the continents"
        if role is Role.CONTINENT
        else f"column holds the {role.label}"
    )
    embed = card(
        f"Which {which}?",
        *([f"No column looks like a {role.label}."] if role in layout.missing else []),
        *(
            f"I took {plain(layout.columns_of(guessed)[0].cited)} as the {guessed.label}, "
            "but that is a guess."
            for guessed in layout.guessed
        ),
        *([f"Sheet: {plain(layout.sheet or '', SHORT_NAME)}"] if layout.sheets[1:] else []),
        colour=AMBER,
        footer=[str(page), "Nothing changes until you import"],
    )
    add_roles(embed, layout)
    rows = [
        _column_menu(layout, file_id, role, page),
        _role_menu(layout, file_id),
        _sheet_menu(layout, file_id),
        _buttons(layout, file_id, role, page),
    ]
    return Reply(embed, rows)


def columns_page(layout: Layout, number: int) -> Page[Column]:
    return page_of(layout.columns, number, _COLUMNS_A_PAGE)


def add_roles(embed: Embed, layout: Layout) -> None:
    lines = [
        f"**{role.label.capitalize()}:** {plain(columns_for(layout, role), 60) or '❓'}"
        for role in Role
        if role in REQUIRED_ROLES or layout.roles.get(role)
    ]
    embed.add_field(name="Columns", value=fit(lines, _ROLES_ROOM), inline=False)


def _column_menu(layout: Layout, file_id: int, role: Role, page: Page[Column]) -> Row:
    chosen = layout.columns_of(role)
    options = [
        option(
            column.heading or f"Column {column.number}",
            column.number,
            ", ".join(column.examples) or "Empty",
            is_chosen=column in chosen,
        )
        for column in page.items
    ]
    if role not in REQUIRED_ROLES:
        options.append(option("No column", NO_COLUMN))
    if not options:
        return []
    is_list = role is Role.CONTINENT
    return [
        menu(
            f"Choose the {'columns' if is_list else 'column'}",
            options,
            ImportAction.CHOOSE_COLUMNS,
            *(file_id, ROLES.index(role), page.number),
            min_values=0 if is_list else 1,
            max_values=len(options) if is_list else 1,
        )
    ]


def _role_menu(layout: Layout, file_id: int) -> Row:
    options = [
        option(role.label.capitalize(), number, columns_for(layout, role) or "No column")
        for number, role in enumerate(ROLES)
    ]
    return [menu("Change another role", options, ImportAction.SHOW_ROLE, file_id)]


def _sheet_menu(layout: Layout, file_id: int) -> Row:
    if layout.sheet is None or len(layout.sheets) < 2:
        return []
    shown = options_around(list(enumerate(layout.sheets)), layout.sheets.index(layout.sheet))
    options = [option(name.strip() or "No name", number) for number, name in shown]
    return [menu("Read another sheet", options, ImportAction.CHOOSE_SHEET, file_id)]


def _buttons(layout: Layout, file_id: int, role: Role, page: Page[Column]) -> Row:
    onward = (file_id, ROLES.index(role), (page.number + 1) % page.count)
    header = "First row is not a header" if layout.has_header else "First row is a header"
    return [
        button(
            "Preview",
            ImportAction.PREVIEW,
            file_id,
            style=ButtonStyle.primary,
            disabled=bool(layout.missing),
        ),
        *([button("More columns", ImportAction.SHOW_ROLE, *onward)] if page.count > 1 else []),
        button(header, ImportAction.CHOOSE_HEADER, file_id, int(not layout.has_header)),
        button("Cancel", ImportAction.CANCEL_IMPORT, file_id),
    ]
