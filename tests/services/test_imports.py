from dataclasses import replace
from datetime import timedelta

import pytest

from kaijudex.errors import Refusal
from kaijudex.formats.pokedex.choices import Choices, Draft
from kaijudex.formats.pokedex.reader import examine_pokedex
from kaijudex.formats.pokedex.roles import Role
from kaijudex.services import imports
from tests.support.data import MANAGER, NOON, ONE_BUG


def minutes_later(minutes):
    return replace(MANAGER, now=NOON + timedelta(minutes=minutes))


def test_a_held_file_is_its_uploaders_for_fifteen_minutes(store):
    id = imports.hold_file(store, MANAGER, ONE_BUG)
    assert imports.held_file(store, MANAGER, id) == ONE_BUG
    for other in (minutes_later(15), replace(MANAGER, user_id=1), replace(MANAGER, server_id=1)):
        with pytest.raises(Refusal, match="expired"):
            imports.held_file(store, other, id)
        with pytest.raises(Refusal, match="expired"):
            imports.revise(store, other, id, Draft())


def test_a_draft_is_kept_whole_and_renews_the_time(store):
    id = imports.hold_file(store, MANAGER, ONE_BUG)
    draft = Draft(layout=examine_pokedex(ONE_BUG).layout).with_columns(Role.RARITY, [2])
    choices = Choices("Sea", False, draft.choices.columns, skip_incomplete=True, fixes=("é",))
    draft = replace(draft, choices=choices, typos=("é", "x"))
    imports.revise(store, minutes_later(14), id, draft)
    kept = imports.held_draft(store, minutes_later(28), id)
    assert kept == draft
    assert kept.fingerprint == draft.fingerprint
