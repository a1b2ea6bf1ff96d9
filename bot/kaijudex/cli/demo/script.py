"""What the demo shows: the three commands that the bot is for, then a turn in the sample world."""

from simcord import ResponseMessage

from kaijudex.cli.demo.conversation import Player, first_line, labels, say
from kaijudex.discord_ui.features.invasion.ids import InvasionAction
from kaijudex.discord_ui.features.invasion.live_board import SECONDS_BETWEEN_EDITS
from kaijudex.resources import DATA

WORLD = DATA / "lantern-isles.zip"


async def play(manager: Player, member: Player) -> None:
    for sample in ("monsters1.txt", "monsters2.txt"):
        await member.runs("battle", file=(sample, (DATA / sample).read_bytes()))
    await member.runs("pokedex continent", name="Asia")
    await member.runs("monster learn", attack="slash")

    preview = await manager.runs("pokedex import", file=(WORLD.name, WORLD.read_bytes()))
    say(manager.member.name, "presses [Import]")
    await manager.presses(preview, "Import")
    await manager.runs("catch", continent="Lighthouse Rock")
    board = await manager.runs("invasion start")
    for player in (manager, member):
        if labels(board, InvasionAction.DEFEND):
            await _defend(player, board)
    say("board", "now shows")
    member.reads(board)


async def _defend(player: Player, board: ResponseMessage) -> None:
    """Send monsters and strike with the top button. Only a finishing blow is printed."""
    say(player.member.name, "presses [Defend], sends monsters and strikes")
    panel = await player.presses(board, "Defend")
    while buttons := labels(panel, InvasionAction.STRIKE, InvasionAction.SEND):
        panel = await player.presses(panel, buttons[0])
        if "defeats" in (news := first_line(panel)):
            print(f"  │ {news}")
    await player.env.advance_time(SECONDS_BETWEEN_EDITS)
