"""Members of different languages at the same moment, which simcord cannot stage."""

import asyncio

from kaijudex.language import _, speaking
from tests.support.data import LOCALES

LARGE_BATTLE = b"Gigan\nGodzilla\n" * 5000 + b"x" * 500


async def test_each_member_gets_their_own_through_threads_and_the_separate_process(
    host, discord, sqlite_url
):
    await host.start(sqlite_url)
    discord.locales = dict(enumerate(LOCALES, start=1))

    async def texts_of(user):
        calls = [
            await discord.command("battle", file=LARGE_BATTLE, user=user),  # Refused in a process.
            await discord.command("monster fight", opponent=user, user=user),  # In a thread.
            await discord.command("pokedex pokemon", name="Mew", user=user),
        ]
        await asyncio.gather(*(call.answer() for call in calls))
        refused, also_refused, card = (call.messages[-1] for call in calls)
        alt_text = card["attachments"][0]["description"]  # From the cache of pictures.
        return [
            refused["embeds"][0]["description"],
            also_refused["embeds"][0]["description"],
            alt_text,
        ]

    together = await asyncio.gather(*map(texts_of, discord.locales))

    for each_kind in zip(*together, strict=True):
        assert len(set(each_kind)) == len(LOCALES)
    for language, texts in zip(LOCALES.values(), together, strict=True):
        with speaking(language):
            assert _("You cannot challenge yourself. Leave out the opponent to spar.") in texts[1]
    assert await texts_of(len(LOCALES)) == together[-1]
