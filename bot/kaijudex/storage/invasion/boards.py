"""Which messages show a server's invasions.

An open invasion has one live board. A message that stops being that is stale until it has been
edited, which is stored so that no crash or outage leaves it looking open.
"""

from sqlalchemy import Connection, delete, insert, select, update

from kaijudex.rules.invasion.state import Board
from kaijudex_db.models import invasions as tables


def adopt(db: Connection, server_id: int, invasion_id: int, board: Board) -> None:
    """Make it the live board, or a stale one if the invasion has ended since it was drawn."""
    is_open = {"server_id": server_id, "id": invasion_id, "battle_number": None}
    live = select(tables.Invasion.board_channel_id, tables.Invasion.board_message_id)
    if (old := db.execute(live.filter_by(**is_open)).first()) is None:
        mark_stale(db, server_id, invasion_id, board)
    elif old.board_message_id != board.message_id:
        if old.board_message_id:
            mark_stale(
                db, server_id, invasion_id, Board(old.board_channel_id, old.board_message_id)
            )
        unmark(db, server_id, board)
        new = {"board_channel_id": board.channel_id, "board_message_id": board.message_id}
        db.execute(update(tables.Invasion).filter_by(id=invasion_id).values(new))


def mark_stale(db: Connection, server_id: int, invasion_id: int, board: Board) -> None:
    unmark(db, server_id, board)
    row = {"server_id": server_id, "invasion_id": invasion_id, **board._asdict()}
    db.execute(insert(tables.StaleBoard).values(row))


def stale(db: Connection, server_id: int) -> dict[Board, int]:
    """Each with the id of its invasion."""
    rows = db.execute(select(tables.StaleBoard).filter_by(server_id=server_id))
    return {Board(row.channel_id, row.message_id): row.invasion_id for row in rows}


def unmark(db: Connection, server_id: int, board: Board) -> None:
    message = {"server_id": server_id, "message_id": board.message_id}
    db.execute(delete(tables.StaleBoard).filter_by(**message))


def forget(db: Connection, server_id: int, board: Board) -> bool:
    """Never edit the message again. True if it was the live board."""
    unmark(db, server_id, board)
    live = update(tables.Invasion).filter_by(
        server_id=server_id, battle_number=None, board_message_id=board.message_id
    )
    return bool(db.execute(live.values(board_channel_id=None, board_message_id=None)).rowcount)
