"""A server's pictures, and which species has which."""

from collections.abc import Iterator, Mapping, Sequence
from secrets import token_hex
from typing import Any

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, select

from kaijudex.formats.picture_file import Art
from kaijudex.rules.names import identity
from kaijudex_db.models import ArtFile, ImportPreview, Pokedex, Pokemon, SpeciesArt

_DELETED_AT_ONCE = 20

KEY_OF_SPECIES = (
    select(SpeciesArt.key)
    .join(Pokedex, Pokedex.server_id == SpeciesArt.server_id)
    .where(Pokedex.id == Pokemon.pokedex_id, SpeciesArt.identity == Pokemon.identity)
    .correlate(Pokemon)
    .scalar_subquery()
    .label("art")
)
"""A column for a statement that reads `pokemon`."""

_SPRITE = select(ArtFile.sprite).where(ArtFile.key == bindparam("key"))
_UNWANTED = select(ArtFile.key).where(
    ~exists().where(SpeciesArt.key == ArtFile.key),
    ~exists().where(ImportPreview.id == ArtFile.preview_id),
)


def sprite(db: Connection, key: str) -> bytes | None:
    return db.scalar(_SPRITE, {"key": key})


def add(db: Connection, server_id: int, files: Sequence[Art], preview_id: int | None) -> list[str]:
    """Returns their keys."""
    owner = {"server_id": server_id, "preview_id": preview_id}
    rows = [
        {**owner, "key": token_hex(12), "size": file.size}
        | {"name": file.name, "picture": file.picture, "sprite": file.sprite}
        for file in files
    ]
    if rows:
        db.execute(insert(ArtFile), rows)
    return [str(row["key"]) for row in rows]


def held(db: Connection, server_id: int, preview_id: int) -> list[Any]:
    """The `name`, `key` and `size` of each picture that came with a preview."""
    files = select(ArtFile.name, ArtFile.key, ArtFile.size)
    return sorted(db.execute(files.filter_by(server_id=server_id, preview_id=preview_id)))


def sizes(db: Connection, server_id: int) -> dict[str, int]:
    """By the identity of each species that has art."""
    used = select(SpeciesArt.identity, ArtFile.size).join(ArtFile)
    return dict(db.execute(used.where(SpeciesArt.server_id == server_id)).all())


def exported_bytes(db: Connection, server_id: int) -> int:
    used = select(func.sum(func.length(ArtFile.picture))).join(SpeciesArt)
    return db.scalar(used.where(SpeciesArt.server_id == server_id)) or 0


def pictures(db: Connection, server_id: int) -> Iterator[tuple[str, bytes]]:
    """Each with its species' identity, a few at a time."""
    used = select(SpeciesArt.identity, ArtFile.picture).join(ArtFile)
    theirs = used.where(SpeciesArt.server_id == server_id).order_by(SpeciesArt.identity)
    yield from db.execute(theirs.execution_options(yield_per=20))


def give(db: Connection, server_id: int, keys: Mapping[str, str | None]) -> None:
    """By species' name. None takes its art away."""
    rows = [{"identity": identity(name), "key": key} for name, key in keys.items()]
    theirs = delete(SpeciesArt).filter_by(server_id=server_id, identity=bindparam("identity"))
    if rows:
        db.execute(theirs, [{"identity": row["identity"]} for row in rows])
    if given := [row for row in rows if row["key"]]:
        db.execute(insert(SpeciesArt).values(server_id=server_id), given)


def keep_for(db: Connection, server_id: int, pokedex_id: int | None) -> None:
    """Take away the art of the species that this Pokédex lacks. With None, take it all."""
    stays = (Pokemon.pokedex_id == pokedex_id) & (Pokemon.identity == SpeciesArt.identity)
    db.execute(delete(SpeciesArt).filter_by(server_id=server_id).where(~exists().where(stays)))


def has_unwanted(db: Connection) -> bool:
    return db.scalar(_UNWANTED.limit(1)) is not None


def delete_unwanted(db: Connection) -> Iterator[None]:
    """Yields after each few. Nothing can come to want such a file again."""
    keys = db.scalars(_UNWANTED).all()
    for start in range(0, len(keys), _DELETED_AT_ONCE):
        db.execute(delete(ArtFile).where(ArtFile.key.in_(keys[start : start + _DELETED_AT_ONCE])))
        yield
