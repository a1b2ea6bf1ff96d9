from kaijudex.discord_ui.framework.controls import form_values
from kaijudex.discord_ui.framework.reply import Drawing
from kaijudex.discord_ui.shared.cards import thumbnail
from kaijudex.rules.species import Look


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


async def test_traits_have_a_form_that_refuses_a_slip(manager):
    editor = await manager.runs("pokedex edit", name="mew")
    traits = await opens(manager, editor, "Edit traits")
    assert form_values(traits.modal) == {"body": "biped", "colour": "#f8c0d8", "invader": ""}
    assert "is not a body" in await submits(manager, traits, body="brid")
    traits = await opens(manager, editor, "Edit traits")
    editor = await submits(manager, traits, colour="Teal", invader="Yes")
    assert "**Body:** biped\n**Colour:** teal\n**Invader:** Yes" in editor


async def test_a_discord_attachment_is_shown_by_a_link_that_does_not_expire(club, manager):
    link = "https://cdn.discordapp.com/attachments/1/2/mew.png"
    signed = f"{link}?ex=65d903de&is=65c68ede&hm=2481f30d&"
    editor = await manager.runs("pokedex edit", name="mew")
    editor = await submits(manager, await opens(manager, editor, "Edit details"), picture=signed)
    assert "only while that message exists" in editor
    assert editor.message.embeds[0].thumbnail.url == link

    private = signed.replace("attachments", "ephemeral-attachments")
    refusal = await submits(manager, await opens(manager, editor, "Edit details"), picture=private)
    assert "the old picture stays. Post it in a channel" in refusal


async def test_a_slip_in_a_continent_has_a_button_that_fixes_it(manager):
    editor = await manager.runs("pokedex edit", name="mew")
    asked = await submits(manager, await opens(manager, editor, "Edit basics"), continent="Europa")
    assert "Kept “Europa” as written. Did you mean “Europe”?" in asked
    assert "**Continents:** Europe" in manager.sees(await opens(manager, asked, "Change to Europe"))


def test_a_link_that_an_earlier_release_stored_is_never_shown_expired():
    def shown(folder):
        link = f"https://media.discordapp.net/{folder}/1/2/a.png?ex=1&hm=2&=&width=80"
        return thumbnail(Look("Mew", ("Psychic",), "mew", picture=link))

    assert shown("attachments") == "https://media.discordapp.net/attachments/1/2/a.png"
    assert isinstance(shown("ephemeral-attachments"), Drawing)
    assert shown("emojis").endswith("width=80")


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
