"""What a column of a Pokédex file, or a field of a form, can hold."""

from enum import StrEnum

from kaijudex.errors import Refusal
from kaijudex.language import _, lazy_pgettext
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
        return _LABELS[self]()

    @property
    def heading(self) -> str:
        return self.label[0].upper() + self.label[1:]


_LABELS = {
    Role.NAME: lazy_pgettext("role", "name"),
    Role.TYPE: lazy_pgettext("role", "type"),
    Role.SECOND_TYPE: lazy_pgettext("role", "second type"),
    Role.CONTINENT: lazy_pgettext("role", "continent"),
    Role.SHOWN_AS: lazy_pgettext("role", "shown as"),
    Role.RARITY: lazy_pgettext("role", "rarity"),
    Role.DESCRIPTION: lazy_pgettext("role", "description"),
    Role.PICTURE: lazy_pgettext("role", "picture"),
    Role.EVOLVES_INTO: lazy_pgettext("role", "evolves into"),
    Role.BODY: lazy_pgettext("role", "body"),
    Role.COLOUR: lazy_pgettext("role", "colour"),
    Role.INVADER: lazy_pgettext("role", "invader"),
}


REQUIRED_ROLES = (Role.NAME, Role.TYPE, Role.CONTINENT)


def role_named(typed: str) -> Role:
    """`second_type`, `Second type` and `continents` all name a role."""
    word = loose(typed).replace("color", "colour").replace("place", "continent")
    for role in Role:
        if word in (loose(role), loose(role) + "s"):
            return role
    roles = ", ".join(Role)
    raise Refusal(
        _("{name} is not a role. The roles are {roles}.", name=quoted(typed), roles=roles)
    )
