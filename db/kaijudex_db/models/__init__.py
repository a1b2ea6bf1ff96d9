"""Every table. docs/architecture.md lists them by feature."""

# ruff: noqa: F401
# mypy: implicit-reexport

from kaijudex_db.models.base import Base
from kaijudex_db.models.events import (
    DailyState,
    Defender,
    DefenderAttack,
    Invader,
    Invasion,
    Sighting,
    StaleBoard,
)
from kaijudex_db.models.history import Battle, BattleFile, BattleTally, Challenge, Fight
from kaijudex_db.models.monsters import Attack, Catch, Monster, Score, Trade
from kaijudex_db.models.pokedex import (
    ArtFile,
    Continent,
    DepartedArt,
    Habitat,
    ImportPreview,
    KeptWorld,
    Pokedex,
    Pokemon,
    SpeciesArt,
)
from kaijudex_db.models.servers import AllowanceUse, Block, DatabaseId, Receipt, Server
