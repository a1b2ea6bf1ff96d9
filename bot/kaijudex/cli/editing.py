"""`pokedex edit` and `pokedex remove`."""

from collections.abc import Sequence
from pathlib import Path

import click

from kaijudex.cli import terminal
from kaijudex.cli.terminal import FILE, Output, Session, in_session, yes_option
from kaijudex.errors import Refusal
from kaijudex.formats.picture_file import PICTURE_FILE, Upload
from kaijudex.formats.pokedex.fields import texts_of
from kaijudex.formats.pokedex.roles import Role, role_named
from kaijudex.rules.pokedex import record_of
from kaijudex.rules.safe_text import quoted
from kaijudex.rules.species import FACTS, Species
from kaijudex.services import art, editing, pokedex
from kaijudex.services.editing import Unknown
from kaijudex.wording.imports import art_leaves
from kaijudex.wording.pokedex import after_a_removal, edit_report
from kaijudex.wording.unknown_names import POKEMON

# Several words are one name, so that `south america` needs no quotes.
name_argument = click.argument("name", nargs=-1, required=True, metavar="NAME")


def species_json(species: Species) -> dict[str, object]:
    return {**record_of(species), **{fact: getattr(species, fact) for fact in FACTS}}


def profile_json(profile: pokedex.Profile) -> dict[str, object]:
    more = {"has_art": bool(profile.look.art), "stars": profile.stars}
    return species_json(profile.species) | more


@click.command()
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
@in_session
def edit(
    session: Session,
    name: Sequence[str],
    settings: Sequence[str],
    picture: Path | None,
    remove_picture: bool,
) -> Output:
    """Correct one Pokémon, or add one. Without --set, show what can be changed."""
    if picture or remove_picture:
        if settings or (picture and remove_picture):
            raise click.UsageError("Give only one of --set, --picture and --remove-picture.")
        upload = (
            Upload(picture.name, terminal.read_file(picture, PICTURE_FILE)) if picture else None
        )
        session.write(art.set_picture, " ".join(name), upload)
        return Output(_json(session, " ".join(name)), ["Saved."])
    texts, found = _texts(settings), session.read(editing.find, " ".join(name))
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
    return Output(data, [edit_report(done.before, species), *_roles(species)])


@click.command()
@name_argument
@yes_option
@in_session
def remove(session: Session, name: Sequence[str], yes: bool) -> Output:
    """Remove one Pokémon."""
    found = session.read(editing.get, " ".join(name))
    which = quoted(found.species.name)
    if found.look.art:
        terminal.note(art_leaves([found.species.name]))
    terminal.confirm(f"Remove {which} from {session.whose}?", yes=yes)
    session.write(editing.remove, found.reference)
    return Output({"removed": found.species.name}, [f"Removed {which}. {after_a_removal()}"])


def _json(session: Session, name: str) -> dict[str, object]:
    return profile_json(session.read(pokedex.pokemon, name))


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


COMMANDS = [edit, remove]
