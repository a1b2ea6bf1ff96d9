"""`pokedex import`, `pokedex reset` and `pokedex undo`."""

import io
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import click

from kaijudex.cli import terminal
from kaijudex.cli.terminal import FILE, Output, Session, SessionCommand, yes_option
from kaijudex.errors import FileRefused, Refusal
from kaijudex.formats.limits import MAX_EXPORT_BYTES, POKEDEX_FILE
from kaijudex.formats.picture_names import named
from kaijudex.formats.pokedex.choices import Choices, Draft, Layout, checked_default
from kaijudex.formats.pokedex.reader import PokedexReading, examine_pokedex
from kaijudex.formats.pokedex.roles import Role, role_named
from kaijudex.formats.world_zip import UPLOADED_ZIP, WorldZip, naming_file, open_zip
from kaijudex.rules.names import identity
from kaijudex.rules.showing import counted, first_lines, quoted, some_of
from kaijudex.rules.world import Change
from kaijudex.services import imports
from kaijudex.services.imports import Proposal
from kaijudex.wording import imports as wording
from kaijudex.wording.types import with_standard

_NAMES_SHOWN = 8
_KINDS_SHOWN = 20
_COLUMNS_LISTED = 100
_MAX_ZIP_SECONDS = 600  # Less than a preview lasts.
_COLUMN_HELP = f"Give a role to a column, by its heading or its number. Roles: {', '.join(Role)}."
Pairs = list[tuple[str, str]]
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _pairs_option(flag: str, form: str, help: str, read: Callable[[Pairs], object]) -> Decorator:
    """Makes an option that may be repeated, each time as `A=B`. Its argument's name is a plural."""

    def split(context: click.Context, option: click.Parameter, given: Sequence[str]) -> object:
        if not all("=" in text for text in given):
            raise click.BadParameter(f"write it as {form}")
        return read([text.partition("=")[::2] for text in given])

    name = flag.removeprefix("--") + "s"
    return click.option(flag, name, multiple=True, metavar=form, callback=split, help=help)


def _roles(pairs: Pairs) -> dict[Role, tuple[str, ...]]:
    columns: dict[Role, tuple[str, ...]] = {}
    for name, heading in pairs:
        role = role_named(name)
        columns[role] = (*columns.get(role, ()), *([heading] if heading.strip() else []))
    return columns


def _defaults(pairs: Pairs) -> dict[Role, str]:
    if len(typed := {role_named(name): value for name, value in pairs}) < len(pairs):
        raise click.BadParameter("give each role once, as ROLE=VALUE, such as type=Beast")
    return {role: checked_default(role, value) for role, value in typed.items()}


def _renames(pairs: Pairs) -> dict[str, str]:
    renames = {old.strip(): new.strip() for old, new in pairs}
    if len(set(map(identity, renames))) < len(pairs) or not all([*renames, *renames.values()]):
        raise click.BadParameter("give each species once, as OLD=NEW, such as Wiklet=Wicklet")
    return renames


@click.command("import", cls=SessionCommand)
@click.argument("file", type=FILE)
@yes_option
@click.option("--dry-run", is_flag=True, help="Only show the changes.")
@click.option("--add", "adds", is_flag=True, help="Keep the species that the file lacks.")
@_pairs_option("--rename", "OLD=NEW", "A present species has this new name in the file.", _renames)
@_pairs_option("--column", "ROLE=HEADING", _COLUMN_HELP, _roles)
@_pairs_option("--default", "ROLE=VALUE", "The type or continent where there is none.", _defaults)
@click.option(
    "--header/--no-header", "has_header", default=None, help="Whether the first row is a header."
)
@click.option("--header-row", type=click.IntRange(1), metavar="N", help="The header's row, from 1.")
@click.option("--sheet", metavar="NAME", help="A workbook's sheet, a zip's file, or FILE:SHEET.")
@click.option("--all-sheets", is_flag=True, help="Join a workbook's sheets that share a header.")
@click.option("--skip-incomplete", is_flag=True, help="Leave out incomplete or conflicting rows.")
@click.option("--fix", "fixes", multiple=True, metavar="NAME", help="Take the fix for this typo.")
@click.option("--fix-typos", "fix_all", is_flag=True, help="Take all the offered fixes.")
@terminal.encoding_option
def import_file(session: Session, file: Path, yes: bool, dry_run: bool, **chosen: Any) -> Output:
    """Replace the Pokédex or add to it, after a preview.

    FILE is a workbook, CSV, JSON or a Markdown table, or a zip of one with pictures, or of
    pictures alone. - is standard input.
    """
    choices = Choices(**chosen)
    if choices.header_row and choices.has_header is False:
        raise click.UsageError("Give either --header-row or --no-header.")
    with _opened(file, choices) as (reading, archive), _held(session, archive) as file_id:
        with terminal.progress("Comparing"):
            found = session.read(imports.preview, reading, file_id, choices)
        _require_renames(found, choices.renames)
        facts, lines = _preview(reading, found)
        if not dry_run:
            if reading and imports.is_huge(found.world.all_species):
                terminal.note("An import this large may hold up the bot's writes for a while.")
            if not yes:
                terminal.note(*lines)
                what = "Add these species to" if choices.adds else "Replace the Pokédex in"
                what = what if reading else "Add these pictures to"
                terminal.confirm(f"{what} {session.whose}?")
                lines = []
            with terminal.progress("Importing"):
                session.write(imports.apply, found.world, found.replaces, file_id, found.renames)
    outcome = "Nothing was changed." if dry_run else "Imported."
    return Output({"imported": not dry_run, **facts}, [*lines, outcome])


