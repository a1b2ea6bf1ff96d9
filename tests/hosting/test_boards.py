"""A board's edits by the real process, under Discord's permissions and rate limits."""

import asyncio
from itertools import pairwise

from kaijudex.discord_ui.features.invasion.posts import SECONDS_BETWEEN_EDITS
from tests.support.host import until
from tests.support.stand_in import payloads


async def press(discord, message, action, **who):
    """The message's first control with this action. Gives the call, once it is answered."""
    ids = (control["custom_id"] for control in message.controls)
    id = next(id for id in ids if id.startswith(f"invasion.{action}:"))
    call = await discord.click(id, on=message, **who)
    await call.answer()
    return call


async def board_and_panel(discord, server):
    """A new invasion's board, and the panel of a member who is ready to strike."""
    start = await discord.command("invasion start", size=5, server=server)
    await start.answer()
    panel = (await press(discord, start.original, "defend")).original
    await press(discord, panel, "send")
    return start.original, panel


def edits(discord, board):
    """The status of each attempt."""
    return [status for _, path, status, _ in discord.requests if path.endswith(f"/{board.id}")]


async def test_a_board_is_edited_as_far_as_permitted_or_else_forgotten(host, discord, sqlite_url):
    bot = await host.start(sqlite_url)
    games = [await board_and_panel(discord, server) for server in range(1, 6)]
    plain, deleted, forbidden, no_embeds, no_files = (board for board, _ in games)
    deleted.is_deleted = True
    discord.fail(f"PATCH /messages/{forbidden.id}", 403, 50001)
    no_embeds.channel.denied = {"embed_links"}
    no_files.channel.denied = {"attach_files"}

    first = [await press(discord, panel, "strike") for _, panel in games]
    await until(lambda: all(call.follow_ups for call in first[1:4]) and no_files.edited_at)
    # A flurry, and the plain board last: once that is edited, the others have had their turn.
    later = [await press(discord, panel, "strike") for _, panel in games[::-1] for _ in range(2)]
    await until(lambda: plain.text.count("💥") == 3)

    assert edits(discord, deleted) == [404]
    assert edits(discord, forbidden) == [403]
    assert edits(discord, no_embeds) == []
    assert all(call.follow_ups[0].is_private for call in first[1:4])
    assert "Embed Links" in first[3].follow_ups[0].text
    assert [call.follow_ups for call in later] == [[]] * len(later)
    assert set(edits(discord, no_files)) == {200}
    assert no_files.files == {}
    assert "attachment://" not in no_files.text
    assert list(plain.files) == ["picture.png"]
    assert min(b - a for a, b in pairwise(plain.edited_at)) > 0.9 * SECONDS_BETWEEN_EDITS
    assert "ERROR" not in bot.log


async def test_a_rate_limit_holds_up_no_answer_or_shutdown_and_a_restart_closes_the_board(
    host, discord, sqlite_url
):
    bot = await host.start(sqlite_url)
    board, panel = await board_and_panel(discord, server=1)
    discord.rate_limit("PATCH /channels/", seconds=200)

    await press(discord, panel, "strike")
    await until(lambda: edits(discord, board) == [429])
    await press(discord, panel, "strike")
    await (await discord.command("invasion retreat")).answer()
    code, log = await asyncio.wait_for(bot.stop(), 30)

    assert code == 0
    assert "Traceback" not in log
    assert "invasion.defend" in board.text
    discord.servers[1] = payloads.GRANTED
    await host.start(sqlite_url)
    await until(lambda: "retreat" in board.text)
    assert "invasion.defend" not in board.text
