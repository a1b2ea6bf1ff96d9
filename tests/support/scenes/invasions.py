"""Short ways to set a scene with invasions."""

from kaijudex.services.invasion import defence, start_and_end
from tests.support.data import (
    FRIEND,
    MEMBER,
    STRONGEST,
)


def send_next(store, actor, invasion_id, attacks=STRONGEST):
    """Send the member's first candidate, and return it as a defender."""
    panel = defence.panel(store, actor, invasion_id)
    candidate = panel.candidates[0]
    choice = (panel.sends_left, candidate.id, attacks, candidate.monster.attacks)
    panel = defence.send(store, actor, invasion_id, *choice)
    return panel.defenders[-1]


def strike_first(store, actor, invasion_id, defender, attack):
    target = defence.panel(store, actor, invasion_id).invasion.first_in_line
    return defence.strike(store, actor, invasion_id, defender.id, attack, target.position)


def populate(store):
    for is_last in (False, True):
        id = start_and_end.start(store, MEMBER).id
        for actor in (MEMBER, FRIEND):
            strike_first(store, actor, id, send_next(store, actor, id), "tornado")
        if not is_last:
            start_and_end.retreat(store, MEMBER)
