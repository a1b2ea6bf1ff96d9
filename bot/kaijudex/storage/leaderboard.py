"""Members' totals on the leaderboard."""

from datetime import datetime

from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, select, text, update

from kaijudex.actor import Actor
from kaijudex.storage import servers
from kaijudex_db.models import Catch, Pokemon, Score

_ADD_TO_SCORE = text("""
    INSERT INTO scores (server_id, user_id, exp, species_caught, invaders_felled)
    VALUES (:server_id, :user_id, 0, :species_caught, :invaders_felled)
    ON CONFLICT (server_id, user_id) DO UPDATE SET
        species_caught = scores.species_caught + excluded.species_caught,
        invaders_felled = scores.invaders_felled + excluded.invaders_felled
""")
_IN_SERVER = Score.server_id == bindparam("server")
_IS_THIS_WEEK = Score.week_ends_at > bindparam("now")
_ADD_EXP_THIS_WEEK = (
    update(Score)
    .where(_IN_SERVER, Score.user_id == bindparam("member"), _IS_THIS_WEEK)
    .values(exp=Score.exp + bindparam("gain"), week_exp=Score.week_exp + bindparam("gain"))
)
_END_OF_OPEN_WEEK = select(Score.week_ends_at).where(_IN_SERVER, _IS_THIS_WEEK).limit(1)


def add(db: Connection, actor: Actor, *, species_caught: int = 0, invaders_felled: int = 0) -> None:
    gains = {"species_caught": species_caught, "invaders_felled": invaders_felled}
    db.execute(_ADD_TO_SCORE, {**actor.ids, **gains})


def add_exp(db: Connection, actor: Actor, exp: int) -> None:
    """Adds to a member's exp and that of their week, in one statement once the week has begun."""
    gain = {"server": actor.server_id, "now": actor.now, "member": actor.user_id, "gain": exp}
    if not db.execute(_ADD_EXP_THIS_WEEK, gain).rowcount:
        add(db, actor)
        week = {"week_exp": exp, "week_ends_at": end_of_week(db, actor)}
        db.execute(update(Score).filter_by(**actor.ids).values(exp=Score.exp + exp, **week))


def end_of_week(db: Connection, actor: Actor) -> datetime:
    """Returns the week's end, which a new time zone does not move once anyone has scored."""
    ends_at = db.scalar(_END_OF_OPEN_WEEK, {"server": actor.server_id, "now": actor.now})
    return ends_at or servers.settings_of(db, actor.server_id).end_of_week(actor.now)


def recount_species(db: Connection, pokedex_id: int, *whose: ColumnElement[bool]) -> None:
    """Counts members' catches again, since one counts only while the Pokédex lists its species."""
    is_listed = exists().where(
        Pokemon.identity == Catch.species_identity, Pokemon.pokedex_id == pokedex_id
    )
    caught = select(func.count()).where(
        Catch.server_id == Score.server_id, Catch.user_id == Score.user_id, is_listed
    )
    db.execute(update(Score).where(*whose).values(species_caught=caught.scalar_subquery()))
