"""Putting another Pokédex in the place of a server's. Each may take many seconds."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, OutOfDate, Refusal, Unavailable
from kaijudex.formats.words import standard_type
from kaijudex.language import _, lazy
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.names import identity
from kaijudex.rules.own_types import PlaysAs, assign
from kaijudex.rules.pokedex_difference import Difference, compare
from kaijudex.rules.species import Species
from kaijudex.storage import catches, monsters, pokedex, sightings
from kaijudex.storage.pokedex import art, held_imports, listing, renames, staging
from kaijudex.storage.store import Store


def require_permission(actor: Actor) -> None:
    actor.require_manager(
        lazy("You need the Manage Server permission to change this server's Pokédex.")
    )


def difference(store: Store, actor: Actor, species: Sequence[Species]) -> tuple[Difference, int]:
    """How these differ from the Pokédex in use, and the version of it that was compared."""
    with store.reading(actor) as db:
        old = pokedex.in_use(db, actor.server_id)
        return compare(listing.stream(old), species), old.version


def own_types_after(
    store: Store, actor: Actor, species: Sequence[Species], plays_as: PlaysAs | None = None
) -> dict[str, str]:
    """What the species' own types would play as. `plays_as` is what came with their file."""
    with store.reading(actor) as db:
        kept = pokedex.in_use(db, actor.server_id).plays_as
    given = {identity(own): identity(standard) for own, standard in (plays_as or {}).items()}
    valid = {own: standard for own, standard in given.items() if standard in STANDARD_TYPES}
    uses = Counter(type for one in species for type in one.types)
    return assign(uses, {**kept, **valid}, standard_type)


def replace(
    store: Store,
    actor: Actor,
    species: Sequence[Species],
    replaces: int,
    file_id: int | None = None,
    plays_as: PlaysAs | None = None,
    art_keys: Mapping[str, str] | None = None,
) -> None:
    """Replace the Pokédex, if it is still at the version that a preview compared with.

    The held file, if the species came from one, is released by the transaction that switches.
    """
    require_permission(actor)
    with store.reading(actor) as db:
        is_current = pokedex.in_use(db, actor.server_id).version == replaces
    plays_as = own_types_after(store, actor, species, plays_as)
    # A stale request still opens the transaction, whose receipt tells if it is a repeated delivery.
    with (
        then_sweeping(store, actor),
        staging.staged(store, actor, species, plays_as)
        if is_current
        else nullcontext() as staged_id,
        store.writing_once(actor) as db,
    ):
        if file_id is not None and not held_imports.release(db, actor, file_id):
            raise no_longer_held()
        require_version(old := pokedex.in_use(db, actor.server_id), replaces)
        if staged_id is None or not staging.switch(db, actor.server_id, staged_id):
            raise _changed()
        art.give(db, actor.server_id, art_keys or {})
        renames.save(db, staged_id, renames.of(db, old.id))


def own_pokedex(store: Store, actor: Actor) -> tuple[int, int]:
    """The size and the version of the Pokédex that a reset would remove."""
    require_permission(actor)
    with store.reading(actor) as db:
        own = pokedex.in_use(db, actor.server_id)
    if not own.is_own:
        raise Refusal(
            _("This server already uses the bundled Pokédex."),
            NextStep(lazy("To change it, use {command}."), "pokedex import"),
        )
    return own.size, own.version


def reset(store: Store, actor: Actor, replaces: int) -> None:
    require_permission(actor)
    with then_sweeping(store, actor), store.writing_once(actor) as db:
        require_version(own := pokedex.in_use(db, actor.server_id), replaces)
        renamed = renames.of(db, own.id)
        catches.count_under_old_names(db, actor.server_id, renamed)
        for bundled, now in renamed.items():
            # Under another bundled species' name, its monsters cannot be told from that one's.
            if renames.bundled_name(db, now) in (None, bundled):
                monsters.rename_species(db, actor.server_id, now, bundled)
                sightings.rename_species(db, actor.server_id, now, bundled)
        staging.switch(db, actor.server_id, None)


def no_longer_held() -> Refusal:
    return Refusal(
        _("That preview has expired or was already answered."),
        NextStep(lazy("Start again with {command}."), "pokedex import"),
    )


@contextmanager
def then_sweeping(store: Store, actor: Actor) -> Iterator[None]:
    """The outcome stands even if the clearing up fails, since a later sweep will finish it."""
    try:
        yield
    finally:
        with suppress(Unavailable):
            staging.sweep(store, actor.now)


def require_version(in_use: pokedex.StoredPokedex, version: int) -> None:
    if in_use.version != version:
        raise _changed()


def _changed() -> OutOfDate:
    return OutOfDate(_("The Pokédex has changed since you asked. Run the command again."))