@contextmanager
def _opened(
    path: Path, choices: Choices
) -> Iterator[tuple[PokedexReading | None, WorldZip | None]]:
    """Gives the sheet's reading, unless there are only pictures, and the zip if the file is one."""
    with (
        nullcontext(sys.stdin.buffer)
        if path == terminal.STANDARD_STREAM
        else path.open("rb") as stream
    ):
        if not stream.seekable():
            is_zip = (start := stream.read(2)) == b"PK"
            most = UPLOADED_ZIP.max_bytes if is_zip else MAX_EXPORT_BYTES
            stream = io.BytesIO(data := start + stream.read(most))
            UPLOADED_ZIP.check_size(len(data))
        archive = open_zip(stream, _MAX_ZIP_SECONDS, choices)
        stream.seek(0)
        yield _read_zip(archive) if archive else _read(POKEDEX_FILE.read(stream), choices), archive


def _read_zip(archive: WorldZip) -> PokedexReading | None:
    if len(names := list(archive.sheets)) > 1:
        raise FileRefused(f"That zip has several sheets: {named(names)}. Choose one with --sheet.")
    if not names:
        return None
    with naming_file(names[0]):
        return _read(archive.sheets[names[0]], archive.choices)


@contextmanager
def _held(session: Session, archive: WorldZip | None) -> Iterator[int | None]:
    """Stores a zip's pictures, and deletes them at the end unless they were imported."""
    if archive is None:
        yield None
        return
    file_id = session.read(imports.hold_zip, archive, Draft())
    try:
        with terminal.progress("Reading pictures", archive.total) as advance:
            while (done := archive.done) < archive.total:
                session.read(imports.hold_more, archive, file_id)
                advance(archive.done - done)
        yield file_id
    finally:
        session.read(imports.drop, file_id)


def _read(data: bytes, choices: Choices) -> PokedexReading:
    with terminal.progress("Reading"):
        reading = examine_pokedex(data, choices)
        if reading.obstacle:
            raise reading.refusal(*_ways_round(reading))
        return reading


def _require_renames(found: Proposal, wanted: Mapping[str, str]) -> None:
    taken = set(map(identity, found.renames))
    for old, new in wanted.items():
        if identity(old) not in taken:
            raise Refusal(
                f"I cannot rename {quoted(old)} to {quoted(new)}. The old name must be in the "
                "Pokédex, and the new one in the file. If another species has the new name, "
                "give that one a --rename too."
            )


def _change_lines(change: Change) -> list[str]:
    return [*wording.change_lines(change, most=_NAMES_SHOWN), *wording.what_members_notice(change)]


