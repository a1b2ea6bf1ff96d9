"""A server's members, ranked."""

from datetime import datetime
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Select, bindparam, exists, func, select

from kaijudex.actor import Actor
from kaijudex.rules.showing import Paging
from kaijudex.storage import leaderboard
from kaijudex.storage.store import Store
from kaijudex_db.models import Block, Score

PAGE_SIZE = 10


class Measure(IntEnum):
    """What members are ranked by."""

    EXP = 0
    SPECIES_CAUGHT = 1
    INVADERS_FELLED = 2
    EXP_THIS_WEEK = 3


class RankedMember(NamedTuple):
    rank: int
    """Members who are level share one."""
    user_id: int
    totals: tuple[int, int, int]
    """Lifetime exp, species caught and invaders felled."""
    score: int
    """By the measure that they are ranked by."""


class Leaderboard(NamedTuple):
    standings: list[RankedMember]
    measure: Measure
    paging: Paging
    week_ends_at: datetime | None
    """Only in the week's ranking."""


_IS_BLOCKED = exists().where(Block.server_id == Score.server_id, Block.user_id == Score.user_id)
_LIFETIME = (Score.exp, Score.species_caught, Score.invaders_felled)
# In the week, lifetime totals break no ties, or a newcomer would lose them all.
_RANKED_BY = {
    Measure.EXP: _LIFETIME,
    Measure.SPECIES_CAUGHT: (Score.species_caught, *_LIFETIME),
    Measure.INVADERS_FELLED: (Score.invaders_felled, *_LIFETIME),
    Measure.EXP_THIS_WEEK: (Score.week_exp,),
}


def rank(store: Store, actor: Actor, measure: Measure = Measure.EXP, page: int = 0) -> Leaderboard:
    count, one_page = _statements(measure)
    moment = {"server": actor.server_id, "now": actor.now}
    with store.reading(actor) as db:
        paging = Paging.within(db.execute(count, moment).scalar_one(), PAGE_SIZE, page)
        rows = db.execute(one_page, {**moment, "start": paging.start}).all()
        ends_at = leaderboard.end_of_week(db, actor) if measure is Measure.EXP_THIS_WEEK else None
    standings = [
        RankedMember(rank, user_id, (exp, caught, felled), score)
        for rank, user_id, score, exp, caught, felled in rows
    ]
    return Leaderboard(standings, measure, paging, ends_at)


@cache
def _statements(measure: Measure) -> tuple[Select[int], Select[*tuple[Any, ...]]]:
    """Builds the statements that count the ranked members, and read a page of them."""
    is_ranked = (Score.server_id == bindparam("server")) & ~_IS_BLOCKED
    if measure is Measure.EXP_THIS_WEEK:
        is_ranked &= Score.week_ends_at > bindparam("now")
    best_first = [column.desc() for column in _RANKED_BY[measure]]
    rank, score = func.rank().over(order_by=best_first), _RANKED_BY[measure][0].label("score")
    page = select(rank, Score.user_id, score, *_LIFETIME).order_by(*best_first, Score.user_id)
    return (
        select(func.count()).where(is_ranked),
        page.where(is_ranked).offset(bindparam("start")).limit(PAGE_SIZE),
    )
