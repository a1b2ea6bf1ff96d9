"""The controls that replace a server's Pokédex."""

from enum import StrEnum


class ImportAction(StrEnum):
    IMPORT = "import.apply"
    IMPORT_PICTURES = "import.pictures"
    CANCEL_IMPORT = "import.cancel"
    RESET_POKEDEX = "import.reset"
    PREVIEW = "import.preview"
    SHOW_ROLE = "import.role"
    CHOOSE_COLUMNS = "import.columns"
    CHOOSE_HEADER = "import.header"
    CHOOSE_HEADER_ROW = "import.header_row"
    OPEN_DEFAULTS = "import.defaults_form"
    SET_DEFAULTS = "import.defaults"
    CHOOSE_SHEET = "import.sheet"
    SKIP_ROWS = "import.skip"
    CHOOSE_FIXES = "import.fixes"
