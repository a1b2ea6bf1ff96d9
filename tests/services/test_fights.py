from dataclasses import replace
from datetime import timedelta

import pytest

from kaijudex.errors import Refusal
from kaijudex.rules.species import Rarity, Species
from kaijudex.services import fights, history, leaderboard, monsters, offers, privacy
from tests.support.data import ELSEWHERE, FRIEND, MANAGER, MEMBER, NOON, STRONGEST, TROLL
from tests.support.scenes import fights as scene
from tests.support.scenes.monsters import give, import_pokedex

NEXT_MORNING = NOON + timedelta(hours=20)


@pytest.fixture
def challenge(store):
    """From a monster that knows Tornado, to one that knows Sneak Attack."""
    monsters.learn(store, MEMBER, "tornado")
    monsters.learn(store, FRIEND, "sneak_attack")
    return scene.challenge(store, MEMBER, FRIEND)


def pings(store, challenger=MEMBER, opponent=FRIEND):
    return fights.challenge(store, challenger, opponent.user_id).may_ping


def test_a_challenge_fights_with_the_monster_as_it_is_when_answered(store):
    weedle = give(store, MEMBER, "weedle", attacks=["slash"], exp=35)
    id = scene.challenge(store, MEMBER, FRIEND)
    fights.train(store, MEMBER)
    evolved = monsters.evolve(store, MEMBER).monster
    monsters.set_attacks(store, MEMBER, weedle.id, STRONGEST)

    fight = fights.accept(store, FRIEND, id, None).fight

    side = fight.sides[0]
    assert (side.monster, side.level, side.look) == ("Kakuna", evolved.level, evolved.look)
    assert side.stars == evolved.stars == 3
    assert {blow.attack for blow in fight.bout.blows if blow.side == 0} <= set(STRONGEST)


def test_another_active_monster_does_not_take_the_challengers_place(store, challenge):
    monsters.create(store, MEMBER, "Other")

    fought = fights.accept(store, FRIEND, challenge, None)

    assert fought.fight.bout.winner == 0
    assert {b.attack for b in fought.fight.bout.blows if b.side == 0} == {"tornado", "wait"}
    assert [(r.monster.name, r.exp) for r in fought.rewards] == [("Minilla", 5), ("Minilla", 1)]
    assert history.show(store, FRIEND, fought.fight.number)[0] == fought.fight
    assert [s.totals for s in leaderboard.rank(store, MEMBER).standings] == [(5, 0, 0), (1, 0, 0)]


def test_challenging_again_sends_the_active_monster_under_the_same_id(store, challenge):
    monsters.create(store, MEMBER, "Rex")
    monsters.learn(store, MEMBER, "ice_storm")

    again = fights.challenge(store, MEMBER, FRIEND.user_id)

    assert again.challenge.id == challenge
    assert not again.is_new
    assert not again.may_ping
    fight = fights.accept(store, FRIEND, challenge, None).fight
    assert fight.sides[0].monster == "Rex"
    assert {blow.attack for blow in fight.bout.blows if blow.side == 0} == {"ice_storm", "wait"}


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


def test_only_the_challenger_withdraws_which_frees_the_monster(store, challenge):
    def is_in_challenge():
        with store.reading(MEMBER) as db:
            return monsters.show(store, MEMBER).id in offers.busy_ids(db, MEMBER)

    with pytest.raises(Refusal, match="Only the challenger"):
        fights.withdraw(store, FRIEND, challenge)
    assert is_in_challenge()
    fights.withdraw(store, MEMBER, challenge)
    assert not is_in_challenge()
    with pytest.raises(Refusal, match="is over"):
        fights.accept(store, FRIEND, challenge, None)


@pytest.mark.parametrize(("end", "who"), [(fights.decline, FRIEND), (fights.withdraw, MEMBER)])
@pytest.mark.parametrize("when", [NOON, NEXT_MORNING], ids=["that day", "the next"])
def test_a_called_off_challenge_allows_no_ping_until_tomorrow(store, challenge, end, who, when):
    end(store, replace(who, now=when), challenge)
    challenger = replace(MEMBER, now=when)
    assert not pings(store, challenger)
    assert pings(store, challenger, TROLL)
    assert pings(store, replace(MEMBER, now=when + timedelta(days=1)))


def test_a_rematch_pings(store, challenge):
    fights.accept(store, FRIEND, challenge, None)
    assert pings(store)


def test_deleting_ones_data_withdraws_the_challenge_and_earns_no_ping(store, challenge):
    privacy.erase(store, MEMBER)
    with pytest.raises(Refusal, match="withdrawn"):
        fights.accept(store, FRIEND, challenge, None)
    assert not pings(store)


def test_releasing_the_challenger_ends_its_challenge(store, challenge):
    monsters.release(store, MEMBER, monsters.show(store, MEMBER).id)
    with pytest.raises(Refusal, match="its monster was released"):
        fights.accept(store, FRIEND, challenge, None)
    assert fights.challenge(store, MEMBER, FRIEND.user_id).is_new


