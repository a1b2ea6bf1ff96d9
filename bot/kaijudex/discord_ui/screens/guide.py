"""The one-screen guide."""

from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.screens.common import add_list, card

_SECTIONS = {
    "Play": [
        "`/catch` a Pokémon, three times a day",
        "`/monster learn` teaches it up to four attacks",
        "`/monster fight` spars, or challenges a member",
        "`/invasion start` brings a line to hold off together",
        "`/leaderboard` shows who leads",
    ],
    "Look up": [
        "`/pokedex world`, `continent`, `pokemon`, `type`, `count`",
        "`/pokedex route` finds where to catch them all",
        "`/monster list`, `show`, `attacks`",
    ],
    "Battle": [
        "`/battle` pits Godzilla and Mothra against your list of space monsters",
        "`/history list`, `show`, `stats`",
    ],
    "Manage": [
        "`/pokedex import`, `export`, `reset` for your own world",
        "`/privacy export`, `delete` for your own data",
    ],
}


def guide() -> Reply:
    embed = card("Kaijudex", "Catch monsters, train them and hold the line. Start with `/catch`.")
    for name, lines in _SECTIONS.items():
        add_list(embed, name, lines)
    return Reply(embed)
