from kaijudex.rules.monster import BASE_DAMAGE
from kaijudex.services.invasion import start_and_end
from tests.support.scenes.invasions import strike_once
from tests.support.scenes.monsters import actor_of


async def test_release_asks_first(member):
    await member.runs("monster create", name="Rex")
    first, second, third = [await member.runs("monster release", monster="Rex") for _ in range(3)]
    assert first.is_private
    assert "Nothing was changed" in await member.presses(first, "Cancel")
    assert "was released" in await member.presses(second, "Release")
    await member.runs("monster create", name="Rex")
    assert "do not have that monster" in await member.presses(third, "Release")


async def test_every_suggested_label_works_as_input(club, member, gift):
    gift(member, "nidoranfemale")
    await member.runs("monster create", name="A · B")
    for choice in await member.actor.autocomplete(club.channel, "monster show", "monster", ""):
        card = await member.runs("monster show", monster=choice["name"])
        assert card.text.startswith(choice["name"])
    choices = await member.actor.autocomplete(club.channel, "monster learn", "attack", "")
    assert len(choices) == len(BASE_DAMAGE)
    for choice in reversed(choices):
        assert "learned" in await member.runs("monster learn", attack=choice["name"])


async def test_releasing_a_monster_that_has_struck_warns_first(club, member):
    await member.runs("monster create", name="Rex")
    from_before = await member.runs("monster release", monster="Rex")
    assert "forfeited" not in from_before
    store, actor = club.env.bot.dispatcher.store, actor_of(club, member)
    strike_once(store, actor, start_and_end.start(store, actor).id)

    assert "Rex is still yours" in await member.presses(from_before, "Release")
    warning = await member.runs("monster release", monster="Rex")
    assert "forfeited" in warning
    assert "was released" in await member.presses(warning, "Release")


async def test_the_roster(member, friend):
    for number in range(16):
        await member.runs("monster create", name=f"Rex {number}", hp=30)
    await member.runs("monster rename", monster="rex 0", name="Zed")
    assert await member.is_offered("monster select", "monster", "zedd") == ["Zed"]
    await member.runs("monster select", monster="Zed")
    card = await member.runs("monster show", monster="Zed")
    assert "Level 1 · 📌 active" in card
    assert "its own 30 HP plays no part" in card
    assert "Rex 15" in await friend.presses(await member.runs("monster list"), "Next")


async def test_paging_keeps_a_lists_type_and_order(member, gift):
    for species in ["pidgey", *["weedle"] * 15, "ekans"]:
        gift(member, species)
    listed = await member.runs("monster list", type="POISON ", sort="newest")
    assert "16 monsters" in listed
    assert listed.text.index("Ekans") < listed.text.index("Weedle 15")
    await member.presses(listed, "Next")
    assert "**Weedle**" in listed
    assert "Weedle 2" not in listed
    assert "Pidgey" not in listed
    named = (await member.runs("monster list", sort="name")).text
    assert named.index("Pidgey") < named.index("Weedle 2") < named.index("Weedle 10")
    assert "no monster of the type" in await member.runs("monster list", type="fire")
    assert "Did you mean" in await member.runs("monster list", type="poisen")


async def test_anothers_list_hides_their_active_monster(member, friend, manager, gift):
    gift(friend, "weedle")
    gift(friend, "pidgey", exp=20)
    theirs = await member.runs("monster list", member=friend.actor)
    assert theirs.text.index("Pidgey") < theirs.text.index("Weedle")
    assert "active" not in theirs
    assert not theirs.controls
    await manager.runs("manage block", member=friend.actor)
    assert "Weedle" not in await member.runs("monster list", member=friend.actor)
