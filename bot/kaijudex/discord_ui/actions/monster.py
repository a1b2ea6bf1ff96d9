"""The controls that catch, train and trade monsters."""

from enum import StrEnum


class MonsterAction(StrEnum):
    ROSTER_PAGE = "monster.page"
    RELEASE = "monster.release"
