"""Step 2: columns get roles. They are guessed, and then the manager's choices overrule."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kaijudex.formats.pokedex.choices import USUAL_DEFAULTS, Choices
from kaijudex.formats.pokedex.column_guess import ColumnGuess, start_of
from kaijudex.formats.pokedex.header_row import doubtful_heading, second_heading
from kaijudex.formats.pokedex.layout import Layout, overruled
from kaijudex.formats.pokedex.notes import quoted_list
from kaijudex.formats.pokedex.roles import REQUIRED_ROLES, Role
from kaijudex.formats.pokedex.sheet import MAX_TITLE_ROWS, Sheet
from kaijudex.formats.table import Row
from kaijudex.language import _
from kaijudex.rules.safe_text import quoted


def find_layout(
    sheet: Sheet, header: Row | None, body: Sequence[Row], choices: Choices
) -> tuple[Layout, list[str]]:
    """The layout, and notes on it."""
    guess = ColumnGuess(header, body)
    if header:
        guess.by_headings(are_paths=sheet.unit == "record")
    headed = set(guess.roles)
    if not header or (choices.says_header and headed.isdisjoint(REQUIRED_ROLES)):
        guess.by_position()
    elif not sheet.origins or Role.CONTINENT in headed:
        guess.fill_gap()
    chosen = {role: guess.find(role, names) for role, names in choices.columns.items()}
    roles = overruled(guess.roles, chosen)
    layout = Layout(
        guess.columns,
        roles,
        has_header=bool(header),
        guessed=tuple(role for role in guess.unsure if roles[role] and role not in chosen),
        sheet=sheet.name,
        sheets=sheet.names,
        is_workbook=sheet.is_workbook,
        joins_sheets=bool(sheet.origins),
        defaults=choices.defaults,
        # JSON's keys are no row of the file, so they have no number to be chosen by.
        top_rows=tuple((r.line, start_of(r)) for r in sheet.rows[:MAX_TITLE_ROWS] if r.line),
    )
    sure = [role for role in REQUIRED_ROLES if roles[role] and role in {*headed, *chosen}]
    if Role.NAME in sure and (sure[1:] or sheet.origins):
        usual = {role: USUAL_DEFAULTS[role] for role in layout.missing}
        layout = replace(layout, defaults={**choices.defaults, **usual})
    notes = [*_guess_notes(layout, choices), *_default_notes(layout)]
    may_doubt = not (sheet.has_header or layout.missing or choices.has_header is False)
    if may_doubt and Role.NAME in headed:
        if doubt := second_heading(body, roles[Role.NAME][0]):
            notes.append(_doubt_note(sheet, *doubt))
    elif may_doubt and not choices.header_row and (doubt := doubtful_heading(layout, body)):
        layout = replace(layout, doubtful_row=doubt[0])
        notes.append(_doubt_note(sheet, *doubt))
    return layout, [*notes, *_unused_notes(layout)]


def _guess_notes(layout: Layout, choices: Choices) -> Iterator[str]:
    for role in layout.guessed:
        yield _(
            "Took {column} as the {role}. That is a guess, from where it stands.",
            column=layout.columns_of(role)[0].cited,
            role=role.label,
        )
    second = layout.columns_of(Role.SECOND_TYPE)
    if second and not layout.has_header and not choices.columns:
        yield _("Read {column} as the second type, since it holds types.", column=second[0].cited)


def _default_notes(layout: Layout) -> Iterator[str]:
    if not layout.roles[Role.TYPE] and (type := layout.defaults.get(Role.TYPE)):
        yield _("No column gives a type, so every species is {type}.", type=quoted(type))
    if layout.roles[Role.CONTINENT]:
        return
    if layout.joins_sheets:
        yield _("No column gives a place, so each sheet's name is the place of its species.")
    elif place := layout.defaults.get(Role.CONTINENT):
        yield _("No column gives a place, so every species lives in {place}.", place=quoted(place))


def _doubt_note(sheet: Sheet, line: int, cell: str) -> str:
    if line == sheet.rows[0].line:
        return _(
            "Read the first row as a species, though {cell} could be a heading.", cell=quoted(cell)
        )
    return _(
        "Read row {number} as a species, though {cell} could be a heading.",
        number=str(line),
        cell=quoted(cell),
    )


def _unused_notes(layout: Layout) -> Iterator[str]:
    used = {index + 1 for indexes in layout.roles.values() for index in indexes}
    unused = [c for c in layout.columns if c.number not in used and (c.heading or c.examples)]
    if not layout.has_header and [column.number for column in unused] == [1]:
        yield _("Skipped the first column.")
    elif unused:
        names = [column.heading or column.cited for column in unused]
        yield _("Skipped these columns: {columns}.", columns=quoted_list(names, 10))
