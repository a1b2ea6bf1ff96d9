import pytest

from kaijudex.rules.fight import fighting_hp
from kaijudex.rules.monster import BASE_DAMAGE
from kaijudex.rules.species import Species
from kaijudex.services.invasion import start_and_end
from tests.support.scenes.invasions import strike_once
from tests.support.scenes.monsters import actor_of, give, import_pokedex

MENU = "Choose up to 4 attacks"


@pytest.fixture
def gift(club):
    """Gives a person a monster."""
    store = club.env.bot.dispatcher.store
    return lambda person, species, **more: give(store, actor_of(club, person), species, **more)


@pytest.fixture
def one_species(club):
    weedle = Species("weedle", "bug", ("Asia",))
    import_pokedex(club.env.bot.dispatcher.store, [weedle], club.guild.id)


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
    card = await member.runs("monster show", monster="Zed")
    assert "Level 1 · ⭐ active" in card
    assert "(its own: 30)" in card
    assert "Rex 15" in await friend.presses(await member.runs("monster list"), "Next")


async def test_release_asks_first(member):
    await member.runs("monster create", name="Rex")
    first, second, third = [await member.runs("monster release", monster="Rex") for _ in range(3)]
    assert first.is_private
    assert "Nothing was changed" in await member.presses(first, "Cancel")
    assert "was released" in await member.presses(second, "Release")
    await member.runs("monster create", name="Rex")
    assert "do not have that monster" in await member.presses(third, "Release")


async def test_a_lesson_shows_the_portrait_four_slots_and_the_next_steps(member):
    lesson = await member.runs("monster learn", attack="slash")
    assert lesson.text.count("Empty slot") == 2
    assert f"{fighting_hp(['normal'], 1)} HP in a fight" in lesson
    assert list(lesson.files) == ["portrait.png"]
    assert lesson.buttons == ["Choose attacks", "Spar"]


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


async def test_a_newcomer_gets_from_help_to_a_won_spar_without_typing(member):
    guide = await member.runs("help")
    caught = await member.presses(guide, guide.buttons[0])
    assert "You caught" in caught
    ready = await member.presses(await member.presses(caught, "Choose attacks"), "Pick four for me")
    assert "(4 of 4)" in ready
    spars = [await member.presses(ready, "Spar") for _ in range(5)]
    assert any("+5 exp" in spar for spar in spars)


async def test_the_menu_sets_all_attacks_across_a_restart(club, member):
    panel = await member.presses(await member.runs("monster attacks"), "Choose attacks")
    assert panel.is_private
    await club.restart()
    ready = await member.picks(panel, MENU, "Slash", "Tornado", "Ice Storm", "Earthquake")
    assert "Minilla is ready to fight" in ready
    assert "Spar" in ready.buttons
    assert "Wait" not in await member.runs("monster show")


async def test_the_menu_asks_before_a_dragon_loses_earned_damage(member, gift):
    gift(member, "dratini", attacks=["slash"], exp=20)
    panel = await member.presses(await member.runs("monster show"), "Choose attacks")
    warning = await member.picks(panel, MENU, "Tornado")
    assert "Slash: 2 earned" in warning
    panel = await member.presses(warning, "Keep them")
    assert "Slash · 4 damage (2 earned)" in panel
    changed = await member.presses(await member.picks(panel, MENU, "Tornado"), "Change anyway")
    assert "Slash" not in changed


@pytest.mark.usefixtures("one_species")
async def test_catching_repeats_and_giving_one_up(member):
    first = await member.runs("catch", continent="asia")
    assert "You caught Weedle!" in first
    assert "Common" in first
    assert "New in your Pokédex" in first
    assert first.buttons == ["Catch again", "Choose attacks"]

    second = await member.presses(first, "Catch again")
    assert "Weedle 2 is now active" in await member.presses(second, "Make active")
    given_up = await member.presses(second, "Give it up: +5 exp for Weedle")
    assert "member's Weedle: +5 exp" in given_up
    assert "⭐ active" in given_up

    last = await member.presses(given_up, "Catch again")
    assert "More catches <t:" in last
    assert "Catch again" not in last.buttons
    assert "<t:" in await member.presses(first, "Catch again")


@pytest.mark.usefixtures("one_species")
async def test_a_public_button_never_changes_another_members_monster(member, friend, gift):
    gift(member, "weedle")
    repeat = await member.runs("catch", continent="Asia")
    for label in repeat.buttons[1:]:
        answer = await friend.presses(repeat, label)
        assert answer.is_private
        assert "do not have that monster" in answer
    assert "friend has 1 of 1" in await friend.presses(repeat, "Catch again")
    assert "2 monsters" in await member.runs("monster list")


async def test_a_card_opens_from_the_roster_and_evolves_by_button(member, friend, gift):
    gift(member, "mew")
    gift(member, "weedle", exp=40)
    roster = await member.runs("monster list")
    assert "**Weedle** · level 5 · can evolve" in roster
    assert await member.is_offered("monster evolve", "monster", "") == ["Weedle"]
    card = await member.picks(roster, "Open a monster's card", "Weedle")
    assert "Weedle evolved into Kakuna!" in await member.presses(card, "Evolve Weedle")
    assert "already evolved" in await member.presses(card, "Evolve Weedle")


async def test_the_member_chooses_among_several_evolutions(member, friend, gift):
    gift(member, "eevee", exp=40)
    choice = await member.runs("monster evolve")
    assert (await friend.picks(choice, "Evolve into…", "Flareon")).is_private
    await member.picks(choice, "Evolve into…", "Jolteon")
    assert "Eevee evolved into Jolteon!" in choice


async def test_more_evolutions_than_a_menu_holds_are_paged(club, member, gift):
    forms = [Species(f"Form {number}", "fire", ("Asia",)) for number in range(30)]
    egg = Species("Egg", "normal", ("Asia",), evolves_into=tuple(form.name for form in forms))
    import_pokedex(club.env.bot.dispatcher.store, [egg, *forms], club.guild.id)
    gift(member, "Egg", exp=40)
    second_page = await member.presses(await member.runs("monster evolve"), "Next")
    assert "into Form 29" in await member.picks(second_page, "Evolve into…", "Form 29")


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


async def test_an_offer_names_each_monsters_attacks_and_what_they_have_earned(member, friend, gift):
    gift(member, "dratini", attacks=["slash"], exp=20)
    gift(friend, "mew")
    offer = await propose(member, friend, "Dratini", "Mew")
    assert "level 3\nSlash +2\n" in offer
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
    await member.runs("monster learn", attack="slash")
    assert "nothing was traded" in await friend.presses(third, "Accept")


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
