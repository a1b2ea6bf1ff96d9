"""Edits to one species or to what types play as. A slip is refused, and wipes nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlalchemy import Connection

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, OutOfDate, Refusal
from kaijudex.formats.picture_file import Upload, scale_one
from kaijudex.formats.pokedex import cells
from kaijudex.formats.pokedex.entries import Typo, find_typos
from kaijudex.formats.pokedex.fields import parse_species, require_valid_traits, texts_of
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.words import rarity_named, standard_type
from kaijudex.language import _, format_list, lazy
from kaijudex.rules.elements import STANDARD_TYPES, plays_as
from kaijudex.rules.names import NameIndex, fingerprint, identity
from kaijudex.rules.renames import outgrows_shown_name, renamed
from kaijudex.rules.showing import quoted
from kaijudex.rules.species import Look, Rarity, Species
from kaijudex.rules.world import Group, World, ancestors
from kaijudex.services import worlds
from kaijudex.services.pokedex import NEAR_MISSES, find_species, find_type
from kaijudex.storage import art
from kaijudex.storage.store import Store
from kaijudex.wording.pokedex import continent_name
from kaijudex.wording.types import rarity_name, type_name

_TAKEN = lazy("There is already a species called {name}. Choose another name.")
_WOULD_WIPE = {
    Role.PICTURE: lazy(
        "{value} is not an https address that lasts, so the old picture stays. "
        "Post it in a channel, and use that link."
    ),
    Role.SHOWN_AS: lazy("{value} is too long for a shown name. Give a shorter one."),
}


class Reference(NamedTuple):
    """How a button names a species. It stops working once the species changes."""

    name: int
    """The fingerprint of its name."""
    checksum: int


@dataclass(frozen=True)
class Editable:
    """A species as the editor shows it."""

    species: Species
    look: Look

    @property
    def reference(self) -> Reference:
        checksum = fingerprint("|".join(texts_of(self.species).values()))
        return Reference(fingerprint(self.species.name), checksum)


@dataclass(frozen=True)
class Unknown:
    """A name that could be added."""

    typed: str
    near_misses: list[Editable]


@dataclass(frozen=True)
class SpeciesEdit:
    """A saved change. `before` is None for a species that was added."""

    before: Species | None
    after: Editable
    notes: list[str]
    typos: list[Typo]
    """Among the types and continents that the edit brought into the Pokédex."""


def find(store: Store, actor: Actor, typed: str) -> Editable | Unknown:
    worlds.require_permission(actor)
    world = worlds.current(store, actor)
    if world.names.matches(typed):
        return _editable(world, typed)
    return Unknown(typed, [_editable(world, n) for n in world.names.suggest(typed, NEAR_MISSES)])


def get(store: Store, actor: Actor, wanted: str | Reference) -> Editable:
    worlds.require_permission(actor)
    return _editable(worlds.current(store, actor), wanted)


def save(
    store: Store, actor: Actor, wanted: str | Reference | None, texts: Mapping[Role, str]
) -> SpeciesEdit:
    """Changes the roles that are given. With no species wanted, it adds one."""
    with worlds.changing(store, actor) as (db, world):
        old = None if wanted is None else _editable(world, wanted).species
        new, notes = _edited(world, old, texts)
        if new != old:
            world = _save(store, db, actor, world, old, new)
    had = (*old.types, *old.continents) if old else ()
    typos = [typo for typo in _likely_typos(world, new) if typo.written not in had]
    return SpeciesEdit(old, Editable(new, world.look(new)), notes, typos)


def fix_typo(store: Store, actor: Actor, wanted: Reference, written: int) -> SpeciesEdit:
    """Corrects the mistyped type or continent whose fingerprint is `written`."""
    worlds.require_permission(actor)
    world = worlds.current(store, actor)
    species, texts = _editable(world, wanted).species, dict[Role, str]()
    for typo, role in _likely_typos(world, species).items():
        if fingerprint(typo.written) == written:
            names = species.types if role is Role.TYPE else species.continents
            fixed = [typo.fix if name == typo.written else name for name in names]
            if role is Role.TYPE:
                texts |= {Role.TYPE: fixed[0], Role.SECOND_TYPE: "".join(fixed[1:])}
            else:
                texts[role] = cells.list_cell(fixed)
    return save(store, actor, wanted, texts)


def remove(store: Store, actor: Actor, wanted: Reference) -> Species:
    """Removes a species. Members keep their monsters, and their catches count if it comes back."""
    with worlds.changing(store, actor) as (db, world):
        species = _editable(world, wanted).species
        if len(world) == 1:
            raise Refusal(
                _("That is the only species left, and a Pokédex needs one."),
                NextStep(lazy("Go back to the bundled Pokédex with {command}."), "pokedex reset"),
            )
        left = worlds.revised(world, _with(world, species, None))
        worlds.replace_undoably(store, db, actor, world, left)
        return species


def _save(
    store: Store, db: Connection, actor: Actor, world: World, old: Species | None, new: Species
) -> World:
    """Stores an added or a changed species. Under a departed one's name, it gets that picture."""
    renames = {old.name: new.name} if old and old.name != new.name else {}
    before, whose, pictures = renamed(world, renames), identity(new.name), {}
    if not (world.species(new.name) or whose in before.art):
        pictures[whose] = art.departed(db, actor).get(whose)
    changed = worlds.revised(before, _with(world, old, new), art=pictures)
    worlds.require_limits(changed)
    if any(pictures.values()):
        _require_room_for(store, db, actor, changed, {whose: new.name})
    worlds.replace(db, actor, world, changed, renames)
    return changed


