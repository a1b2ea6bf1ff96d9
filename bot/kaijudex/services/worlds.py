"""Reading a server's world, and putting a new one in its place. Every change ends in `_store`."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from itertools import islice
from types import MappingProxyType
from typing import Any

from sqlalchemy import Connection, Row, Text, bindparam, cast, delete, insert, select, update

from kaijudex.actor import Actor
from kaijudex.errors import FileRefused, OutOfDate, Refusal, Unavailable
from kaijudex.formats import limits
from kaijudex.formats.picture_names import named
from kaijudex.formats.words import type_meant
from kaijudex.language import _, lazy
from kaijudex.rules.battles import guardian_named
from kaijudex.rules.elements import STANDARD_TYPES, PlaysAs, assign
from kaijudex.rules.invasion.line import WAVE_SIZE
from kaijudex.rules.monster_names import Named, names_after
from kaijudex.rules.names import identity
from kaijudex.rules.renames import Renames, followed, renamed, reversed_renames
from kaijudex.rules.species import FACTS, Rarity, Species
from kaijudex.rules.world import Change, World, compare
from kaijudex.storage import art, monsters, pokedex
from kaijudex.storage.store import Store, session_on
from kaijudex_db.models import (
    Catch,
    Defender,
    Invader,
    Invasion,
    KeptWorld,
    Monster,
    Pokedex,
    Sighting,
    Trade,
)

_NONE: Mapping[str, str] = MappingProxyType({})
_KEPT_FOR = timedelta(days=30)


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
    settled = {**inherited_types(old, species), **old.plays_as, **plays_as}
    return World(species, assign(uses, settled, type_meant), kept)


def inherited_types(old: World, species: Sequence[Species]) -> PlaysAs:
    """Has each type with no known meaning play as the departed one that it most often replaces."""
    inherited = {}
    for new, gone in _replaced_types(old, species):
        standard = old.plays_as.get(gone, gone)
        if standard in STANDARD_TYPES and not type_meant(new):
            inherited[identity(new)] = standard
    return inherited


def _replaced_types(old: World, species: Sequence[Species]) -> list[tuple[str, str]]:
    """Pairs types with the identities of departed ones that they replace, the commonest last."""
    keys = {type: identity(type) for type in {type for one in species for type in one.types}}
    if not (left := set(map(identity, old.types)) - set(keys.values())):
        return []
    replacements = Counter[tuple[str, str]]()
    for one in species:
        had = list(map(identity, before.types)) if (before := old.species(one.name)) else []
        gained = [type for type in one.types if keys[type] not in had]
        replacements.update(zip(gained, filter(left.__contains__, had), strict=False))
    return [pair for pair, _count in reversed(replacements.most_common())]


def weigh(db: Connection, actor: Actor, old: World, new: World, renames: Renames = _NONE) -> Change:
    """Works out what putting `new` in place of `old` would change."""
    before = renamed(old, renames)
    difference = compare(before, new)
    leaving = set(map(identity, difference.removed)) - set(map(identity, renames))
    owned = select(Monster.user_id, Monster.species_identity).filter_by(server_id=actor.server_id)
    owners = {user for user, key in db.execute(owned) if key in leaving} if leaving else ()
    lost = [one.name for key, one in before.by_identity.items() if key in before.art]
    lost = [name for name in lost if identity(name) not in new.art]
    return Change(new, old.version, renames, difference, len(owners), lost)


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
        raise changed_meanwhile()


def changed_meanwhile() -> OutOfDate:
    return OutOfDate(_("The Pokédex has changed since you asked. Run the command again."))


def require_limits(world: World) -> None:
    """Refuses a world past the limits of a file, since its export could not be imported again."""
    if len(world) > (limit := limits.MAX_POKEDEX_ROWS):
        message = lazy("That would pass the limit of {limit} species. Remove one first.")
    elif len(world.continents) > (limit := limits.MAX_CONTINENTS):
        message = lazy("That would pass the limit of {limit} continents. Remove one first.")
    elif len(world.types) > (limit := limits.MAX_TYPES):
        message = lazy("That would pass the limit of {limit} types. Remove one first.")
    else:
        return
    raise Refusal(message(limit=limit))


def replace_undoably(
    store: Store, db: Connection, actor: Actor, old: World, new: World, renames: Renames = _NONE
) -> None:
    """Stores `new` in place of `old`, and keeps `old` and its pictures for an undo."""
    _keep(db, actor, old, dict(renames))
    _store(db, actor.server_id, old, new, renames)
    heirs, leaving = _by_identity(renames), list[tuple[str | None, str]]()
    for whose, key in old.art.items():
        heir = identity(heirs.get(whose, whose))
        if new.art.get(heir) != key:
            # The bundled world has no pictures, so they wait for the server's next own world.
            may_return = whose not in new.art and (new.is_bundled or heir not in new.by_identity)
            leaving.append((whose if may_return else None, key))
    art.keep_departed(store, db, actor, leaving, actor.now + _KEPT_FOR)


def replace(db: Connection, actor: Actor, old: World, new: World, renames: Renames = _NONE) -> None:
    """Stores an edit of `old`. The kept world follows its renames, and its changes of picture."""
    _store(db, actor.server_id, old, new, renames)
    if (renames or old.art != new.art) and (kept := kept_row(db, actor)):
        trail = followed(world_in(db, kept), kept.renames, renames)
        heirs, before, pictures = _by_identity(trail), renamed(old, renames).art, {}
        for whose, key in kept.art.items():
            heir = identity(heirs.get(whose, whose))
            if now := new.art.get(heir) if before.get(heir) == key else key:
                pictures[whose] = now
        db.execute(update(KeptWorld).filter_by(id=kept.id).values(renames=trail, art=pictures))


def back_to_bundled(db: Connection, server_id: int) -> Renames:
    """Returns the renames that give the bundled species their own names again."""
    return reversed_renames(_bundled_trail(db, server_id))


def _store(db: Connection, server_id: int, old: World, new: World, renames: Renames) -> None:
    """Stores `new` under the server's lock. Catches, monsters and open games follow it."""
    heirs = _by_identity(renames)
    _move_monsters(db, server_id, heirs, new)
    pokedex.retype_monsters(db, new, Monster.server_id == server_id)
    _move_catches(db, server_id, heirs)
    under_way = select(Invasion).filter_by(server_id=server_id, battle_number=None)
    with session_on(db) as session:
        for invasion in session.scalars(under_way).all():
            _carry_invasion(invasion, old, new, renames)
        for sighting in session.scalars(select(Sighting).filter_by(server_id=server_id)):
            sighting.species = heirs.get(identity(sighting.species), sighting.species)
    pokedex.save(db, server_id, old, new, moved_catches=bool(renames))
    art.note_present(db, server_id, new.art)
    if renames:
        trail = followed(pokedex.in_use(db, None), _bundled_trail(db, server_id), renames)
        db.execute(update(Pokedex).filter_by(server_id=server_id).values(renamed=trail))


