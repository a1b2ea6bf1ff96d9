"""A sighting's post by the real process."""

from datetime import UTC, datetime

import pytest
from sqlalchemy import update

from kaijudex.services import sightings
from kaijudex_db.models import Sighting
from tests.support.host import until
from tests.support.scenes.sightings import turn_sightings_on
from tests.support.stand_in import payloads


@pytest.fixture
def url(sqlite_url):
    return sqlite_url


async def test_a_kill_after_the_post_and_two_new_processes_leave_one(host, discord, store, url):
    def stored():
        with store.reading_ungated() as db:
            (sighting,) = sightings.find(db, 1)
            return sighting

    channel = discord.channel(1)
    discord.servers[1] = payloads.GRANTED
    turn_sightings_on(store, 1, datetime.now(UTC), server=1, home=channel.id)
    discord.rate_limit("POST /channels/", seconds=1)
    bot = await host.start(url)
    await until(lambda: any(method == "POST" for method, *_ in discord.requests))
    with store.writing_locked(1) as db:  # So that it cannot record the post.
        await until(lambda: channel.posts)
        bot.process.kill()
        await bot.exit()
        assert stored().message_id is None
        db.execute(update(Sighting).values(check_at=datetime.now(UTC)))  # The claim lapses.

    for _ in range(2):
        await host.spawn(url)
    await until(lambda: stored().message_id)

    (post,) = channel.posts
    assert stored().message_id == post.id
    assert list(post.files) == ["portrait.png"]
    assert stored().look.name.lower() not in post.text.lower()
