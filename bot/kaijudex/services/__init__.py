"""Use cases: one function and one transaction each. Internal.

Each takes the `Store`, the `Actor` and plain values, and returns values or raises a `Refusal`.
"""

from kaijudex.services.invasion.start_and_end import settle_overdue
from kaijudex.settings import Settings
from kaijudex.storage.store import Store


def open_store(settings: Settings) -> Store:
    """Makes the `Store`, and gives it the rule by which an overdue invasion ends."""
    return Store(settings, settle_overdue)
