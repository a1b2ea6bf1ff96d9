from dataclasses import replace
from datetime import timedelta

import pytest

from kaijudex.errors import Refusal
from kaijudex.rules.names import fingerprint
from kaijudex.rules.settings import ServerSettings
from kaijudex.rules.species import Species
from kaijudex.services import catching, fights, monsters, trades
from kaijudex.storage import monsters as stored_monsters
from kaijudex.storage import servers
from tests.support.data import FRIEND, MEMBER, NOON, all_rows
from tests.support.scenes.monsters import caught, give, import_pokedex, offer

TOMORROW = replace(MEMBER, now=NOON + timedelta(days=1))
FAMILY = [
    Species("grub", "bug", ("Asia",), evolves_into=("moth",)),
    Species("moth", "bug", ("Sky",), second_type="flying"),
]


@pytest.fixture
def url(sqlite_url):
    """test_monster_races.py runs the same statements on PostgreSQL."""
    return sqlite_url


def test_exp_adds_to_the_owners_score_and_not_to_a_ghosts_hp(store, url):
    ghost = give(store, MEMBER, "gastly", exp=38)
    with store.writing_once(MEMBER) as db:
        reward = stored_monsters.give_exp(db, MEMBER, ghost, 5)
    assert (reward.exp, reward.levelled_up) == (5, True)
    assert (ghost.can_evolve, reward.monster.can_evolve) == (False, True)
    assert monsters.show(store, MEMBER).max_hp == 20
    assert all_rows(url)["scores"][0]["exp"] == 43


def test_an_evolution_keeps_exp_attacks_and_a_given_name(store):
    give(store, MEMBER, "charmeleon", attacks=["slash"], exp=90)
    monsters.rename(store, MEMBER, "charmeleon", "Sparky")
    evolved = monsters.evolve(store, MEMBER)
    monster = monsters.show(store, MEMBER)
    assert evolved.monster == monster
    assert (monster.species, monster.types) == ("charizard", ("fire", "flying"))
    assert (monster.name, monster.exp, monster.attacks) == ("Sparky", 90, {"slash": 2})
    assert caught(store, MEMBER) == 2


def test_a_default_name_follows_the_species_without_a_clash(store):
    give(store, MEMBER, "kakuna")
    give(store, MEMBER, "weedle", exp=40)
    evolved = monsters.evolve(store, MEMBER, "weedle")
    assert evolved.monster.shown_name == "Kakuna 2"
    assert not evolved.is_new_species


@pytest.mark.parametrize(
    ("species", "exp", "message"),
    [
        ("weedle", 39, "at level 5, which is 1 exp away"),
        ("kakuna", 40, "at level 10, which is 50 exp away"),
        ("beedrill", 200, "does not evolve"),
    ],
)
def test_a_monster_that_is_not_ready_stays_as_it_is(store, species, exp, message):
    monster = give(store, MEMBER, species, exp=exp)
    with pytest.raises(Refusal, match=message):
        monsters.evolve(store, MEMBER)
    assert monsters.show(store, MEMBER) == monster


def test_the_refusal_names_another_monster_that_is_ready(store):
    monsters.create(store, MEMBER, "Rex")
    give(store, MEMBER, "weedle", exp=40)
    with pytest.raises(Refusal, match=r"Rex does not evolve\. Weedle is ready"):
        monsters.evolve(store, MEMBER)


def test_only_a_listed_evolution_can_be_chosen(store):
    eevee = give(store, MEMBER, "eevee", exp=40)
    assert len(monsters.evolve(store, MEMBER).ways) == 3
    with pytest.raises(Refusal, match="no longer lists"):
        monsters.evolve_by_id(store, MEMBER, eevee.id, fingerprint("eevee"), fingerprint("mew"))
    assert monsters.show(store, MEMBER) == eevee


