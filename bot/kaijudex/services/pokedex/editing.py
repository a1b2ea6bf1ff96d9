"""A manager corrects, adds or removes one species."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, OutOfDate, Refusal
from kaijudex.formats import limits
from kaijudex.formats.pokedex.fields import parse_species, texts_of
from kaijudex.formats.pokedex.notes import Notes
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.pokedex.traits import TRAITS, require_valid_traits
from kaijudex.language import _, lazy
from kaijudex.rules.families import ancestors
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.names import identity
from kaijudex.rules.pokedex import SpeciesGroup
from kaijudex.rules.safe_text import quoted
from kaijudex.rules.species import ListedSpecies, Look, Species
from kaijudex.services.pokedex.replacing import require_permission
from kaijudex.storage import catches, monsters
from kaijudex.storage.invasion.saving import rename_invaders
from kaijudex.storage.pokedex import StoredPokedex, editing, in_use, listing, search, totals
from kaijudex.storage.pokedex.totals import Groups
from kaijudex.storage.store import Store


class Reference(NamedTuple):
    """How a button names a species. It stops working once the species changes."""

    number: int
    checksum: int


@dataclass(frozen=True)
class Editable:
    """A species as the editor shows it, with what its buttons refer to it by."""

    species: Species
    look: Look
    reference: Reference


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


def find(store: Store, actor: Actor, typed: str) -> Editable | Unknown:
    require_permission(actor)
    with store.reading(actor) as db:
        pokedex = in_use(db, actor.server_id)
        if search.names_like(pokedex, [typed]).matches(typed):
            return _editable(pokedex, pokedex.find_row(typed))
        near = pokedex.rows_among(search.suggest(pokedex, typed, search.NEAR_MISSES))
        return Unknown(typed, [_editable(pokedex, row) for row in near.values()])


def get(store: Store, actor: Actor, wanted: str | Reference) -> Editable:
    require_permission(actor)
    with store.reading(actor) as db:
        pokedex = in_use(db, actor.server_id)
        return _editable(pokedex, _row(pokedex, wanted))


def save(
    store: Store, actor: Actor, wanted: str | Reference | None, texts: Mapping[Role, str]
) -> SpeciesEdit:
    """Change the roles that are given. With no species wanted, add one."""
    require_permission(actor)
    with store.writing_once(actor) as db:
        pokedex = in_use(db, actor.server_id)
        row = None if wanted is None else _row(pokedex, wanted)
        old = pokedex.whole(row) if row else None
        new, notes = _edited(pokedex, old, texts)
        if new != old:
            _require_room(pokedex, old, new)
            id = editing.change(pokedex, actor.server_id, row, new)
            if old and old.name != new.name:
                catches.rename_species(db, actor.server_id, old.name, new.name)
                monsters.rename_species(db, actor.server_id, old.name, new.name)
            if old and old.invader and new.invader:
                rename_invaders(db, actor.server_id, old.shown_name, new.shown_name)
            if not old or old.name != new.name:
                catches.recount_holders(db, actor.server_id, id, new.name)
            pokedex = in_use(db, actor.server_id)
        return SpeciesEdit(old, _editable(pokedex, pokedex.rows_among([new.name])[new.name]), notes)


def remove(store: Store, actor: Actor, wanted: Reference) -> Species:
    """Members keep their monsters. Their catches of it count again if it comes back."""
    require_permission(actor)
    with store.writing_once(actor) as db:
        pokedex = in_use(db, actor.server_id)
        row = _row(pokedex, wanted)
        if pokedex.size == 1:
            raise Refusal(
                _("That is the only species left, and a Pokédex needs one."),
                NextStep(lazy("Go back to the bundled Pokédex with {command}."), "pokedex reset"),
            )
        species = pokedex.whole(row)
        id = editing.change(pokedex, actor.server_id, row, None)
        catches.recount_holders(db, actor.server_id, id, species.name)
        return species


def _row(pokedex: StoredPokedex, wanted: str | Reference) -> ListedSpecies:
    if isinstance(wanted, str):
        return pokedex.find_row(wanted)
    row = listing.numbered(pokedex, wanted.number)
    if row is None or wanted.checksum not in _checksums(pokedex.whole(row)):
        raise OutOfDate(
            _("That species has changed or gone since you asked, so I did nothing."),
            NextStep(lazy("Look again with {command}."), "pokedex edit"),
        )
    return row


def _editable(pokedex: StoredPokedex, row: ListedSpecies) -> Editable:
    species = pokedex.whole(row)
    return Editable(species, row.look, Reference(row.number, _checksums(species)[0]))


def _checksums(species: Species) -> tuple[int, int]:
    """Today's, and that of a button which was posted before species had traits."""
    texts = texts_of(species)
    earlier = (text for role, text in texts.items() if role not in TRAITS)
    return fingerprint("|".join(texts.values())), fingerprint("|".join(earlier))


