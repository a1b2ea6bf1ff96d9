"""A server's members, ranked."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, bindparam, exists, func, select

from kaijudex.actor import MAX_ID, Actor
from kaijudex.rules.paging import Paging
from kaijudex.storage.store import Store
from kaijudex_db.models import Block, Score

PAGE_SIZE = 10
MEASURES = ("exp", "species caught", "invaders felled")
_COLUMNS = (Score.exp, Score.species_caught, Score.invaders_felled)
_IS_BLOCKED = exists().where(Block.server_id == Score.server_id, Block.user_id == Score.user_id)
_IS_RANKED = (Score.server_id == bindparam("server_id"), ~_IS_BLOCKED)


def _ranking(measure: int) -> Select[*tuple[Any, ...]]:
    best_first = [column.desc() for column in (_COLUMNS[measure], *_COLUMNS)]
    return (
        select(func.count().over(), func.rank().over(order_by=best_first), Score.user_id, *_COLUMNS)
        .where(*_IS_RANKED)
        .order_by(*best_first, Score.user_id)
        .offset(bindparam("skip"))
        .limit(PAGE_SIZE)
    )


_RANKINGS = [_ranking(measure) for measure in range(len(MEASURES))]


@dataclass(frozen=True)
class Standing:
    """One member's line on the leaderboard."""

    rank: int
    """Members who are level on every measure share one."""
    user_id: int
    totals: tuple[int, ...]
    """One for each of the measures."""


@dataclass(frozen=True)
class Leaderboard:
    standings: list[Standing]
    measure: int
    paging: Paging


def rank(store: Store, actor: Actor, measure: int = 0, page: int = 0) -> Leaderboard:
    """Rank by one of a standing's totals, given by its index. The others break ties."""
    with store.reading(actor) as db:
        ranking, here = _RANKINGS[measure], {"server_id": actor.server_id}
        rows = db.execute(ranking, {**here, "skip": min(page * PAGE_SIZE, MAX_ID)}).all()
        if page and not rows:  # The list has shrunk since the button was made.
            members = db.execute(select(func.count()).where(*_IS_RANKED), here).scalar_one()
            page = Paging.within(members, PAGE_SIZE, page).number
            rows = db.execute(ranking, {**here, "skip": page * PAGE_SIZE}).all()
    standings = [Standing(rank, user_id, tuple(totals)) for _, rank, user_id, *totals in rows]
    return Leaderboard(
        standings, measure, Paging.within(rows[0][0] if rows else 0, PAGE_SIZE, page)
    )
