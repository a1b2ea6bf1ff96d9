from kaijudex.services import evolution, monsters, trades
from kaijudex.storage import monsters as stored_monsters
from tests.support.data import FRIEND, MEMBER
from tests.support.scenes.monsters import give, offer


def shiny(store, actor, species, **more):
    monster = give(store, actor, species, **more)
    with store.writing_once(actor) as db:
        stored_monsters.change(db, monster, {"is_shiny": True})
    return monsters.show(store, actor, monster.id)


def test_a_shiny_stays_so_through_evolution_and_trade(store):
    shiny(store, MEMBER, "weedle", exp=50)
    evolved = evolution.evolve(store, MEMBER).monster
    made = offer(store, MEMBER, evolved, FRIEND, give(store, FRIEND, "pidgey"))
    trades.accept(store, FRIEND, made.id)
    received = monsters.show(store, FRIEND)
    assert (received.species, received.look.is_shiny) == ("kakuna", True)
    assert not monsters.show(store, MEMBER).is_shiny
