from dataclasses import replace

from kaijudex.formats.pokedex.roles import Role
from kaijudex.rules.species import Species
from kaijudex.services import editing
from tests.support.scenes.monsters import actor_of, import_pokedex


async def test_a_card_opens_from_the_roster_and_evolves_by_button(member, friend, gift):
    gift(member, "mew")
    gift(member, "weedle", exp=40)
    roster = await member.runs("monster list")
    assert "**Weedle** ★★ · level 5 · can evolve" in roster
    assert await member.is_offered("monster evolve", "monster", "") == ["Weedle"]
    card = await member.picks(roster, "Open a monster's card", "Weedle")
    assert "Weedle evolved into Kakuna!" in await member.presses(card, "Evolve Weedle")
    assert "already evolved" in await member.presses(card, "Evolve Weedle")


async def test_every_card_that_is_ready_to_evolve_has_the_button(member, gift):
    gift(member, "weedle", exp=40)
    menu = await member.presses(await member.runs("monster show"), "Choose attacks")
    assert "Ready to evolve" in menu
    assert "Evolve Weedle" in menu.buttons


async def test_a_renamed_species_is_not_taken_for_an_evolution(club, member, gift):
    gift(member, "weedle", exp=40)
    card = await member.runs("monster show")
    manager = replace(actor_of(club, club.manager), is_manager=True)
    editing.save(club.env.bot.dispatcher.store, manager, "weedle", {Role.NAME: "Needle"})
    assert "The species of Needle has changed" in await member.presses(card, "Evolve Weedle")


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
