"""The buttons that lead from one feature to another, and what their ids hold."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import TypeVar

from discord import ButtonStyle

from kaijudex.discord_ui.framework import Reply, Request, control, out_of_date
from kaijudex.discord_ui.framework.controls import Action, Button, button
from kaijudex.discord_ui.framework.reply import Row
from kaijudex.discord_ui.framework.text import clip
from kaijudex.discord_ui.shared.cards import SHORT_NAME, notice
from kaijudex.language import _, pgettext
from kaijudex.rules.monster import BASE_DAMAGE
from kaijudex.rules.names import fingerprint
from kaijudex.services import admission
from kaijudex.wording.pokedex import continent_name

T = TypeVar("T")

ANYWHERE = 0
"""In place of a continent's fingerprint."""
ACTIVE = 0
"""In place of a monster's id: the active monster of whoever presses."""
ATTACK_BITS = {attack: 1 << place for place, attack in enumerate(BASE_DAMAGE)}
"""How a control's id holds attacks."""


class SharedAction(StrEnum):
    NEW_BATTLE = "battle.new"
    REPLAY = "battle.replay"
    CATCH = "monster.catch"
    GIVE_UP = "monster.give_up"
    NAME_IT = "sighting.name"
    ALBUM = "album.open"
    LOOK_UP = "pokedex.look_up"
    SHOW = "monster.show"
    MAKE_ACTIVE = "monster.select"
    CHOOSE_ATTACKS = "monster.attacks"
    EVOLVE = "monster.evolve"
    SPAR = "fight.spar"
    FILL_SLOTS = "monster.fill_slots"
    TRAIN = "fight.train"
    SHOW_CHALLENGE = "fight.show"
    SHOW_OFFER = "trade.show"
    TODAY = "today"
    REMATCH = "fight.rematch"
    INVASION_PANEL = "invasion.result"
    START_INVASION = "invasion.start"
    RETREAT = "invasion.retreat"
    PLAY_EVERY_DAY = "welcome.every_day"
    UNDO = "import.undo"
    CANCEL = "cancel"


def meaning_of(number: int, meanings: Sequence[T] | Mapping[int, T]) -> T:
    """Looks up what a number in a control's id stands for, and refuses an unknown one."""
    try:
        return meanings[number]
    except LookupError:
        raise out_of_date() from None


def attacks_in(*numbers: int) -> list[str]:
    return [attack for attack, bit in ATTACK_BITS.items() if any(n & bit for n in numbers)]


def bits_of(attacks: Iterable[str]) -> int:
    return sum(ATTACK_BITS[attack] for attack in attacks)


def catch_button(label: str, continent: str | int = ANYWHERE) -> Button:
    """Makes a button that catches on a continent, given by its name or its fingerprint."""
    where = fingerprint(continent) if isinstance(continent, str) else continent
    return button(label, SharedAction.CATCH, where, style=ButtonStyle.success)


def album_button(continent: str, species: str) -> Button:
    """Makes a button that opens the album of whoever presses it, at that species' page."""
    state = (fingerprint(continent), fingerprint(species))
    return button(pgettext("button", "Album"), SharedAction.ALBUM, *state)


def catch_in_button(continent: str) -> Button:
    name = clip(continent_name(continent), SHORT_NAME)
    return catch_button(pgettext("button", "Catch in {continent}", continent=name), continent)


def name_it_button(sighting_id: int, label: str = "") -> Button:
    label = label or pgettext("button", "Name it")
    return button(label, SharedAction.NAME_IT, sighting_id, style=ButtonStyle.success)


def choose_attacks_button(monster_id: int = ACTIVE) -> Button:
    return button(pgettext("button", "Choose attacks"), SharedAction.CHOOSE_ATTACKS, monster_id)


def spar_button(monster_id: int = ACTIVE, label: str = "") -> Button:
    """Makes a button by which anyone spars: with that monster if theirs, or their active one."""
    label = label or pgettext("button", "Spar")
    return button(label, SharedAction.SPAR, monster_id, style=ButtonStyle.primary)


def today_button() -> Button:
    return button(pgettext("button", "What is left today"), SharedAction.TODAY)


def every_day_button() -> Button:
    """Makes the button by which a manager turns on the daily invasion and sightings."""
    label = pgettext("button", "Play here every day")
    return button(label, SharedAction.PLAY_EVERY_DAY, style=ButtonStyle.primary)


def invasion_button(label: str, invasion_id: int) -> Button:
    """Makes a button that opens the member's part in an invasion, or their result after it."""
    return button(label, SharedAction.INVASION_PANEL, invasion_id)


def start_button(label: str, size: int = 1) -> Button:
    return button(label, SharedAction.START_INVASION, size, style=ButtonStyle.primary)


def retreat_button(invasion_id: int, label: str = "") -> Button:
    """Makes the button that ends an invasion, and first asks if that may cost others."""
    return button(label or pgettext("button", "Retreat"), SharedAction.RETREAT, invasion_id, 0)


def undo_button() -> Button:
    """Makes the button that asks whether to put the earlier Pokédex back."""
    return button(pgettext("button", "Undo"), SharedAction.UNDO)


def confirmation(label: str, action: Action, *numbers: int) -> Row:
    return [
        button(label, action, *numbers, style=ButtonStyle.danger),
        button(pgettext("button", "Cancel"), SharedAction.CANCEL),
    ]


def cancelled() -> Reply:
    return notice(_("Cancelled. Nothing was changed."))


@control(SharedAction.CANCEL)
async def cancel(request: Request) -> Reply:
    await request.read(admission.admit, even_if_blocked=True)
    return cancelled()
