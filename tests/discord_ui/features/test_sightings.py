import io
from dataclasses import replace
from datetime import timedelta

import discord
from PIL import Image
from simcord.results import ResponseMessage

from kaijudex.pictures.portraits import art_from, silhouette
from kaijudex.rules.species import Look, Species
from tests.support.club import Person, Seen
from tests.support.scenes.monsters import actor_of
from tests.support.scenes.pokedex import use_species
from tests.support.scenes.sightings import appear

TICK = 46
SECRET = Species(
    "zorblat", "magma", ("Isle",), description="ZÓRBLAT naps.", picture="https://a.example/z.png"
)


def last_post(club):
    stored = club.env.backend.messages[club.channel.id][club.channel.last_message.id]
    return Seen(club.env, ResponseMessage(club.env, stored))


async def answers(person, seen, name, label="Name it"):
    form = await person.presses(seen, label)
    return person.sees(await person.actor.submit_modal(form, {"name": name}))


async def test_a_sighting_from_its_post_to_its_close(club, manager, member, friend):
    store, server = club.env.bot.dispatcher.store, club.guild.id
    boss = actor_of(club, manager)
    use_species(store, [SECRET, Species("Decoy", "ice", ("Isle",))], replace(boss, is_manager=True))
    appear(store, "zorblat", club.env.now(), server, club.channel.id)
    await club.env.advance_time(TICK)
    post = last_post(club)
    assert all(text in post for text in ("Magma", "Isle", "??? naps.", "Nobody has named"))

    wrong = await answers(friend, post, "decoy")
    assert wrong.is_private
    assert "Decoy is 🧊 Ice.\nYou have 2 tries left" in wrong
    assert "cost no try" in await answers(friend, wrong, "nobody")
    last = await answers(friend, await answers(friend, wrong, "decoy"), "decoy")
    assert "last try" in last
    assert "no tries left" in await friend.presses(post, "Name it")
    assert "wild creature" not in await friend.runs("today")
    day = await member.runs("today")
    assert "creature**: Magma, from Isle." in day
    sent = repr([(request.path, request.json) for request in club.env.http_requests]).lower()
    assert "naps" in sent
    assert "rblat" not in sent
    assert "a.example" not in sent
    assert Image.open(io.BytesIO(post.files["portrait.png"])).info == {}

    await club.restart()
    right = await answers(member, day, "Zorblat", "Name it: Magma")
    assert right.is_private
    assert "You caught Zorblat!\nYou are the first" in right
    assert "wild creature" not in await member.runs("today")
    await club.env.advance_time(TICK)
    assert "1 member has named it" in post
    assert "Zorblat" not in post

    club.env.backend.advance_clock(timedelta(days=1).total_seconds())
    await club.restart()  # Or the schedule would make up every round of the day.
    await club.env.advance_time(TICK)
    assert "It was Zorblat!\n1 member caught one." in post
    assert post.buttons == []


async def test_a_species_that_leaves_and_returns_is_not_given_away(club, manager, member, friend):
    store, decoy = club.env.bot.dispatcher.store, Species("Decoy", "ice", ("Isle",))
    boss = replace(actor_of(club, manager), is_manager=True)
    use_species(store, [SECRET, decoy], boss)
    appear(store, "zorblat", club.env.now(), club.guild.id, club.channel.id)
    await club.env.advance_time(TICK)
    post = last_post(club)
    await answers(member, post, "Zorblat")
    use_species(store, [decoy], boss)
    await club.env.advance_time(TICK)
    assert "1 member has named it" in post
    assert "Zorblat" not in post

    use_species(store, [SECRET, decoy], boss)
    assert "You caught Zorblat!" in await answers(friend, post, "Zorblat")


async def test_they_take_a_home_only_if_there_is_none_and_turn_off_if_it_is_lost(club, manager):
    closed = {club.guild.default_role: discord.PermissionOverwrite(embed_links=False)}
    bare = Person(
        club.env, manager.actor, club.guild.create_text_channel("bare", overwrites=closed)
    )
    assert "I lack" in await bare.runs("manage settings", sightings=2)
    await club.env.advance_time(TICK)
    off = await manager.runs("manage settings")
    assert "Sightings were turned off because the bot may not post" in off
    assert "sightings: 0" in off

    await manager.runs("manage settings", sightings=1)
    assert f"sightings: 3: Posted in <#{club.channel.id}>" in await bare.runs(
        "manage settings", sightings=3
    )
    await club.env.advance_time(TICK)
    assert "A wild creature appears!" in last_post(club)


def test_stored_art_gives_the_silhouette_only_if_it_has_clear_parts():
    def of(mode, colour):
        art, file = Image.new(mode, (60, 60)), io.BytesIO()
        art.paste(colour, (20, 10, 40, 60))
        art.save(file, "PNG")
        with art_from(lambda _: file.getvalue()):
            return silhouette(look._replace(art="key"))

    look = Look("Zorblat", ("fire",), "zorblat")
    assert of("RGB", "red") == silhouette(look) != of("RGBA", "red") == of("RGBA", "blue")
