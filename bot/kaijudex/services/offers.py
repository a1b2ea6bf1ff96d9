"""What trades and challenges, the two offers that one member makes another, must check."""

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.language import _
from kaijudex.storage import Connection, challenges, gate
from kaijudex.storage.invasion.members import is_defending


def require_can_answer(db: Connection, member: Actor) -> None:
    """A blocked member would be pinged, and could press nothing."""
    if gate.look(db, member).is_blocked:
        raise Refusal(_("That member cannot play here at the moment. Choose another member."))


def is_busy(db: Connection, owner: Actor, monster_id: int) -> bool:
    """Whether it is in an open invasion or challenge."""
    return is_defending(db, monster_id) or bool(challenges.find(db, owner, monster_id=monster_id))
