"""/monster evolve"""

from discord import app_commands

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, menu, option, pager
from kaijudex.discord_ui.framework.text import GAP, mention, plain
from kaijudex.discord_ui.shared import autocomplete, cards
from kaijudex.discord_ui.shared.autocomplete import YOURS_OR_ACTIVE
from kaijudex.discord_ui.shared.buttons import SharedAction
from kaijudex.discord_ui.shared.monsters import monster_card, name_of, new_species_line, type_names
from kaijudex.language import _
from kaijudex.rules.names import fingerprint
from kaijudex.services import evolution
from kaijudex.services.evolution import Choice, Evolution
from kaijudex.wording.monsters import offer_ended, star_row


@slash_command("monster evolve", ReplyMode.PERSONAL)
@app_commands.describe(monster=YOURS_OR_ACTIVE)
@app_commands.autocomplete(monster=autocomplete.ready_to_evolve)
async def evolve(request: Request, monster: str | None = None) -> Reply:
    """Evolve a monster whose level is high enough"""
    return _outcome_card(await request.write(evolution.evolve, monster))


@control(SharedAction.EVOLVE, ReplyMode.PERSONAL)
@control("monster.evolve_into")
async def evolve_by_id(
    request: Request, monster_id: int, was: int, into: int | None = None
) -> Reply:
    return _outcome_card(await request.write(evolution.evolve_by_id, monster_id, was, into))


@control("monster.evolution_page")
async def turn_page(request: Request, monster_id: int, page: int) -> Reply:
    return _choice_card(await request.read(evolution.choice, monster_id), page)


def _outcome_card(result: Evolution | Choice) -> Reply:
    if isinstance(result, Choice):
        return _choice_card(result, 0)
    monster = result.monster
    return monster_card(
        monster,
        _(
            "{name} evolved into {species}!",
            name=name_of(result.before),
            species=plain(monster.shown_species or ""),
        ),
        _("Raised by {member}.", member=mention(result.user_id)),
        new_species_line() if result.is_new_species else "",
        offer_ended(name_of(result.before)) if result.ends_an_offer else "",
        colour=cards.GREEN,
    )


def _choice_card(choice: Choice, number: int) -> Reply:
    monster, world = choice.monster, choice.world
    shown, page = cards.page_of(choice.ways, number, MAX_OPTIONS)
    embed = cards.card(
        _("What will {name} become?", name=name_of(monster)),
        _("It keeps its exp and attacks. There is no way back."),
        GAP,
        *(
            f"**{cards.brief(s.shown_name)}** {star_row(world.stars(s))} · "
            + cards.type_label(*world.types_of(s))
            for s in shown
        ),
        footer=[cards.page_label(page)],
    )
    options = [
        option(way.shown_name, fingerprint(way.name), type_names(way.types)) for way in shown
    ]
    was = fingerprint(monster.species or "")
    rows = [
        [menu(_("Evolve into…"), options, evolve_by_id, monster.id, was)],
        pager(page, turn_page, monster.id),
    ]
    return Reply(embed, rows, thumbnail=cards.thumbnail(monster.look))
