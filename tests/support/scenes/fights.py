"""Short ways to set a scene with fights. A monster that knows only Wait is taught first."""

from kaijudex.services import fights
from tests.support.data import ELSEWHERE, FRIEND, MEMBER


def spar(store, actor):
    return fights.spar(store, actor).fight


def challenge(store, challenger, opponent):
    """Returns its id."""
    return fights.challenge(store, challenger, opponent.user_id).challenge.id


def duel(store, challenger, opponent):
    id = challenge(store, challenger, opponent)
    return fights.accept(store, opponent, id, None).fight


def populate(store):
    for actor in (MEMBER, FRIEND, ELSEWHERE):
        spar(store, actor)
    for one, other in ((MEMBER, FRIEND), (FRIEND, MEMBER)):
        duel(store, one, other)
        challenge(store, one, other)