def _with(world: World, old: Species | None, new: Species | None) -> list[Species]:
    """Lists the species with one added, replaced or removed, and its parents' evolutions mended."""
    species = [new if one is old else one for one in world.all_species] + ([] if old else [new])
    for index, one in enumerate(species):
        if old and one and old.name in one.evolves_into:
            into = (new and new.name if name == old.name else name for name in one.evolves_into)
            species[index] = replace(one, evolves_into=tuple(name for name in into if name))
    return list(filter(None, species))


def _editable(world: World, wanted: str | Reference) -> Editable:
    """Finds a species by its name, or by a button's reference if it has not changed since."""
    if isinstance(wanted, str):
        return Editable(species := find_species(world, wanted), world.look(species))
    for species in (one for one in world.all_species if fingerprint(one.name) == wanted.name):
        if (found := Editable(species, world.look(species))).reference == wanted:
            return found
    raise OutOfDate(
        _("That species has changed or gone since you asked, so I did nothing."),
        NextStep(lazy("Look again with {command}."), "pokedex edit"),
    )


def _edited(
    world: World, old: Species | None, texts: Mapping[Role, str]
) -> tuple[Species, list[str]]:
    """Returns the species that the texts describe, spelt as the rest of the world is, and notes."""
    old_texts = texts_of(old) if old else {}
    changed = {role: text for role, text in texts.items() if text != old_texts.get(role)}
    require_valid_traits(changed)
    _require_rarity(_given(changed, Role.RARITY))
    new, notes = parse_species({**old_texts, **changed})
    for role, refusal in _WOULD_WIPE.items():
        if (text := _given(changed, role)) and old_texts.get(role) and not texts_of(new)[role]:
            raise Refusal(refusal(value=quoted(text)))
    if old and Role.SHOWN_AS not in changed and outgrows_shown_name(old, new.name):
        new = replace(new, shown_as=None)
    # What the manager left alone stays as it is stored, even if its text would be read otherwise.
    if old and not changed.keys() & {Role.TYPE, Role.SECOND_TYPE}:
        new = replace(new, type=old.type, second_type=old.second_type)
    if old and Role.CONTINENT not in changed:
        new = replace(new, continents=old.continents)
    if world.species(new.name) not in (None, old):
        raise Refusal(_TAKEN(name=quoted(new.name)))

    type, *second = _respelt(world.types, new.types, old.types if old else ())
    places = _untranslated(world, new.continents)
    homes = _respelt(world.continents, places, old.continents if old else ())
    new = replace(new, type=type, second_type=next(iter(second), None), continents=homes)
    if Role.EVOLVES_INTO in changed:
        new = replace(new, evolves_into=_evolutions(world, (old or new).name, new.evolves_into))
    return new, notes


def _likely_typos(world: World, species: Species) -> dict[Typo, Role]:
    """Finds types and continents that this species alone has, and are one slip from another."""
    found: dict[Typo, Role] = {}
    for role, groups, has in (
        (Role.TYPE, world.types, species.types),
        (Role.CONTINENT, world.continents, species.continents),
    ):
        uses = {name: 1 if _only_has(group, has) else 2 for name, group in groups.items()}
        if 1 in uses.values():
            found |= dict.fromkeys(find_typos(uses), role)
    return found


