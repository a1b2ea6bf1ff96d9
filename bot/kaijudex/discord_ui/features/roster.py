"""/monster create, show, list, select, rename and release."""

from enum import StrEnum
from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Range

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import menu, pager
from kaijudex.discord_ui.framework.text import mention, unbroken
from kaijudex.discord_ui.shared import autocomplete
from kaijudex.discord_ui.shared.autocomplete import YOURS, YOURS_OR_ACTIVE
from kaijudex.discord_ui.shared.buttons import SharedAction, catch_button, confirmation, meaning_of
from kaijudex.discord_ui.shared.cards import (
    AMBER,
    GREEN,
    card,
    notice,
    page_of,
    type_icon,
    type_label,
)
from kaijudex.discord_ui.shared.monsters import (
    level_detail,
    monster_card,
    monster_option,
    name_of,
    shiny_label,
)
from kaijudex.discord_ui.shared.portraits import thumbnail
from kaijudex.language import _, lazy_pgettext, ngettext, pgettext
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.monster import DEFAULT_HP
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.services import monsters, roster
from kaijudex.services.monsters import MAX_HP
from kaijudex.services.roster import Order, Roster
from kaijudex.wording.monsters import FORFEIT

_MONSTERS_A_PAGE = 15
_ANY_TYPE = 0
_ORDERS = {
    Order.LEVEL: lazy_pgettext("sort order", "Highest level first"),
    Order.NAME: lazy_pgettext("sort order", "By name"),
    Order.NEWEST: lazy_pgettext("sort order", "Newest first"),
}


class RosterAction(StrEnum):
    PAGE = "monster.page"
    FILTERED_PAGE = "monster.filtered_page"
    RELEASE = "monster.release"


@slash_command("monster create", ReplyMode.PERSONAL)
@app_commands.describe(
    name="What to call it", hp=f"Its own HP. Fights even it out. Default: {DEFAULT_HP}"
)
async def create(request: Request, name: str, hp: Range[int, 1, MAX_HP] = DEFAULT_HP) -> Reply:
    """Make a Normal monster, which becomes your active one"""
    monster = await request.write(monsters.create, name, hp)
    return monster_card(monster, _("{name} joins you", name=name_of(monster)), colour=GREEN)


@slash_command("monster show", ReplyMode.PERSONAL)
@app_commands.describe(monster=YOURS_OR_ACTIVE)
@app_commands.autocomplete(monster=autocomplete.own_monsters)
async def show(request: Request, monster: str | None = None) -> Reply:
    """A monster's level, types, HP and attacks"""
    return monster_card(await request.read(monsters.show, monster))


@control(SharedAction.SHOW, ReplyMode.PRIVATE)
async def open_card(request: Request, monster_id: int) -> Reply:
    return monster_card(await request.read(monsters.show, monster_id))


@slash_command("monster list", ReplyMode.PERSONAL)
@app_commands.describe(
    member="Whose monsters. Default: yours", type="Only those of this type", sort="What to sort by"
)
@app_commands.autocomplete(type=autocomplete.types)
async def list_monsters(
    request: Request,
    member: discord.Member | discord.User | None = None,
    type: str | None = None,
    sort: Literal["level", "name", "newest"] | None = None,
) -> Reply:
    """Your monsters, or another member's"""
    owner_id = member.id if member else request.actor.user_id
    is_visit = owner_id != request.actor.user_id
    order = Order[sort.upper()] if sort else Order.LEVEL if is_visit else Order.ACTIVE_FIRST
    found = await request.read(roster.of_member, owner_id, type, order)
    return _roster_card(found, owner_id, is_visit, order, 0)


@control(RosterAction.PAGE)
async def roster_page(request: Request, owner_id: int, page: int) -> Reply:
    """For lists that were posted before there were filters."""
    return await filtered_page(request, owner_id, False, _ANY_TYPE, Order.ACTIVE_FIRST, page)


@control(RosterAction.FILTERED_PAGE)
async def filtered_page(
    request: Request, owner_id: int, is_visit: int, type: int, order: int, page: int
) -> Reply:
    wanted, sort = None if type == _ANY_TYPE else type, meaning_of(order, list(Order))
    found = await request.read(roster.of_member, owner_id, wanted, sort)
    return _roster_card(found, owner_id, bool(is_visit), sort, page)


