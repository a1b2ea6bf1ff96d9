from kaijudex.formats.pokedex.roles import Role
from kaijudex.services import editing, history
from kaijudex.services.invasion import defence, start_and_end
from kaijudex.storage import invasion as invasions
from tests.support.data import MANAGER, MEMBER, SERVER
from tests.support.scenes.imports import import_pokedex
from tests.support.scenes.invasions import daily_against, strike_four_times

WORLD = b"""name,type,place,body,invader
wicklet,fire,Rock,blob,
snuffer,ghost/ice,Fog,jelly,yes
Mothra,bug,Fog,moth,yes
"""


def test_only_the_marked_invade_with_their_own_types_and_looks(store):
    import_pokedex(store, MANAGER, WORLD)
    invasion = start_and_end.start(store, MEMBER, 2)
    assert [(one.name, one.types) for one in invasion.invaders] == [
        ("Snuffer", ("ghost", "ice"))
    ] * 8
    assert invasion.looks["Snuffer"].body == "jelly"
    assert history.invader_looks(store, MEMBER, {"Snuffer", "Wicklet"}) == (
        invasion.looks["Snuffer"],
    )


def test_an_invader_that_is_shown_as_another_species_keeps_its_look(store):
    import_pokedex(store, MANAGER, WORLD)
    editing.save(store, MANAGER, "snuffer", {Role.SHOWN_AS: "Wicklet"})
    assert start_and_end.start(store, MEMBER).looks["Wicklet"].body == "jelly"


def test_a_later_wave_is_of_those_marked_by_then(store):
    id = daily_against(store, hp=1)
    assert "Mew" not in {one.name for one in defence.panel(store, MEMBER, id).front.line}
    editing.save(store, MANAGER, "mew", {Role.INVADER: "yes"})
    strike_four_times(store, MEMBER, id)
    assert {one.name for one in defence.panel(store, MEMBER, id).front.line} == {"Mew"}


def test_an_invader_in_line_follows_a_rename_but_never_becomes_a_guardian(store):
    import_pokedex(store, MANAGER, WORLD)
    id = start_and_end.start(store, MEMBER).id

    def after_renaming(old, new):
        editing.save(store, MANAGER, old, {Role.NAME: new})
        with store.reading(MEMBER) as db:
            invasion = invasions.require(db, SERVER, id)
        return invasion.first_in_line.name, list(invasion.looks)

    assert after_renaming("snuffer", "Douser") == ("Douser", ["Douser"])
    assert after_renaming("Douser", "Godzilla") == ("Douser", [])
