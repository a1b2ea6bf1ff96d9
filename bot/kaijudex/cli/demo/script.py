"""What the demo shows."""

from simcord import ResponseMessage

from kaijudex.cli.demo.conversation import Player, labels, say
from kaijudex.resources import DATA


async def play(manager: Player, member: Player) -> None:
    for sample in ("monsters1.txt", "monsters2.txt"):
        await member.runs("battle", file=(sample, (DATA / sample).read_bytes()))
    await member.runs("pokedex continent", name="Asia")
    await member.runs("monster learn", attack="slash")

    await manager.runs("catch", continent="Asia")
    board = await manager.runs("invasion start")
    for player in (manager, member):
        if labels(board):
            await _defend(player, board)
    say("board", "now shows")
    member.reads(board)
    await member.runs("leaderboard")
    print("\nTry it yourself with `make browser`, which runs `kaijudex demo --browser`.")


async def _defend(player: Player, board: ResponseMessage) -> None:
    """Send monsters and strike with the top button, until nothing is left to do."""
    panel = await player.presses(board, "Defend")
    panel = await player.presses(panel, labels(panel)[0])
    while (buttons := labels(panel)) and buttons[0] != "Refresh":
        panel = await player.presses_briefly(panel, buttons[0])
