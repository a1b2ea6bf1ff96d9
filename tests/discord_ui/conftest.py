import logging

import pytest

from tests.support.club import open_club
from tests.support.scenes.monsters import actor_of, give


@pytest.fixture
async def club(sqlite_url, caplog):
    async with open_club(sqlite_url) as club:
        yield club
    # The bot answers whatever goes wrong, so only its log shows that something did.
    assert [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


@pytest.fixture
def member(club):
    return club.member


@pytest.fixture
def friend(club):
    return club.friend


@pytest.fixture
def manager(club):
    return club.manager


@pytest.fixture
def gift(club):
    """Gives a person a monster."""
    store = club.env.bot.dispatcher.store
    return lambda person, species, **more: give(store, actor_of(club, person), species, **more)