def _given(texts: Mapping[Role, str], role: Role) -> str:
    text = cells.text_of(texts.get(role, ""))
    return "" if cells.says_nothing(text) else text


def _require_rarity(text: str) -> None:
    if text and not rarity_named(text):
        near = NameIndex(Rarity, lambda one: rarity_name(Rarity(one))).suggest(text, 1)
        choices = format_list([rarity_name(Rarity(one)) for one in near or Rarity], "or")
        message = (
            lazy("{value} is not a rarity. Did you mean {choices}?")
            if near
            else lazy("{value} is not a rarity. Choose {choices}.")
        )
        raise Refusal(message(value=quoted(text), choices=choices))


def _untranslated(world: World, typed: Iterable[str]) -> Iterable[str]:
    """Takes each continent's name in the reader's language for it, unless a place is so called."""
    own = set(map(identity, world.continents))
    shown = {identity(continent_name(name)): name for name in world.continents}
    return dict.fromkeys(n if identity(n) in own else shown.get(identity(n), n) for n in typed)


def _respelt(
    groups: Mapping[str, Group], names: Iterable[str], had: Sequence[str]
) -> tuple[str, ...]:
    """Spells types or continents as the world does, but for those that the species alone has."""
    known = {identity(name): name for name, group in groups.items() if not _only_has(group, had)}
    return tuple(known.get(identity(name), name) for name in names)


def _only_has(group: Group, had: Sequence[str]) -> bool:
    return len(group) == 1 and group.name in had


def _evolutions(world: World, name: str, typed: Sequence[str]) -> tuple[str, ...]:
    earlier, kept = {name} | ancestors(world.evolutions, name), []
    for text in typed:
        kept.append(find_species(world, text).name)
        if kept[-1] in earlier:
            raise Refusal(
                _("Evolving into {name} would make a circle. Choose another.", name=quoted(text))
            )
    return tuple(dict.fromkeys(kept))


def set_picture(store: Store, actor: Actor, name: str, upload: Upload | None) -> None:
    """Gives a species a picture. With None, it goes back to its address or its drawn portrait."""
    worlds.require_permission(actor)
    files = [scale_one(upload)] if upload else []
    with worlds.changing(store, actor) as (db, old):
        whose = identity(find_species(old, name).name)
        if not (files or whose in old.art):
            raise Refusal(_("That species has no stored picture."))
        key = next(iter(art.add(db, actor.server_id, files, None)), None)
        new = worlds.revised(old, old.all_species, art={whose: key})
        _require_room_for(store, db, actor, new, {whose: upload.name} if upload else {})
        worlds.replace(db, actor, old, new)


def _require_room_for(
    store: Store, db: Connection, actor: Actor, world: World, new: Mapping[str, str]
) -> None:
    """Refuses a world whose art does not fit. `new` names its new pictures, by species."""
    sizes = art.file_sizes(db, actor.server_id)
    others = [sizes[key] for whose, key in world.art.items() if whose not in new]
    added = [(name, sizes[world.art[whose]]) for whose, name in new.items()]
    worlds.require_quota(store, actor, others, added)


def change_types(store: Store, actor: Actor, wanted: Mapping[str, str]) -> World:
    """Has each typed type play as the standard type given for it. Returns the new world."""
    with worlds.changing(store, actor) as (db, old):
        asked = {find_type(old, typed).name: _standard(to) for typed, to in wanted.items()}
        changes = {name: to for name, to in asked.items() if plays_as(old.type(name)) != to}
        if standard := [name for name in changes if identity(name) in STANDARD_TYPES]:
            raise Refusal(
                _(
                    "{type} is a standard type, so it always plays as itself. "
                    "Only this world's own types can be changed.",
                    type=quoted(type_name(standard[0])),
                )
            )
        new = worlds.revised(old, old.all_species, {identity(n): to for n, to in changes.items()})
        if changes:
            worlds.replace(db, actor, old, new)
        return new


def _standard(typed: str) -> str:
    types = NameIndex(STANDARD_TYPES, type_name)
    if found := next(iter(types.matches(typed)), standard_type(typed)):
        return found
    near = types.suggest(typed, 3) or STANDARD_TYPES
    choices = format_list(list(map(type_name, near)), "or")
    raise Refusal(
        _("{value} is not a standard type. Try {choices}.", value=quoted(typed), choices=choices)
    )
