"""Kaijudex's rules and readers. They need no database and no Discord.

These names, `kaijudex.settings.Settings` and `kaijudex.discord_ui.create_bot` are the public
Python API. Everything else in the package is internal and may change.
"""

from kaijudex.errors import FileRefused
from kaijudex.formats.pokedex.reader import read_pokedata
from kaijudex.rules.battles import BattleResult, Step, battle_steps, simulate_battle
from kaijudex.rules.fights import monster_fight
from kaijudex.rules.monster import Dragon, Ghost, Monster
from kaijudex.rules.pokedex import count_types, find_continents, pokemon_in_continent
from kaijudex.rules.queue import Queue

__all__ = [
    "BattleResult",
    "Dragon",
    "FileRefused",
    "Ghost",
    "Monster",
    "Queue",
    "Step",
    "battle_steps",
    "count_types",
    "find_continents",
    "monster_fight",
    "pokemon_in_continent",
    "read_pokedata",
    "simulate_battle",
]
