"""The world that an undo would put back."""

import json
import zlib
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select

from kaijudex.rules.renames import Renames
from kaijudex.rules.species import FACTS, Rarity, Species
from kaijudex.rules.world import World
from kaijudex.storage import pokedex
from kaijudex_db.models import KeptWorld

KEPT_FOR = timedelta(days=30)


def keep(db: Connection, server_id: int, world: World, renames: Renames, now: datetime) -> None:
    """Keeps a world in place of the one that was kept, with the renames that lead from it."""
    species = None if world.is_bundled else _packed(world)
    row = {"species": species, "plays_as": world.plays_as, "art": world.art, "renames": renames}
    db.execute(delete(KeptWorld).filter_by(server_id=server_id))
    db.execute(insert(KeptWorld).values(server_id=server_id, expires_at=now + KEPT_FOR, **row))


def find(db: Connection, server_id: int, now: datetime) -> Row[*tuple[Any, ...]] | None:
    kept = select(KeptWorld).filter_by(server_id=server_id).where(KeptWorld.expires_at > now)
    return db.execute(kept).first()


def world_in(db: Connection, kept: Row[*tuple[Any, ...]]) -> World:
    if kept.species is None:
        return pokedex.in_use(db, None)
    species = []
    for row in json.loads(zlib.decompress(kept.species)):
        lists = {name: tuple(row[name]) for name in ("continents", "evolves_into")}
        species.append(Species(**row | lists | {"rarity": Rarity(row["rarity"])}))
    return World(species, kept.plays_as, kept.art)


def _packed(world: World) -> bytes:
    names = (*FACTS, "continents")
    rows = [{name: getattr(one, name) for name in names} for one in world.all_species]
    return zlib.compress(json.dumps(rows).encode(), level=1)
