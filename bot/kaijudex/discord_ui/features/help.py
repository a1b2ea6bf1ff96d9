"""/help"""

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, slash_command
from kaijudex.discord_ui.framework.text import command
from kaijudex.discord_ui.shared.buttons import catch_button, every_day_button, today_button
from kaijudex.discord_ui.shared.cards import add_list, card
from kaijudex.language import _, lazy, lazy_pgettext, pgettext
from kaijudex.services import settings

_SECTIONS = {
    lazy_pgettext("heading", "Start here"): {
        "battle": lazy("your list against Godzilla"),
        "pokedex continent": lazy("who lives where"),
        "monster learn": lazy("teach an attack"),
    },
    lazy_pgettext("heading", "Play"): {
        "today": lazy("what is left, and sightings to name"),
        "catch": lazy("a monster, a few each day"),
        "monster fight": lazy("spar, or challenge"),
        "invasion show": lazy("hold the line together"),
        "monster list": lazy("yours, to evolve or trade"),
        "leaderboard": lazy("who leads"),
    },
    lazy_pgettext("heading", "Look back"): {
        "history list": lazy("past battles and fights"),
        "privacy export": lazy("your own data"),
    },
}
_FOR_MANAGERS = {
    lazy_pgettext("heading", "For managers"): {
        "manage settings": lazy("daily invasions and sightings"),
        "pokedex import": lazy("your own world"),
        "pokedex edit": lazy("change or add a species"),
        "manage give": lazy("reward a member"),
        "manage rename": lazy("replace an offensive name"),
        "manage block": lazy("bar a member"),
        "manage reset": lazy("start a member afresh"),
        "history delete": lazy("remove any entry"),
    },
}


@slash_command("help", ReplyMode.PRIVATE)
async def help(request: Request) -> Reply:
    """What Kaijudex can do"""
    sections = _SECTIONS | _FOR_MANAGERS if request.actor.is_manager else _SECTIONS
    embed = card("Kaijudex", _("Catch monsters, train them, and hold off the space monsters."))
    for name, uses in sections.items():
        add_list(embed, name(), [f"{command(typed)} {use()}" for typed, use in uses.items()])
    buttons = [catch_button(pgettext("button", "Catch a monster")), today_button()]
    if request.actor.is_manager and not (await request.read(settings.show)).settings.daily:
        buttons.append(every_day_button())
    return Reply(embed, [buttons])
