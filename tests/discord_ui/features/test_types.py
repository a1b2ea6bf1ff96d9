from kaijudex.rules.species import Species
from tests.support.scenes.monsters import import_pokedex

WORLD = [
    Species("Blob", "Slime", ("Moor",), invader=True),
    Species("Wick", "Fuego", ("Moor",)),
    Species("Drip", "Water", ("Moor",)),
]


async def test_only_a_manager_changes_what_a_type_plays_as(club, manager, member):
    import_pokedex(club.env.bot.dispatcher.store, WORLD, club.guild.id)
    listed = await member.runs("pokedex types")
    assert "Slime** plays as Normal" in listed
    assert "Fuego** plays as Fire" in listed
    before = await member.runs("pokedex pokemon", name="Blob")

    assert "Manage Server" in await member.runs("pokedex types", type="slime", plays_as="grass")
    assert "as itself" in await manager.runs("pokedex types", type="water", plays_as="grass")
    assert "choose the type" in await manager.runs("pokedex types", plays_as="grass")
    await manager.runs("pokedex types", type="slime", plays_as="grass")
    assert "plays as Grass" in await member.runs("pokedex types", type="Slime")

    after = await member.runs("pokedex pokemon", name="Blob")
    assert "🌿 Slime" in after
    assert "Weak to: 🔥 Fuego\n" in after
    assert "×2 Slime\n×½ Fuego, Water" in await member.runs("monster attacks")
    assert after.files["portrait.png"] != before.files["portrait.png"]
    assert "🌿 Slime" in await member.runs("invasion start")
