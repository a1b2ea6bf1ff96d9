"""What trades and challenges, the two offers that one member makes another, have in common."""

from datetime import timedelta

from sqlalchemy import Connection, Select, select

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.language import _
from kaijudex.storage import gate
from kaijudex_db.models import Challenge, Defender, Invasion

TIME_TO_ANSWER = timedelta(days=1)


def require_can_answer(db: Connection, member: Actor) -> None:
    """Refuses a blocked member, who would be pinged and could press nothing."""
    if gate.look(db, member).is_blocked:
        raise Refusal(_("That member cannot play here at the moment. Choose another member."))


def open_challenges(actor: Actor) -> Select[Challenge]:
    """Selects the server's challenges that have not expired, and still have their monster."""
    is_open = (Challenge.expires_at > actor.now) & Challenge.monster_id.is_not(None)
    return select(Challenge).filter_by(server_id=actor.server_id).where(is_open)


def challenging_ids(db: Connection, owner: Actor) -> set[int | None]:
    """Finds the member's monsters that are in an open challenge. Other members may not know."""
    theirs = open_challenges(owner).filter_by(challenger_id=owner.user_id)
    return set(db.scalars(theirs.with_only_columns(Challenge.monster_id)))


def defending_ids(db: Connection, owner: Actor) -> set[int | None]:
    """Finds the member's monsters that are in an open invasion."""
    sent = select(Defender.monster_id).filter_by(user_id=owner.user_id).join(Invasion)
    return set(db.scalars(sent.filter_by(server_id=owner.server_id, battle_number=None)))


def busy_ids(db: Connection, owner: Actor) -> set[int | None]:
    """Finds the member's monsters that cannot be traded or given up now."""
    return challenging_ids(db, owner) | defending_ids(db, owner)
