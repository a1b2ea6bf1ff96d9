import re
from random import Random

import pytest

from kaijudex import separate_process
from kaijudex.actor import Actor
from kaijudex.rules.species import Rarity, Species
from kaijudex.services import pokedex
from tests.support.data import NOON
from tests.support.scenes.pokedex import give_catches, use_species


def as_actor(club, person):
    return club.env.bot.dispatcher.store, Actor(club.guild.id, person.id, NOON, is_manager=True)


def install(club, species):
    store, manager = as_actor(club, club.manager)
    use_species(store, species, manager)


async def test_all_of_asia_is_on_one_screen_by_type_with_catches_marked(club, member):
    give_catches(*as_actor(club, member), "ivysaur", "bulbasaur")
    page = await member.runs("pokedex continent", name="Asia")
    groups = [line.partition(" · ") for line in page.text.splitlines()[4:]]
    assert "**50 species** · 15 types\n▰▱▱▱▱▱▱▱ member has caught 1" in page
    assert groups[0][0] == "💧 **Water 8**"
    assert sum(len(names.split(", ")) for _, _, names in groups) == 50
    assert "Ivysaur ✅" in page
    assert page.buttons == ["Catch here", "Album"]
    assert not page.is_private


@pytest.mark.parametrize(
    ("flies", "others"), [(10, ""), (100, "xyz")], ids=["might fit one screen", "cannot"]
)
async def test_a_type_that_runs_over_a_page_says_so(club, member, flies, others):
    sizes = {"bug": 110, "fly": flies} | dict.fromkeys(others, 100)
    names = [(f"{type} {n}".ljust(40, "x"), type) for type in sizes for n in range(sizes[type])]
    install(club, [Species(name, type, ("Asia",)) for name, type in names])
    page = await member.runs("pokedex continent", name="Asia")
    assert "**Bug 110** · " in page
    assert "Bug continues on the next page." in page
    await member.presses(page, "Next")
    await member.presses(page, "Next")
    assert page.text.index("**Bug, continued** · ") < page.text.index(f"**Fly {flies}** · ")
    assert "Bug continues" not in page
    assert ("Fly continues on the next page." in page) == (flies == 100)


async def test_pages_of_a_large_continent_and_type_hold_everyone_once(club, member):
    species = [
        Species(f"p{n}", "ab"[n % 2], ("Asia",), second_type="a" if n % 4 == 1 else None)
        for n in range(460)
    ]
    install(club, species)
    give_catches(*as_actor(club, member), "p0", "p1", "p3")
    for what, name, pages, caught, expected in (
        ("continent", "asia", 10, 3, species[::2] + species[1::2]),
        ("type", "A", 18, 2, species[::2] + species[1::4]),
    ):
        page = await member.runs(f"pokedex {what}", name=name)
        assert f"member has caught {caught}" in page
        names = re.findall(r"P\d+", page.text)
        for _ in range(pages - 1):
            names += re.findall(r"P\d+", (await member.presses(page, "Next")).text)
        assert names == [one.shown_name for one in expected]


async def test_a_repeated_name_counts_each_time_with_a_note(member):
    reply = await member.runs("pokedex count", names="mr.mime, mew, Mr. Mime")
    assert "Psychic · **3**" in reply
    assert "You named Mr. Mime more than once, and each time counts." in reply
    assert "more than once" not in await member.runs("pokedex count", names="mr.mime, mew")


async def test_the_menu_moves_the_askers_screen_and_gives_others_their_own(club, member, friend):
    give_catches(*as_actor(club, friend), "bulbasaur")
    page = await member.runs("pokedex continent", name="Asia")
    await club.restart()
    theirs = await friend.picks(page, "Another continent", "South America")
    assert theirs.is_private
    assert "Bulbasaur ✅" in theirs
    assert page.text.startswith("Asia")
    await member.picks(page, "Another continent", "South America")
    assert page.text.startswith("South America")
    assert "✅" not in page


async def test_a_pokemons_page(club, member, friend):
    give_catches(*as_actor(club, member), "charmeleon")
    page = await member.runs("pokedex pokemon", name="CHARMELEON")
    assert "🔥 Fire · Uncommon ★★\n✅ Caught by member" in page
    assert "Evolution: Charmander → **Charmeleon** → Charizard" in page
    assert "Weak to: 🟤 Ground, 🪨 Rock, 💧 Water\nDouble damage from Earthquake" in page
    assert "1 catch in " in page
    assert page.message.embeds[0].thumbnail.url
    assert "✅" not in await friend.runs("pokedex pokemon", name="charmeleon")
    assert "**Eevee** → Vaporeon / Jolteon" in await member.runs("pokedex pokemon", name="eevee")


