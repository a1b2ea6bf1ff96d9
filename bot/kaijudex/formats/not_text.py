"""Where the Discord layer finds `is_workbook`."""

from kaijudex.formats.pokedex.sources import is_workbook

__all__ = ["is_workbook"]
