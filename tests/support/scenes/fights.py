"""Short ways to set a scene with fights."""

from kaijudex.services import fights
from tests.support.data import ELSEWHERE, FRIEND, MEMBER


def spar(store, actor):
    return fights.spar(store, actor)


def duel(store, challenger, opponent):
    challenge = fights.challenge(store, challenger, opponent.user_id)
    return fights.accept(store, opponent, challenge.id, None)


def populate(store):
    for actor in (MEMBER, FRIEND, ELSEWHERE):
        spar(store, actor)
    for one, other in ((MEMBER, FRIEND), (FRIEND, MEMBER)):
        duel(store, one, other)
        fights.challenge(store, one, other.user_id)
