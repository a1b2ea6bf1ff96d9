"""Members' totals on the leaderboard."""

from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    bindparam,
    exists,
    func,
    select,
    text,
    update,
)

from kaijudex.actor import Actor
from kaijudex.rules.leaderboard import Measure, RankedMember
from kaijudex.rules.paging import Paging
from kaijudex.storage import servers
from kaijudex_db.models import Block, Catch, Pokemon, Score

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
_IS_BLOCKED = exists().where(Block.server_id == Score.server_id, Block.user_id == Score.user_id)
_LIFETIME = (Score.exp, Score.species_caught, Score.invaders_felled)
# In the week, lifetime totals break no ties, or a newcomer would lose them all.
_RANKED_BY = {
    Measure.EXP: _LIFETIME,
    Measure.SPECIES_CAUGHT: (Score.species_caught, *_LIFETIME),
    Measure.INVADERS_FELLED: (Score.invaders_felled, *_LIFETIME),
    Measure.EXP_THIS_WEEK: (Score.week_exp,),
}


def add(db: Connection, actor: Actor, *, species_caught: int = 0, invaders_felled: int = 0) -> None:
    gains = {"species_caught": species_caught, "invaders_felled": invaders_felled}
    db.execute(_ADD_TO_SCORE, {**actor.ids, **gains})


def add_exp(db: Connection, actor: Actor, exp: int) -> None:
    """One statement, except for a member's first exp of a week."""
    gain = {**_moment(actor), "member": actor.user_id, "gain": exp}
    if not db.execute(_ADD_EXP_THIS_WEEK, gain).rowcount:
        add(db, actor)
        week = {"week_exp": exp, "week_ends_at": end_of_week(db, actor)}
        db.execute(update(Score).filter_by(**actor.ids).values(exp=Score.exp + exp, **week))


def end_of_week(db: Connection, actor: Actor) -> datetime:
    """A week in which anyone has scored keeps its end, for all, even if the time zone changes."""
    ends_at = db.scalar(_END_OF_OPEN_WEEK, _moment(actor))
    return ends_at or servers.settings_of(db, actor.server_id).end_of_week(actor.now)


def count_ranked(db: Connection, actor: Actor, measure: Measure) -> int:
    return db.execute(_ranking(measure).size, _moment(actor)).scalar_one()


def ranked(db: Connection, actor: Actor, measure: Measure, paging: Paging) -> list[RankedMember]:
    page = {**_moment(actor), "start": paging.start, "size": paging.size}
    return [
        RankedMember(rank, user_id, (exp, caught, felled), score)
        for rank, user_id, score, exp, caught, felled in db.execute(_ranking(measure).page, page)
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


class _Ranking(NamedTuple):
    size: Select[int]
    page: Select[*tuple[Any, ...]]


@cache
def _ranking(measure: Measure) -> _Ranking:
    is_ranked = _IN_SERVER & ~_IS_BLOCKED
    if measure is Measure.EXP_THIS_WEEK:
        is_ranked &= _IS_THIS_WEEK
    best_first = [column.desc() for column in _RANKED_BY[measure]]
    rank, score = func.rank().over(order_by=best_first), _RANKED_BY[measure][0].label("score")
    page = select(rank, Score.user_id, score, *_LIFETIME).order_by(*best_first, Score.user_id)
    return _Ranking(
        select(func.count()).where(is_ranked),
        page.where(is_ranked).offset(bindparam("start")).limit(bindparam("size")),
    )


def _moment(actor: Actor) -> dict[str, object]:
    return {"server": actor.server_id, "now": actor.now}
