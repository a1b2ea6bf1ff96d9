"""Pieces that the Pokédex's lists share."""

from kaijudex.discord_ui.framework.text import mention, plain
from kaijudex.discord_ui.shared.cards import SHORT_NAME
from kaijudex.language import ngettext
from kaijudex.rules.species import ListedSpecies

_BAR_LENGTH = 8


def species_count(total: int) -> str:
    return ngettext("{count} species", "{count} species", total)


def summary(total: int, detail: str = "") -> str:
    return " · ".join(filter(None, [f"**{species_count(total)}**", detail]))


def progress(caught: int, total: int, member_id: int) -> str:
    """A line with a bar, empty before the first catch. The bar is full only at the last."""
    filled = max(_BAR_LENGTH * caught // total, 1)
    bar = "▰" * filled + "▱" * (_BAR_LENGTH - filled)
    theirs = ngettext(
        "{member} has caught {count}",
        "{member} has caught {count}",
        caught,
        member=mention(member_id),
    )
    return f"{bar} {theirs}" if caught else ""


def ticked(entry: ListedSpecies, caught: frozenset[str], width: int = SHORT_NAME) -> str:
    name = plain(entry.shown_name, width)
    return f"{name}\u00a0✅" if entry.identity in caught else name
