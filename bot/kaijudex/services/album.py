"""A member's album: which species of a continent or of the world they have caught."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.language import _
from kaijudex.rules.long_lists import Paging
from kaijudex.rules.names import fingerprint, identity
from kaijudex.rules.species import Look
from kaijudex.rules.world import Progress
from kaijudex.services.pokedex import find_continent
from kaijudex.storage import catching, gate, pokedex
from kaijudex.storage.store import Store
from kaijudex_db.models import Monster

PAGE_SIZE = 60


class AlbumPage(NamedTuple):
    continent: str | None
    """None for the whole world."""
    slots: tuple[tuple[Look, bool], ...]
    """Each species, and whether it is caught. It is shiny while the member owns a shiny one."""
    progress: Progress
    paging: Paging
    continents: Sequence[str]


def page(
    store: Store,
    actor: Actor,
    owner_id: int,
    where: str | int | None,
    number: int = 0,
    showing: int = 0,
) -> AlbumPage:
    """Reads the page with that number, or the one with the species of the fingerprint `showing`."""
    owner = actor.other_member(owner_id)
    with store.reading(actor) as db:
        if owner_id != actor.user_id and gate.look(db, owner).is_blocked:
            raise Refusal(_("That member is blocked here, so their monsters are not shown."))
        world, caught = pokedex.in_use(db, actor.server_id), catching.identities(db, owner)
        shiny = select(Monster.species_identity).filter_by(is_shiny=True, **owner.ids)
        shinies = caught.intersection(db.scalars(shiny))
    place = find_continent(world, where) if where else None
    species = place.species if place else world.all_species
    if showing:
        found = (at for at, one in enumerate(species) if fingerprint(one.name) == showing)
        number = next(found, 0) // PAGE_SIZE
    paging = Paging.within(len(species), PAGE_SIZE, number)
    shown = {identity(one.name): one for one in species[paging.start : paging.start + PAGE_SIZE]}
    slots = tuple(
        (world.look(one)._replace(is_shiny=key in shinies), key in caught)
        for key, one in shown.items()
    )
    count = sum(not place or place.name in one.continents for one in world.caught_species(caught))
    name = place.name if place else None
    return AlbumPage(name, slots, Progress(count, len(species)), paging, list(world.continents))
