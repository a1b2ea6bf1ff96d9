"""Short ways to set a scene with monsters."""

from dataclasses import replace

from kaijudex.actor import Actor
from kaijudex.rules.owned_monster import MAX_MONSTERS
from kaijudex.services import catching, monsters, trades
from kaijudex.services.attacks import teach_only
from kaijudex.storage import catching as stored_catching
from kaijudex.storage import monsters as stored_monsters
from kaijudex.storage import pokedex
from tests.support.data import ELSEWHERE, FRIEND, MANAGER, MEMBER, SERVER
from tests.support.scenes.pokedex import use_species


def actor_of(club, person):
    return Actor(club.guild.id, person.id, club.env.now())


def give(store, actor, species, *, attacks=(), exp=0):
    """A monster of that species."""
    with store.writing_once(actor) as db:
        found = pokedex.in_use(db, actor.server_id).species(species)
        monster = catching.give_species(db, actor, found)
        if attacks:
            monster = teach_only(db, monster, attacks)
        return monster and stored_monsters.give_exp(db, actor, monster, exp).monster


def fill_roster(store, actor, room=0):
    with store.writing_once(actor) as db:
        owned = len(stored_monsters.all_of(db, actor))
        for number in range(owned, MAX_MONSTERS - room):
            stored_monsters.add(db, actor, f"M{number}", is_active=not number)


def caught(store, actor):
    """How many species count as caught."""
    with store.reading(actor) as db:
        return stored_catching.progress(db, actor).caught


def offer(store, proposer, offered, partner, wanted):
    picks = (partner.user_id, offered.id, wanted.id)
    return trades.offer(store, proposer, *picks, trades.preview(store, proposer, *picks)[0].terms)


def import_pokedex(store, species, server_id=SERVER):
    manager = replace(MANAGER, server_id=server_id)
    use_species(store, species, manager)


def populate(store):
    wild = {}
    for number, actor in enumerate((MEMBER, FRIEND, ELSEWHERE)):
        monsters.create(store, actor, f"ゴジラ's {actor.user_id % 10}", 30)
        monsters.learn(store, replace(actor, interaction_id=number), "slash")
        wild[actor] = catching.catch(store, actor, "Asia").monster
    offer(store, MEMBER, wild[MEMBER], FRIEND, wild[FRIEND])
