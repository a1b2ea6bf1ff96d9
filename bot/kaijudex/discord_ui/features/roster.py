"""/monster create, show, list, select, rename and release."""

from enum import StrEnum

from discord import app_commands
from discord.app_commands import Range

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import menu, pager
from kaijudex.discord_ui.framework.text import mention
from kaijudex.discord_ui.shared import autocomplete
from kaijudex.discord_ui.shared.autocomplete import YOURS, YOURS_OR_ACTIVE
from kaijudex.discord_ui.shared.buttons import SharedAction, catch_button, confirmation
from kaijudex.discord_ui.shared.cards import AMBER, GREEN, card, notice, page_of, type_icon
from kaijudex.discord_ui.shared.monsters import monster_card, monster_option, name_of
from kaijudex.discord_ui.shared.portraits import thumbnail
from kaijudex.rules.monster import DEFAULT_HP
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.services import monsters
from kaijudex.services.monsters import MAX_HP
from kaijudex.wording.counts import counted
from kaijudex.wording.monsters import FORFEIT

_MONSTERS_A_PAGE = 15


class RosterAction(StrEnum):
    PAGE = "monster.page"
    RELEASE = "monster.release"


@slash_command("monster create", ReplyMode.PERSONAL)
@app_commands.describe(
    name="What to call it", hp=f"Its own HP. Fights even it out. Default: {DEFAULT_HP}"
)
async def create(request: Request, name: str, hp: Range[int, 1, MAX_HP] = DEFAULT_HP) -> Reply:
    """Make a Normal monster, which becomes your active one"""
    monster = await request.write(monsters.create, name, hp)
    return monster_card(monster, f"{name_of(monster)} joins you", colour=GREEN)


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
async def list_monsters(request: Request) -> Reply:
    """All your monsters"""
    return await roster_page(request, request.actor.user_id, 0)


@control(RosterAction.PAGE)
async def roster_page(request: Request, owner_id: int, page: int) -> Reply:
    return _roster_card(await request.read(monsters.list_all, owner_id), owner_id, page)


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
    return monster_card(renamed, f"Renamed to {name_of(renamed)}", colour=GREEN)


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
    return monster_card(monster, f"{name_of(monster)} is now active", colour=GREEN)


def _roster_card(monsters: list[OwnedMonster], owner_id: int, number: int) -> Reply:
    if not monsters:
        embed = notice(f"{mention(owner_id)} has no monster yet.").embed
        return Reply(embed, [[catch_button("Catch one")]])
    ranked = sorted(monsters, key=lambda monster: (not monster.is_active, -monster.exp))
    page = page_of(ranked, number, _MONSTERS_A_PAGE)
    embed = card(
        counted(len(monsters), "monster"),
        f"Trained by {mention(owner_id)}",
        *map(_roster_line, page.items),
        footer=[str(page)],
    )
    rows = [
        [menu("Open a monster's card", list(map(monster_option, page.items)), SharedAction.SHOW)],
        pager(page.number, page.count, RosterAction.PAGE, owner_id),
    ]
    return Reply(embed, rows, thumbnail=thumbnail(ranked[0].look))


def _ask_before_release(monster: OwnedMonster, forfeits_exp: bool) -> Reply:
    embed = card(
        f"Release {name_of(monster)}?",
        f"It is level {monster.level:,}, and leaves for good with its attacks and exp.",
        f"⚠️ **{FORFEIT}**" if forfeits_exp else "",
        colour=AMBER,
    )
    buttons = confirmation("Release", RosterAction.RELEASE, monster.id, int(forfeits_exp))
    return Reply(embed, [buttons], thumbnail=thumbnail(monster.look))


def _released_card(monster: OwnedMonster, successor: OwnedMonster | None) -> Reply:
    news = f"**{name_of(monster)}** was released."
    if successor:
        return notice(f"{news} **{name_of(successor)}** is now active.")
    return Reply(notice(news).embed, [[catch_button("Catch another")]])


def _roster_line(monster: OwnedMonster) -> str:
    icons = "".join(map(type_icon, monster.types))
    parts = [f"{icons} **{name_of(monster)}**", f"level\u00a0{monster.level:,}"]
    if monster.is_active:
        parts.append("⭐\u00a0active")
    if monster.can_evolve:
        parts.append("can\u00a0evolve")
    return " · ".join(parts)
