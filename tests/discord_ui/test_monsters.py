async def test_the_worked_example_across_a_restart(club, member):
    first = await member.runs("monster learn", attack="slash")
    assert "Minilla learned Slash" in first
    assert "Minilla joined you" in first
    assert not first.is_private
    for attack in ("earthquake", "tornado"):
        await member.runs("monster learn", attack=attack)
    await club.restart()
    assert "weakest attack, Wait" in await member.runs("monster learn", attack="ice_storm")
    last = await member.runs("monster learn", attack="Sneak Attack")
    assert "weakest attack, Earthquake" in last
    assert "(4 of 4)" in last
    assert await member.is_offered("monster forget", "attack", "s") == [
        "sneak_attack",
        "slash",
        "ice_storm",
    ]
    assert "(3 of 4)" in await member.runs("monster forget", attack="slash")


async def test_the_roster(member, friend):
    for number in range(16):
        await member.runs("monster create", name=f"Rex {number}", hp=30)
    await member.runs("monster rename", monster="rex 0", name="Zed")
    assert await member.is_offered("monster select", "monster", "zedd") == ["Zed"]
    await member.runs("monster select", monster="Zed")
    assert "30 HP · 0 exp · ⭐ active" in await member.runs("monster show", monster="Zed")
    assert "Rex 15" in await friend.presses(await member.runs("monster list"), "Next")


async def test_release_asks_first(member):
    await member.runs("monster create", name="Rex")
    first, second, third = [await member.runs("monster release", monster="Rex") for _ in range(3)]
    assert first.is_private
    assert "Nothing was changed" in await member.presses(first, "Cancel")
    assert "was released" in await member.presses(second, "Release")
    await member.runs("monster create", name="Rex")
    assert "do not have that monster" in await member.presses(third, "Release")
