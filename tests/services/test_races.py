import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import insert, text

from kaijudex.errors import AlreadyHandled, Refusal, Unavailable
from kaijudex.services import fights, history, monsters, open_store
from kaijudex.settings import Settings
from kaijudex_db.models import Block
from tests.support.data import MEMBER


def test_an_interaction_delivered_many_times_takes_effect_once(racers, url, store):
    monsters.learn(store, MEMBER, "slash")
    outcomes = racers.race(url, [(fights.spar, replace(MEMBER, interaction_id=7))] * 12)
    assert sum(isinstance(outcome, AlreadyHandled) for outcome in outcomes) == 11
    assert history.stats(store, MEMBER).fights == 1


def test_a_lock_that_is_never_released_ends_in_a_refusal(url, monkeypatch):
    monkeypatch.setattr("kaijudex_db.database._TIMEOUT_SECONDS", 0.05)
    with closing(open_store(Settings(database_url=url))) as store:
        monsters.create(store, MEMBER, "Rex")
        with store.writing_locked(MEMBER.server_id), pytest.raises(Unavailable, match="Try again"):
            monsters.learn(store, MEMBER, "slash")


def test_a_command_that_waits_for_the_lock_sees_a_block_made_meanwhile(postgres_url):
    waiting = text(
        "SELECT count(*) FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
    )
    with (
        closing(open_store(Settings(database_url=postgres_url))) as store,
        ThreadPoolExecutor() as pool,
    ):
        monsters.create(store, MEMBER, "Rex")
        with store.writing_locked(MEMBER.server_id) as db:
            db.execute(insert(Block), MEMBER.ids)
            lesson = pool.submit(monsters.learn, store, MEMBER, "slash")
            while not (db.scalar(waiting) or lesson.done()):
                time.sleep(0.01)
        with pytest.raises(Refusal, match="blocked you"):
            lesson.result()


def test_a_block_does_not_refuse_the_reply_to_a_change_that_is_stored(store):
    click = replace(MEMBER, interaction_id=1)
    monsters.create(store, click, "Rex")
    with store.writing_locked(MEMBER.server_id) as db:
        db.execute(insert(Block), MEMBER.ids)
    assert monsters.show(store, click).name == "Rex"
    with pytest.raises(Refusal, match="blocked you"):
        monsters.show(store, replace(MEMBER, interaction_id=2))
