"""/monster create, show, list, select, rename and release."""

from discord import app_commands
from discord.app_commands import Range

from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered
from kaijudex.discord_ui.screens.monster import roster as screens
from kaijudex.discord_ui.shared import autocomplete
from kaijudex.discord_ui.shared.autocomplete import YOURS, YOURS_OR_ACTIVE
from kaijudex.discord_ui.shared.buttons import MonsterAction
from kaijudex.discord_ui.shared.monsters import monster_card
from kaijudex.rules.monster import DEFAULT_HP
from kaijudex.services import monsters
from kaijudex.services.monsters import MAX_HP


@app_commands.command()
@app_commands.describe(
    name="What to call it", hp=f"Its own HP. Fights even it out. Default: {DEFAULT_HP}"
)
@answered(ReplyMode.PERSONAL)
async def create(request: Request, name: str, hp: Range[int, 1, MAX_HP] = DEFAULT_HP) -> Reply:
    """Make a Normal monster, which becomes your active one"""
    return screens.created(await request.write(monsters.create, name, hp))


@app_commands.command()
@app_commands.describe(monster=YOURS_OR_ACTIVE)
@app_commands.autocomplete(monster=autocomplete.own_monsters)
@answered(ReplyMode.PERSONAL)
async def show(request: Request, monster: str | None = None) -> Reply:
    """A monster's level, types, HP and attacks"""
    return monster_card(await request.read(monsters.show, monster))


async def open_card(request: Request, monster_id: int) -> Reply:
    return monster_card(await request.read(monsters.show_by_id, monster_id))


@app_commands.command(name="list")
@answered(ReplyMode.PERSONAL)
async def list_monsters(request: Request) -> Reply:
    """All your monsters"""
    return await roster_page(request, request.actor.user_id, 0)


async def roster_page(request: Request, owner_id: int, page: int) -> Reply:
    return screens.roster(await request.read(monsters.list_all, owner_id), owner_id, page)


@app_commands.command()
@app_commands.describe(monster=YOURS)
@app_commands.autocomplete(monster=autocomplete.own_monsters)
@answered(ReplyMode.PERSONAL)
async def select(request: Request, monster: str) -> Reply:
    """Choose the monster that learns and fights by default"""
    return screens.selected(await request.write(monsters.select, monster))


async def make_active(request: Request, monster_id: int) -> Reply:
    return screens.selected(await request.write(monsters.select_by_id, monster_id))


@app_commands.command()
@app_commands.describe(monster=YOURS, name="Its new name")
@app_commands.autocomplete(monster=autocomplete.own_monsters)
@answered(ReplyMode.PERSONAL)
async def rename(request: Request, monster: str, name: str) -> Reply:
    """Give a monster a new name"""
    return screens.renamed(await request.write(monsters.rename, monster, name))


@app_commands.command()
@app_commands.describe(monster=YOURS)
@app_commands.autocomplete(monster=autocomplete.own_monsters)
@answered(ReplyMode.PRIVATE)
async def release(request: Request, monster: str) -> Reply:
    """Let a monster go for good. Asks first"""
    return screens.confirm_release(*await request.read(monsters.leaving, monster))


async def confirm_release(request: Request, monster_id: int, was_warned: int = 0) -> Reply:
    gone = await request.write(monsters.release, monster_id, may_forfeit=bool(was_warned))
    return screens.released(*gone)


COMMANDS: list[SlashCommand] = [create, show, list_monsters, select, rename, release]
CONTROLS = [
    Control(MonsterAction.SHOW, open_card, ReplyMode.PRIVATE),
    Control(MonsterAction.ROSTER_PAGE, roster_page),
    Control(MonsterAction.MAKE_ACTIVE, make_active, ReplyMode.PRIVATE),
    Control(MonsterAction.RELEASE, confirm_release),
]
