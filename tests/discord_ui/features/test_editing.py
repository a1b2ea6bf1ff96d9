from kaijudex.discord_ui.framework.controls import form_values


async def opens(person, seen, label):
    button = next(item for item in seen.controls if item.get("label") == label)
    return await person.actor.click(seen.message, custom_id=button["custom_id"])


async def submits(person, form, **typed):
    return person.sees(await person.actor.submit_modal(form, form_values(form.modal) | typed))


async def test_both_forms_come_filled_in_and_survive_a_restart(club, manager, member):
    editor = await manager.runs("pokedex edit", name="Mr. Mime")
    assert editor.is_private
    basics = await opens(manager, editor, "Edit basics")
    assert form_values(basics.modal)["shown_as"] == "Mr. Mime"
    await club.restart()
    editor = await submits(manager, basics, name="Mimic", shown_as="")
    assert "Renamed “mr.mime” to “Mimic”" in editor

    details, stale = [await opens(manager, editor, "Edit details") for _ in range(2)]
    editor = await submits(manager, details, description="**Bold** @everyone", picture="ftp://x")
    assert "not an https address" in editor
    assert "\\*\\*Bold\\*\\* @\u200beveryone" in await member.runs("pokedex pokemon", name="mimic")
    assert "has changed or gone" in await submits(manager, stale, rarity="rare")


async def test_an_unknown_name_offers_to_add_it(manager, member):
    offer = await manager.runs("pokedex edit", name="Pikachu_2 <b>")
    form = await opens(manager, offer, "Add it")
    assert form_values(form.modal)["name"] == "Pikachu_2 <b>"
    assert "Added" in await submits(manager, form, type="Electric", continent="Moon")
    assert "Pikachu\\_2" in await member.runs("pokedex continent", name="moon")


async def test_a_typo_offers_the_species_that_was_meant(manager):
    offer = await manager.runs("pokedex edit", name="pikachoo")
    assert "**Name:** pikachu" in await manager.presses(offer, "Edit Pikachu")


async def test_removal_asks_first(manager, member):
    question = await manager.runs("pokedex remove", name="ivysaur")
    assert "Ivysaur" in await member.runs("pokedex pokemon", name="bulbasaur")
    assert "Removed **Ivysaur**" in await manager.presses(question, "Remove")
    assert "Ivysaur" not in await member.runs("pokedex pokemon", name="bulbasaur")


async def test_every_step_needs_a_manager(club, manager, member):
    editor = await manager.runs("pokedex edit", name="mew")
    offer = await manager.runs("pokedex edit", name="Newcomer")
    question = await manager.runs("pokedex remove", name="mew")
    forms = [await opens(manager, editor, "Edit basics"), await opens(manager, offer, "Add it")]
    club.env.backend.get_member(club.guild.id, manager.id).role_ids.clear()
    replies = [
        await member.runs("pokedex edit", name="mew"),
        await member.runs("pokedex remove", name="mew"),
        *[await manager.presses(editor, label) for label in editor.buttons],
        await manager.presses(offer, "Add it"),
        await manager.presses(question, "Remove"),
        *[await submits(manager, form, type="Ice", continent="Moon") for form in forms],
    ]
    for reply in replies:
        assert "Manage Server" in reply
