"""A server's members, ranked."""

from dataclasses import dataclass

from sqlalchemy import func, select

from kaijudex.services.actor import Actor
from kaijudex.services.invasion_ending import settle_overdue
from kaijudex.services.store import Store
from kaijudex_db.models import Score

PAGE_SIZE = 10
MEASURES = ("exp", "species caught", "invaders felled")
_COLUMNS = (Score.exp, Score.species_caught, Score.invaders_felled)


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
    settle_overdue(store, actor)
    here = Score.server_id == actor.server_id
    order = [column.desc() for column in (_COLUMNS[measure], *_COLUMNS)]
    ranking = select(Score.user_id, *_COLUMNS).where(here).order_by(*order, Score.user_id)
    with store.reading() as db:
        members = db.execute(select(func.count()).where(here)).scalar_one()
        pages = max(-(-members // PAGE_SIZE), 1)
        page = min(page, pages - 1)
        rows = db.execute(ranking.offset(page * PAGE_SIZE).limit(PAGE_SIZE))
        standings = [
            Standing(rank, user_id, tuple(totals))
            for rank, (user_id, *totals) in enumerate(rows, page * PAGE_SIZE + 1)
        ]
        return Leaderboard(standings, measure, page, pages)
