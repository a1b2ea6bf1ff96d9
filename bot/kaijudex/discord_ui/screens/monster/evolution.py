"""An evolution, and the choice between several."""

from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, menu, option, pager
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.text import GAP, mention, plain
from kaijudex.discord_ui.shared.buttons import MonsterAction
from kaijudex.discord_ui.shared.cards import GREEN, SHORT_NAME, card, page_of, type_label
from kaijudex.discord_ui.shared.monsters import NEW_SPECIES, monster_card, name_of, type_names
from kaijudex.discord_ui.shared.portraits import thumbnail
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.services.evolution import Choice, Evolution


def outcome(result: Evolution | Choice) -> Reply:
    if isinstance(result, Choice):
        return ways(result, 0)
    monster = result.monster
    return monster_card(
        monster,
        f"{name_of(result.before)} evolved into {plain(monster.shown_species or '')}!",
        f"Raised by {mention(result.user_id)}.",
        NEW_SPECIES if result.is_new_species else "",
        colour=GREEN,
    )


def ways(choice: Choice, number: int) -> Reply:
    monster, page = choice.monster, page_of(choice.ways, number, MAX_OPTIONS)
    embed = card(
        f"What will {name_of(monster)} become?",
        "It keeps its exp and attacks. There is no way back.",
        GAP,
        *(f"**{plain(s.shown_name, SHORT_NAME)}** · {type_label(*s.types)}" for s in page.items),
        footer=[str(page)],
    )
    options = [
        option(way.shown_name, fingerprint(way.name), type_names(way.types)) for way in page.items
    ]
    was = fingerprint(monster.species or "")
    rows = [
        [menu("Evolve into…", options, MonsterAction.EVOLVE_INTO, monster.id, was)],
        pager(page.number, page.count, MonsterAction.EVOLUTION_PAGE, monster.id),
    ]
    return Reply(embed, rows, thumbnail=thumbnail(monster.look))
