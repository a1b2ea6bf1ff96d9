"""The board and the panel, in the real bot."""

import re
from dataclasses import replace

import discord
import pytest
from simcord.results import ResponseMessage
from sqlalchemy import update

from kaijudex.discord_ui.features.invasion.posts import SECONDS_BETWEEN_EDITS
from kaijudex.rules.settings import Starters
from kaijudex.services import monsters
from kaijudex.services.invasion import start_and_end
from kaijudex_db.models import Invasion
from tests.support.club import Person, Seen
from tests.support.data import all_rows
from tests.support.scenes.imports import import_pokedex
from tests.support.scenes.invasions import (
    after,
    change_settings,
    give_exp,
    make_alike,
    play_out,
    start_against,
    strike_once,
    win,
)
from tests.support.scenes.monsters import actor_of, fill_roster


def last_post(env, channel):
    stored = env.backend.messages[channel.id][channel.last_message.id]
    return Seen(env, ResponseMessage(env, stored))


async def strike(person, panel):
    """The first attack on the panel. The board's next edit is then let through."""
    await person.presses(panel, panel.buttons[0])
    await person.env.advance_time(SECONDS_BETWEEN_EDITS)


async def sent(person, board):
    panel = await person.presses(board, "Defend")
    await person.presses(panel, panel.buttons[0])
    return panel


async def play(person, board):
    panel = await person.presses(board, "Defend")
    while panel.buttons[0] not in ("Refresh", "Start another"):
        await strike(person, panel)
    return panel


async def test_a_newcomer_strikes_in_three_clicks_with_a_restart_between_each(club, member, friend):
    board = await member.runs("invasion start")
    await club.restart()
    panel = await friend.presses(board, "Defend")
    assert panel.is_private
    assert "Double Hit, Tornado, Fire Storm, Ice Storm" in panel
    await club.restart()
    await friend.presses(panel, "Send Anguirus")
    await club.restart()
    attack, damage = panel.buttons[-3].split(" · ")
    await friend.presses(panel, panel.buttons[-3])

    news = f"Anguirus used {attack}: **{damage}** damage"
    assert news in panel
    assert f"friend's {news}" in board
    assert list(board.files) == ["picture.png"]
    assert panel.files == {}


async def test_edits_keep_the_boards_picture_until_an_invader_falls(club, member):
    start_against(club.env.bot.dispatcher.store, "normal", hp=11, starter=actor_of(club, member))
    board = await member.runs("invasion show")
    panel, pictures = await sent(member, board), []
    for defeated in (0, 0, 1):
        await strike(member, panel)
        assert f"{defeated} of 4 defeated" in board
        (picture,) = board.message.attachments
        pictures.append((picture.id, board.files["picture.png"]))
    first, second, after_the_fall = pictures
    assert first == second
    assert after_the_fall[1] != second[1]


async def test_a_monster_that_knows_one_attack_is_sent_with_four(member):
    await member.runs("monster learn", attack="slash")
    panel = await sent(member, await member.runs("invasion start"))
    attacks = {label.split(" · ")[0] for label in panel.buttons[:4]}
    assert attacks == {"Slash", "Double Hit", "Tornado", "Fire Storm"}


async def test_the_panel_picks_monster_and_attacks_for_this_invasion_only(club, member):
    await member.runs("monster learn", attack="slash")
    for number in range(25):
        monsters.create(club.env.bot.dispatcher.store, actor_of(club, member), f"Rex {number}")
    panel = await member.presses(await member.runs("invasion start", size=10), "Defend")
    await member.presses(panel, "More monsters")
    await member.presses(panel, "More monsters")
    await member.picks(panel, "Monster", "Minilla")
    await member.picks(panel, "Attacks", "Earthquake", "Whirlwind")
    await member.presses(panel, "Send Minilla")
    assert {label.split(" · ")[0] for label in panel.buttons[:2]} == {"Earthquake", "Whirlwind"}
    card = await member.runs("monster show", monster="Minilla")
    assert "Slash" in card
    assert "Earthquake" not in card

    for left in (2, 1):
        await member.presses(panel, f"Send another ({left} left)")
        await member.presses(panel, panel.buttons[0])
    assert len(panel.buttons) == 2 + 4 + 4 + 1

    for _ in range(2):
        await strike(member, panel)
    marks = [control["emoji"]["name"] for control in panel.controls if control.get("emoji")]
    assert marks == ["2️⃣"] * 4 + ["3️⃣"] * 4
    assert "2️⃣ Rex" in panel


