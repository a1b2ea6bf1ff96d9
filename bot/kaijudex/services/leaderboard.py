"""A server's members, ranked."""

from dataclasses import dataclass

from sqlalchemy import bindparam, func, select

from kaijudex.actor import Actor
from kaijudex.storage.store import Store
from kaijudex_db.models import Score

PAGE_SIZE = 10
MEASURES = ("exp", "species caught", "invaders felled")
_COLUMNS = (Score.exp, Score.species_caught, Score.invaders_felled)
_HERE = Score.server_id == bindparam("server_id")
_MEMBERS = select(func.count()).where(_HERE)
_RANKINGS = [
    select(Score.user_id, *_COLUMNS)
    .where(_HERE)
    .order_by(*(column.desc() for column in (first, *_COLUMNS)), Score.user_id)
    .offset(bindparam("skip"))
    .limit(PAGE_SIZE)
    for first in _COLUMNS
]


@dataclass(frozen=True)
class Standing:
    rank: int
    user_id: int
    totals: tuple[int, ...]
    """One for each of the measures."""


@dataclass(frozen=True)
class Leaderboard:
    standings: list[Standing]
    measure: int
    page: int
    pages: int


def rank(store: Store, actor: Actor, measure: int = 0, page: int = 0) -> Leaderboard:
    """Rank by one of a standing's totals, given by its index. The others break ties."""
    here = {"server_id": actor.server_id}
    with store.reading(actor) as db:
        pages = max(-(-db.execute(_MEMBERS, here).scalar_one() // PAGE_SIZE), 1)
        page = min(page, pages - 1)
        rows = db.execute(_RANKINGS[measure], {**here, "skip": page * PAGE_SIZE}).all()
        standings = [
            Standing(rank, user_id, tuple(totals))
            for rank, (user_id, *totals) in enumerate(rows, page * PAGE_SIZE + 1)
        ]
        return Leaderboard(standings, measure, page, pages)
