"""Fighting an uploaded battle into history, within the server's quota."""

from sqlalchemy import bindparam, select

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.formats.battle_record import BattleRecord
from kaijudex.formats.limits import MIB
from kaijudex.storage import battles
from kaijudex.storage.battles import UPLOAD, BattleSummary
from kaijudex.storage.store import Store
from kaijudex_db.models import Server

_BYTES_USED = select(Server.battle_bytes).where(Server.id == bindparam("server_id"))


def store_upload(store: Store, actor: Actor, record: BattleRecord) -> BattleSummary:
    quota = store.settings.battle_quota_mib
    with store.writing_once(actor) as db:
        used = db.execute(_BYTES_USED, actor.ids).scalar_one()
        if used + len(record.packed) > quota * MIB:
            raise Refusal(
                f"This server's stored battles have reached their limit of {quota} MiB. "
                "Ask the host to raise it.",
                NextStep("Or make room with", "history delete"),
            )
        return battles.add(db, actor.server_id, record, UPLOAD, actor.user_id, actor.now)