def _by_identity(renames: Renames) -> dict[str, str]:
    return {identity(old): new for old, new in renames.items()}


def _bundled_trail(db: Connection, server_id: int) -> Renames:
    return db.scalar(select(Pokedex.renamed).filter_by(server_id=server_id)) or {}


def _move_catches(db: Connection, server_id: int, heirs: Mapping[str, str]) -> None:
    """Moves catches to new names, and merges them with any that members already have there."""
    keys = {old: identity(new) for old, new in heirs.items()}
    is_touched = Catch.species_identity.in_({*keys, *keys.values()})
    touched = delete(Catch).filter_by(server_id=server_id).where(is_touched)
    rows = db.execute(touched.returning(Catch.user_id, Catch.species_identity)).all()
    if moved := {(user_id, keys.get(key, key)) for user_id, key in rows}:
        catches = [{"user_id": user_id, "species_identity": key} for user_id, key in moved]
        db.execute(insert(Catch).values(server_id=server_id), catches)


def _move_monsters(db: Connection, server_id: int, heirs: Mapping[str, str], world: World) -> None:
    """Gives monsters their species' present name, and renames those that were called after it."""
    kinds = select(Monster.species_identity, Monster.species).filter_by(server_id=server_id)
    moves = {}
    for key, name in db.execute(kinds.where(Monster.species.is_not(None)).distinct()):
        heir = heirs.get(key or "", name or "")
        if (heir := one.name if (one := world.species(heir)) else heir) != name:
            moves[name] = heir
    if not moves:
        return
    rosters, changes, became = defaultdict(list), [], {}
    for row in db.execute(select(Monster).filter_by(server_id=server_id).order_by(Monster.id)):
        shown_as = one.shown_as if (one := world.by_identity.get(row.species_identity)) else None
        rosters[row.user_id].append(Named(row.id, row.name, species=row.species, shown_as=shown_as))
    for roster in rosters.values():
        species = {one.id: moves[one.species] for one in roster if one.species in moves}
        before = {one.id: one for one in roster}
        for id, name in names_after(roster, species).items():
            became[id, before[id].name, before[id].species] = name, species[id]
            kind = {"species": species[id], "species_identity": identity(species[id])}
            changes.append({"monster_id": id, **monsters.name_columns(name), **kind})
    # Names are unique in a roster and may change hands, so each first gets a temporary one.
    change = update(Monster).filter_by(id=bindparam("monster_id"))
    ids = [{"monster_id": row["monster_id"]} for row in changes]
    db.execute(change.values(name_identity=" " + cast(Monster.id, Text)), ids)
    db.execute(change, changes)
    with session_on(db) as session:  # An offer that showed a monster as it was still stands.
        for trade in session.scalars(select(Trade).filter_by(server_id=server_id)):
            if now := became.get((trade.offered_id, trade.offered_name, trade.offered_species)):
                trade.offered_name, trade.offered_species = now
            if now := became.get((trade.wanted_id, trade.wanted_name, trade.wanted_species)):
                trade.wanted_name, trade.wanted_species = now


