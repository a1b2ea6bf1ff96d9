"""The controls of an invasion's board and panel."""

from enum import StrEnum


class InvasionAction(StrEnum):
    DEFEND = "invasion.defend"
    REFRESH_BOARD = "invasion.board"
    REFRESH_PANEL = "invasion.panel"
    DRAFT = "invasion.draft"
    PICK_DEFENDER = "invasion.monster"
    PICK_ATTACKS = "invasion.attacks"
    SEND = "invasion.send"
    STRIKE = "invasion.strike"
    SHOW = "invasion.show"
