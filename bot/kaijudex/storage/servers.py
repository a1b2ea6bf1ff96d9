"""What a server's managers decide: its settings, and who is blocked."""

from dataclasses import asdict, fields
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from kaijudex.actor import Actor
from kaijudex.rules.server_settings import AUTO, DailyProblem, ServerSettings, Starters
from kaijudex_db.models import Block, Challenge, Invasion, Server, Trade

_SETTINGS = select(*(getattr(Server, field.name) for field in fields(ServerSettings))).where(
    Server.id == bindparam("id")
)


def settings_of(db: Connection, server_id: int) -> ServerSettings:
    if (row := db.execute(_SETTINGS, {"id": server_id}).first()) is None:
        return ServerSettings()
    values = row._asdict()
    values["starters"] = Starters(row.starters)
    for problem in ("daily_problem", "sightings_problem"):
        values[problem] = values[problem] and DailyProblem(values[problem])
    return ServerSettings(**values)


def save_settings(db: Connection, server_id: int, settings: ServerSettings, now: datetime) -> None:
    """Any change may move the daily invasion, so the schedule looks at the server again at once."""
    values = {**asdict(settings), "daily_check_at": now if settings.daily else None}
    db.execute(update(Server).filter_by(id=server_id).values(values))


def translate_posts(db: Connection, server_id: int, settings: ServerSettings) -> None:
    """Boards and offers take the server's language at their next edit."""
    language = {"language": settings.home_language}
    open_daily = update(Invasion).filter_by(is_daily=True, battle_number=None)
    posts = [update(table) for table in (Invasion, Trade, Challenge)]
    for each in [open_daily] if settings.language == AUTO else posts:
        db.execute(each.filter_by(server_id=server_id).values(language))


def fixed_languages(db: Connection) -> dict[int, str]:
    fixed = select(Server.id, Server.language).where(Server.language != AUTO)
    return {row.id: row.language for row in db.execute(fixed)}


def block(db: Connection, member: Actor) -> bool:
    """False if the member was blocked already."""
    if db.scalar(select(Block.user_id).filter_by(**member.ids)) is not None:
        return False
    db.execute(insert(Block), member.ids)
    return True


def unblock(db: Connection, member: Actor) -> bool:
    """False if the member was not blocked."""
    return bool(db.execute(delete(Block).filter_by(**member.ids)).rowcount)


def blocked_in(db: Connection, server_id: int) -> list[int]:
    blocked = select(Block.user_id).filter_by(server_id=server_id)
    return list(db.scalars(blocked.order_by(Block.user_id)))
