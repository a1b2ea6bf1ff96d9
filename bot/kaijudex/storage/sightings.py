"""A server's sightings, and when its next one comes."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, delete, insert, select, union, update

from kaijudex.language import current_language, speaking
from kaijudex.rules.invasion.daily import RECENT_DAYS
from kaijudex.rules.names import identity
from kaijudex.rules.own_types import in_world
from kaijudex.rules.sightings import Sighting, masked_description
from kaijudex.rules.species import Species
from kaijudex.storage import pokedex
from kaijudex.storage.invasion.daily import recent_strikers
from kaijudex_db.models import Server
from kaijudex_db.models import Sighting as Stored

_KEPT_AT_MOST = timedelta(days=7)


def add(db: Connection, server_id: int, species: Species, channel_id: int, now: datetime) -> None:
    row = insert(Stored).values(
        server_id=server_id,
        species=species.name,
        types="\n".join(species.types),
        continents="\n".join(species.continents),
        description=masked_description(species),
        language=current_language(),
        named=0,
        appeared_at=now,
        channel_id=channel_id,
        check_at=now,
        expires_at=now + _KEPT_AT_MOST,
    )
    db.execute(row)


def all_of(db: Connection, server_id: int, *conditions: ColumnElement[bool]) -> list[Sighting]:
    query = select(Stored).where(Stored.server_id == server_id, *conditions).order_by(Stored.id)
    if not (rows := db.execute(query).all()):
        return []
    in_use = pokedex.in_use(db, server_id)
    listed = in_use.species_among(row.species for row in rows)
    return [
        Sighting(
            row.id,
            row.species,
            tuple(in_world(type, in_use.plays_as) for type in row.types.split("\n")),
            tuple(row.continents.split("\n")),
            row.description,
            row.language,
            row.named,
            row.appeared_at,
            row.channel_id,
            row.message_id,
            in_use.look(listed[row.species]) if row.species in listed else None,
        )
        for row in rows
    ]


def by_id(db: Connection, server_id: int, id: int) -> Sighting | None:
    return next(iter(all_of(db, server_id, Stored.id == id)), None)


def to_check(db: Connection, server_id: int, now: datetime) -> list[Sighting]:
    return all_of(db, server_id, Stored.check_at <= now)


def change(db: Connection, sighting: Sighting, **columns: object) -> None:
    db.execute(update(Stored).filter_by(id=sighting.id).values(columns))


def remove(db: Connection, sighting: Sighting) -> None:
    db.execute(delete(Stored).filter_by(id=sighting.id))


def rename_species(db: Connection, server_id: int, old: str, new: str) -> None:
    for sighting in all_of(db, server_id):
        if identity(sighting.species) == identity(old):
            change(db, sighting, species=new)


def translate(db: Connection, server_id: int, language: str) -> None:
    """A description is stored already translated and masked, so it has to be made again."""
    for sighting in all_of(db, server_id, Stored.language != language):
        species = pokedex.in_use(db, server_id).species(sighting.species)
        with speaking(language):
            description = masked_description(species) if species else sighting.description
        change(db, sighting, language=language, description=description)


def servers_due(db: Connection, now: datetime) -> list[int]:
    new = select(Server.id).where(Server.sighting_due_at <= now)
    return list(db.scalars(union(new, select(Stored.server_id).where(Stored.check_at <= now))))


def is_due(db: Connection, server_id: int, now: datetime) -> bool:
    due_at = db.scalar(select(Server.sighting_due_at).filter_by(id=server_id))
    return due_at is not None and due_at <= now


def plan_next(db: Connection, server_id: int, moment: datetime | None) -> None:
    db.execute(update(Server).filter_by(id=server_id).values(sighting_due_at=moment))


def note_interest(db: Connection, server_id: int, now: datetime) -> None:
    db.execute(update(Server).filter_by(id=server_id).values(sightings_wanted_at=now))


def is_paused(db: Connection, server_id: int, now: datetime) -> bool:
    wanted_at = db.scalar(select(Server.sightings_wanted_at).filter_by(id=server_id))
    is_ignored = wanted_at is not None and now - wanted_at >= timedelta(days=RECENT_DAYS)
    return is_ignored and not recent_strikers(db, server_id, now)
