"""/monster and /catch: the roster."""

from discord import app_commands
from discord.app_commands import Range

from kaijudex.discord_ui.actions.monster import MonsterAction
from kaijudex.discord_ui.commands.monster import suggestions
from kaijudex.discord_ui.commands.pokedex.suggestions import continents
from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered
from kaijudex.discord_ui.framework.text import plain
from kaijudex.discord_ui.screens.monster import roster as screens
from kaijudex.rules.monster import DEFAULT_HP
from kaijudex.services import catching, monsters
from kaijudex.services.monsters import MAX_HP

_YOURS = "One of your monsters"
_YOURS_OR_ACTIVE = "One of your monsters. Default: the active one"


@app_commands.command()
@app_commands.describe(attack="The attack, such as slash", monster=_YOURS_OR_ACTIVE)
@app_commands.autocomplete(attack=suggestions.attacks, monster=suggestions.own_monsters)
@answered()
async def learn(request: Request, attack: str, monster: str | None = None) -> Reply:
    """Teach an attack. With four known, the weakest is dropped"""
    return screens.lesson(await request.write(monsters.learn, attack, monster))


@app_commands.command()
@app_commands.describe(attack="The attack to forget", monster=_YOURS_OR_ACTIVE)
@app_commands.autocomplete(attack=suggestions.known_attacks, monster=suggestions.own_monsters)
@answered()
async def forget(request: Request, attack: str, monster: str | None = None) -> Reply:
    """Forget an attack"""
    return screens.lesson(await request.write(monsters.forget, attack, monster))


@app_commands.command()
@app_commands.describe(name="What to call it", hp=f"Its HP. Default: {DEFAULT_HP}")
@answered()
async def create(request: Request, name: str, hp: Range[int, 1, MAX_HP] = DEFAULT_HP) -> Reply:
    """Make a Normal monster, which becomes your active one"""
    monster = await request.write(monsters.create, name, hp)
    return screens.sheet(monster, f"{plain(monster.name)} joins you")


@app_commands.command()
@app_commands.describe(monster=_YOURS_OR_ACTIVE)
@app_commands.autocomplete(monster=suggestions.own_monsters)
@answered()
async def show(request: Request, monster: str | None = None) -> Reply:
    """A monster's type, HP, exp and attacks"""
    return screens.sheet(await request.read(monsters.show, monster))


@app_commands.command(name="list")
@answered()
async def list_monsters(request: Request) -> Reply:
    """All your monsters"""
    return await roster_page(request, request.actor.user_id, 0)


async def roster_page(request: Request, owner_id: int, page: int) -> Reply:
    return screens.roster(await request.about(owner_id).read(monsters.list_all), owner_id, page)


@app_commands.command()
@app_commands.describe(monster=_YOURS)
@app_commands.autocomplete(monster=suggestions.own_monsters)
@answered()
async def select(request: Request, monster: str) -> Reply:
    """Choose the monster that learns and fights by default"""
    chosen = await request.write(monsters.select, monster)
    return screens.sheet(chosen, f"{plain(chosen.name)} is now active")


@app_commands.command()
@app_commands.describe(monster=_YOURS, name="Its new name")
@app_commands.autocomplete(monster=suggestions.own_monsters)
@answered()
async def rename(request: Request, monster: str, name: str) -> Reply:
    """Give a monster a new name"""
    renamed = await request.write(monsters.rename, monster, name)
    return screens.sheet(renamed, f"Renamed to {plain(renamed.name)}")


@app_commands.command()
@app_commands.describe(monster=_YOURS)
@app_commands.autocomplete(monster=suggestions.own_monsters)
@answered(ReplyMode.PRIVATE)
async def release(request: Request, monster: str) -> Reply:
    """Let a monster go for good. Asks first"""
    return screens.confirm_release(await request.read(monsters.show, monster))


async def confirm_release(request: Request, monster_id: int) -> Reply:
    return screens.released(*await request.write(monsters.release, monster_id))


@app_commands.command()
@answered()
async def attacks(request: Request) -> Reply:
    """Every attack, its damage and what it works against"""
    return screens.attack_table()


@app_commands.command()
@app_commands.describe(continent="Where to look")
@app_commands.autocomplete(continent=continents)
@answered()
async def catch(request: Request, continent: str) -> Reply:
    """Catch one of the Pokémon that live on a continent. Three a day"""
    return screens.catch(await request.write(catching.catch, continent))


COMMANDS: list[SlashCommand] = [
    learn,
    forget,
    create,
    show,
    list_monsters,
    select,
    rename,
    release,
    attacks,
]
CONTROLS = [
    Control(MonsterAction.ROSTER_PAGE, roster_page),
    Control(MonsterAction.RELEASE, confirm_release),
]
