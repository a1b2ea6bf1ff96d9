"""The Pokédex's pages."""

from collections.abc import Mapping, Sequence

from kaijudex.discord_ui.actions.pokedex import PokedexAction
from kaijudex.discord_ui.framework.controls import pager
from kaijudex.discord_ui.framework.reply import File, Reply
from kaijudex.discord_ui.framework.text import DESCRIPTION, GAP, fit, mention, plain
from kaijudex.discord_ui.screens.common import (
    SHORT_NAME,
    add_list,
    card,
    counts,
    page_of,
    type_label,
)
from kaijudex.pictures.picture import Picture
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.pokedex import Continent, PokemonType, Record
from kaijudex.rules.route import Route
from kaijudex.services.pokedex.lookups import Collection
from kaijudex.wording.reports import counted, route_headline, route_report

_POKEMON_A_PAGE = 20
_CONTINENTS_A_PAGE = 8
_CATCH = "Catch one with /catch"


def continent(place: Continent, collection: Collection, member_id: int, number: int) -> Reply:
    page = page_of(place.pokemon, number, _POKEMON_A_PAGE)
    embed = card(
        plain(place.name),
        _total(place.pokemon, collection, member_id),
        fit(counts(place.types), 800, ", "),
        GAP,
        *(f"{_name(record, collection)} · {type_label(record['type'])}" for record in page.items),
        footer=[str(page), _CATCH],
    )
    state = (member_id, fingerprint(place.name))
    return Reply(embed, [pager(page.number, page.count, PokedexAction.CONTINENT_PAGE, *state)])


def of_type(type: PokemonType, collection: Collection, member_id: int, number: int) -> Reply:
    page = page_of(type.pokemon, number, _POKEMON_A_PAGE)
    embed = card(
        type_label(type.name),
        _total(type.pokemon, collection, member_id),
        fit(counts(type.continents), 400, ", "),
        GAP,
        *(f"{_name(r, collection)} · {fit(_homes(r), 96, ', ')}" for r in page.items),
        footer=[str(page), _CATCH],
    )
    state = (member_id, fingerprint(type.name))
    return Reply(embed, [pager(page.number, page.count, PokedexAction.TYPE_PAGE, *state)])


def pokemon(record: Record, collection: Collection) -> Reply:
    is_caught = collection.has(record)
    embed = card(
        plain(record["name"]),
        type_label(record["type"]) + (" · ✅ caught" if is_caught else ""),
        footer=["See yours with /monster list" if is_caught else "Try for it with /catch"],
    )
    add_list(embed, "Lives in", _homes(record), ", ")
    return Reply(embed)


def world(
    continents: list[Continent], collection: Collection, chart: Picture, member_id: int, number: int
) -> Reply:
    page = page_of(continents, number, _CONTINENTS_A_PAGE)
    caught = f" · {mention(member_id)} has caught {len(collection.caught):,}"
    embed = card(
        "The world",
        f"**{len(collection.pokedex.records):,} Pokémon** on "
        f"{counted(len(continents), 'continent')}{caught if collection.caught else ''}",
        footer=[str(page), "Look closer with /pokedex continent"],
    )
    for place in page.items:
        progress = f" · {collection.count(place.pokemon):,} caught" if collection.caught else ""
        embed.add_field(
            name=f"{plain(place.name, SHORT_NAME)} · {place.total:,} Pokémon{progress}",
            value=fit(counts(place.types), 400, ", "),
            inline=False,
        )
    buttons = pager(page.number, page.count, PokedexAction.WORLD_PAGE, member_id)
    return Reply(embed, [buttons], image=chart, image_name="world.png")


def type_counts(types: Mapping[str, int]) -> Reply:
    lines = (f"{type_label(type)} · **{count}**" for type, count in types.items())
    title = f"Types among {sum(types.values())} Pokémon"
    return Reply(card(title, *lines, footer=["Plan the trip with /pokedex route"]))


def route(plan: Route) -> Reply:
    lines = [
        f"**{plain(stop, SHORT_NAME)}**: {', '.join(plain(name, SHORT_NAME) for name in names)}"
        for stop, names in plan.stops.items()
    ]
    is_cut = len("\n".join(lines)) > DESCRIPTION
    files = [File("route.txt", route_report(plan).encode())] if is_cut else []
    return Reply(card(route_headline(plan), *lines, footer=["Set out with /catch"]), files=files)


def export(file: bytes) -> Reply:
    embed = card("This server's Pokédex", "Edit it in a spreadsheet, then use `/pokedex import`.")
    return Reply(embed, files=[File("pokedex.csv", file)])


def _total(records: Sequence[Record], collection: Collection, member_id: int) -> str:
    caught = collection.count(records)
    progress = f" · {mention(member_id)} has caught {caught:,}" if caught else ""
    return f"**{len(records):,} Pokémon**{progress}"


def _name(record: Record, collection: Collection) -> str:
    name = plain(record["name"], SHORT_NAME)
    return f"**{name}** ✅" if collection.has(record) else name


def _homes(record: Record) -> list[str]:
    return [plain(home, SHORT_NAME) for home in record["locations"]]
