"""A server's settings."""

from dataclasses import asdict, fields
from datetime import datetime

from sqlalchemy import Connection, bindparam, select, update

from kaijudex.rules.settings import ChannelProblem, ServerSettings, Starters
from kaijudex_db.models import Server

_SETTINGS = select(*(getattr(Server, field.name) for field in fields(ServerSettings))).where(
    Server.id == bindparam("id")
)


def settings_of(db: Connection, server_id: int) -> ServerSettings:
    """Reads a server's settings, which the transaction then remembers."""
    known: dict[int, ServerSettings] = db.get_execution_options().get("settings", {})
    if server_id in known:
        return known[server_id]
    if (row := db.execute(_SETTINGS, {"id": server_id}).first()) is None:
        return ServerSettings()
    values = row._asdict()
    values["starters"] = Starters(row.starters)
    for problem in ("daily_problem", "sightings_problem"):
        values[problem] = values[problem] and ChannelProblem(values[problem])
    db.execution_options(settings={server_id: (settings := ServerSettings(**values))})
    return settings


def save_settings(db: Connection, server_id: int, settings: ServerSettings, now: datetime) -> None:
    """Stores them, and has the schedule look again, as any may move the daily invasion."""
    values = {**asdict(settings), "daily_check_at": now if settings.daily else None}
    db.execute(update(Server).filter_by(id=server_id).values(values))
    db.execution_options(settings={server_id: settings})
