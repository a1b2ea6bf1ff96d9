"""Keeping track of the messages that show invasions. No member asks for these."""

from typing import NamedTuple

from kaijudex.rules.invasion.state import Board, Invasion
from kaijudex.storage.invasion import boards, loading
from kaijudex.storage.store import Store


class Edit(NamedTuple):
    """A message to bring up to date. Its invasion is None if that was deleted."""

    board: Board
    invasion: Invasion | None

    @property
    def is_live(self) -> bool:
        invasion = self.invasion
        return invasion is not None and invasion.is_open and invasion.board == self.board


def adopt(store: Store, server_id: int, invasion_id: int, board: Board) -> bool:
    """A message has just shown the invasion as open. True if that left a board stale."""
    with store.writing_locked(server_id) as db:
        boards.adopt(db, server_id, invasion_id, board)
        return bool(boards.stale(db, server_id))


def edits(store: Store, server_id: int, *, with_live: bool) -> list[Edit]:
    """The stale boards and, if asked for, the live ones."""
    with store.reading_ungated() as db:
        stale = boards.stale(db, server_id)
        due = [Edit(board, loading.by_id(db, server_id, id)) for board, id in stale.items()]
        for id in loading.open_ids(db, server_id) if with_live else ():
            if (invasion := loading.require(db, server_id, id)).board:
                due.append(Edit(invasion.board, invasion))
        return due


def closed(store: Store, server_id: int, board: Board) -> None:
    """A stale board has been edited."""
    with store.writing_locked(server_id) as db:
        boards.unmark(db, server_id, board)


def forget(store: Store, server_id: int, board: Board) -> bool:
    """The message is gone, or may not be edited. True if it was the live board until now."""
    with store.writing_locked(server_id) as db:
        return boards.forget(db, server_id, board)
