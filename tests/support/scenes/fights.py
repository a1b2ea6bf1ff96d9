"""Short ways to set a scene with fights."""

from kaijudex.services import fights
from tests.support.data import (
    ELSEWHERE,
    FRIEND,
    MEMBER,
)


def populate(store):
    for actor in (MEMBER, FRIEND, ELSEWHERE):
        fights.spar(store, actor)
    for one, other in ((MEMBER, FRIEND), (FRIEND, MEMBER)):
        fights.accept(store, other, fights.challenge(store, one, other.user_id).id, None)
        fights.challenge(store, one, other.user_id)
