"""Members' totals on the leaderboard."""

from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, select, text, update

from kaijudex.actor import Actor
from kaijudex.rules.leaderboard import RankedMember
from kaijudex.rules.paging import Paging
from kaijudex_db.models import Block, Catch, Pokemon, Score

_ADD_TO_SCORE = text("""
    INSERT INTO scores (server_id, user_id, exp, species_caught, invaders_felled)
    VALUES (:server_id, :user_id, :exp, :species_caught, :invaders_felled)
    ON CONFLICT (server_id, user_id) DO UPDATE SET
        exp = scores.exp + excluded.exp,
        species_caught = scores.species_caught + excluded.species_caught,
        invaders_felled = scores.invaders_felled + excluded.invaders_felled
""")
_IS_BLOCKED = exists().where(Block.server_id == Score.server_id, Block.user_id == Score.user_id)
_IS_RANKED = (Score.server_id == bindparam("server_id"), ~_IS_BLOCKED)
_COUNT_RANKED = select(func.count()).where(*_IS_RANKED)
_BEST_FIRST = (Score.exp.desc(), Score.species_caught.desc(), Score.invaders_felled.desc())
_RANKINGS = [
    select(Score, func.rank().over(order_by=(measure, *_BEST_FIRST)).label("rank"))
    .where(*_IS_RANKED)
    .order_by(measure, *_BEST_FIRST, Score.user_id)
    .offset(bindparam("start"))
    .limit(bindparam("size"))
    for measure in _BEST_FIRST
]


def add(
    db: Connection, actor: Actor, *, exp: int = 0, species_caught: int = 0, invaders_felled: int = 0
) -> None:
    gains = {"exp": exp, "species_caught": species_caught, "invaders_felled": invaders_felled}
    db.execute(_ADD_TO_SCORE, {**actor.ids, **gains})


def count_ranked(db: Connection, server_id: int) -> int:
    return db.execute(_COUNT_RANKED, {"server_id": server_id}).scalar_one()


def ranked(db: Connection, server_id: int, measure: int, paging: Paging) -> list[RankedMember]:
    page = {"server_id": server_id, "start": paging.start, "size": paging.size}
    return [
        RankedMember(row.rank, row.user_id, (row.exp, row.species_caught, row.invaders_felled))
        for row in db.execute(_RANKINGS[measure], page)
    ]


def recount_species(db: Connection, pokedex_id: int, *whose: ColumnElement[bool]) -> None:
    """After a Pokédex's names change. A catch counts for as long as its species is in it."""
    is_listed = exists().where(
        Pokemon.identity == Catch.species_identity, Pokemon.pokedex_id == pokedex_id
    )
    caught = select(func.count()).where(
        Catch.server_id == Score.server_id, Catch.user_id == Score.user_id, is_listed
    )
    db.execute(update(Score).where(*whose).values(species_caught=caught.scalar_subquery()))
