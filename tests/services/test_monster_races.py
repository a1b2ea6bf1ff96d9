from kaijudex.rules.monster import BASE_DAMAGE
from kaijudex.rules.names import fingerprint
from kaijudex.services import catching, monsters, trades
from tests.support.data import FRIEND, MEMBER, TROLL, all_rows
from tests.support.races import succeeded
from tests.support.scenes.monsters import give, offer


def test_200_racing_lessons_never_leave_a_fifth_attack(racers, url, store):
    attacks = list(BASE_DAMAGE)
    outcomes = racers.race(url, [(monsters.learn, MEMBER, attacks[n % 9]) for n in range(200)])

    lessons = succeeded(outcomes)
    assert all("already knows" in str(other) for other in outcomes if other not in lessons)
    assert max(len(lesson.monster.attacks) for lesson in lessons) == 4
    assert sum(lesson.is_new_starter for lesson in lessons) == 1
    # No lesson was lost: from the one attack of a starter, those that dropped none add up to four.
    assert sum(lesson.dropped is None for lesson in lessons) == 3
    assert len(all_rows(url)["attacks"]) == 4


def test_daily_limits_hold(racers, url, store):
    outcomes = racers.race(url, [(catching.catch, MEMBER, "Asia")] * 12)
    assert len(succeeded(outcomes)) == len(monsters.list_all(store, MEMBER)) == 3


def test_an_evolution_happens_once_even_at_a_level_that_allows_two(racers, url, store):
    weedle = give(store, MEMBER, "weedle", exp=90)
    click = (monsters.evolve_by_id, MEMBER, weedle.id, fingerprint("weedle"))
    assert len(succeeded(racers.race(url, [click] * 12))) == 1
    assert monsters.show(store, MEMBER).species == "kakuna"
    assert all_rows(url)["scores"][0]["species_caught"] == 2


def test_a_repeat_catch_gives_its_exp_once(racers, url, store):
    keeper, *spares = (give(store, MEMBER, "weedle") for _ in range(6))
    clicks = [(catching.give_up, MEMBER, spare.id, keeper.id) for spare in spares for _ in range(4)]
    assert len(succeeded(racers.race(url, clicks))) == 5
    assert [monster.exp for monster in monsters.list_all(store, MEMBER)] == [25]


def test_a_monster_wanted_by_two_goes_to_one(racers, url, store):
    members = (MEMBER, FRIEND, TROLL)
    ours, friends, trolls = (give(store, member, "weedle") for member in members)
    offers = [
        (MEMBER, offer(store, FRIEND, friends, MEMBER, ours)),
        (MEMBER, offer(store, TROLL, trolls, MEMBER, ours)),
        (FRIEND, offer(store, MEMBER, ours, FRIEND, friends)),
    ]
    clicks = [(trades.accept, partner, made.id) for partner, made in offers] * 6
    answers = succeeded(racers.race(url, clicks))
    assert sum(not isinstance(answer, trades.CalledOff) for answer in answers) == 1

    owned = [monsters.list_all(store, member) for member in members]
    assert [[monster.is_active for monster in roster] for roster in owned] == [[True]] * 3
    assert {roster[0].id for roster in owned} == {ours.id, friends.id, trolls.id}


def test_a_monster_is_released_or_traded_but_never_both(racers, url, store):
    ours, theirs = give(store, MEMBER, "weedle"), give(store, FRIEND, "mew")
    made = offer(store, MEMBER, ours, FRIEND, theirs)
    clicks = [(trades.accept, FRIEND, made.id), (monsters.release, MEMBER, ours.id)] * 6
    assert len(succeeded(racers.race(url, clicks))) == 1
    rosters = [[m.species for m in monsters.list_all(store, who)] for who in (MEMBER, FRIEND)]
    assert rosters in ([["mew"], ["weedle"]], [[], ["mew"]])
