import re

import discord
import pytest

from kaijudex.rules.fights import RESULTS_A_DAY


def pings(club):
    """Whom each of the bot's messages was allowed to notify, where it could notify anyone."""
    bodies = [request.json for request in club.env.http_requests if isinstance(request.json, dict)]
    allowed = [(body.get("data") or body).get("allowed_mentions") for body in bodies]
    return [mentions for mentions in allowed if mentions and mentions != {"parse": []}]


def log_of(result):
    (embed,) = result.message.embeds
    return next(f.value for f in embed.fields if f.name == "Blow by blow").splitlines()


@pytest.fixture
async def challenge(member, friend):
    await member.runs("monster create", name="Secret")
    await member.runs("monster learn", attack="tornado")
    return await member.runs("monster fight", opponent=friend.actor)


async def test_a_challenge_pings_once_hides_its_monster_and_survives_a_restart(
    club, challenge, friend
):
    assert "Secret" not in challenge
    assert challenge.files == {}
    assert challenge.message.content == f"<@{friend.id}>"
    await club.restart()
    assert "still stands" in await club.member.runs("monster fight", opponent=friend.actor)
    intruder = await club.manager.presses(challenge, "Accept")
    assert "Only the challenged" in intruder
    assert intruder.is_private

    await friend.runs("monster learn", attack="sneak attack")
    await friend.presses(challenge, "Accept")

    assert "Secret wins in" in challenge
    assert "friend's **Minilla**" in challenge
    assert "member's Secret: +5 exp" in challenge
    assert list(challenge.files) == ["fight.png"]
    assert pings(club) == [{"users": [friend.id], "parse": []}]


async def test_an_opponent_with_many_monsters_picks_one_in_private(club, challenge, friend):
    for number in range(26):
        await friend.runs("monster create", name=f"Rex {number}")
    picker = await friend.presses(challenge, "Accept")
    assert picker.is_private
    await club.restart()
    await friend.presses(picker, "Next")

    result = (await friend.picks(picker, "Choose a monster", "Rex 24")).followup

    assert "**Rex 24**" in result
    assert not result.is_private
    assert challenge.buttons == []
    assert picker.controls == []


async def test_the_offer_is_not_edited_where_the_bot_may_not(club, member, friend):
    no_embeds = {club.env.bot.user: discord.PermissionOverwrite(embed_links=False)}
    member.channel = club.guild.create_text_channel("strict", overwrites=no_embeds)
    await club.env.settle()
    await member.runs("monster learn", attack="tornado")
    challenge = await member.runs("monster fight", opponent=friend.actor)
    for name in ("Rex", "Spike"):
        await friend.runs("monster create", name=name)
    picker = await friend.presses(challenge, "Accept")

    result = (await friend.picks(picker, "Choose a monster", "Rex")).followup

    assert "wins in" in result
    assert "A challenge!" in challenge
    assert "is over" in await friend.presses(challenge, "Accept")


async def test_a_newcomer_spars_at_once_and_is_told_what_was_learned(member):
    result = await member.runs("monster fight")

    assert not result.is_private
    assert "Wild **" in result
    assert "Minilla knew only Wait, so it learned Double Hit, Tornado, Fire Storm, Ice" in result
    assert "Ice Storm" in await member.runs("monster show")
    again = await member.presses(result, "Spar again")
    assert "Fight #2" in again
    assert "learned" not in again


async def test_two_newcomers_get_from_a_challenge_to_a_rematch_by_buttons(club, member, friend):
    challenge = await member.runs("monster fight", opponent=friend.actor)
    assert not challenge.is_private
    assert "Minilla" not in challenge

    result = await friend.presses(challenge, "Accept")

    for name in ("member", "friend"):
        assert f"{name}'s **Minilla** ★ " in result
        assert f"{name}'s Minilla knew only Wait" in result
    assert "for the two who fought" in await club.manager.presses(result, "Rematch")
    assert "friend challenges member" in await friend.presses(result, "Rematch")


async def test_spar_again_acts_for_whoever_presses_it(member, friend):
    await member.runs("monster learn", attack="tornado")
    await friend.runs("monster create", name="Rex")
    await friend.runs("monster learn", attack="slash")
    result = await member.runs("monster fight")

    assert "friend's **Rex**" in await friend.presses(result, "Spar again")
    assert "Fight #1" in result


async def test_a_quiet_server_keeps_spars_private_and_challenges_public(club, challenge, member):
    await club.manager.runs("manage settings", quiet=True)
    result = await member.runs("monster fight")
    assert result.is_private
    assert (await member.presses(result, "Spar again")).is_private
    assert not (await member.runs("monster fight", opponent=club.manager.actor)).is_private


