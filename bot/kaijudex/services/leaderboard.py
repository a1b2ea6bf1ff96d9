"""A server's members, ranked."""

from kaijudex.actor import Actor
from kaijudex.rules.leaderboard import Leaderboard
from kaijudex.rules.paging import Paging
from kaijudex.storage import scores
from kaijudex.storage.store import Store

PAGE_SIZE = 10


def rank(store: Store, actor: Actor, measure: int = 0, page: int = 0) -> Leaderboard:
    """Rank by one of the measures, given by its index. The others break ties."""
    with store.reading(actor) as db:
        paging = Paging.within(scores.count_ranked(db, actor.server_id), PAGE_SIZE, page)
        return Leaderboard(scores.ranked(db, actor.server_id, measure, paging), measure, paging)
