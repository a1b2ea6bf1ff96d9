"""A server's settings, into its row and out again."""

from dataclasses import asdict, fields
from datetime import datetime

from sqlalchemy import Connection, bindparam, select, update

from kaijudex.rules.server_settings import DailyProblem, ServerSettings, Starters
from kaijudex_db.models import Server

_SETTINGS = select(*(getattr(Server, field.name) for field in fields(ServerSettings))).where(
    Server.id == bindparam("id")
)


def settings_of(db: Connection, server_id: int) -> ServerSettings:
    if (row := db.execute(_SETTINGS, {"id": server_id}).first()) is None:
        return ServerSettings()
    values = row._asdict()
    values["starters"] = Starters(row.starters)
    values["daily_problem"] = row.daily_problem and DailyProblem(row.daily_problem)
    return ServerSettings(**values)


def save_settings(db: Connection, server_id: int, settings: ServerSettings, now: datetime) -> None:
    """Any change may move the daily invasion, so the schedule looks at the server again at once."""
    values = {**asdict(settings), "daily_check_at": now if settings.daily else None}
    db.execute(update(Server).filter_by(id=server_id).values(values))
