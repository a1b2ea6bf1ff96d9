"""Every table. docs/architecture.md has the diagram."""

from kaijudex_db.models.base import Base
from kaijudex_db.models.game import Challenge, Defender, DefenderAttack, Invader, Invasion
from kaijudex_db.models.history import Battle, BattleFile, BattleTally, Fight
from kaijudex_db.models.monsters import Attack, Catch, Monster, Score
from kaijudex_db.models.pokedex import Continent, Habitat, ImportPreview, Pokedex, Pokemon
from kaijudex_db.models.servers import AllowanceUse, Receipt, Server

__all__ = [
    "AllowanceUse",
    "Attack",
    "Base",
    "Battle",
    "BattleFile",
    "BattleTally",
    "Catch",
    "Challenge",
    "Continent",
    "Defender",
    "DefenderAttack",
    "Fight",
    "Habitat",
    "ImportPreview",
    "Invader",
    "Invasion",
    "Monster",
    "Pokedex",
    "Pokemon",
    "Receipt",
    "Score",
    "Server",
]
