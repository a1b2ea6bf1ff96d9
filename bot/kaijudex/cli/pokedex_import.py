"""`pokedex import` and `pokedex reset`."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from kaijudex.cli import terminal, zips
from kaijudex.cli.session import Session, in_session
from kaijudex.cli.terminal import FILE, Output, encoding_option, yes_option
from kaijudex.formats.pokedex.choices import Choices, Layout, checked_default
from kaijudex.formats.pokedex.reader import PokedexReading, examine_pokedex
from kaijudex.formats.pokedex.roles import Role, role_named
from kaijudex.rules.quantities import first_lines, some_of
from kaijudex.services.pokedex import art, imports, replacing
from kaijudex.wording import imports as wording
from kaijudex.wording.counts import counted
from kaijudex.wording.types import with_standard

_NAMES_SHOWN = 8
_KINDS_SHOWN = 20
_COLUMNS_LISTED = 100


def _roles(
    context: click.Context, option: click.Parameter, given: Sequence[str]
) -> dict[Role, tuple[str, ...]]:
    columns: dict[Role, tuple[str, ...]] = {}
    for text in given:
        name, equals, heading = text.partition("=")
        if not equals:
            raise click.BadParameter("write it as ROLE=HEADING, such as type=Element")
        role = role_named(name)
        columns[role] = (*columns.get(role, ()), *([heading] if heading.strip() else []))
    return columns


def _defaults(
    context: click.Context, option: click.Parameter, given: Sequence[str]
) -> dict[Role, str]:
    defaults = {}
    for text in given:
        name, equals, value = text.partition("=")
        if not equals or (role := role_named(name)) in defaults:
            raise click.BadParameter("give each role once, as ROLE=VALUE, such as type=Beast")
        defaults[role] = checked_default(role, value)
    return defaults


@click.command("import")
@click.argument("file", type=FILE)
@yes_option
@click.option("--dry-run", is_flag=True, help="Only show the changes.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ROLE=HEADING",
    callback=_roles,
    help=f"Give a role to a column, by its heading or its number. Roles: {', '.join(Role)}.",
)
@click.option(
    "--default",
    "defaults",
    multiple=True,
    metavar="ROLE=VALUE",
    callback=_defaults,
    help="The type or continent for a missing column and for empty cells.",
)
@click.option(
    "--header/--no-header", "has_header", default=None, help="Whether the first row is a header."
)
@click.option("--header-row", type=click.IntRange(1), metavar="N", help="The header's row, from 1.")
@click.option("--sheet", metavar="NAME", help="Default: the first with data.")
@click.option("--all-sheets", is_flag=True, help="Join a workbook's sheets that share a header.")
@click.option("--skip-incomplete", is_flag=True, help="Leave out incomplete or conflicting rows.")
@click.option("--fix", "fixes", multiple=True, metavar="NAME", help="Take the fix for this typo.")
@click.option("--fix-typos", "fix_all", is_flag=True, help="Take all the offered fixes.")
@encoding_option
@in_session
def import_file(session: Session, file: Path, yes: bool, dry_run: bool, **chosen: Any) -> Output:
    """Replace the Pokédex, after a preview.

    FILE is a workbook, CSV, JSON or a Markdown table, or a zip of one with pictures, or of
    pictures alone. - is standard input.
    """
    choices = Choices(**chosen)
    if choices.header_row and choices.has_header is False:
        raise click.UsageError("Give either --header-row or --no-header.")
    with zips.opened(file) as (data, archive):
        reading = None if data is None else _read(data, choices)
        with zips.held(session, archive) as file_id:
            if reading is None:
                return zips.import_pictures(session, file_id, yes=yes, dry_run=dry_run)
            return _import(session, reading, file_id, yes=yes, dry_run=dry_run)


def _read(data: bytes, choices: Choices) -> PokedexReading:
    with terminal.progress("Reading"):
        reading = examine_pokedex(data, choices)
        if reading.obstacle:
            raise reading.refusal(*_ways_round(reading))
        return reading


def _import(
    session: Session, reading: PokedexReading, file_id: int | None, *, yes: bool, dry_run: bool
) -> Output:
    with terminal.progress("Comparing"):
        preview = session.read(imports.preview, reading, file_id)
    notes = list(preview.reading.notes)
    if reading.bad_rows:
        notes += [f"Left out {counted(reading.bad_row_count, 'row')}:", *reading.bad_rows]
    terminal.note(*notes, *_hints(reading))
    lines = _preview_lines(preview)
    if not dry_run:
        if not yes:
            terminal.note(*lines)
            terminal.confirm(f"Replace the Pokédex in {session.whose}?")
            lines = []
        with terminal.progress("Importing"):
            session.write(imports.apply, reading, preview.replaces, file_id)
    layout = reading.layout
    facts = {
        "imported": not dry_run,
        "pokemon": len(reading.species),
        "continents": len(reading.continents),
        "types": len(reading.types),
        "pictures": len(preview.art.keys),
        **vars(preview.difference),
        "notes": notes,
        "columns": {role: [c.name for c in layout.columns_of(role)] for role in layout.filled},
    }
    return Output(facts, [*lines, "Nothing was changed." if dry_run else "Imported."])


def _preview_lines(preview: imports.ProposedImport) -> list[str]:
    reading, layout = preview.reading, preview.reading.layout
    roles = (f"{role} = {wording.columns_for(layout, role)}" for role in layout.filled)
    types = [with_standard(type, preview.plays_as, type) for type in reading.types]
    return [
        f"The file has {wording.size_of(reading)}.",
        *(f"  {wording.species_line(s)}" for s in reading.species[: wording.FIRST_SPECIES_SHOWN]),
        f"Columns: {'; '.join(roles)}",
        f"Types: {some_of(types, _KINDS_SHOWN)}",
        f"Continents: {some_of(reading.continents, _KINDS_SHOWN)}",
        *(
            f"{change.title()}: {len(names):,}"
            + (f" ({some_of(names, _NAMES_SHOWN)})" if names else "")
            for change, names in vars(preview.difference).items()
        ),
        *wording.art_lines(preview.art.keys, preview.art.replaced, preview.art.lost),
    ]


def _hints(reading: PokedexReading) -> list[str]:
    flags = " ".join(f"--column {role}=HEADING" for role in reading.layout.guessed)
    hints = [f"If that is wrong, add {flags}."] if flags else []
    hints += _reading_hints(reading.layout)
    if left := [typo for typo in reading.typos if typo not in reading.fixed]:
        one = f" To fix only one, add --fix {shlex.quote(left[0].written)}." if left[1:] else ""
        hints.append(f"To fix that, add --fix-typos.{one}")
    return hints


def _reading_hints(layout: Layout) -> list[str]:
    hints = []
    if row := layout.doubtful_row:
        hints.append(f"If row {row} is the header, add --header-row {row}.")
    if layout.is_workbook and layout.sheets[1:] and not layout.joins_sheets:
        hints.append("To join the sheets that share a header, add --all-sheets.")
    return hints


def _default_flags(roles: Sequence[Role]) -> str:
    return " ".join(f"--default {role}=VALUE" for role in roles)


def _ways_round(reading: PokedexReading) -> list[str]:
    layout = reading.layout
    if layout.may_be_a_battle:
        return [f"If these are species, add {_default_flags(layout.missing)}."]
    fill = [f"To fill empty cells, add {_default_flags(reading.gaps)}."] if reading.gaps else []
    if reading.can_skip_rows:
        skip = f"To leave out {counted(reading.bad_row_count, 'row')}, add --skip-incomplete."
        return [*_reading_hints(layout), *fill, skip]
    which = "HEADING" if layout.has_header else "NUMBER"
    flags = " ".join(f"--column {role}={which}" for role in layout.missing)
    advice = [f"Add {flags}" if flags else f"To change a role, add --column ROLE={which}"]
    if lacking := [role for role in layout.missing if role is not Role.NAME]:
        advice.append(f"For what no column holds, add {_default_flags(lacking)}")
    if layout.sheets[1:]:
        sheets = some_of(layout.sheets, _KINDS_SHOWN)
        advice.append(f"For another sheet, add --sheet with one of: {sheets}")
    return ["The columns are:", *_column_lines(layout), *fill, *advice, *_reading_hints(layout)]


def _column_lines(layout: Layout) -> list[str]:
    lines = []
    for column in layout.columns[:_COLUMNS_LISTED]:
        roles = "".join(f" [{role}]" for role in Role if column in layout.columns_of(role))
        title = f"{column.number}. {column.heading}".rstrip() + roles
        lines.append(f"  {title}{':' * bool(column.heading or roles)} {', '.join(column.examples)}")
    return first_lines(lines, _COLUMNS_LISTED, len(layout.columns))


@click.command()
@yes_option
@in_session
def reset(session: Session, yes: bool) -> Output:
    """Go back to the bundled Pokédex."""
    _, version = session.read(replacing.own_pokedex)
    if pictures := session.read(art.count):
        terminal.note(wording.art_lost(pictures))
    terminal.confirm_at_a_terminal(f"Remove the imported Pokédex from {session.whose}?", yes=yes)
    session.write(replacing.reset, version)
    return Output({"reset": True}, ["The bundled Pokédex is back."])


COMMANDS = [import_file, reset]
