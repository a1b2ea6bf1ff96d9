"""The one-screen guide."""

from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.text import command
from kaijudex.discord_ui.shared.buttons import catch_button
from kaijudex.discord_ui.shared.cards import add_list, card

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
}


def guide(*, is_manager: bool) -> Reply:
    embed = card("Kaijudex", "Catch monsters, train them, and hold off the space monsters.")
    for name, uses in (_SECTIONS | ({"For managers": _FOR_MANAGERS} if is_manager else {})).items():
        add_list(embed, name, [f"{command(typed)} {use}" for typed, use in uses.items()])
    return Reply(embed, [[catch_button("Catch a monster")]])