def _preview(reading: PokedexReading | None, found: Proposal) -> tuple[dict[str, Any], list[str]]:
    """Prints the notes, and returns what the import would do, as JSON and as lines."""
    notes, world = list(found.notes), found.world
    art = wording.art_lines(found.pictured, found.pictures_replaced, found.pictures_back)
    facts = {
        "pokemon": len(world),
        "continents": len(world.continents),
        "types": len(reading.types if reading else world.types),
        "pictures": len(found.pictured),
        **vars(found.difference),
        "renamed": found.renames,
        "notes": notes,
        "columns": {},
    }
    if reading is None:
        terminal.note(*notes, *art)
        return facts, []
    if reading.bad_rows:
        notes += [f"Left out {counted(reading.bad_row_count, 'row')}:", *reading.bad_rows]
    notes += [
        f"If {quoted(new)} is the new name of {quoted(old)}, add "
        f"--rename {shlex.quote(f'{old}={new}')}."
        for old, new in found.likely_renames.items()
    ]
    terminal.note(*notes, *_hints(reading))
    layout = reading.layout
    facts["columns"] = {role: [c.name for c in layout.columns_of(role)] for role in layout.filled}
    roles = (f"{role} = {wording.columns_for(layout, role)}" for role in layout.filled)
    types = [with_standard(type, world.plays_as, type) for type in reading.types]
    picked = some_of(found.arbitrary_types, _KINDS_SHOWN)
    return facts, [
        f"The file has {wording.size_of(reading)}.",
        *(f"  {wording.species_line(s)}" for s in reading.species[: wording.FIRST_SPECIES_SHOWN]),
        f"Columns: {'; '.join(roles)}",
        f"Types: {some_of(types, _KINDS_SHOWN)}",
        *([f"Arbitrary, so check with `kaijudex pokedex types`: {picked}"] if picked else []),
        f"Continents: {some_of(reading.continents, _KINDS_SHOWN)}",
        *_change_lines(found),
        *art,
    ]


def _hints(reading: PokedexReading) -> list[str]:
    layout = reading.layout
    skips = len(layout.columns) > sum(map(len, layout.roles.values()))
    assumed = [*layout.guessed, *(r for r in layout.defaults if skips and r not in layout.filled)]
    flags = " ".join(f"--column {role}=HEADING" for role in assumed)
    hints = [f"If that is wrong, add {flags}."] if flags else []
    hints += _reading_hints(layout)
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


def _sheet_hints(layout: Layout) -> list[str]:
    sheets = some_of(layout.sheets, _KINDS_SHOWN)
    return [f"For another sheet, add --sheet with one of: {sheets}"] if layout.sheets[1:] else []


def _default_flags(roles: Sequence[Role]) -> str:
    return " ".join(f"--default {role}=VALUE" for role in roles)


def _ways_round(reading: PokedexReading) -> list[str]:
    layout = reading.layout
    if layout.may_be_a_battle:
        return [f"If these are species, add {_default_flags(layout.missing)}."]
    if reading.needs_header:
        return _sheet_hints(layout)
    fill = [f"To fill empty cells, add {_default_flags(reading.gaps)}."] if reading.gaps else []
    if reading.can_skip_rows:
        skip = f"To leave out {counted(reading.bad_row_count, 'row')}, add --skip-incomplete."
        return [*_reading_hints(layout), *fill, skip]
    which = "HEADING" if layout.has_header else "NUMBER"
    flags = " ".join(f"--column {role}={which}" for role in layout.missing)
    advice = [f"Add {flags}" if flags else f"To change a role, add --column ROLE={which}"]
    if lacking := [role for role in layout.missing if role is not Role.NAME]:
        advice.append(f"For what no column holds, add {_default_flags(lacking)}")
    advice += _sheet_hints(layout)
    return ["The columns are:", *_column_lines(layout), *fill, *advice, *_reading_hints(layout)]


def _column_lines(layout: Layout) -> list[str]:
    lines = []
    for column in layout.columns[:_COLUMNS_LISTED]:
        roles = "".join(f" [{role}]" for role in Role if column in layout.columns_of(role))
        title = f"{column.number}. {column.heading}".rstrip() + roles
        lines.append(f"  {title}{':' * bool(column.heading or roles)} {', '.join(column.examples)}")
    return first_lines(lines, _COLUMNS_LISTED, len(layout.columns))


@click.command(cls=SessionCommand)
@yes_option
def reset(session: Session, yes: bool) -> Output:
    """Go back to the bundled Pokédex."""
    world = session.read(imports.own_world)
    if world.art:
        terminal.note(wording.art_leaves(world.pictured))
    terminal.confirm(f"Remove the imported Pokédex from {session.whose}?", yes=yes)
    session.write(imports.reset, world.version)
    return Output({"reset": True}, ["The bundled Pokédex is back."])


@click.command(cls=SessionCommand)
@yes_option
def undo(session: Session, yes: bool) -> Output:
    """Take back the latest import, reset or removal."""
    change, kept_id = session.read(imports.preview_undo)
    terminal.note(wording.undo_summary(change.world), *_change_lines(change))
    terminal.confirm(f"Put the earlier Pokédex back in {session.whose}?", yes=yes)
    session.write(imports.undo, kept_id, change.replaces)
    return Output({"undone": True}, ["The earlier Pokédex is back."])
