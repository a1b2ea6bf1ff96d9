"""A server that has a row in every table, made through the services."""

from dataclasses import replace

from kaijudex.services import catching, fights, monsters
from kaijudex.services.invasion import start_and_end
from kaijudex.services.pokedex import imports
from tests.support.data import (
    ELSEWHERE,
    FRIEND,
    MANAGER,
    MEMBER,
    OWNERS_POKEDEX,
    import_pokedex,
    send_next,
    strike_first,
    upload,
)


def populate(store):
    import_pokedex(store, MANAGER, OWNERS_POKEDEX)
    for number, actor in enumerate((MEMBER, FRIEND, ELSEWHERE)):
        monsters.create(store, actor, f"ゴジラ's {actor.user_id % 10}", 30)
        monsters.learn(store, replace(actor, interaction_id=number), "slash")
        catching.catch(store, actor, "Asia")
        upload(store, actor, "Gigan", "Mégalon", "Godzilla", "Mothra")
        upload(store, actor, "Hedorah")
        fights.spar(store, actor)
        imports.hold_file(store, replace(actor, is_manager=True), b"pidgey,flying,Asia\n")
    for one, other in ((MEMBER, FRIEND), (FRIEND, MEMBER)):
        fights.accept(store, other, fights.challenge(store, one, other.user_id).id, None)
        fights.challenge(store, one, other.user_id)
    for is_last in (False, True):
        id = start_and_end.start(store, MEMBER).id
        for actor in (MEMBER, FRIEND):
            strike_first(store, actor, id, send_next(store, actor, id), "tornado")
        if not is_last:
            start_and_end.retreat(store, MEMBER)
