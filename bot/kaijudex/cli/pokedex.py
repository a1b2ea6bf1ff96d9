"""`pokedex`: the group, and its lookups."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from kaijudex.cli import editing, imports, terminal
from kaijudex.cli.editing import name_argument, profile_json, species_json
from kaijudex.cli.terminal import (
    FILE,
    NOTHING,
    STANDARD_STREAM,
    Output,
    Session,
    chart_option,
    chosen,
    in_session,
    save_chart,
)
from kaijudex.errors import Refusal
from kaijudex.rules.elements import plays_as
from kaijudex.rules.pokedex import Record, record_of
from kaijudex.rules.shortest_route import plan_route
from kaijudex.rules.species import Rarity
from kaijudex.services import pokedex, routes, worlds
from kaijudex.services import types as own_types
from kaijudex.services.art import export_with_art
from kaijudex.wording.counts import tallies
from kaijudex.wording.pokedex import repeats_note, route_report, route_scope

group = click.Group("pokedex", [*imports.COMMANDS, *editing.COMMANDS], help="Who lives where.")


@group.command()
@name_argument
@in_session
def continent(session: Session, name: Sequence[str]) -> Output:
    """Who lives on a continent, with the total and the type counts."""
    group = pokedex.find_continent(session.read(worlds.current), " ".join(name))
    place, types, pokemon = group.name, group.types, list(map(record_of, group.species))
    return Output(
        {"continent": place, "total": len(pokemon), "types": types, "pokemon": pokemon},
        [_summary(place, len(pokemon), types)]
        + [f"  {record['name']} ({record['type']})" for record in pokemon],
    )


@group.command()
@name_argument
@in_session
def pokemon(session: Session, name: Sequence[str]) -> Output:
    """One Pokémon: its types, its evolutions, and where it lives."""
    profile = session.read(pokedex.pokemon, " ".join(name))
    species, has_art = profile.species, bool(profile.look.art)
    details = {
        "Shown as": species.shown_as,
        "Second type": species.second_type,
        "Rarity": species.rarity is not Rarity.COMMON and species.rarity,
        "Stars": profile.stars,
        "Evolves into": ", ".join(species.evolves_into),
        "Description": species.description,
        "Picture": "stored" if has_art else species.picture,
        "Body": species.body,
        "Colour": species.colour,
        "Invader": species.invader and "yes",
    }
    lines = [f"  {label}: {value}" for label, value in details.items() if value]
    return Output(profile_json(profile), [_line(record_of(species)), *lines])


@group.command("type")
@name_argument
@in_session
def of_type(session: Session, name: Sequence[str]) -> Output:
    """All Pokémon of a type, and where they live."""
    group = pokedex.find_type(session.read(worlds.current), " ".join(name))
    type, continents = group.name, group.continents
    first, second = list(map(record_of, group.species)), list(map(record_of, group.as_second_type))
    lines = [_summary(type, len(first), continents), *(f"  {_line(r)}" for r in first)]
    if second:
        lines += [f"As their second type: {len(second):,}", *(f"  {_line(r)}" for r in second)]
    data = {"type": type, "total": len(first), "continents": continents, "pokemon": first}
    return Output({**data, "as_second_type": second}, lines)


@group.command("types")
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="TYPE=STANDARD",
    help="Have one of the world's own types play as one of the 18.",
)
@in_session
def all_types(session: Session, settings: Sequence[str]) -> Output:
    """What each type plays as in a fight."""
    pairs = [setting.rpartition("=") for setting in settings]
    if not all(type and standard for type, _, standard in pairs):
        raise Refusal("Write it as --set TYPE=STANDARD, such as --set Slime=poison.")
    if pairs:
        session.write(own_types.change, {type: standard for type, _, standard in pairs})
    world = session.read(worlds.current)
    lines = [f"{name} plays as {plays_as(world.type(name))}" for name in world.types]
    return Output(own_types.as_json(world), lines)


@group.command()
@chart_option
@in_session
def world(session: Session, chart: Path | None) -> Output:
    """Every continent's total and type counts."""
    counts = {name: place.types for name, place in session.read(worlds.current).continents.items()}
    if chart:
        from kaijudex.pictures.world_map import census, world_map

        save_chart(chart, world_map(census(counts)))
    places = {
        name: {"total": sum(types.values()), "types": types} for name, types in counts.items()
    }
    lines = [_summary(name, sum(types.values()), types) for name, types in counts.items()]
    return Output({"continents": places}, lines)


@group.command()
@click.argument("names", nargs=-1, required=True)
@in_session
def count(session: Session, names: Sequence[str]) -> Output:
    """Count the types among some Pokémon."""
    counts, repeated = session.read(routes.count, _regrouped(names))
    types = {str(type): total for type, total in counts.items()}
    if repeated:
        terminal.note(repeats_note(repeated))
    return Output({"total": sum(types.values()), "types": types}, tallies(types))


@group.command()
@click.argument("names", nargs=-1)
@in_session
def route(session: Session, names: Sequence[str]) -> Output:
    """The fewest continents on which to catch them all. Without names, those not yet caught."""
    wanted, plan = session.read(routes.wanted, _regrouped(names))
    if wanted.uncaught:
        terminal.note(route_scope(len(wanted.homes), wanted.uncaught, "the user"))
    plan = plan or plan_route(wanted.homes)
    data = {"continents": list(plan.stops), "catch": plan.stops, "proven": plan.proven_shortest}
    return Output(data, [route_report(plan)])


@group.command()
@click.argument("file", type=FILE, default="-")
@click.option("--art", is_flag=True, help="Write a zip, with the pictures and types.json.")
@in_session
def export(session: Session, file: Path, art: bool) -> Output:
    """Write the Pokédex as CSV, to FILE or to standard output."""
    if chosen("json") and file == STANDARD_STREAM and not art:
        species = session.read(worlds.current).all_species
        return Output({"pokemon": list(map(species_json, species))}, [])
    terminal.write_file(
        file, session.read(export_with_art) if art else session.read(pokedex.export)
    )
    if file.suffix.lower() in (".xlsx", ".xls", ".ods") and not art:
        terminal.note("That file is CSV. Rename it to end in .csv, so that a spreadsheet opens it.")
    return NOTHING if file == STANDARD_STREAM else Output({"file": str(file)}, [])


def _regrouped(words: Sequence[str]) -> Sequence[str]:
    """Joins the words if commas part the names, as in `Mr. Mime, pikachu`."""
    return [" ".join(words)] if any(word.endswith(",") for word in words) else words


def _summary(name: str, total: int, counts: Mapping[str, int]) -> str:
    return f"{name}: {total:,} Pokémon" + (f" ({', '.join(tallies(counts))})" if counts else "")


def _line(record: Record) -> str:
    return f"{record['name']} ({record['type']}): {', '.join(record['locations'])}"
