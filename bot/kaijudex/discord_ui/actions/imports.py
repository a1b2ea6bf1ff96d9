"""The controls that replace a server's Pokédex."""

from enum import StrEnum


class ImportAction(StrEnum):
    IMPORT = "import.apply"
    CANCEL_IMPORT = "import.cancel"
    RESET_POKEDEX = "import.reset"
