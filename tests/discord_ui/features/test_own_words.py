"""Continents and species, as members call them in their own languages."""

from dataclasses import replace

import pytest

from kaijudex.errors import Refusal
from kaijudex.formats.pokedex.roles import Role
from kaijudex.language import languages, local_names, speaking
from kaijudex.rules.names import NameIndex
from kaijudex.rules.sightings import masked_description
from kaijudex.rules.species import Species
from kaijudex.rules.world import World
from kaijudex.services import editing
from kaijudex.services.pokedex import find_continent, find_species
from kaijudex.storage.pokedex import bundled_species
from kaijudex.wording.pokedex import continent_name
from tests.discord_ui.features.test_sightings import TICK, answers, last_post
from tests.support.scenes.monsters import actor_of, import_pokedex
from tests.support.scenes.sightings import appear

BUNDLED = World(bundled_species())


def world_of(*names, homes=("Isle",)):
    return World([Species(name, "rock", homes) for name in names])


def continents_in(language):
    with speaking(language):
        return {continent_name(name): name for name in BUNDLED.continents}


@pytest.mark.parametrize("language", languages())
def test_a_continent_is_found_as_it_is_shown_whoever_reads(language):
    for shown, name in continents_in(language).items():
        assert find_continent(BUNDLED, shown).name == name
        assert BUNDLED.names.suggest(shown, 3) == []


def test_a_worlds_own_places_keep_their_names():
    world = world_of("Moonling", homes=("Europe", "Europa", "Asia Minor", "Ásia"))
    with speaking("es"):
        assert find_continent(world, "europa").name == "Europa"
    with speaking("ja"):
        assert [*map(continent_name, world.continents)][1:] == ["Europa", "Asia Minor", "Ásia"]
        with pytest.raises(Refusal, match="アジア"):
            find_continent(world, "アジア")


async def test_no_two_places_are_offered_under_one_name(club):
    moonling = Species("Moonling", "rock", ("Europe", "Europa", "Africa"))
    import_pokedex(club.env.bot.dispatcher.store, [moonling], club.guild.id)
    ana = club.join("ana", locale="es-ES")
    offers = [await ana.actor.autocomplete(club.channel, "catch", "continent", "")]
    for command in ("pokedex album", "pokedex world"):
        offers.append((await ana.runs(command)).controls[0]["options"])
    for offered in offers:
        labels = {one.get("label") or one["name"] for one in offered}
        assert labels >= {"Europe", "Europa", "África"}


def test_every_species_is_found_by_each_of_its_names_in_an_edited_copy_too():
    edited = [replace(one, name=one.name.title(), type="ice") for one in BUNDLED.all_species]
    assert local_names().keys() == BUNDLED.by_identity.keys()
    for world in (BUNDLED, World([*edited, Species("Newt", "ice", ("Isle",))])):
        for name, spellings in local_names().items():
            for spelling in spellings.values():
                assert find_species(world, spelling) == world.species(name)
                assert world.names.suggest(spelling, 1) == [world.species(name).name]
    loosely = [find_species(BUNDLED, typed).name for typed in ("noeunoeuf", "ひとかげ", "ｺｲﾙ")]
    assert loosely == ["exeggcute", "charmander", "magnemite"]


def test_a_worlds_own_species_win_and_are_not_translated():
    with_draco = World([*BUNDLED.all_species, *world_of("draco", "Evoli").all_species])
    assert [find_species(with_draco, name).name for name in ("Draco", "évolî")] == [
        "draco",
        "Evoli",
    ]
    with speaking("fr"):
        assert world_of("Golem", "Troll", "Imp").names.local("Golem") is None
        assert world_of("Golem", "Onix", "Imp").names.local("Golem") == "Grolem"


def test_a_name_of_another_kind_suggests_nothing():
    short = NameIndex(["Mew", "Muk", "Onix", "Seel", "Jynx"])
    continents = NameIndex(BUNDLED.continents)
    for name, spellings in local_names().items():
        for spelling in (name, *spellings.values()):
            assert continents.suggest(spelling, 3) == [], spelling
            assert all(found.lower() in name for found in short.suggest(spelling, 3)), spelling
    for language in languages():
        for shown, name in continents_in(language).items():
            assert name in (continents.suggest(shown, 3) or [name]), shown


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("Salamesh", "charmander"), ("pikachoo", "pikachu"), ("shiny Gengar", "gengar")],
)
def test_a_slip_still_suggests(typed, meant):
    assert BUNDLED.names.suggest(typed, 3) == [meant]


def test_a_clue_hides_the_name_in_every_language():
    told = replace(BUNDLED.species("charmander"), description="Salamèche, ou ヒトカゲ.")
    assert masked_description(told) == "???, ou ???."


async def test_a_japanese_reader_never_meets_an_english_continent(club):
    member = club.join("aki", locale="ja")
    assert await member.is_offered("catch", "continent", "あじ") == ["Asia"]
    page = await member.runs("pokedex continent", name="アジア")
    assert page.text.startswith("アジア\n")
    species = await member.runs("pokedex pokemon", name="Salamèche")
    assert species.text.startswith("Charmander · ヒトカゲ\n")
    appear(club.env.bot.dispatcher.store, "mew", club.env.now(), club.guild.id, club.channel.id)
    screens = [page, species, await member.runs("catch", continent="南米")]
    screens.append(await member.runs("pokedex type", name="ほのお"))
    for command in ("pokedex world", "pokedex route", *["invasion start"] * 2, "today"):
        screens.append(await member.runs(command))
    for seen in screens:
        shown = (
            f"{seen.text} {seen.controls} {[one.description for one in seen.message.attachments]}"
        )
        assert [name for name in BUNDLED.continents if name in shown] == [], shown


async def test_an_edit_takes_a_continent_as_its_manager_reads_it(club):
    store, manager = club.env.bot.dispatcher.store, actor_of(club, club.manager)
    with speaking("fr"):
        saved = editing.save(
            store, replace(manager, is_manager=True), "mew", {Role.CONTINENT: "asie, Lune"}
        )
    assert saved.after.species.continents == ("Asia", "Lune")


async def test_autocomplete_offers_the_readers_names_before_other_languages(club, member):
    french = club.join("zoé", locale="fr")
    (choice,) = await french.actor.autocomplete(club.channel, "pokedex pokemon", "name", "salam")
    assert (choice["name"], choice["value"]) == ("Charmander · Salamèche", "charmander")
    assert "Charmander" in await french.runs("pokedex route", names=f"{choice['name']}, Évoli")
    assert "charizard" in await french.is_offered("pokedex pokemon", "name", "dra")
    assert "charizard" not in await member.is_offered("pokedex pokemon", "name", "dra")
    assert await member.is_offered("pokedex pokemon", "name", "dracau") == ["charizard"]
    assert await member.is_offered("catch", "continent", "América del Sur") == ["South America"]


async def test_a_sightings_lookup_settles_it_and_its_form_takes_any_language(club, member):
    species = BUNDLED.species("charizard")
    appear(
        club.env.bot.dispatcher.store, "charizard", club.env.now(), club.guild.id, club.channel.id
    )
    await club.env.advance_time(TICK)
    lookup = await member.presses(post := last_post(club), "Look it up")
    assert lookup.is_private
    assert f"**Charizard** + Flying · {', '.join(species.continents)}\n" in lookup
    assert "You caught" in await answers(member, post, "リザードン")
