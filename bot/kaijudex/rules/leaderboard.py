"""A server's members, ranked."""

from typing import NamedTuple

from kaijudex.rules.paging import Paging

MEASURES = ("exp", "species caught", "invaders felled")


class RankedMember(NamedTuple):
    rank: int
    """Members who are level on every measure share one."""
    user_id: int
    totals: tuple[int, ...]
    """One for each of the measures."""


class Leaderboard(NamedTuple):
    standings: list[RankedMember]
    measure: int
    paging: Paging
