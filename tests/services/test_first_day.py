"""The welcome, the first invasion and a manager's gift each happen once."""

from dataclasses import replace
from datetime import timedelta

import pytest

from kaijudex.errors import Refusal
from kaijudex.services import moderation, monsters, settings, today, welcome
from tests.support.data import FRIEND, MANAGER, MEMBER, NOON, SERVER, all_rows
from tests.support.programs import kaijudex
from tests.support.races import after_dying_at_each_statement, succeeded
from tests.support.scenes.invasions import run_schedule
from tests.support.scenes.monsters import fill_roster

HERE = settings.Changes(time_zone="UTC", home_channel_id=77)


def test_of_many_processes_one_gets_the_welcome(racers, url):
    outcomes = racers.race(url, [(welcome.claim, SERVER, NOON)] * 8)
    assert [one for one in outcomes if one] == ["auto"]


def test_many_presses_start_one_invasion_which_the_schedule_posts(racers, url, store):
    (first,) = succeeded(racers.race(url, [(settings.play_every_day, MANAGER, HERE)] * 8))
    assert first == ("UTC", True, NOON + timedelta(hours=30))
    assert run_schedule(store, NOON).deadline == first.next_at
    assert not run_schedule(store, NOON + timedelta(hours=7))
    assert run_schedule(store, first.next_at)


def test_a_gift_counts_as_caught_once_through_crashes_and_repeats(store):
    gift = (store, replace(MANAGER, interaction_id=9), FRIEND.user_id, "mew")
    assert after_dying_at_each_statement(moderation.give, *gift).is_new_species
    with pytest.raises(Refusal, match="already done"):
        moderation.give(*gift)
    assert [one.shown_name for one in monsters.list_all(store, FRIEND)] == ["Mew"]
    assert today.look(store, FRIEND).catches_left == 3


def test_a_refused_gift_stores_nothing(store, url):
    fill_roster(store, MEMBER)
    moderation.block(store, MANAGER, FRIEND.user_id)
    before = all_rows(url)
    for giver, member, species, cause in (
        (MEMBER, MANAGER, "mew", "Manage Server"),
        (MANAGER, MANAGER, "mwe", "mwe"),
        (MANAGER, MEMBER, "mew", "That member has the limit"),
        (MANAGER, FRIEND, "mew", "cannot play here"),
    ):
        with pytest.raises(Refusal, match=cause):
            moderation.give(store, giver, member.user_id, species)
    assert all_rows(url) == before


def test_the_command_line_sets_and_clears_the_role_and_never_takes_everyone(sqlite_url):
    for typed, stored in (("8", 8), ("None", None), ("9", 9), ("5", None)):
        arguments = ("server", "settings", 5, "--set", f"role={typed}", "--json")
        assert kaijudex(*arguments, url=sqlite_url).json["role"] == stored
