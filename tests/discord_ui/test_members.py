import json


async def test_members_are_shown_by_name_even_after_a_restart(club, member):
    hostile, leaver = club.join("[x](https://example.com)"), club.join("leaver")
    for person in (hostile, leaver, member):
        await person.runs("monster fight")
    club.guild.remove_member(leaver.actor)
    await club.restart()

    ranking = await club.friend.runs("leaderboard")

    names = {line.split(" · ")[0][2:] for line in ranking.text.splitlines()[1:4]}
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
