"""A manager's boss."""

from dataclasses import replace

import pytest

from kaijudex.errors import Refusal
from kaijudex.formats.pokedex.roles import Role
from kaijudex.rules.invasion.state import Practice
from kaijudex.services import editing, history, monsters, privacy
from kaijudex.services.invasion import defence, start_and_end
from tests.support.data import FRIEND, MANAGER, MEMBER
from tests.support.scenes.imports import import_pokedex
from tests.support.scenes.invasions import (
    after,
    boss_against,
    daily_against,
    play_out,
    strike_four_times,
    strike_once,
)

WORLD = b"""name,type,place,body,shown_as
wicklet,fire,Rock,blob,
snuffer,ghost/ice,Fog,jelly,
Mothra,bug,Fog,moth,
lizard,dragon,Fog,giant,Godzilla
"""


@pytest.fixture
def url(sqlite_url):
    return sqlite_url


@pytest.fixture(autouse=True)
def world(store):
    import_pokedex(store, MANAGER, WORLD)


def test_it_comes_last_where_it_lives_with_its_own_types_and_look(store):
    invasion = start_and_end.start(store, MANAGER, 3, "Snuffer")
    *escort, boss = invasion.invaders
    assert (len(escort), boss.name, boss.types) == (11, "Snuffer", ("ghost", "ice"))
    assert boss.hp > 5 * max(one.hp for one in escort)
    assert (invasion.continent, invasion.looks["Snuffer"].body) == ("Fog", "jelly")


@pytest.mark.parametrize(
    ("actor", "boss", "cause"),
    [
        (MEMBER, "snuffer", "Manage Server"),
        (MANAGER, "mothra", "guardians"),
        (MANAGER, "lizard", "guardians"),
        (MANAGER, "snufer", "Snuffer"),
    ],
)
def test_it_needs_a_manager_and_a_species_that_is_no_guardian(store, actor, boss, cause):
    with pytest.raises(Refusal, match=cause):
        start_and_end.start(store, actor, boss=boss)


def test_without_a_size_its_goal_is_as_the_daily_ones(store):
    id = start_and_end.start(store, MEMBER, size=10).id
    for user_id in range(1, 6):
        strike_once(store, replace(MEMBER, user_id=user_id), id)
    with pytest.raises(start_and_end.AlreadyUnderWay):
        start_and_end.start(store, MANAGER, boss="snuffer")
    start_and_end.retreat(store, MANAGER, is_confirmed=True)
    assert start_and_end.start(store, MANAGER, boss="snuffer").goal == 3


def test_it_always_rewards_with_its_species_and_costs_no_other_reward(store):
    monsters.create(store, MEMBER, "Rex")
    daily = daily_against(store, hp=9)
    for _ in range(2):
        part = strike_four_times(store, MEMBER, boss_against(store, "snuffer", hp=1)).part
        assert (part.prize, part.exp) == ("Snuffer", 5 + 3)
        assert strike_once(store, MEMBER, daily).is_rewarded
    assert [one.species for one in monsters.list_all(store, MEMBER)] == [None, *["snuffer"] * 2]


def test_deleting_ones_data_does_not_win_its_rewards_twice(store):
    id = boss_against(store, "snuffer", hp=9)
    strike_once(store, MEMBER, id)
    privacy.erase(store, MEMBER)
    assert strike_once(store, MEMBER, id).practice is Practice.DELETED_DATA


def test_only_a_manager_ends_it_early(store):
    play_out(store, boss_against(store, "snuffer", hp=1000), MANAGER)
    for actor in (after(FRIEND, hours=2), replace(MANAGER, is_manager=False)):
        with pytest.raises(Refusal, match="Manage Server permission to end a boss"):
            start_and_end.retreat(store, actor, is_confirmed=True)
    assert start_and_end.retreat(store, MANAGER).is_retreat


@pytest.mark.parametrize(
    "change", [{Role.NAME: "douser"}, {Role.SHOWN_AS: "Douser"}], ids=["name", "shown_as"]
)
def test_it_follows_a_rename(store, change):
    id = boss_against(store, "snuffer", hp=1)
    editing.save(store, MANAGER, "snuffer", change)
    assert start_and_end.show(store, MEMBER).looks["Douser"].body == "jelly"
    assert strike_four_times(store, MEMBER, id).part.prize == "Douser"


@pytest.mark.parametrize(
    "upset",
    [
        lambda store: import_pokedex(store, MANAGER, b"wicklet,fire,Rock"),
        lambda store: editing.save(store, MANAGER, "snuffer", {Role.NAME: "Godzilla"}),
    ],
    ids=["left", "guardian"],
)
def test_one_whose_species_has_gone_fights_on_for_the_usual_prize(store, upset):
    id = boss_against(store, "snuffer", hp=1)
    upset(store)
    assert defence.panel(store, MEMBER, id).front.line[-1].name == "Snuffer"
    assert strike_four_times(store, MEMBER, id).part.prize
    assert history.page(store, MEMBER).entries[0].defeated == 4
