"""`pokedex`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from kaijudex.cli import pokedex_import, terminal
from kaijudex.cli.charts import chart_option, save_chart
from kaijudex.cli.session import Session, chosen, in_session
from kaijudex.cli.terminal import FILE, NOTHING, STANDARD_STREAM, Result
from kaijudex.rules.pokedex import Record
from kaijudex.services.pokedex import lookups
from kaijudex.wording.reports import route_report, tallies

# Several words are one name, so that `south america` needs no quotes.
name_argument = click.argument("name", nargs=-1, required=True, metavar="NAME")
names_argument = click.argument("names", nargs=-1, required=True)

group = click.Group("pokedex", pokedex_import.COMMANDS, help="Who lives where.")


@group.command()
@name_argument
@in_session
def continent(session: Session, name: Sequence[str]) -> Result:
    """Who lives on a continent, with the total and the type counts."""
    place, _ = session.read(lookups.continent, " ".join(name))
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


@group.command()
@name_argument
@in_session
def pokemon(session: Session, name: Sequence[str]) -> Result:
    """One Pokémon's type, and where it lives."""
    record, _ = session.read(lookups.pokemon, " ".join(name))
    return Result(record, [_line(record)])


@group.command("type")
@name_argument
@in_session
def of_type(session: Session, name: Sequence[str]) -> Result:
    """All Pokémon of a type, and where they live."""
    type, _ = session.read(lookups.of_type, " ".join(name))
    total = len(type.pokemon)
    return Result(
        {"type": type.name, "total": total, "continents": type.continents, "pokemon": type.pokemon},
        [_summary(type.name, total, type.continents), *(f"  {_line(r)}" for r in type.pokemon)],
    )


@group.command()
@chart_option
@in_session
def world(session: Session, chart: Path | None) -> Result:
    """Every continent's total and type counts."""
    continents, collection = session.read(lookups.world)
    if chart:
        from kaijudex.pictures.heat_map import heat_map

        save_chart(chart, heat_map(collection.pokedex))
    return Result(
        {"continents": {c.name: {"total": c.total, "types": c.types} for c in continents}},
        [_summary(place.name, place.total, place.types) for place in continents],
    )


@group.command()
@names_argument
@in_session
def count(session: Session, names: Sequence[str]) -> Result:
    """Count the types among some Pokémon."""
    types = session.read(lookups.count, _regrouped(names))
    return Result({"total": sum(types.values()), "types": types}, tallies(types))


@group.command()
@names_argument
@in_session
def route(session: Session, names: Sequence[str]) -> Result:
    """The fewest continents on which to catch them all."""
    plan = session.read(lookups.route, _regrouped(names))
    data = {"continents": list(plan.stops), "catch": plan.stops, "proven": plan.proven_shortest}
    return Result(data, [route_report(plan)])


@group.command()
@click.argument("file", type=FILE, default="-")
@in_session
def export(session: Session, file: Path) -> Result:
    """Write the Pokédex as CSV, to FILE or to standard output."""
    if chosen("json") and file == STANDARD_STREAM:
        return Result({"pokemon": list(session.read(lookups.current).records.values())}, [])
    terminal.write_file(file, session.read(lookups.export))
    return NOTHING if file == STANDARD_STREAM else Result({"file": str(file)}, [])


def _regrouped(words: Sequence[str]) -> Sequence[str]:
    """In `Mr. Mime, pikachu` the commas part the names, and not the spaces."""
    return [" ".join(words)] if any(word.endswith(",") for word in words) else words


def _summary(name: str, total: int, counts: Mapping[str, int]) -> str:
    return f"{name}: {total:,} Pokémon ({', '.join(tallies(counts))})"


def _line(record: Record) -> str:
    return f"{record['name']} ({record['type']}): {', '.join(record['locations'])}"
