"""Members' totals on the leaderboard."""

from sqlalchemy import Connection, text

from kaijudex.actor import Actor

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
