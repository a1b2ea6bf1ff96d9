"""`pokedex`: the group, its lookups and its edits."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from kaijudex.cli import terminal
from kaijudex.cli.imports import import_file, reset, undo
from kaijudex.cli.terminal import FILE, Output, Session, SessionGroup
from kaijudex.errors import Refusal
from kaijudex.formats.picture_file import PICTURE_FILE, Upload
from kaijudex.formats.pokedex.fields import texts_of
from kaijudex.formats.pokedex.roles import Role, role_named
from kaijudex.rules.elements import plays_as
from kaijudex.rules.pokedex import Record, record_of
from kaijudex.rules.shortest_route import plan_route
from kaijudex.rules.showing import quoted, tallies
from kaijudex.rules.species import FACTS, Rarity, Species
from kaijudex.services import editing, pokedex, worlds
from kaijudex.services.editing import Unknown
from kaijudex.wording import pokedex as wording
from kaijudex.wording.imports import art_leaves
from kaijudex.wording.unknown_names import POKEMON

group = SessionGroup("pokedex", [import_file, reset, undo], help="Who lives where.")
# Several words are one name, so that `south america` needs no quotes.
name_argument = click.argument(
    "name", nargs=-1, required=True, metavar="NAME", callback=lambda _, __, words: " ".join(words)
)


@group.command()
@name_argument
def continent(session: Session, name: str) -> Output:
    """Who lives on a continent, with the total and the type counts."""
    group = pokedex.find_continent(session.read(worlds.current), name)
    place, types, pokemon = group.name, group.types, list(map(record_of, group.species))
    return Output(
        {"continent": place, "total": len(pokemon), "types": types, "pokemon": pokemon},
        [_summary(place, len(pokemon), types)]
        + [f"  {record['name']} ({record['type']})" for record in pokemon],
    )


@group.command()
@name_argument
def pokemon(session: Session, name: str) -> Output:
    """One Pokémon: its types, its evolutions, and where it lives."""
    profile = session.read(pokedex.pokemon, name)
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
    return Output(_json(session, species.name), [_line(record_of(species)), *lines])


@group.command("type")
@name_argument
def of_type(session: Session, name: str) -> Output:
    """All Pokémon of a type, and where they live."""
    group = pokedex.find_type(session.read(worlds.current), name)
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
def all_types(session: Session, settings: Sequence[str]) -> Output:
    """What each type plays as in a fight."""
    pairs = [setting.rpartition("=") for setting in settings]
    if not all(type and standard for type, _, standard in pairs):
        raise Refusal("Write it as --set TYPE=STANDARD, such as --set Slime=poison.")
    if pairs:
        session.write(editing.change_types, {type: standard for type, _, standard in pairs})
    world = session.read(worlds.current)
    lines = [f"{name} plays as {plays_as(world.type(name))}" for name in world.types]
    return Output(pokedex.types_json(world), lines)


@group.command()
@terminal.chart_option
def world(session: Session, chart: Path | None) -> Output:
    """Every continent's total and type counts."""
    counts = {name: place.types for name, place in session.read(worlds.current).continents.items()}
    if chart:
        from kaijudex.pictures.world_map import census, world_map

        terminal.save_chart(chart, world_map(census(counts)))
    places = {
        name: {"total": sum(types.values()), "types": types} for name, types in counts.items()
    }
    lines = [_summary(name, sum(types.values()), types) for name, types in counts.items()]
    return Output({"continents": places}, lines)


@group.command()
@click.argument("names", nargs=-1, required=True)
def count(session: Session, names: Sequence[str]) -> Output:
    """Count the types among some Pokémon."""
    counts, repeated = session.read(pokedex.count, _regrouped(names))
    types = {str(type): total for type, total in counts.items()}
    if repeated:
        terminal.note(wording.repeats_note(repeated))
    return Output({"total": sum(types.values()), "types": types}, tallies(types))


@group.command()
@click.argument("names", nargs=-1)
def route(session: Session, names: Sequence[str]) -> Output:
    """The fewest continents on which to catch them all. Without names, those not yet caught."""
    wanted, plan = session.read(pokedex.wanted, _regrouped(names))
    if wanted.uncaught:
        terminal.note(wording.route_scope(len(wanted.homes), wanted.uncaught, "the user"))
    plan = plan or plan_route(wanted.homes)
    data = {"continents": list(plan.stops), "catch": plan.stops, "proven": plan.proven_shortest}
    return Output(data, [wording.route_report(plan)])