async def test_the_plan_tells_of_the_edge_and_the_stars(club, member, manager):
    store = club.env.bot.dispatcher.store
    import_pokedex(store, replace(actor_of(club, manager), is_manager=True), b"dratini,dragon,Asia")
    await member.runs("catch", continent="Asia")
    await member.runs("monster learn", attack="slash")
    give_exp(store, actor_of(club, member), 40)
    start_against(store, "dragon", hp=30, starter=actor_of(club, member))

    panel = await member.presses(await member.runs("invasion show"), "Defend")
    await member.picks(panel, "Attacks", "Ice Storm")
    assert "+1 a strike" in panel
    assert "★★ +2 on its first hit" in panel
    await member.presses(panel, "Send Dratini")
    assert panel.buttons[0] == f"Ice Storm · {6 + 2 + 1}"


async def test_a_whole_invasion_with_its_rewards_and_another_for_practice(member, friend):
    await member.runs("catch", continent="Asia")
    board = await member.runs("invasion start")
    late = await sent(friend, board)
    await strike(friend, late)
    for person in (member, friend):
        if "Defend" in board.buttons:
            await play(person, board)

    assert "were beaten" in board
    assert "+8 exp · 🎁" in board
    assert board.files == {}
    assert "were beaten" in await friend.presses(late, late.buttons[0])
    reward = await member.presses(board, "My reward")
    assert reward.is_private
    assert "+8 exp · level 1" in reward
    assert "You won" in reward

    again = await friend.presses(board, "Start another")
    assert not again.is_private
    assert "Practice" in await friend.presses(again, "Defend")


@pytest.mark.parametrize("room", [0, 1])
async def test_a_reward_says_whether_the_prize_found_room(club, member, room):
    store, actor = club.env.bot.dispatcher.store, actor_of(club, member)
    fill_roster(store, actor, room)
    prize = win(store, actor).part.prize

    reward = await member.presses(await member.runs("invasion show"), "My reward")

    assert ("had no room" in reward) == (room == 0)
    assert reward.buttons == ["Start another", *[f"See {prize}"] * room]


async def test_a_click_for_a_fallen_invader_spends_nothing(member, friend):
    board = await member.runs("invasion start", size=5)
    late = await sent(friend, board)
    await play(member, board)
    await friend.presses(late, late.buttons[0])
    assert "not spent" in late
    assert len(late.buttons) == 6


async def test_only_a_member_who_may_retreat_is_offered_it(member, friend):
    board = await member.runs("invasion start", size=5)
    starters = await play(member, board)
    assert "Retreat" in starters.buttons

    helpers = await sent(friend, board)
    await strike(friend, helpers)
    assert "Manage Server" in await member.presses(starters, "Retreat")
    assert "etreat" not in repr(await member.presses(starters, "Refresh"))
    assert "The invasion ends" in starters

    helpers = await play(friend, board)
    question = await friend.presses(helpers, "Retreat")
    assert "2 members have struck" in question
    await friend.presses(question, "Retreat")
    assert "The defenders retreated" in board


async def test_one_whose_partner_left_is_told_when_they_can_end_it_and_then_can(
    club, member, friend
):
    store, me, partner = (
        club.env.bot.dispatcher.store,
        *(actor_of(club, p) for p in (member, friend)),
    )
    id = start_against(store, "normal", hp=1000, starter=me)
    strike_once(store, partner, id)
    play_out(store, id, me)
    board = await member.runs("invasion show")

    async def screens():
        panel = await member.presses(board, "Defend")
        return [panel, await member.runs("today"), await member.runs("invasion start")]

    for screen in await screens():
        assert f"you can end it <t:{int(me.now.timestamp()) + 3600}:R>" in screen
        assert not {"Retreat", "Defend"} & {*screen.buttons}
    refusal = await friend.runs("invasion start")
    assert refusal.is_private
    assert "Send a monster" in await friend.presses(refusal, "Defend")

    with store.writing_locked(me.server_id) as db:
        db.execute(update(Invasion).values(played_at=after(me, hours=-1).now))
    questions = [await member.presses(screen, "Retreat") for screen in await screens()]
    assert all("2 members have struck" in question for question in questions)
    await member.presses(questions[1], "Retreat")
    assert "Defend" in (await member.runs("invasion start")).buttons


