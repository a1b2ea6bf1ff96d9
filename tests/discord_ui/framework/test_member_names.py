async def test_members_are_shown_by_name_even_after_a_restart(club, member):
    hostile, leaver = club.join("[x](https://example.com)"), club.join("leaver")
    for person in (hostile, leaver, member):
        await person.runs("catch", continent="Asia")
    club.guild.remove_member(leaver.actor)
    await club.restart()

    ranking = await club.friend.runs("leaderboard")

    names = {line.split(" · ")[0].partition(" ")[2] for line in ranking.text.splitlines()[1:4]}
    assert names == {"member", "a former member", r"\[x\](https\://exam…"}
