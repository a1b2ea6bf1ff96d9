from contextlib import closing
from dataclasses import replace

import pytest

from kaijudex.errors import AlreadyHandled, Unavailable
from kaijudex.services import fights, history, monsters
from kaijudex.settings import Settings
from kaijudex.storage.store import Store
from tests.support.data import MEMBER


def test_an_interaction_delivered_many_times_takes_effect_once(racers, url, store):
    monsters.learn(store, MEMBER, "slash")
    outcomes = racers.race(url, [(fights.spar, replace(MEMBER, interaction_id=7))] * 12)
    assert sum(isinstance(outcome, AlreadyHandled) for outcome in outcomes) == 11
    assert history.stats(store, MEMBER).fights == 1


def test_a_lock_that_is_never_released_ends_in_a_refusal(url, monkeypatch):
    monkeypatch.setattr("kaijudex_db.database._TIMEOUT_SECONDS", 0.05)
    with closing(Store(Settings(database_url=url))) as store:
        monsters.create(store, MEMBER, "Rex")
        with store.writing_locked(MEMBER.server_id), pytest.raises(Unavailable, match="Try again"):
            monsters.learn(store, MEMBER, "slash")
