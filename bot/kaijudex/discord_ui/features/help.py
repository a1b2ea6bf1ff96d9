"""/help, and the Cancel button of every question."""

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.text import command
from kaijudex.discord_ui.shared.buttons import SharedAction, cancelled, catch_button
from kaijudex.discord_ui.shared.cards import add_list, card
from kaijudex.services import admission

_SECTIONS = {
    "Start here": {
        "battle": "your list against Godzilla",
        "pokedex continent": "who lives where",
        "monster learn": "teach an attack",
    },
    "Play": {
        "catch": "a Pokémon, a few each day",
        "monster fight": "spar, or challenge",
        "invasion show": "hold the line together",
        "monster list": "yours, to evolve or trade",
        "leaderboard": "who leads",
    },
    "Look back": {
        "history list": "past battles and fights",
        "privacy export": "your own data",
    },
}
_FOR_MANAGERS = {
    "manage settings": "daily invasions",
    "pokedex import": "your own world",
    "pokedex edit": "change or add a species",
    "manage rename": "replace an offensive name",
    "manage block": "bar a member",
    "manage reset": "start a member afresh",
    "history delete": "remove any entry",
}


@slash_command("help", ReplyMode.PRIVATE)
async def help(request: Request) -> Reply:
    """What Kaijudex can do"""
    sections = _SECTIONS | ({"For managers": _FOR_MANAGERS} if request.actor.is_manager else {})
    embed = card("Kaijudex", "Catch monsters, train them, and hold off the space monsters.")
    for name, uses in sections.items():
        add_list(embed, name, [f"{command(typed)} {use}" for typed, use in uses.items()])
    return Reply(embed, [[catch_button("Catch a monster")]])


@control(SharedAction.CANCEL)
async def cancel(request: Request) -> Reply:
    await request.read(admission.admit, even_if_blocked=True)
    return cancelled()
