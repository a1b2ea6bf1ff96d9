"""The bundled species that a server has renamed, so that a reset can follow them back."""

from sqlalchemy import Connection, select, update

from kaijudex.rules.names import identity
from kaijudex.storage.pokedex.reading import IS_BUNDLED
from kaijudex_db.models.pokedex import Pokedex, Pokemon


def of(db: Connection, pokedex_id: int) -> dict[str, str]:
    return db.execute(select(Pokedex.renamed).filter_by(id=pokedex_id)).scalar_one()


def save(db: Connection, pokedex_id: int, renamed: dict[str, str]) -> None:
    db.execute(update(Pokedex).filter_by(id=pokedex_id).values(renamed=renamed))


def record(db: Connection, pokedex_id: int, old: str, new: str) -> None:
    renamed = of(db, pokedex_id)
    again = {first: new for first, now in renamed.items() if identity(now) == identity(old)}
    if not again and (bundled := bundled_name(db, old)):
        renamed.setdefault(bundled, new)
    save(db, pokedex_id, renamed | again)


def bundled_name(db: Connection, name: str) -> str | None:
    bundled = select(Pokedex.id).where(IS_BUNDLED).scalar_subquery()
    return db.scalar(select(Pokemon.name).filter_by(pokedex_id=bundled, identity=identity(name)))
