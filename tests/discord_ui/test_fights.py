import pytest


def pings(club):
    """Whom each of the bot's messages was allowed to notify, where it could notify anyone."""
    bodies = [request.json for request in club.env.http_requests if isinstance(request.json, dict)]
    allowed = [(body.get("data") or body).get("allowed_mentions") for body in bodies]
    return [mentions for mentions in allowed if mentions and mentions != {"parse": []}]


@pytest.fixture
async def challenge(member, friend):
    await member.runs("monster create", name="Secret")
    await member.runs("monster learn", attack="tornado")
    return await member.runs("monster fight", opponent=friend.actor)


async def test_a_challenge_pings_once_hides_its_monster_and_survives_a_restart(
    club, challenge, friend
):
    assert "Secret" not in challenge
    assert challenge.message.content == f"<@{friend.id}>"
    await club.restart()
    assert "still stands" in await club.member.runs("monster fight", opponent=friend.actor)
    intruder = await club.manager.presses(challenge, "Accept")
    assert "Only the challenged" in intruder
    assert intruder.is_private

    await friend.presses(challenge, "Accept")

    for expected in (
        "Secret wins in 17 rounds",
        " 1. 20–16` 🔴 Tornado",
        "member's Secret: +5 exp",
    ):
        assert expected in challenge
    assert (challenge.buttons, pings(club)) == ([], [{"users": [friend.id], "parse": []}])


async def test_an_opponent_with_many_monsters_picks_one_in_private(club, challenge, friend):
    for number in range(26):
        await friend.runs("monster create", name=f"Rex {number}")
    picker = await friend.presses(challenge, "Accept")
    assert picker.is_private
    await club.restart()
    await friend.presses(picker, "Next")

    result = (await friend.picks(picker, "Choose a monster", "Rex 24")).followup

    assert "**Rex 24**" in result
    assert not (result.is_private)
    assert (challenge.buttons, picker.controls) == ([], [])


async def test_declining_and_those_who_cannot_be_challenged(club, challenge, member, friend):
    assert "declined" in await friend.presses(challenge, "Decline")
    assert "yourself" in await member.runs("monster fight", opponent=member.actor)
    robot = club.guild.add_member(club.env.create_user("robot", bot=True))
    assert "Only a person" in await member.runs("monster fight", opponent=robot)


async def test_the_sixth_result_says_that_it_gives_no_exp_and_limits_outlive_a_restart(
    club, member
):
    spars = [await member.runs("monster fight") for _ in range(5)]
    for _ in range(3):
        await member.runs("catch", continent="Asia")
    await club.restart()
    assert "+1 exp" in spars[-1]
    assert "no exp" in await member.runs("monster fight")
    assert "midnight UTC" in await member.runs("catch", continent="Asia")