def test_choosing_a_released_monster_leaves_the_challenge_open(store, challenge):
    gone = monsters.create(store, FRIEND, "Gone")
    monsters.release(store, FRIEND, gone.id)
    with pytest.raises(Refusal, match="do not have"):
        fights.accept(store, FRIEND, challenge, gone.id)
    assert fights.accept(store, FRIEND, challenge, None).fight.number == 1


@pytest.mark.parametrize("way", [fights.spar, fights.train])
def test_a_monster_that_knows_only_wait_learns_four_attacks_as_it_spars(store, way):
    way(store, MEMBER)
    assert sorted(monsters.show(store, MEMBER).attacks) == sorted(STRONGEST)


def test_both_monsters_of_a_challenge_learn_when_it_is_answered_and_not_before(store):
    id = scene.challenge(store, MEMBER, FRIEND)
    assert monsters.show(store, MEMBER).knows_only_wait
    fought = fights.accept(store, FRIEND, id, None)
    assert [reward.before.knows_only_wait for reward in fought.rewards] == [True, True]
    for member in (MEMBER, FRIEND):
        assert sorted(monsters.show(store, member).attacks) == sorted(STRONGEST)


def test_a_draw_gives_no_exp_and_uses_none_of_the_days_fights(store):
    import_pokedex(store, [Species("wisp", "ghost", ("Asia",))])
    for member in (MEMBER, FRIEND):
        give(store, member, "wisp", attacks=["slash"])
    fought = fights.accept(store, FRIEND, scene.challenge(store, MEMBER, FRIEND), None)
    assert (fought.fight.bout.winner, fought.rewards) == (None, ())
    assert len(fights.train(store, MEMBER)) == 5


def test_a_fight_keeps_its_stars_and_a_wild_monster_has_those_of_its_species_and_level(store):
    import_pokedex(store, [Species("titan", "normal", ("Asia",), rarity=Rarity.RARE)])
    monster = give(store, MEMBER, "titan", exp=90)
    import_pokedex(store, [Species("other", "normal", ("Asia",), rarity=Rarity.UNCOMMON)])
    assert (monster.stars, monsters.show(store, MEMBER).stars) == (5, 3)  # Its species has left.
    fight = history.show(store, MEMBER, scene.spar(store, MEMBER).number)[0]
    assert ([side.stars for side in fight.sides], fight.bout.hp) == ([3, 4], (22, 24))


@pytest.mark.parametrize(
    ("roster", "trained"),
    [
        ({"mew": 100, "weedle": 39}, "mew"),
        ({"mew": 190, "weedle": 40, "onix": 185}, "onix"),
        ({"mew": 190, "onix": 0, "weedle": 0}, "weedle"),
        ({"mew": 190, "onix": 300}, "mew"),
    ],
)
def test_train_picks_the_active_monster_until_only_others_can_gain(store, roster, trained):
    for species, exp in roster.items():
        give(store, MEMBER, species, exp=exp)
    assert {spar.rewards[0].monster.name for spar in fights.train(store, MEMBER)} == {trained}


def test_teaching_leaves_a_monster_that_has_an_attack_as_it_is(store, challenge):
    fights.spar(store, MEMBER)
    assert monsters.show(store, MEMBER).attacks == {"wait": 0, "tornado": 4}


def test_a_spar_with_anothers_monster_uses_ones_own(store, challenge):
    theirs = monsters.show(store, FRIEND)
    fight = fights.spar(store, MEMBER, theirs.id).fight
    assert fight.sides[0].monster_id == monsters.show(store, MEMBER).id
    assert monsters.show(store, FRIEND) == theirs


def test_the_challenges_seed_decides_who_strikes_first(store):
    def first_side(seed, answering_seed):
        fight = scene.duel(store, replace(MEMBER, seed=seed), replace(FRIEND, seed=answering_seed))
        return fight.bout.blows[0].side

    assert {first_side(seed, 0) for seed in range(6)} == {0, 1}
    assert len({first_side(0, seed) for seed in range(6)}) == 1


def test_only_the_days_first_five_results_give_exp(store):
    gains = [fights.spar(store, MEMBER).rewards[0].exp for _ in range(6)]
    assert all(gains[:5])
    assert gains[5] == 0
    assert monsters.show(store, MEMBER).exp == sum(gains)
    assert fights.spar(store, replace(MEMBER, now=NEXT_MORNING)).rewards[0].exp > 0


def test_a_newcomer_wins_most_spars_against_wild_monsters_of_its_level(store):
    spars = [scene.spar(store, replace(MEMBER, seed=seed)) for seed in range(30)]
    assert 18 <= sum(fight.bout.winner == 0 for fight in spars) < 30
    assert all(fight.sides[0].level == fight.sides[1].level for fight in spars)
