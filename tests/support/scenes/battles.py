"""Short ways to set a scene with battles."""

from kaijudex.formats.battle_record import run_and_record
from kaijudex.services import battles
from tests.support.data import (
    ELSEWHERE,
    FRIEND,
    MEMBER,
)


def upload(store, actor, *names):
    return battles.store_upload(store, actor, run_and_record(list(names))[1])


def populate(store):
    for actor in (MEMBER, FRIEND, ELSEWHERE):
        upload(store, actor, "Gigan", "Mégalon", "Godzilla", "Mothra")
        upload(store, actor, "Hedorah")
