from kaijudex.rules.fights import fighting_hp

MENU = "Choose up to 4 attacks"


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


async def test_a_lesson_shows_the_portrait_four_slots_and_the_next_steps(member):
    lesson = await member.runs("monster learn", attack="slash")
    assert lesson.text.count("Empty slot") == 2
    assert f"{fighting_hp(['normal'], 1)} HP in a fight" in lesson
    assert list(lesson.files) == ["portrait.png"]
    assert lesson.buttons == ["Choose attacks", "Spar"]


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


async def test_a_trained_dragons_attacks_have_the_tables_damage(member, gift):
    gift(member, "dratini", attacks=["slash"], exp=20)
    panel = await member.presses(await member.runs("monster show"), "Choose attacks")
    assert "Slash · 2 damage\n" in panel
    assert "Slash" not in await member.picks(panel, MENU, "Tornado")


async def test_a_card_shows_its_stars_and_what_brings_the_next(member, gift):
    gift(member, "weedle")
    gift(member, "mew", exp=190)
    weedle = await member.runs("monster show")
    assert "Level 5 brings a star" in weedle
    assert "Evolves at level 5 · +★\n" in weedle
    mew = await member.runs("monster show", monster="mew")
    assert "★★★★★★★ · Level 20" in mew
    assert "brings a star" not in mew
    assert "**Weedle** ★ · level 1 · 📌 active" in await member.runs("monster list")


async def test_a_card_says_why_its_hp_is_what_it_is(member, gift):
    gift(member, "oddish", exp=90)
    gift(member, "onix")
    oddish = await member.runs("monster show", monster="oddish")
    assert f"{fighting_hp(['grass', 'poison'], 3)} HP in a fight, as its type is easy" in oddish
    assert "its type is hard to hurt" in await member.runs("monster show", monster="onix")


async def test_a_species_page_shows_the_stars_that_its_evolution_gives(member):
    assert "Common ★\n" in await member.runs("pokedex pokemon", name="Weedle")
    assert "★★★\n" in await member.runs("pokedex pokemon", name="Beedrill")
