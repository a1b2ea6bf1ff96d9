"""What a column of a Pokédex file, or a field of a form, can hold."""

from enum import StrEnum

from kaijudex.errors import Refusal
from kaijudex.rules.name_search import loose
from kaijudex.rules.safe_text import quoted


class Role(StrEnum):
    """Posted menus refer to a role by its position here, so a new one goes last."""

    NAME = "name"
    TYPE = "type"
    SECOND_TYPE = "second_type"
    CONTINENT = "continent"
    SHOWN_AS = "shown_as"
    RARITY = "rarity"
    DESCRIPTION = "description"
    PICTURE = "picture"
    EVOLVES_INTO = "evolves_into"
    BODY = "body"
    COLOUR = "colour"
    INVADER = "invader"

    @property
    def label(self) -> str:
        return self.replace("_", " ")


REQUIRED_ROLES = (Role.NAME, Role.TYPE, Role.CONTINENT)


def role_named(typed: str) -> Role:
    """`second_type`, `Second type` and `continents` all name a role."""
    for role in Role:
        if loose(typed).replace("color", "colour") in (loose(role), loose(role) + "s"):
            return role
    raise Refusal(f"{quoted(typed)} is not a role. The roles are {', '.join(Role)}.")