def test_catches_follow_the_servers_setting_and_day(store):
    settings = ServerSettings(catches=1, time_zone="Asia/Tokyo")
    with store.writing_once(MEMBER) as db:
        servers.save_settings(db, MEMBER.server_id, settings, NOON)
    assert catching.catch(store, MEMBER).catches_left == 0
    with pytest.raises(Refusal, match="today's 1 catch") as refused:
        catching.catch(store, MEMBER, "Asia")
    assert refused.value.retry_at == NOON + timedelta(hours=3)
    assert catching.catch(store, replace(MEMBER, now=refused.value.retry_at), "Asia").monster


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Asia/Tokyo", "Etc/GMT+12"])
def test_a_new_time_zone_renews_no_daily_limit(store, zone):
    mine, theirs = give(store, MEMBER, "onix", attacks=["tornado"]), give(store, FRIEND, "abra")
    trades.accept(store, FRIEND, offer(store, MEMBER, mine, FRIEND, theirs).id)
    for _ in range(3):
        catching.catch(store, MEMBER)
    for seed in range(5):
        assert fights.spar(store, replace(FRIEND, seed=seed)).rewards[0].exp
    with store.writing_once(MEMBER) as db:
        servers.save_settings(db, MEMBER.server_id, ServerSettings(time_zone=zone), NOON)

    late, midnight = NOON + timedelta(hours=11), NOON + timedelta(hours=12)
    assert fights.spar(store, replace(FRIEND, now=late)).rewards[0].exp == 0
    with pytest.raises(Refusal, match="already traded"):
        trades.choices(store, replace(MEMBER, now=late), FRIEND.user_id, theirs=False)
    with pytest.raises(Refusal, match="today's 3 catches") as refused:
        catching.catch(store, replace(MEMBER, now=late))
    assert refused.value.retry_at == midnight
    assert catching.catch(store, replace(MEMBER, now=midnight)).catches_left == 2


def test_a_catch_is_one_of_the_continents_residents(store):
    import_pokedex(store, FAMILY)
    catches = [catching.catch(store, replace(MEMBER, seed=seed), "sky") for seed in range(3)]
    assert [one.monster.shown_name for one in catches] == ["Moth", "Moth 2", "Moth 3"]
    assert [one.is_new_species for one in catches] == [True, False, False]
    assert catches[0].monster.types == ("bug", "flying")
    with pytest.raises(Refusal, match="today's 3 catches"):
        catching.catch(store, MEMBER, "Sky")


def test_a_repeat_feeds_the_monster_that_has_since_evolved(store):
    import_pokedex(store, FAMILY)
    give(store, MEMBER, "grub", exp=40)
    moth = monsters.evolve(store, MEMBER).monster
    repeat = catching.catch(store, MEMBER, "Asia")
    assert repeat.keeper == moth
    catching.give_up(store, MEMBER, repeat.monster.id, moth.id)
    assert [(m.species, m.exp) for m in monsters.list_all(store, MEMBER)] == [("moth", 45)]


def test_a_first_catch_or_one_whose_forerunner_left_cannot_be_given_up(store):
    import_pokedex(store, FAMILY)
    give(store, MEMBER, "moth")
    assert catching.catch(store, MEMBER, "Asia").keeper is None
    monsters.release(store, FRIEND, give(store, FRIEND, "grub").id)
    assert catching.catch(store, FRIEND, "Asia").keeper is None


def test_any_number_of_repeats_can_be_given_up(store):
    import_pokedex(store, FAMILY)
    keeper, *spares = (give(store, MEMBER, "grub") for _ in range(11))
    for spare in spares:
        catching.give_up(store, MEMBER, spare.id, keeper.id)
    assert catching.catch(store, MEMBER, "Asia").keeper.exp == 50


def test_an_old_button_does_not_take_a_monster_that_was_raised(store):
    keeper, named = give(store, MEMBER, "weedle"), give(store, MEMBER, "weedle")
    monsters.rename(store, MEMBER, named.name, "Spike")
    for spare in (named, give(store, MEMBER, "weedle", exp=1), give(store, MEMBER, "mew"), keeper):
        with pytest.raises(Refusal, match="so it stays"):
            catching.give_up(store, MEMBER, spare.id, keeper.id)
