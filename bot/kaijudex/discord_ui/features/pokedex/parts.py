"""Pieces that the Pokédex's lists share."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from kaijudex.discord_ui.framework.controls import MAX_OPTIONS
from kaijudex.discord_ui.framework.text import mention, plain
from kaijudex.discord_ui.shared.cards import SHORT_NAME
from kaijudex.rules.species import capitalised
from kaijudex.storage.pokedex.listing import Entry

T = TypeVar("T")

_BAR_LENGTH = 8


def summary(total: int, detail: str = "") -> str:
    return " · ".join(filter(None, [f"**{total:,} Pokémon**", detail]))


def progress(caught: int, total: int, member_id: int) -> list[str]:
    """A line with a bar, or none before the first catch. The bar is full only at the last."""
    filled = max(_BAR_LENGTH * caught // total, 1)
    bar = "▰" * filled + "▱" * (_BAR_LENGTH - filled)
    return [f"{bar} {mention(member_id)} has caught {caught:,}"] if caught else []


def ticked(entry: Entry, caught: frozenset[str], width: int = SHORT_NAME) -> str:
    name = plain(entry.shown_name, width)
    return f"{name}\u00a0✅" if entry.identity in caught else name


def short(name: str) -> str:
    """A continent or a type, in a list."""
    return plain(capitalised(name), SHORT_NAME)


def shown_counts(counts: Mapping[str, int]) -> list[str]:
    return [f"{short(name)}\u00a0{count:,}" for name, count in counts.items()]


def options_around(items: Sequence[T], position: int) -> Sequence[T]:
    """As many as a menu holds, from either side of a position."""
    start = max(min(position - MAX_OPTIONS // 2, len(items) - MAX_OPTIONS), 0)
    return items[start : start + MAX_OPTIONS]
