"""Members' totals on the leaderboard."""

from sqlalchemy import ColumnElement, Connection, exists, func, select, text, update

from kaijudex.actor import Actor
from kaijudex_db.models.pokedex import Pokemon
from kaijudex_db.models.scores import Catch, Score

_ADD_TO_SCORE = text("""
    INSERT INTO scores (server_id, user_id, exp, species_caught, invaders_felled)
    VALUES (:server_id, :user_id, :exp, :species_caught, :invaders_felled)
    ON CONFLICT (server_id, user_id) DO UPDATE SET
        exp = scores.exp + excluded.exp,
        species_caught = scores.species_caught + excluded.species_caught,
        invaders_felled = scores.invaders_felled + excluded.invaders_felled
""")


def add(
    db: Connection, actor: Actor, *, exp: int = 0, species_caught: int = 0, invaders_felled: int = 0
) -> None:
    gains = {"exp": exp, "species_caught": species_caught, "invaders_felled": invaders_felled}
    db.execute(_ADD_TO_SCORE, {**actor.ids, **gains})


def recount_species(db: Connection, pokedex_id: int, *whose: ColumnElement[bool]) -> None:
    """After a Pokédex's names change. A catch counts for as long as its species is in it."""
    is_listed = exists().where(
        Pokemon.identity == Catch.species_identity, Pokemon.pokedex_id == pokedex_id
    )
    caught = select(func.count()).where(
        Catch.server_id == Score.server_id, Catch.user_id == Score.user_id, is_listed
    )
    db.execute(update(Score).where(*whose).values(species_caught=caught.scalar_subquery()))
