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


async def test_the_week_ranks_only_those_with_exp_in_it(member, friend, gift):
    gift(friend, "weedle")
    ranking = await member.runs("leaderboard")
    assert "Nobody has earned exp this week" in await member.presses(ranking, "This week")
    await member.presses(ranking, "Exp")
    gift(member, "weedle", exp=7)
    week = await member.presses(ranking, "This week")
    assert "🥇 member · **7 exp**" in week
    assert "friend" not in week
    assert "**1 caught**" in await member.forges(ranking, "leaderboard.page:1")
