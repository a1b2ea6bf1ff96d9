async def propose(member, friend, own, theirs):
    picker = await member.runs("monster trade", member=friend.actor)
    assert picker.is_private
    picker = await member.picks(picker, "Your monster", own)
    preview = await member.picks(picker, "Their monster", theirs)
    return (await member.presses(preview, "Send offer")).followup


async def test_a_trade_across_a_restart(club, member, friend, manager, gift):
    gift(member, "weedle", exp=12)
    gift(friend, "mew")
    offer = await propose(member, friend, "Weedle", "Mew")
    assert not offer.is_private
    assert offer.message.content == f"<@{friend.id}>"
    assert "member gives **Weedle**" in offer
    assert "friend gives **Mew**" in offer
    await club.restart()
    assert "Only the member who was asked" in await member.presses(offer, "Accept")
    assert "two other members" in await manager.presses(offer, "Call it off")
    done = await friend.presses(offer, "Accept")
    assert "member now has **Mew**" in done
    assert done.buttons == ["See Mew", "See Weedle"]
    assert "Choose attacks" in (await member.presses(done, "See Mew")).buttons


async def test_an_offer_names_each_monsters_attacks(member, friend, gift):
    gift(member, "dratini", attacks=["slash"], exp=20)
    gift(friend, "mew")
    offer = await propose(member, friend, "Dratini", "Mew")
    assert "★★ · Level 3\nSlash\n" in offer
    assert "Level 1\nNo attacks yet\n" in offer


async def test_an_offer_ends_cleanly_and_pings_once(member, friend, gift):
    gift(member, "weedle")
    gift(friend, "mew")
    first = await propose(member, friend, "Weedle", "Mew")
    assert "Offer declined" in await friend.presses(first, "Call it off")
    second = await propose(member, friend, "Weedle", "Mew")
    assert not second.message.content
    assert "Offer withdrawn" in await member.presses(second, "Call it off")
    third = await propose(member, friend, "Weedle", "Mew")
    await member.runs("monster rename", monster="Weedle", name="*Zed*")
    assert "has been renamed \\*Zed\\*.\nNothing was traded" in await friend.presses(
        third, "Accept"
    )


async def test_whoever_ends_an_offer_in_passing_is_told(member, friend, manager, gift):
    for person, species in ((member, "weedle"), (friend, "mew"), (manager, "onix")):
        gift(person, species, exp=40)
    is_off = "was in an open trade offer, which is now off"
    await propose(member, friend, "Weedle", "Mew")
    assert f"Weedle {is_off}" in await member.runs("monster evolve")
    assert is_off not in await friend.runs("monster rename", monster="Mew", name="Zed")
    await propose(member, friend, "Kakuna", "Zed")
    assert f"Max {is_off}" in await friend.runs("monster rename", monster="Zed", name="Max")
    await propose(member, friend, "Kakuna", "Max")
    traded = await friend.presses(await propose(manager, friend, "Onix", "Max"), "Accept")
    assert f"Max {is_off}" in traded
    assert traded.text.count(is_off) == 1


async def test_a_release_warns_of_the_offer_and_the_challenge_that_it_ends(member, friend, gift):
    gift(member, "weedle", attacks=["slash"])
    gift(friend, "mew")
    from_before = await member.runs("monster release", monster="Weedle")
    offer = await propose(member, friend, "Weedle", "Mew")
    await member.runs("monster fight", opponent=friend.actor)
    refused = await member.presses(from_before, "Release")
    assert "Weedle is still yours. It is in an open trade offer" in refused

    gift(member, "onix")
    assert "1 monster is left out" in await member.runs("monster trade", member=friend.actor)
    warning = await member.runs("monster release", monster="Weedle")
    assert "open trade offer" in warning
    assert "your open challenge" in warning
    assert "was released" in await member.presses(warning, "Release")
    assert "That offer is over" in await friend.presses(offer, "Accept")
