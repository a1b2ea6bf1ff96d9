"""A member's own data in one server: all of it out, or all of it gone."""

import json
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Select, delete, or_, select, update

from kaijudex.actor import Actor
from kaijudex.formats.battle_record import unpack
from kaijudex.formats.limits import MIB
from kaijudex.storage import battles, members
from kaijudex.storage.invasion.daily import forget_striker
from kaijudex.storage.store import Store
from kaijudex_db import models
from kaijudex_db.models import Battle, BattleFile, Challenge, Defender, Fight, Invasion, Trade

ANONYMOUS_MONSTER = "A monster"
_MAX_ARRIVALS_EXPORTED = 16 * MIB


def export(store: Store, actor: Actor) -> bytes:
    """JSON with a list of rows for each table that holds anything of the member's."""
    with store.reading(actor, even_if_blocked=True) as db:
        tables = {
            name: [row._asdict() for row in db.execute(query)]
            for name, query in _rows_of(actor).items()
        }
        tables["battle_files"] = _uploaded_files(db, actor, tables["battles"])
    return json.dumps({**actor.ids, **tables}, indent=1, ensure_ascii=False, default=_text).encode()


def erase(store: Store, actor: Actor) -> None:
    """Remove what is the member's alone, and take their name off what they shared.

    A block stays, as do allowance uses until they expire, or this would be a way round them.
    """
    server, user = actor.server_id, actor.user_id
    with store.writing_once(actor, even_if_blocked=True) as db:
        battles.remove(db, server, Battle.user_id == user, Battle.kind == battles.UPLOAD)
        members.clear_progress(db, actor)
        forget_striker(db, actor)
        for statement in (
            delete(models.ImportPreview).filter_by(**actor.ids),
            delete(Fight).filter_by(server_id=server, challenger_id=user, is_spar=True),
            update(Fight)
            .filter_by(server_id=server, challenger_id=user)
            .values(
                challenger_id=None, challenger_monster=ANONYMOUS_MONSTER, challenger_monster_id=None
            ),
            update(Fight)
            .filter_by(server_id=server, opponent_id=user)
            .values(opponent_id=None, opponent_monster=ANONYMOUS_MONSTER, opponent_monster_id=None),
            # Only its members' later fights would have pushed such a fight out.
            delete(Fight).filter_by(
                server_id=server, is_practice=True, challenger_id=None, opponent_id=None
            ),
            update(Battle).filter_by(**actor.ids).values(user_id=None),
            update(Invasion).filter_by(server_id=server, starter_id=user).values(starter_id=None),
            update(Defender)
            .where(Defender.id.in_(_defenders_of(actor)))
            .values(user_id=None, name=ANONYMOUS_MONSTER, prize=None),
        ):
            db.execute(statement)


def _defenders_of(actor: Actor) -> Select[int]:
    sent = select(Defender.id).join(Invasion)
    return sent.where(Invasion.server_id == actor.server_id, Defender.user_id == actor.user_id)


def _rows_of(actor: Actor) -> dict[str, Select[*tuple[Any, ...]]]:
    server, user = actor.server_id, actor.user_id
    return {
        "monsters": select(models.Monster).filter_by(**actor.ids),
        "attacks": select(models.Attack).join(models.Monster).filter_by(**actor.ids),
        "catches": select(models.Catch).filter_by(**actor.ids),
        "blocks": select(models.Block).filter_by(**actor.ids),
        "scores": select(models.Score).filter_by(**actor.ids),
        "allowance_uses": select(models.AllowanceUse).filter_by(**actor.ids),
        "import_previews": select(models.ImportPreview).filter_by(**actor.ids),
        "battles": select(Battle).filter_by(**actor.ids).order_by(Battle.number),
        "fights": select(Fight)
        .filter_by(server_id=server)
        .where(or_(Fight.challenger_id == user, Fight.opponent_id == user)),
        # Only these columns: the rest would show an opponent the hidden monster and the coin.
        "challenges": select(Challenge.challenger_id, Challenge.opponent_id, Challenge.expires_at)
        .filter_by(server_id=server)
        .where(or_(Challenge.challenger_id == user, Challenge.opponent_id == user)),
        "trades": select(Trade)
        .filter_by(server_id=server)
        .where(or_(Trade.proposer_id == user, Trade.partner_id == user)),
        "invasions": select(Invasion).filter_by(server_id=server, starter_id=user),
        "defenders": select(Defender).where(Defender.id.in_(_defenders_of(actor))),
        "defender_attacks": select(models.DefenderAttack).where(
            models.DefenderAttack.defender_id.in_(_defenders_of(actor))
        ),
    }


def _uploaded_files(
    db: Connection, actor: Actor, battle_rows: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    files = []
    room = _MAX_ARRIVALS_EXPORTED
    for number in (row["number"] for row in battle_rows if row["kind"] == battles.UPLOAD):
        file: dict[str, Any] = {"number": number}
        if room > 0:
            stored = select(BattleFile.packed, BattleFile.notes)
            row = db.execute(stored.filter_by(server_id=actor.server_id, number=number)).one()
            file |= {"arrivals": unpack(row.packed), "notes": row.notes}
            room -= len(file["arrivals"])
        else:
            file["note"] = f"Too much to include. Download it with /history show {number}."
        files.append(file)
    return files


def _text(value: datetime | bytes) -> str:
    return value.isoformat() if isinstance(value, datetime) else value.decode(errors="replace")
