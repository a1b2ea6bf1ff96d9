"""Reading a server's world, and putting a new one in its place. Every change ends in `replace`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from types import MappingProxyType

from sqlalchemy import Connection, Text, bindparam, cast, delete, select, update

from kaijudex.actor import Actor
from kaijudex.errors import OutOfDate, Unavailable
from kaijudex.formats.words import type_meant
from kaijudex.language import _, lazy
from kaijudex.rules.elements import PlaysAs, assign
from kaijudex.rules.monster_names import Named, names_after
from kaijudex.rules.names import identity
from kaijudex.rules.species import Species
from kaijudex.rules.world import World
from kaijudex.storage import art, monsters, pokedex
from kaijudex.storage.invasion import open_ids
from kaijudex.storage.store import Store
from kaijudex_db.models import Catch, Invader, Monster, Pokedex, Sighting

_NONE: Mapping[str, str] = MappingProxyType({})


def current(store: Store, actor: Actor) -> World:
    """Returns the world that the actor's server uses."""
    with store.reading(actor) as db:
        return pokedex.in_use(db, actor.server_id)


def load(store: Store, server_id: int | None) -> None:
    """Brings a world into memory, for a transaction that raised `WorldNotLoaded`."""
    with store.reading_ungated() as db:
        pokedex.in_use(db, server_id)


def require_permission(actor: Actor) -> None:
    actor.require_manager(
        lazy("You need the Manage Server permission to change this server's Pokédex.")
    )


def revised(
    old: World,
    species: Sequence[Species],
    plays_as: PlaysAs = _NONE,
    art: Mapping[str, str | None] = _NONE,
) -> World:
    """Makes a world of these species, with the old one's pictures and what its types played as.

    `plays_as` and `art`, both by identity, overrule the old ones. None takes a picture away.
    """
    uses = Counter(type for one in species for type in one.types)
    pictures = {**old.art, **art}
    staying = (identity(one.name) for one in species) if pictures else ()
    kept = {whose: key for whose in staying if (key := pictures.get(whose))}
    return World(species, assign(uses, {**old.plays_as, **plays_as}, type_meant), kept)


@contextmanager
def changing(store: Store, actor: Actor) -> Iterator[tuple[Connection, World]]:
    """Opens a manager's transaction with the present world, and then clears out unwanted art."""
    require_permission(actor)
    current(store, actor)  # So that it is not loaded while the lock is held.
    try:
        with store.writing_once(actor) as db:
            yield db, pokedex.in_use(db, actor.server_id)
    finally:
        with suppress(Unavailable):  # The outcome stands, and a later sweep will finish.
            art.sweep(store)


def require_version(world: World, version: int) -> None:
    """Refuses unless the world is still the one that the manager was shown."""
    if world.version != version:
        raise OutOfDate(_("The Pokédex has changed since you asked. Run the command again."))


def replace(
    db: Connection, server_id: int, old: World, new: World, renames: Mapping[str, str] = _NONE
) -> None:
    """Stores `new` in place of `old`, the world in use, under the server's lock.

    Catches, monsters and open games follow `renames`, from old names to new, one after another.
    """
    for before, after in renames.items():
        _rename_catches(db, server_id, before, after)
        rename_monsters(db, server_id, before, after)
        _rename_sightings(db, server_id, before, after)
    for one in old.all_species:
        heir = new.species(renames.get(one.name, one.name)) if one.invader else None
        if heir and heir.invader and heir.shown_name != one.shown_name:
            invading = update(Invader).where(Invader.invasion_id.in_(open_ids(db, server_id)))
            db.execute(invading.filter_by(name=one.shown_name).values(name=heir.shown_name))
    _retype_monsters(db, server_id, new)
    pokedex.save(db, server_id, old, new)
    if renames:
        _note_bundled_renames(db, server_id, renames)


def bundled_renames(db: Connection, server_id: int) -> dict[str, str]:
    """Returns the present name of each bundled species that the server has renamed."""
    return db.scalar(select(Pokedex.renamed).filter_by(server_id=server_id)) or {}


def _note_bundled_renames(db: Connection, server_id: int, renames: Mapping[str, str]) -> None:
    bundled, renamed = pokedex.in_use(db, None), bundled_renames(db, server_id)
    for old, new in renames.items():
        again = {first: new for first, now in renamed.items() if identity(now) == identity(old)}
        if not again and (species := bundled.species(old)):
            renamed.setdefault(species.name, new)
        renamed |= again
    db.execute(update(Pokedex).filter_by(server_id=server_id).values(renamed=renamed))


def _rename_catches(db: Connection, server_id: int, old: str, new: str) -> None:
    """Moves catches to a new name, and merges them with any that members already have under it."""
    if identity(old) != identity(new):
        of_old = (Catch.server_id == server_id, Catch.species_identity == identity(old))
        with_new = select(Catch.user_id).filter_by(
            server_id=server_id, species_identity=identity(new)
        )
        db.execute(delete(Catch).where(*of_old, Catch.user_id.in_(with_new.correlate(None))))
        db.execute(update(Catch).where(*of_old).values(species_identity=identity(new)))


def rename_monsters(db: Connection, server_id: int, old: str, new: str) -> None:
    """Moves monsters to their species' new name, and renames those that were called after it."""
    of_species = {"server_id": server_id, "species_identity": identity(old)}
    holders = select(Monster.user_id).filter_by(**of_species).correlate(None)
    theirs = select(Monster).filter_by(server_id=server_id).where(Monster.user_id.in_(holders))
    listed, rosters = pokedex.in_use(db, server_id).by_identity, defaultdict(list)
    for row in db.execute(theirs.order_by(Monster.id)):
        shown_as = one.shown_as if (one := listed.get(row.species_identity)) else None
        rosters[row.user_id].append(Named(row.id, row.name, species=row.species, shown_as=shown_as))
    changes = [
        {"monster_id": id, **monsters.name_columns(name)}
        for roster in rosters.values()
        for id, name in names_after(roster, old, new).items()
    ]
    if changes:
        # Names are unique in a roster and may change hands, so each first gets a temporary one.
        moved = {"species": new, "species_identity": identity(new)}
        aside = " " + cast(Monster.id, Text)
        db.execute(update(Monster).filter_by(**of_species).values(name_identity=aside, **moved))
        db.execute(update(Monster).filter_by(id=bindparam("monster_id")), changes)


def _rename_sightings(db: Connection, server_id: int, old: str, new: str) -> None:
    for row in db.execute(select(Sighting).filter_by(server_id=server_id)).all():
        if identity(row.species) == identity(old):
            db.execute(update(Sighting).filter_by(id=row.id).values(species=new))


def _retype_monsters(db: Connection, server_id: int, world: World) -> None:
    kinds = select(Monster.species_identity, Monster.type, Monster.second_type).distinct()
    for key, *types in db.execute(kinds.filter_by(server_id=server_id)).all():
        if (one := world.by_identity.get(key or "")) and types != [one.type, one.second_type]:
            kin = update(Monster).filter_by(server_id=server_id, species_identity=key)
            db.execute(kin.values(type=one.type, second_type=one.second_type))
