"""A server's members, ranked."""

from kaijudex.actor import Actor
from kaijudex.rules.leaderboard import Leaderboard, Measure
from kaijudex.rules.paging import Paging
from kaijudex.storage import scores
from kaijudex.storage.store import Store

PAGE_SIZE = 10


def rank(store: Store, actor: Actor, measure: Measure = Measure.EXP, page: int = 0) -> Leaderboard:
    with store.reading(actor) as db:
        paging = Paging.within(scores.count_ranked(db, actor, measure), PAGE_SIZE, page)
        ends_at = scores.end_of_week(db, actor) if measure is Measure.EXP_THIS_WEEK else None
        return Leaderboard(scores.ranked(db, actor, measure, paging), measure, paging, ends_at)