async def test_a_late_member_has_a_part_in_a_day_that_is_won(club, member, friend, manager):
    await manager.runs("manage settings", daily=True, hour=club.env.now().hour)
    await club.env.advance_time(60)
    board = last_post(club.env, club.channel)
    make_alike(club.env.bot.dispatcher.store, club.guild.id, 1, "normal", hp=1)
    assert "You won" in await play(member, board)
    assert "The day is won!" in board
    assert "A new record" in board

    await friend.runs("catch", continent="Asia")
    panel = await friend.presses(board, "Defend")
    assert "Your first strike wins you a species" in panel
    await friend.presses(panel, panel.buttons[0])
    await strike(friend, panel)
    assert "+5 exp" in panel
    assert "You won" in panel

    question = await manager.presses(await manager.presses(board, "Defend"), "Retreat")
    assert "The day stays won" in question
    assert "The day is won" in (await manager.presses(question, "Retreat")).followup
    assert "were beaten" in board


async def test_two_open_invasions_lead_to_each_other(club, member, manager):
    await manager.runs("manage settings", daily=True, hour=club.env.now().hour)
    await club.env.advance_time(60)
    own = await member.runs("invasion start")
    panel = await member.presses(own, "Defend")
    assert "the daily invasion gives the rewards" in panel
    assert "🎁" not in panel
    assert "🎁" in await member.presses(panel, "Daily invasion")

    daily = await member.presses(own, "Daily invasion")
    assert "Other invasion" in daily.buttons
    for board in (own, daily):
        await strike(member, await sent(member, board))
        assert "Anguirus used" in board

    question = await manager.runs("invasion retreat")
    assert "Retreat from the member's invasion" in question
    assert "End the daily invasion" in await manager.presses(question, "End the daily one instead")


async def test_a_manager_brings_a_boss_in_place_of_a_members_invasion(club, member, manager):
    assert (await manager.is_offered("invasion start", "boss", "mewt"))[0] == "mewtwo"
    await member.runs("invasion start")
    await manager.presses(await manager.runs("invasion start", boss="mewtwo"), "Retreat")

    board = await manager.runs("invasion start", boss="mewtwo", size=2)
    assert "The boss, **Mewtwo**, comes last" in board
    assert "Mewtwo. 4 more" in board.message.attachments[0].description
    assert "**Mewtwo** invades" in await member.runs("today")
    assert "you win **Mewtwo**" in await member.presses(board, "Defend")
    make_alike(club.env.bot.dispatcher.store, club.guild.id, 2, "normal", hp=1)
    assert "You won **Mewtwo**" in await play(member, board)


async def test_a_retreat_after_others_strikes_asks_first_and_says_so(member, manager):
    board = await member.runs("invasion start")
    await strike(member, await sent(member, board))

    question = await manager.runs("invasion retreat")
    assert question.is_private
    assert "Defend" in board.buttons
    news = (await manager.presses(question, "Retreat")).followup

    assert not news.is_private
    assert "ended in a retreat" in news
    assert "ended in a retreat" in board


async def test_a_retreat_leaves_one_copy_of_the_result(member, friend):
    board = await member.runs("invasion start")
    reply = await member.runs("invasion retreat")

    assert "The defenders retreated" in board
    assert "The defenders retreated" not in reply
    result = await friend.presses(reply, "See the result")
    assert result.is_private
    assert "The defenders retreated" in result


async def test_a_finishing_blow_says_why_it_removed_less_than_its_button_showed(club, member):
    start_against(club.env.bot.dispatcher.store, "normal", hp=3, starter=actor_of(club, member))
    panel = await sent(member, await member.runs("invasion show"))
    await member.presses(panel, "Tornado · 4")
    assert "used Tornado for **4** damage, but" in panel
    assert "had only **3** HP left" in panel


async def test_a_moved_board_names_its_continent_in_its_own_language(club, member):
    first = await member.runs("invasion start")
    continent = re.search("Invasion of (.+)", first.text)[1]
    await club.env.advance_time(SECONDS_BETWEEN_EDITS)
    await club.join("Aki", locale="ja").runs("invasion show")
    await club.env.advance_time(SECONDS_BETWEEN_EDITS)
    assert f"The board for the invasion of {continent} has moved." in first


async def test_no_board_looks_open_after_the_end(club, member):
    first = await member.runs("invasion start")
    second = await member.runs("invasion show")
    assert "has moved" in first
    await member.presses(first, "Show it here")
    await club.env.advance_time(SECONDS_BETWEEN_EDITS)
    assert "Defend" in first.buttons

    await member.runs("invasion retreat")
    await club.env.advance_time(SECONDS_BETWEEN_EDITS)

    assert "retreat" in first
    assert second.buttons == ["Show it here"]
    assert "retreat" in await member.presses(second, "Show it here")


