import json


async def test_members_are_shown_by_name_even_after_a_restart(club, member):
    hostile, leaver = club.join("[x](https://example.com)"), club.join("leaver")
    for person in (hostile, leaver, member):
        await person.runs("catch", continent="Asia")
    club.guild.remove_member(leaver.actor)
    await club.restart()

    ranking = await club.friend.runs("leaderboard")

    names = {line.split(" · ")[0].partition(" ")[2] for line in ranking.text.splitlines()[1:4]}
    assert names == {"member", "a former member", r"\[x\](https\://exam…"}


async def test_privacy(member):
    await member.runs("monster create", name="Rex")
    export = await member.runs("privacy export")
    assert json.loads(export.files["kaijudex-data.json"])["monsters"][0]["name"] == "Rex"
    question = await member.runs("privacy delete")
    assert export.is_private
    assert question.is_private
    assert "Rex" in await member.runs("monster show")
    await member.presses(question, "Delete my data")
    assert "no monster yet" in await member.runs("monster show")


async def test_equals_share_a_rank_and_nobody_gets_a_medal_for_nothing(member, friend):
    for person in (member, friend):
        await person.runs("catch", continent="Asia")

    ranking = await member.runs("leaderboard")
    assert ranking.text.count("`1` ") == 2
    await member.presses(ranking, "Species caught")
    assert ranking.text.count("🥇") == 2


async def test_a_page_past_the_end_of_the_leaderboard_is_its_last(club, member):
    for number in range(11):
        await club.join(f"player{number}").runs("catch", continent="Asia")
    ranking = await member.runs("leaderboard")
    assert "Page 2 of 2" in await member.forges(ranking, f"leaderboard.page:0:{2**63 - 1}")


async def test_the_guide_names_only_what_this_member_may_do(member, manager):
    assert "manage settings" not in await member.runs("help")
    assert "manage settings" in await manager.runs("help")