@slash_command("monster select", ReplyMode.PERSONAL)
@app_commands.describe(monster=YOURS)
@app_commands.autocomplete(monster=autocomplete.own_monsters)
async def select(request: Request, monster: str) -> Reply:
    """Choose the monster that learns and fights by default"""
    return _selected_card(await request.write(monsters.select, monster))


@control(SharedAction.MAKE_ACTIVE, ReplyMode.PRIVATE)
async def make_active(request: Request, monster_id: int) -> Reply:
    return _selected_card(await request.write(monsters.select, monster_id))


@slash_command("monster rename", ReplyMode.PERSONAL)
@app_commands.describe(monster=YOURS, name="Its new name")
@app_commands.autocomplete(monster=autocomplete.own_monsters)
async def rename(request: Request, monster: str, name: str) -> Reply:
    """Give a monster a new name"""
    renamed = await request.write(monsters.rename, monster, name)
    return monster_card(renamed, _("Renamed to {name}", name=name_of(renamed)), colour=GREEN)


@slash_command("monster release", ReplyMode.PRIVATE)
@app_commands.describe(monster=YOURS)
@app_commands.autocomplete(monster=autocomplete.own_monsters)
async def release(request: Request, monster: str) -> Reply:
    """Let a monster go for good. Asks first"""
    return _ask_before_release(*await request.read(monsters.leaving, monster))


@control(RosterAction.RELEASE)
async def confirm_release(request: Request, monster_id: int, was_warned: int = 0) -> Reply:
    gone = await request.write(monsters.release, monster_id, may_forfeit=bool(was_warned))
    return _released_card(*gone)


def _selected_card(monster: OwnedMonster) -> Reply:
    return monster_card(monster, _("{name} is now active", name=name_of(monster)), colour=GREEN)


def _roster_card(found: Roster, owner_id: int, is_visit: bool, order: Order, number: int) -> Reply:
    """A visitor is not shown the active monster, since a challenge keeps that hidden."""
    listed, member, type = found.monsters, mention(owner_id), found.type and type_label(found.type)
    if not listed:
        text = (
            _("{member} has no monster of the type {type}.", member=member, type=type)
            if type
            else _("{member} has no monster yet.", member=member)
        )
        return notice(text, [] if is_visit else [catch_button(pgettext("button", "Catch one"))])
    page = page_of(listed, number, _MONSTERS_A_PAGE)
    count = ngettext("{count} monster", "{count} monsters", len(listed))
    embed = card(
        f"{count} · {type}" if type else count,
        _("Trained by {member}", member=member),
        *(_roster_line(monster, is_visit) for monster in page.items),
        footer=[_ORDERS[order]() if order in _ORDERS else "", str(page)],
    )
    options = list(map(monster_option, page.items))
    state = (owner_id, is_visit, fingerprint(found.type) if found.type else _ANY_TYPE, order)
    rows = [
        [] if is_visit else [menu(_("Open a monster's card"), options, SharedAction.SHOW)],
        pager(page.number, page.count, RosterAction.FILTERED_PAGE, *state),
    ]
    return Reply(embed, rows, thumbnail=thumbnail(listed[0].look))


def _ask_before_release(monster: OwnedMonster, forfeits_exp: bool) -> Reply:
    embed = card(
        _("Release {name}?", name=name_of(monster)),
        _(
            "It is level {level}, and leaves for good with its attacks and exp.",
            level=monster.level,
        ),
        f"⚠️ **{FORFEIT()}**" if forfeits_exp else "",
        colour=AMBER,
    )
    buttons = confirmation(
        pgettext("button", "Release"), RosterAction.RELEASE, monster.id, forfeits_exp
    )
    return Reply(embed, [buttons], thumbnail=thumbnail(monster.look))


def _released_card(monster: OwnedMonster, successor: OwnedMonster | None) -> Reply:
    news = _("**{name}** was released.", name=name_of(monster))
    if successor:
        return notice(" ".join([news, _("**{name}** is now active.", name=name_of(successor))]))
    return notice(news, [catch_button(pgettext("button", "Catch another"))])


def _roster_line(monster: OwnedMonster, is_visit: bool) -> str:
    icons = "".join(map(type_icon, monster.types))
    details = [level_detail(monster.level), shiny_label(monster)]
    if monster.is_active and not is_visit:
        details.append("⭐ " + pgettext("monster", "active"))
    if monster.can_evolve:
        details.append(pgettext("monster", "can evolve"))
    return " · ".join([f"{icons} **{name_of(monster)}**", *map(unbroken, filter(None, details))])
