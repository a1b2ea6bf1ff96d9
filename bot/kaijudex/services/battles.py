"""Fighting an uploaded battle into history, within the server's quota."""

from sqlalchemy import bindparam, select

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.formats.battle_record import BattleRecord
from kaijudex.formats.limits import MIB
from kaijudex.language import _, lazy
from kaijudex.rules.history import BattleSummary
from kaijudex.storage import battles
from kaijudex.storage.store import Store
from kaijudex_db.models import Server

_BYTES_USED = select(Server.battle_bytes).filter_by(id=bindparam("id"))


def store_upload(store: Store, actor: Actor, record: BattleRecord) -> BattleSummary:
    quota = actor.share_of(store.settings.battle_quota_mib)
    with store.writing_once(actor) as db:
        used = db.execute(_BYTES_USED, {"id": actor.server_id}).scalar_one()
        if used + battles.size_of(record) > quota * MIB:
            raise Refusal(
                _(
                    "This server's stored battles have reached their limit of {limit} MiB. "
                    "Ask the host to raise it.",
                    limit=quota,
                ),
                NextStep(lazy("Or make room with {command}."), "history delete"),
            )
        return battles.add(db, actor.server_id, record, battles.UPLOAD, actor.user_id, actor.now)