def _carry_invasion(invasion: Invasion, old: World, new: World, renames: Renames) -> None:
    """Has an open invasion follow renamed species and types. What has left fights on as it was."""
    heirs = _by_identity(renames)
    shown = {
        one.shown_name: heir.shown_name
        for key, one in old.by_identity.items()
        if one.invader and (heir := new.species(heirs.get(key, key))) and heir.invader
    }
    boss = new.species(heirs.get(identity(invasion.boss), invasion.boss)) if invasion.boss else None
    names = {one.position: shown.get(one.name, one.name) for one in invasion.invaders}
    if boss and not guardian_named(boss.shown_name):
        invasion.boss, names[WAVE_SIZE * (invasion.goal or 0)] = boss.name, boss.shown_name
    for invader in invasion.invaders:
        invader.name = names[invader.position]
    replaced = _replaced_types(renamed(old, renames), new.all_species)
    types = {gone: type for type, gone in replaced if gone in old.plays_as}
    fighters: list[Invader | Defender] = [*invasion.invaders, *invasion.defenders] if types else []
    for one in fighters:
        one.type = types.get(identity(one.type or "")) or one.type
        one.second_type = types.get(identity(one.second_type or "")) or one.second_type


def kept_row(db: Connection, actor: Actor) -> Row[*tuple[Any, ...]] | None:
    """Returns the row of the world that an undo would put back, if there is one."""
    kept = select(KeptWorld).filter_by(server_id=actor.server_id)
    return db.execute(kept.where(KeptWorld.expires_at > actor.now)).first()


def world_in(db: Connection, kept: Row[*tuple[Any, ...]]) -> World:
    """Unpacks a kept world. It drops the types that the row only remembers."""
    if kept.species is None:
        return pokedex.in_use(db, None)
    species = []
    for row in json.loads(zlib.decompress(kept.species)):
        lists = {name: tuple(row[name]) for name in ("continents", "evolves_into")}
        species.append(Species(**row | lists | {"rarity": Rarity(row["rarity"])}))
    return revised(World((), kept.plays_as, kept.art), species)


def _keep(db: Connection, actor: Actor, world: World, renames: Renames) -> None:
    """Keeps a world in place of the one that was kept, with the renames that lead from it."""
    names = (*FACTS, "continents")
    rows = [{name: getattr(one, name) for name in names} for one in world.all_species]
    species = None if world.is_bundled else zlib.compress(json.dumps(rows).encode(), level=1)
    # Types that left earlier are remembered, so that they return as they were.
    earlier = kept.plays_as.items() if (kept := kept_row(db, actor)) else ()
    plays_as = {**dict(islice(earlier, limits.MAX_TYPES)), **world.plays_as}
    row = {"species": species, "plays_as": plays_as, "art": world.art, "renames": renames}
    db.execute(delete(KeptWorld).filter_by(server_id=actor.server_id))
    keep = insert(KeptWorld).values(server_id=actor.server_id, expires_at=actor.now + _KEPT_FOR)
    db.execute(keep, row)


def require_quota(
    store: Store, actor: Actor, sizes: Sequence[int], new: Sequence[tuple[str, int]]
) -> None:
    """Refuses the first new picture, a name and a size, that does not fit beside `sizes`."""
    quota, most = art.quota(store, actor)
    total = sum(sizes)
    for number, (name, size) in enumerate(new, len(sizes) + 1):
        if (total := total + size) > quota * limits.MIB or number > most:
            raise FileRefused(
                _(
                    "There is no room for {name}: a server may keep {quota} MiB of art, in "
                    "{count} pictures. Remove some, or ask the host for more room.",
                    name=named([name]),
                    quota=quota,
                    count=most,
                )
            )
