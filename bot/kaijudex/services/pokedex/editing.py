"""A manager corrects, adds or removes one species."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, OutOfDate, Refusal
from kaijudex.formats.pokedex.cells import list_cell
from kaijudex.formats.pokedex.fields import TRAITS, texts_of
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.pokedex.spellings import Typo
from kaijudex.language import _, lazy
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.species import ListedSpecies, Look, Species
from kaijudex.services.pokedex import edit_checks
from kaijudex.services.pokedex.replacing import require_permission
from kaijudex.storage import catches, monsters, sightings
from kaijudex.storage.invasion.saving import rename_invaders
from kaijudex.storage.pokedex import StoredPokedex, editing, in_use, listing, renames, search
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
    typos: list[Typo]
    """Among the types and continents that the edit brought into the Pokédex."""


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
        new, notes = edit_checks.edited(pokedex, old, texts)
        if new != old:
            edit_checks.require_room(pokedex, old, new)
            id = editing.change(pokedex, actor.server_id, row, new)
            if old and old.name != new.name:
                catches.rename_species(db, actor.server_id, old.name, new.name)
                monsters.rename_species(db, actor.server_id, old.name, new.name)
                sightings.rename_species(db, actor.server_id, old.name, new.name)
                renames.record(db, id, old.name, new.name)
            if old and old.invader and new.invader:
                rename_invaders(db, actor.server_id, old.shown_name, new.shown_name)
            if old and old.types != new.types:
                monsters.retype_species(db, actor.server_id, new)
            if not old or old.name != new.name:
                catches.recount_holders(db, actor.server_id, id, new.name)
            pokedex = in_use(db, actor.server_id)
        had = (*old.types, *old.continents) if old else ()
        typos = [typo for typo in edit_checks.likely_typos(pokedex, new) if typo.written not in had]
        after = _editable(pokedex, pokedex.rows_among([new.name])[new.name])
        return SpeciesEdit(old, after, notes, typos)


def fix_typo(store: Store, actor: Actor, wanted: Reference, written: int) -> SpeciesEdit:
    """`written` is the fingerprint of the type or the continent that was mistyped."""
    require_permission(actor)
    with store.reading(actor) as db:
        pokedex = in_use(db, actor.server_id)
        species = pokedex.whole(_row(pokedex, wanted))
        typos = edit_checks.likely_typos(pokedex, species)
    texts: dict[Role, str] = {}
    for typo, role in typos.items():
        if fingerprint(typo.written) == written:
            names = species.types if role is Role.TYPE else species.continents
            fixed = [typo.fix if name == typo.written else name for name in names]
            if role is Role.TYPE:
                texts |= {Role.TYPE: fixed[0], Role.SECOND_TYPE: "".join(fixed[1:])}
            else:
                texts[role] = list_cell(fixed)
    return save(store, actor, wanted, texts)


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
    """The present checksum, then the one in buttons posted before species had traits."""
    texts = texts_of(species)
    earlier = (text for role, text in texts.items() if role not in TRAITS)
    return fingerprint("|".join(texts.values())), fingerprint("|".join(earlier))