@group.command()
@click.argument("file", type=FILE, default="-")
@click.option("--art", is_flag=True, help="Write a zip, with the pictures and types.json.")
def export(session: Session, file: Path, art: bool) -> Output:
    """Write the Pokédex as CSV, to FILE or to standard output."""
    if terminal.chosen("json") and file == terminal.STANDARD_STREAM and not art:
        species = session.read(worlds.current).all_species
        return Output({"pokemon": list(map(_species_json, species))}, [])
    terminal.write_file(file, session.read(pokedex.export_with_art if art else pokedex.export))
    if file.suffix.lower() in (".xlsx", ".xls", ".ods") and not art:
        terminal.note("That file is CSV. Rename it to end in .csv, so that a spreadsheet opens it.")
    return terminal.NOTHING if file == terminal.STANDARD_STREAM else Output({"file": str(file)}, [])


def _regrouped(words: Sequence[str]) -> Sequence[str]:
    """Joins the words if commas part the names, as in `Mr. Mime, pikachu`."""
    return [" ".join(words)] if any(word.endswith(",") for word in words) else words


def _summary(name: str, total: int, counts: Mapping[str, int]) -> str:
    return f"{name}: {total:,} Pokémon" + (f" ({', '.join(tallies(counts))})" if counts else "")


def _line(record: Record) -> str:
    return f"{record['name']} ({record['type']}): {', '.join(record['locations'])}"


def _species_json(species: Species) -> dict[str, object]:
    return {**record_of(species), **{fact: getattr(species, fact) for fact in FACTS}}


def _json(session: Session, name: str) -> dict[str, object]:
    profile = session.read(pokedex.pokemon, name)
    more = {"has_art": bool(profile.look.art), "stars": profile.stars}
    return _species_json(profile.species) | more


@group.command()
@name_argument
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="ROLE=VALUE",
    help=f"An empty value clears it. The roles: {', '.join(Role)}.",
)
@click.option("--picture", type=FILE, help="Store this picture.")
@click.option("--remove-picture", is_flag=True, help="Remove the stored picture.")
def edit(
    session: Session, name: str, settings: Sequence[str], picture: Path | None, remove_picture: bool
) -> Output:
    """Correct one Pokémon, or add one. Without --set, show what can be changed."""
    if picture or remove_picture:
        if settings or (picture and remove_picture):
            raise click.UsageError("Give only one of --set, --picture and --remove-picture.")
        upload = (
            Upload(picture.name, terminal.read_file(picture, PICTURE_FILE)) if picture else None
        )
        session.write(editing.set_picture, name, upload)
        return Output(_json(session, name), ["Saved."])
    texts, found = _texts(settings), session.read(editing.find, name)
    if isinstance(found, Unknown):
        if not {Role.TYPE, Role.CONTINENT} <= texts.keys():
            near = [one.species.name for one in found.near_misses]
            cause = POKEMON.refusal(found.typed, [], near).cause
            raise Refusal(f"{cause} To add it, give --set type=TYPE and --set continent=CONTINENT.")
        done = session.write(editing.save, None, {Role.NAME: found.typed, **texts})
    elif texts:
        done = session.write(editing.save, found.species.name, texts)
    else:
        terminal.note("To change one of these, add --set ROLE=VALUE.")
        return Output(_json(session, found.species.name), _roles(found.species))
    species = done.after.species
    notes = [*done.notes, *(typo.note(is_fixed=False) for typo in done.typos)]
    terminal.note(*notes)
    data = {**_json(session, species.name), "notes": notes}
    return Output(data, [wording.edit_report(done.before, species), *_roles(species)])


@group.command()
@name_argument
@terminal.yes_option
def remove(session: Session, name: str, yes: bool) -> Output:
    """Remove one Pokémon."""
    found = session.read(editing.get, name)
    which = quoted(name := found.species.name)
    if found.look.art:
        terminal.note(art_leaves([name]))
    terminal.confirm(f"Remove {which} from {session.whose}?", yes=yes)
    session.write(editing.remove, found.reference)
    return Output({"removed": name}, [f"Removed {which}. {wording.after_a_removal()}"])


def _texts(settings: Sequence[str]) -> dict[Role, str]:
    texts: dict[Role, str] = {}
    for setting in settings:
        typed, equals, value = setting.partition("=")
        if not equals:
            raise Refusal(f"{quoted(setting)} has no value. Write it as --set ROLE=VALUE.")
        if (role := role_named(typed)) in texts:
            if role not in (Role.CONTINENT, Role.EVOLVES_INTO):
                raise Refusal(f"The {role.label} is set twice. Give it once.")
            value = f"{texts[role]},{value}"
        texts[role] = value
    return texts


def _roles(species: Species) -> list[str]:
    return [f"{role}={text}" for role, text in texts_of(species).items()]
