from random import Random

from kaijudex.services import monsters, trades
from kaijudex.services.catching import draw_shiny
from kaijudex.storage import monsters as stored_monsters
from tests.support.data import FRIEND, MEMBER
from tests.support.programs import kaijudex
from tests.support.scenes.monsters import give, offer


def shiny(store, actor, species, **more):
    monster = give(store, actor, species, **more)
    with store.writing_once(actor) as db:
        stored_monsters.change(db, monster, {"is_shiny": True})
    return monsters.show(store, actor, monster.id)


def test_a_shiny_stays_so_through_evolution_and_trade(store):
    shiny(store, MEMBER, "weedle", exp=50)
    evolved = monsters.evolve(store, MEMBER).monster
    made = offer(store, MEMBER, evolved, FRIEND, give(store, FRIEND, "pidgey"))
    trades.accept(store, FRIEND, made.id)
    received = monsters.show(store, FRIEND)
    assert (received.species, received.look.is_shiny) == ("kakuna", True)
    assert not monsters.show(store, MEMBER).is_shiny


def test_one_catch_in_fifty_draw_shiny():
    rng = Random(0)
    assert 1900 < sum(draw_shiny(rng) for _ in range(100_000)) < 2100


def test_the_command_line_tells_which_are_shiny(store, url):
    shiny(store, MEMBER, "weedle")
    give(store, MEMBER, "pidgey")
    member = ("--server", MEMBER.server_id, "--user", MEMBER.user_id, "--json")
    listed = kaijudex("monster", "list", *member, url=url).json["monsters"]
    assert {one["name"]: one["shiny"] for one in listed} == {"weedle": True, "pidgey": False}
