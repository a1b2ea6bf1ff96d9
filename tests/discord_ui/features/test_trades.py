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
    assert "level 3\nSlash\n" in offer
    assert "level 1\nNo attacks yet\n" in offer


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
