from kaijudex.services import fights, monsters
from tests.support.data import FRIEND, MEMBER
from tests.support.races import succeeded


def test_a_challenge_is_answered_once(racers, url, store):
    monsters.learn(store, MEMBER, "tornado")
    id = fights.challenge(store, MEMBER, FRIEND.user_id).id
    assert len(succeeded(racers.race(url, [(fights.accept, FRIEND, id, None)] * 8))) == 1
    assert monsters.show(store, MEMBER).exp == 5
