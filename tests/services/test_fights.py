from dataclasses import replace
from datetime import timedelta

import pytest

from kaijudex.errors import Refusal
from kaijudex.services import fights, history, leaderboard, monsters, privacy
from tests.support.data import ELSEWHERE, FRIEND, MANAGER, MEMBER, NOON


@pytest.fixture
def challenge(store):
    """From a monster that knows Tornado, to a member who has none."""
    monsters.learn(store, MEMBER, "tornado")
    return fights.challenge(store, MEMBER, FRIEND.user_id).id


def test_the_challengers_monster_is_fixed_at_the_challenge(store, challenge):
    monsters.forget(store, MEMBER, "tornado")
    monsters.create(store, MEMBER, "Other")

    result = fights.accept(store, FRIEND, challenge, None)

    assert (result.bout.winner, result.bout.rounds) == (0, 17)
    assert [(reward.monster.name, reward.exp) for reward in result.rewards] == [
        ("Minilla", 5),
        ("Minilla", 1),
    ]
    assert history.show(store, FRIEND, result.number)[0] == replace(result, rewards=())
    assert [s.totals for s in leaderboard.rank(store, MEMBER).standings] == [(5, 0, 0), (1, 0, 0)]


@pytest.mark.parametrize(
    ("who", "message"),
    [
        (MEMBER, "Only the challenged"),
        (MANAGER, "Only the challenged"),
        (replace(FRIEND, server_id=ELSEWHERE.server_id), "is over"),
        (replace(FRIEND, now=NOON + timedelta(days=1)), "is over"),
    ],
)
def test_only_the_opponent_answers_and_within_a_day(store, challenge, who, message):
    with pytest.raises(Refusal, match=message):
        fights.accept(store, who, challenge, None)
    with pytest.raises(Refusal, match=message):
        fights.decline(store, who, challenge)


def test_an_open_challenge_is_shown_again_and_a_declined_one_makes_way(store, challenge):
    again = fights.challenge(store, MEMBER, FRIEND.user_id)
    assert again.id == challenge
    assert not (again.is_new)
    fights.decline(store, FRIEND, challenge)
    assert fights.challenge(store, MEMBER, FRIEND.user_id).id != challenge


def test_a_released_challenger_still_fights_but_earns_nothing(store, challenge):
    monsters.release(store, MEMBER, monsters.show(store, MEMBER).id)
    assert [reward.exp for reward in fights.accept(store, FRIEND, challenge, None).rewards] == [1]


def test_choosing_a_released_monster_leaves_the_challenge_open(store, challenge):
    gone = monsters.create(store, FRIEND, "Gone")
    monsters.release(store, FRIEND, gone.id)
    with pytest.raises(Refusal, match="do not have"):
        fights.accept(store, FRIEND, challenge, gone.id)
    assert fights.accept(store, FRIEND, challenge, None).number == 1


def test_deleting_ones_data_withdraws_the_challenge(store, challenge):
    privacy.erase(store, MEMBER)
    with pytest.raises(Refusal, match="withdrawn"):
        fights.accept(store, FRIEND, challenge, None)


def test_the_challenges_seed_decides_who_strikes_first(store):
    monsters.learn(store, MEMBER, "slash")

    def first_side(seed, answering_seed):
        id = fights.challenge(store, replace(MEMBER, seed=seed), FRIEND.user_id).id
        return (
            fights.accept(store, replace(FRIEND, seed=answering_seed), id, None).bout.blows[0].side
        )

    assert {first_side(seed, 0) for seed in range(6)} == {0, 1}
    assert len({first_side(0, seed) for seed in range(6)}) == 1


def test_a_draw_gives_no_exp(store):
    id = fights.challenge(store, MEMBER, FRIEND.user_id).id
    result = fights.accept(store, FRIEND, id, None)
    assert (result.outcome, result.rewards) == ("Minilla drew with Minilla", ())


def test_only_the_days_first_five_results_give_exp(store):
    gains = [fights.spar(store, MEMBER).rewards[0].exp for _ in range(6)]
    tomorrow = fights.spar(store, replace(MEMBER, now=NOON + timedelta(hours=12)))
    assert (gains, tomorrow.rewards[0].exp) == ([1, 1, 1, 1, 1, 0], 1)
    assert monsters.show(store, MEMBER).exp == 6
