"""`pokedex import` and `pokedex reset`."""

from pathlib import Path

import click

from kaijudex.cli import terminal
from kaijudex.cli.session import Session, in_session
from kaijudex.cli.terminal import FILE, Result, yes_option
from kaijudex.formats.limits import POKEDEX_FILE
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.services.pokedex import imports, replacing
from kaijudex.wording.reports import some_of


@click.command("import")
@click.argument("file", type=FILE)
@yes_option
@click.option("--dry-run", is_flag=True, help="Only show the changes.")
@click.option("--fix-typos", is_flag=True, help="Take the offered fixes.")
@in_session
def import_file(session: Session, file: Path, yes: bool, dry_run: bool, fix_typos: bool) -> Result:
    """Replace the Pokédex, after a preview. FILE is text or CSV; - is standard input."""
    data = terminal.read_file(file, POKEDEX_FILE)
    with terminal.progress("Reading"):
        preview = session.read(imports.preview, read_pokedex(data, fix_typos=fix_typos))
    reading, changes = preview.reading, vars(preview.difference)
    terminal.note(*reading.notes, *(["To fix that, add --fix-typos."] * reading.offers_fixes))
    lines = [f"The file has {preview.size}."] + [
        f"{change.title()}: {len(names):,}" + (f" ({some_of(names, 8)})" if names else "")
        for change, names in changes.items()
    ]
    if not dry_run:
        if not yes:
            terminal.note(*lines)
            terminal.confirm(f"Replace the Pokédex in {session.whose}?")
            lines = []
        with terminal.progress("Importing"):
            session.write(imports.apply, reading.species, preview.replaces)
    sizes = {
        "pokemon": len(reading.records),
        "continents": preview.continents,
        "types": preview.types,
    }
    return Result(
        {"imported": not dry_run, **sizes, **changes, "notes": reading.notes},
        [*lines, "Nothing was changed." if dry_run else "Imported."],
    )


@click.command()
@yes_option
@in_session
def reset(session: Session, yes: bool) -> Result:
    """Go back to the bundled Pokédex."""
    _, version = session.read(replacing.own_pokedex)
    terminal.confirm_at_a_terminal(f"Remove the imported Pokédex from {session.whose}?", yes=yes)
    session.write(replacing.reset, version)
    return Result({"reset": True}, ["The bundled Pokédex is back."])


COMMANDS = [import_file, reset]