async def test_types_counts_routes_and_the_world(club, member):
    give_catches(*as_actor(club, member), "ivysaur")
    water = await member.runs("pokedex type", name="water")
    assert "**27 species** · 5 more as second type" in water
    assert "**As their second type**\n" in await member.presses(water, "Next")
    assert "Magneton" in await member.runs("pokedex type", name="steel")
    assert "Grass · **2**" in await member.runs("pokedex count", names="ivysaur, bulbasaur")
    route = await member.runs("pokedex route", names="ivysaur, bulbasaur")
    assert "2 continents will do, and no fewer" in route
    lacking = await member.runs("pokedex route")
    assert "150 species that member has yet to catch" in lacking
    assert "Ivysaur" not in lacking
    assert "Golem, Onix" in await member.runs("pokedex route", names="onix, golem")
    world = await member.runs("pokedex world")
    assert "Asia · 50 species · 1 caught" in world
    assert "All types" in world.message.attachments[0].description
    assert "Ivysaur ✅" in await member.picks(world, "Visit a continent", "Asia")


async def test_a_route_leads_with_the_best_odds_of_a_new_species(club, member):
    crowd = [Species(name, "bug", ("Asia",)) for name in ("ant", "bee", "fly", "old", "older")]
    rare = Species("gem", "rock", ("Peru",), rarity=Rarity.RARE)
    install(club, [*crowd, rare, Species("llama", "normal", ("Peru",))])
    give_catches(*as_actor(club, member), "old", "older", "gem")
    route = await member.runs("pokedex route")
    assert route.text.startswith("Visit Peru next")
    assert "new species there is 80%" in route
    assert route.buttons == ["Catch in Peru"]


async def test_only_a_hard_route_leaves_the_process(club, member, monkeypatch):
    rng, places = Random(1), [f"Place {n}" for n in range(30)]
    install(club, [Species(f"p{n}", "bug", tuple(rng.sample(places, 3))) for n in range(60)])
    monkeypatch.setattr(pokedex, "_QUICK_STEPS", 200)
    calls, call = [], separate_process.call
    monkeypatch.setattr(separate_process, "call", lambda work: calls.append(work) or call(work))
    assert "and no fewer" in await member.runs("pokedex route", names="p1, p2")
    assert not calls
    assert "and no fewer" in await member.runs("pokedex route")
    assert len(calls) == 1


@pytest.mark.parametrize("filler", ["*", "🐉"])
async def test_the_longest_names_fit_every_screen(club, member, manager, filler):
    """simcord refuses whatever is over Discord's limits."""

    def long(start):
        return start.ljust(100, filler)

    names, places = [long(f"p{n}") for n in range(70)], [long(f"c{n}") for n in range(45)]
    details = {"description": filler * 500, "picture": "https://a.example/" + "_" * 900}
    install(
        club,
        [
            Species(
                name,
                long(f"t{n}"),
                tuple(places),
                long("t"),
                **details,
                evolves_into=tuple(names[n + 1 :]),
            )
            for n, name in enumerate(names)
        ],
    )
    give_catches(*as_actor(club, member), *names[:60])
    page = await member.runs("pokedex continent", name=places[40])
    assert page.text.count("✅") == 50
    assert (await member.presses(page, "Next")).text.count("✅") == 10
    assert "Page 1 of 4" in await member.runs("pokedex type", name=long("t"))
    assert "Page 1 of 6" in await member.runs("pokedex world")
    assert "Evolution" in await member.runs("pokedex pokemon", name=names[5])
    assert "Types among 25" in await member.runs("pokedex count", names=",".join(names[:25]))
    assert "1 continent" in await member.runs("pokedex route")
    editor = await manager.runs("pokedex edit", name=names[0])
    for button in editor.controls[:2]:
        assert (await manager.actor.click(editor.message, custom_id=button["custom_id"])).modal


async def test_a_route_too_long_to_show_comes_as_a_file(club, member):
    install(club, [Species(f"Number {n} of many", "bug", ("Asia",)) for n in range(400)])
    route = await member.runs("pokedex route")
    assert "Number 0 of many" in route
    assert b"Number 399 of many" in route.files["route.txt"]


@pytest.mark.parametrize(
    ("command", "option", "typed", "best"),
    [
        ("pokedex continent", "name", "asai", "Asia"),
        ("pokedex pokemon", "name", "pikachoo", "Pikachu"),
        ("pokedex pokemon", "name", "farfetch", "Farfetch’d"),
        ("pokedex type", "name", "fier", "Fire"),
        ("pokedex route", "names", "mew, charzard", "mew, Charizard"),
    ],
)
async def test_a_typo_is_completed_and_if_sent_is_refused_privately(
    club, member, command, option, typed, best
):
    offered = await member.actor.autocomplete(club.channel, command, option, typed)
    assert offered[0]["name"] == best
    assert not (await member.runs(command, **{option: best})).is_private
    reply = await member.runs(command, **{option: typed})
    assert f"did you mean “{best.split()[-1].lower()}”" in reply.text.lower()
    assert reply.is_private