async def test_an_expired_board_closes_with_nobody_clicking(club, member):
    start_and_end.start(
        club.env.bot.dispatcher.store, after(actor_of(club, member), days=-1, seconds=5)
    )
    board = await member.runs("invasion show")
    assert "Defend" in board.buttons
    await club.env.advance_time(60)
    assert "ran out of time" in board
    assert "Defend" not in board.buttons


async def test_where_managers_start_invasions_a_board_offers_no_start(club, manager):
    change_settings(club.env.bot.dispatcher.store, server=club.guild.id, starters=Starters.MANAGERS)
    board = await manager.runs("invasion start")
    await manager.runs("invasion retreat")
    assert board.buttons == []


@pytest.mark.parametrize(
    ("status", "code"), [(404, 10008), (403, 50001)], ids=["gone", "forbidden"]
)
async def test_a_board_that_cannot_be_edited_is_forgotten_and_closed_by_a_click(
    club, member, status, code
):
    old = await member.runs("invasion start", size=2)
    path = f"/channels/*/messages/{old.message.id}"
    club.env.inject_error("PATCH", path, status=status, code=code, times=None)
    panel = await sent(member, old)

    first = await member.presses(panel, panel.buttons[0])
    assert "can no longer update the board" in first.followup
    assert first.followup.is_private

    new = await member.runs("invasion show")
    await strike(member, panel)
    assert new.text.count("Anguirus used") == 2
    await member.runs("invasion retreat")
    await member.presses(old, "Defend")
    assert "retreat" in old


async def test_autocomplete_leaves_an_overdue_invasion_alone(club, member, sqlite_url):
    await member.runs("monster learn", attack="slash")
    yesterday = after(actor_of(club, member), days=-2)
    start_and_end.start(club.env.bot.dispatcher.store, yesterday)
    before = all_rows(sqlite_url)

    assert await member.is_offered("monster show", "monster", "Mini") == ["Minilla"]
    assert all_rows(sqlite_url) == before
    await member.runs("monster show")
    assert len(all_rows(sqlite_url)["battles"]) == 1


async def test_the_daily_invasion_comes_within_a_minute_and_fifty_members_fit(club, manager):
    store = club.env.bot.dispatcher.store
    actors = [replace(actor_of(club, manager), user_id=10**18 + n) for n in range(75)]
    id = start_against(store, "normal", hp=1000, starter=actors[0])
    for actor in actors:
        strike_once(store, actor, id)
    await manager.runs("manage settings", daily=True, hour=club.env.now().hour)

    await club.env.advance_time(60)

    board = last_post(club.env, club.channel)
    assert "Daily invasion" in board
    assert "0 waves beaten (goal 50)" in board
    for actor in actors[:30]:
        strike_once(store, actor, id + 1)
    await strike(manager, await sent(manager, board))
    assert re.search(r"…and 1\d\d more", board.text)
    question = await manager.runs("invasion retreat")
    await manager.presses(await manager.presses(question, "End the daily one instead"), "Retreat")
    assert "and 21 more" in board


async def test_a_direct_message_has_its_own_daily_invasion(club):
    user = club.env.create_user("loner")
    loner = Person(club.env, user, user.dm_channel)
    await user.slash("manage settings", daily=True, hour=club.env.now().hour)
    await club.env.advance_time(60)

    board = last_post(club.env, user.dm_channel)
    await strike(loner, await sent(loner, board))
    assert "Daily invasion" in board
    assert "Anguirus used" in board


async def test_a_thread_can_be_the_daily_invasions_home(club, manager):
    channel = club.env.bot.get_channel(club.channel.id)
    await channel.create_thread(name="defence", type=discord.ChannelType.public_thread)
    (thread,) = club.channel.threads
    await manager.actor.slash(thread, "manage settings", daily=True, hour=club.env.now().hour)
    await club.env.advance_time(60)
    assert "Daily invasion" in last_post(club.env, thread)


async def test_a_managers_rename_and_a_members_deletion_reach_the_live_board(club, member, manager):
    await member.runs("monster create", name="Rude")
    board = await member.runs("invasion start")
    await strike(member, await sent(member, board))

    await manager.runs("manage rename", member=member.actor, monster="Rude", name="Nice")
    await club.env.advance_time(SECONDS_BETWEEN_EDITS)
    assert "member's Nice used" in board

    question = await member.runs("privacy delete")
    await member.presses(question, question.buttons[0])
    await club.env.advance_time(SECONDS_BETWEEN_EDITS)
    assert "A former member's monster used" in board
