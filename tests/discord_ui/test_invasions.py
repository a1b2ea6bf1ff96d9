import pytest

from tests.support.data import all_rows


async def test_a_newcomer_strikes_in_three_clicks_with_a_restart_between_each(club, member, friend):
    board = await member.runs("invasion start")
    await club.restart()
    panel = await friend.presses(board, "Defend")
    assert panel.is_private
    assert "Double Hit, Tornado, Fire Storm, Ice Storm" in panel
    await club.restart()
    await friend.presses(panel, "Send Anguirus")
    await club.restart()
    attack, damage = panel.buttons[0].split(" · ")
    await friend.presses(panel, panel.buttons[0])

    news = f"Anguirus's {attack}: **{damage}** damage"
    assert news in panel
    assert news in board


async def test_the_panel_picks_monster_and_attacks_and_names_what_is_forgotten(member):
    await member.runs("monster learn", attack="slash")
    for number in range(25):
        await member.runs("monster create", name=f"Rex {number}")
    panel = await member.presses(await member.runs("invasion start", size=10), "Defend")
    await member.presses(panel, "More monsters")
    await member.presses(panel, "More monsters")
    await member.picks(panel, "Monster", "Minilla")
    await member.picks(panel, "Attacks", "Earthquake", "Whirlwind")
    assert "will forget Wait, Slash" in panel
    assert "Slash" in await member.runs("monster show", monster="Minilla")

    await member.runs("monster learn", attack="tornado", monster="Minilla")
    await member.presses(panel, "Send Minilla")
    assert "look again" in panel
    assert "will forget Wait, Slash, Tornado" in panel
    await member.presses(panel, "Send Minilla")
    assert {label.split(" · ")[0] for label in panel.buttons[:2]} == {"Earthquake", "Whirlwind"}
    assert "(2 of 4): Whirlwind" in await member.runs("monster show", monster="Minilla")

    for left in (2, 1):
        await member.presses(panel, f"Send another ({left} left)")
        await member.presses(panel, panel.buttons[0])
    assert (len(panel.buttons), panel.buttons[-1]) == (2 + 4 + 4 + 1, "Refresh")


async def play(person, board):
    panel = await person.presses(board, "Defend")
    while panel.buttons and panel.buttons[0] != "Refresh":
        await person.presses(panel, panel.buttons[0])
    return panel


async def test_a_whole_invasion_and_its_arrivals_as_a_battle(member, friend):
    await member.runs("catch", continent="Asia")
    board = await member.runs("invasion start")
    late = await friend.presses(await friend.presses(board, "Defend"), "Send Anguirus")
    for person in (member, friend):
        if board.buttons:
            await play(person, board)

    assert "were beaten" in board
    assert "+5 exp" in board
    assert board.buttons == []
    assert "were beaten" in await friend.presses(late, late.buttons[0])
    stored = await friend.runs("history show", id=1)
    again = await friend.runs("battle", file=stored.files["arrivals.txt"])
    assert (
        again.message.embeds[0].to_dict()["fields"] == stored.message.embeds[0].to_dict()["fields"]
    )
    ranking = await friend.runs("leaderboard")
    assert "🥇 member · **5 exp** · 1 caught" in ranking
    assert "felled**" in await friend.presses(ranking, "Invaders felled")


async def test_a_click_for_a_fallen_invader_spends_nothing(member, friend):
    board = await member.runs("invasion start", size=5)
    late = await friend.presses(await friend.presses(board, "Defend"), "Send Anguirus")
    await play(member, board)
    await friend.presses(late, late.buttons[0])
    assert "not spent" in late
    assert len(late.buttons) == 6


@pytest.mark.parametrize(
    ("status", "code"), [(404, 10008), (403, 50001)], ids=["deleted", "forbidden"]
)
async def test_a_board_that_cannot_be_edited_fails_no_strike_and_can_be_posted_again(
    club, member, sqlite_url, status, code
):
    old = await member.runs("invasion start", size=2)
    club.env.inject_error(
        "PATCH", f"/channels/*/messages/{old.message.id}", status=status, code=code, times=None
    )
    panel = await member.presses(await member.presses(old, "Defend"), "Send Anguirus")
    await member.presses(panel, panel.buttons[0])
    assert "💥" in panel
    assert "Latest" not in old

    new = await member.runs("invasion show")
    await member.presses(panel, panel.buttons[0])
    assert new.text.count("Anguirus's") == 2
    assert (await member.presses(old, "Refresh")).text == new.text
    assert all_rows(sqlite_url)["invasions"][0]["board_message_id"] == old.message.id


async def test_retreat_or_a_day_passing_closes_the_board(club, member, friend):
    board = await member.runs("invasion start")
    assert "Manage Server" in await friend.runs("invasion retreat")
    await member.runs("invasion retreat")
    assert "won thanks to" in board
    assert board.buttons == []

    board = await member.runs("invasion start")
    await club.env.advance_time(24 * 3600 + 1)
    assert "won thanks to" in await friend.presses(board, "Defend")
    assert board.buttons == []
