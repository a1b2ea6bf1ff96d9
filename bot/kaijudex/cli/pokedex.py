"""`pokedex`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from kaijudex.cli import terminal
from kaijudex.cli.charts import ChartOption, save_chart
from kaijudex.cli.session import Session, command
from kaijudex.cli.terminal import NOTHING, STANDARD_STREAM, Result, YesFlag
from kaijudex.errors import Refusal
from kaijudex.formats.limits import POKEDEX_FILE
from kaijudex.formats.pokedex_file import read_pokedex
from kaijudex.formats.reports import route_report, some_of, tallies
from kaijudex.rules.pokedex import Record
from kaijudex.services import imports, pokedex

Words = Annotated[list[str], typer.Argument(metavar="NAME", help="Quotes are optional.")]
Names = Annotated[list[str], typer.Argument(help="Pokémon, with spaces or commas between them.")]

app = terminal.group("Who lives where.")


@command(app)
def continent(session: Session, name: Words) -> Result:
    """Who lives on a continent, with the total and the type counts."""
    place, _ = session.read(pokedex.continent, " ".join(name))
    return Result(
        {
            "continent": place.name,
            "total": place.total,
            "types": place.types,
            "pokemon": place.pokemon,
        },
        [_summary(place.name, place.total, place.types)]
        + [f"  {record['name']} ({record['type']})" for record in place.pokemon],
    )


@command(app)
def pokemon(session: Session, name: Words) -> Result:
    """One Pokémon's type, and where it lives."""
    record, _ = session.read(pokedex.pokemon, " ".join(name))
    return Result(record, [_line(record)])


@command(app, "type")
def of_type(session: Session, name: Words) -> Result:
    """All Pokémon of a type, and where they live."""
    type, _ = session.read(pokedex.of_type, " ".join(name))
    total = len(type.pokemon)
    return Result(
        {"type": type.name, "total": total, "continents": type.continents, "pokemon": type.pokemon},
        [_summary(type.name, total, type.continents), *(f"  {_line(r)}" for r in type.pokemon)],
    )


@command(app)
def world(session: Session, chart: ChartOption = None) -> Result:
    """Every continent's total and type counts."""
    continents, collection = session.read(pokedex.world)
    if chart:
        from kaijudex.charts.heat_map import heat_map

        save_chart(chart, heat_map(collection.pokedex))
    return Result(
        {"continents": {c.name: {"total": c.total, "types": c.types} for c in continents}},
        [_summary(place.name, place.total, place.types) for place in continents],
    )


@command(app)
def count(session: Session, names: Names) -> Result:
    """Count the types among some Pokémon."""
    types = session.read(pokedex.count, names)
    return Result({"total": sum(types.values()), "types": types}, tallies(types))


@command(app)
def route(session: Session, names: Names) -> Result:
    """The fewest continents on which to catch them all."""
    plan = session.read(pokedex.route, names)
    data = {"continents": list(plan.stops), "catch": plan.stops, "proven": plan.proven_shortest}
    return Result(data, [route_report(plan)])


@command(app, "import")
def import_file(
    session: Session,
    file: Annotated[Path, typer.Argument(help="Text or CSV, or - for standard input.")],
    yes: YesFlag = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the changes.")] = False,
    fix_typos: Annotated[bool, typer.Option("--fix-typos", help="Take the offered fixes.")] = False,
) -> Result:
    """Replace the Pokédex, after a preview."""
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
            if not session.write(imports.apply, reading.records, preview.replaces):
                raise Refusal("Another import came first, so this one was not made. Run it again.")
    sizes = {
        "pokemon": len(reading.records),
        "continents": preview.continents,
        "types": preview.types,
    }
    return Result(
        {"imported": not dry_run, **sizes, **changes, "notes": reading.notes},
        [*lines, "Nothing was changed." if dry_run else "Imported."],
    )


@command(app)
def export(
    session: Session,
    file: Annotated[Path, typer.Argument(help="Where to save it.")] = STANDARD_STREAM,
) -> Result:
    """Write the Pokédex as CSV."""
    if session.wants_json and file == STANDARD_STREAM:
        return Result({"pokemon": list(session.read(pokedex.current).records.values())}, [])
    terminal.write_file(file, session.read(pokedex.export))
    return NOTHING if file == STANDARD_STREAM else Result({"file": str(file)}, [])


@command(app)
def reset(session: Session, yes: YesFlag = False) -> Result:
    """Go back to the bundled Pokédex."""
    own = session.read(imports.imported)
    terminal.confirm_at_a_terminal(f"Remove the imported Pokédex from {session.whose}?", yes=yes)
    session.write(imports.reset, own.id)
    return Result({"reset": True}, ["The bundled Pokédex is back."])


def _summary(name: str, total: int, counts: Mapping[str, int]) -> str:
    return f"{name}: {total:,} Pokémon ({', '.join(tallies(counts))})"


def _line(record: Record) -> str:
    return f"{record['name']} ({record['type']}): {', '.join(record['locations'])}"
