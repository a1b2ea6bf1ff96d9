from kaijudex.services import fights, history, monsters
from tests.support.data import FRIEND, MEMBER
from tests.support.races import after_dying_at_each_statement, succeeded
from tests.support.scenes import fights as scene


def test_a_challenge_is_answered_once(racers, url, store):
    monsters.learn(store, FRIEND, "slash")
    id = scene.challenge(store, MEMBER, FRIEND)
    assert len(succeeded(racers.race(url, [(fights.accept, FRIEND, id, None)] * 8))) == 1
    assert monsters.show(store, MEMBER).exp == 5


def test_a_challenge_is_accepted_or_withdrawn_but_not_both(racers, url, store):
    monsters.learn(store, FRIEND, "slash")
    id = scene.challenge(store, MEMBER, FRIEND)
    calls = [(fights.accept, FRIEND, id, None), (fights.withdraw, MEMBER, id)] * 4
    (won,) = succeeded(racers.race(url, calls))
    assert len(history.page(store, MEMBER).entries) == isinstance(won, fights.Fought)


def test_racing_challenges_make_one_and_ping_once(racers, url, store):
    monsters.learn(store, MEMBER, "slash")
    made = succeeded(racers.race(url, [(fights.challenge, MEMBER, FRIEND.user_id)] * 8))
    assert len({one.challenge.id for one in made}) == 1
    assert sum(one.may_ping for one in made) == 1


def test_racing_training_rewards_the_day_once(racers, url, store):
    monsters.learn(store, MEMBER, "slash")
    (spars,) = succeeded(racers.race(url, [(fights.train, MEMBER)] * 8))
    assert len(spars) == len(history.page(store, MEMBER).entries) == 5
    assert monsters.show(store, MEMBER).exp == sum(spar.rewards[0].exp for spar in spars)


def test_training_that_dies_at_any_statement_stores_nothing(store):
    spars = after_dying_at_each_statement(fights.train, store, MEMBER)
    assert len(spars) == len(history.page(store, MEMBER).entries) == 5
    (monster,) = monsters.list_all(store, MEMBER)
    assert monster.exp == sum(spar.rewards[0].exp for spar in spars)