async def test_the_log_gives_the_blows_as_they_fell(member):
    logs = [log_of(await member.runs("monster fight")) for _ in range(6)]
    assert {log[0][0] for log in logs} == {"🔴", "🔵"}
    for log in logs:
        assert not re.search("🔴🔴|🔵🔵", "".join(line[0] for line in log))
        assert log[-1].endswith("out")


async def test_a_long_log_keeps_its_start_and_its_end(member, friend):
    for person in (member, friend):
        await person.runs("monster learn", attack="sneak attack")
    challenge = await member.runs("monster fight", opponent=friend.actor)
    log = log_of(await friend.presses(challenge, "Accept"))
    assert re.fullmatch(r"(.) Sneak Attack \*\*−1\*\* → (?!\1).\s17", log[0])
    assert re.fullmatch(r"\*…\d+ more blows…\*", log[9])
    assert log[-1].endswith("out")


async def test_a_result_says_how_many_turns_empty_slots_wasted(member, friend):
    await member.runs("monster learn", attack="tornado")
    result = await friend.presses(
        await member.runs("monster fight", opponent=friend.actor), "Accept"
    )
    waited, full = re.findall(r"↳ .* HP.*", result.text)
    assert re.fullmatch(r"↳ Normal · 18 HP · waited \d turns?", waited)
    assert full == "↳ Normal · 18 HP"


async def test_declining_and_withdrawing_bring_no_second_ping(club, challenge, member, friend):
    assert "declined" in await friend.presses(challenge, "Decline")
    again = await member.runs("monster fight", opponent=friend.actor)
    assert "Only the challenger" in await friend.presses(again, "Withdraw")
    assert "withdrawn" in await member.presses(again, "Withdraw")
    assert "No second ping" in await member.runs("monster fight", opponent=friend.actor)
    assert len(pings(club)) == 1


async def test_those_who_cannot_be_challenged(club, member):
    assert "yourself" in await member.runs("monster fight", opponent=member.actor)
    robot = club.guild.add_member(club.env.create_user("robot", bot=True))
    assert "Only a person" in await member.runs("monster fight", opponent=robot)


async def test_a_blocked_member_is_not_challenged_or_pinged(club, member, friend, manager):
    await member.runs("monster learn", attack="tornado")
    await manager.runs("manage block", member=friend.actor)
    answer = await member.runs("monster fight", opponent=friend.actor)
    assert "cannot play here" in answer
    assert answer.is_private
    assert pings(club) == []


async def test_the_sixth_result_says_that_it_gives_no_exp_even_after_a_restart(club, member):
    await member.runs("monster learn", attack="sneak attack")
    spars = [await member.runs("monster fight") for _ in range(RESULTS_A_DAY)]
    await club.restart()
    assert "+1 exp" in spars[-1]
    assert "no more exp" in await member.runs("monster fight")


async def test_train_plays_the_spars_that_are_left_and_only_once(member):
    first = await member.runs("monster fight")
    assert "**4 fights** still give exp today." in first
    rest = await member.presses(first, "Train Minilla")
    wins = rest.text.count("Beat a wild")
    assert f"Minilla won {wins} of 4 spars" in rest
    assert f"member's Minilla: +{5 * wins + 4 - wins} exp" in rest
    assert "No more fights give exp" in await member.presses(first, "Train Minilla")
    assert "Train Minilla" not in (await member.runs("monster fight")).buttons


async def test_train_under_a_spar_trains_that_monster_or_none(member, friend, gift):
    gift(member, "mew")
    gift(member, "onix", exp=35)
    gift(member, "weedle")
    spars = {
        name: await member.presses(await member.runs("monster show", monster=name), "Spar")
        for name in ("Onix", "Weedle")
    }
    await member.presses(await member.runs("monster release", monster="Weedle"), "Release")
    assert "do not have that monster" in await member.presses(spars["Weedle"], "Train Weedle")
    assert "do not have that monster" in await friend.presses(spars["Onix"], "Train Onix")
    assert "of 3 spars" in await member.presses(spars["Onix"], "Train Onix")
    assert "0 of 10 exp" in await member.runs("monster show", monster="Mew")


async def test_the_level_that_brings_a_star_says_so(member, gift):
    gift(member, "weedle", exp=39)
    assert "**level 5!** · a new star: ★★ · ready to evolve" in await member.runs("monster fight")


async def test_empty_slots_that_cost_turns_are_filled_with_one_press(member, friend):
    await member.runs("monster learn", attack="sneak attack")
    result = await member.runs("monster fight")
    assert re.search(r"Minilla lost \d+ turns to empty slots", result.text)
    assert "do not have that monster" in await friend.presses(result, "Fill Minilla's slots")
    assert "Sneak Attack" in await member.presses(result, "Fill Minilla's slots")
    assert "empty slots" not in await member.presses(result, "Train Minilla")