def _edited(
    pokedex: StoredPokedex, old: Species | None, texts: Mapping[Role, str]
) -> tuple[Species, list[str]]:
    """The species that the texts describe, spelt as the rest of the Pokédex is."""
    old_texts = texts_of(old) if old else {}
    changed = {role: text for role, text in texts.items() if text != old_texts.get(role)}
    require_valid_traits(changed)
    new, notes = parse_species({**old_texts, **changed})
    # An earlier release took `Fire/Flying` as one type. What the manager left alone stays as it is.
    if old and not changed.keys() & {Role.TYPE, Role.SECOND_TYPE}:
        new = replace(new, type=old.type, second_type=old.second_type)
    if old and Role.CONTINENT not in changed:
        new = replace(new, continents=old.continents)
    if (not old or identity(old.name) != identity(new.name)) and pokedex.rows_among([new.name]):
        raise Refusal(
            _(
                "There is already a species called {name}. Choose another name.",
                name=quoted(new.name),
            )
        )

    type, *second = _respelt(totals.types(pokedex), new.types, old.types if old else ())
    homes = _respelt(totals.continents(pokedex), new.continents, old.continents if old else ())
    new = replace(new, type=type, second_type=next(iter(second), None), continents=homes)
    if Role.EVOLVES_INTO in changed:
        evolves_into, left_out = _evolutions(pokedex, (old or new).name, new.evolves_into)
        new, notes = replace(new, evolves_into=evolves_into), notes + left_out
    return new, notes


def _respelt(groups: Groups, names: Iterable[str], had: Sequence[str]) -> tuple[str, ...]:
    """A species that alone has a type or a continent may change how it is spelt."""
    found = ((name, groups.get(name)) for name in names)
    return tuple(row.name if row and not _only_has(row, had) else name for name, row in found)


def _only_has(group: SpeciesGroup, had: Sequence[str]) -> bool:
    return group.members == 1 and group.name in had


def _evolutions(
    pokedex: StoredPokedex, name: str, typed: Sequence[str]
) -> tuple[tuple[str, ...], list[str]]:
    names, notes, kept = search.names_like(pokedex, typed), Notes(), []
    earlier = {name} | ancestors(listing.evolutions(pokedex), name)
    for text in typed:
        if len(matches := names.matches(text)) != 1:
            notes.add("Left out an evolution that names no single species", text)
        elif matches[0] in earlier:
            notes.add("Left out an evolution that makes a circle", text)
        else:
            kept += matches
    return tuple(dict.fromkeys(kept)), notes.sentences()


def _require_room(pokedex: StoredPokedex, old: Species | None, new: Species) -> None:
    """The limits of a file, so that an export can be imported again."""

    def after(groups: Groups, had: Sequence[str], has: Sequence[str]) -> int:
        return len({row.name for row in groups if not _only_has(row, had)} | set(has))

    continents = after(totals.continents(pokedex), old.continents if old else (), new.continents)
    types = after(totals.types(pokedex), old.types if old else (), new.types)
    for count, limit, plural in (
        (pokedex.size + (old is None), limits.MAX_POKEDEX_ROWS, "species"),
        (continents, limits.MAX_CONTINENTS, "continents"),
        (types, limits.MAX_TYPES, "types"),
    ):
        if count > limit:
            raise Refusal(f"That would pass the limit of {limit:,} {plural}. Remove one first.")
