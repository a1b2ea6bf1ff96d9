"""A species, a type, and the answers about several species."""

from collections.abc import Mapping
from dataclasses import replace

from kaijudex.discord_ui.features.pokedex.ids import PokedexAction
from kaijudex.discord_ui.features.pokedex.parts import progress, summary, ticked
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import Button, pager
from kaijudex.discord_ui.framework.reply import File
from kaijudex.discord_ui.framework.text import (
    DESCRIPTION,
    GAP,
    clip,
    command,
    fit,
    length,
    mention,
    plain,
)
from kaijudex.discord_ui.shared.buttons import catch_button
from kaijudex.discord_ui.shared.cards import (
    SHORT_NAME,
    add_list,
    brief,
    card,
    counts,
    page_label,
    short,
    type_label,
)
from kaijudex.discord_ui.shared.portraits import thumbnail
from kaijudex.language import _, format_number, ngettext, pgettext
from kaijudex.rules.elements import attacks_that_hurt
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.monster import attack_title
from kaijudex.rules.names import identity
from kaijudex.rules.shortest_route import Route
from kaijudex.rules.species import MAX_DESCRIPTION_LENGTH, capitalised
from kaijudex.services.pokedex.counts_and_routes import Wanted
from kaijudex.services.pokedex.lookups import Profile, TypePage
from kaijudex.wording.pokedex import repeats_note, route_headline, route_report, route_scope
from kaijudex.wording.types import rarity_name


def pokemon(profile: Profile, member_id: int) -> Reply:
    species = profile.species
    embed = card(
        plain(species.shown_name),
        f"{type_label(*species.types)} · {rarity_name(species.rarity)}",
        _("👾 It invades this server, and can be caught too.") if species.invader else "",
        _("✅ Caught by {member}", member=mention(member_id)) if profile.is_caught else "",
        GAP if species.description else "",
        plain(species.shown_description, 2 * MAX_DESCRIPTION_LENGTH),
    )
    if len(profile.line) > 1:
        stages = [" / ".join(map(brief, names)) for names in profile.line]
        stages[profile.place_in_line] = f"**{stages[profile.place_in_line]}**"
        add_list(embed, _("Evolution"), stages, " → ")
    add_list(embed, pgettext("heading", "Weak to"), _weaknesses(profile))
    best_first = sorted(profile.odds, key=lambda name: -profile.odds[name])
    odds = [f"{short(name)} · {_chance(profile.odds[name])}" for name in best_first]
    add_list(embed, pgettext("heading", "Lives in"), odds)
    return Reply(embed, [[_catch_in(best_first[0])]], thumbnail=thumbnail(profile.look))


def of_type(page: TypePage, member_id: int) -> Reply:
    type, paging = page.type, page.paging
    second = (
        ngettext("{count} more as second type", "{count} more as second type", type.second_total)
        if type.second_total
        else ""
    )
    most = fit(counts(page.continents, short), 400, ", ")
    lines = [
        summary(type.total, second),
        _("Most are in: {continents}", continents=most) if type.total else "",
        progress(page.caught_here, type.members, member_id),
    ]
    for position, (entry, homes) in enumerate(page.members, paging.start):
        if position in (paging.start, type.total):
            lines += [GAP, _("**As their second type**")] if position >= type.total else [GAP]
        where = fit(list(map(short, homes)), 88, ", ")
        lines.append(f"**{ticked(entry, page.caught)}** · {where}")
    embed = card(type_label(type.name), *lines, footer=[page_label(paging)])
    state = (member_id, fingerprint(type.name))
    pages = pager(paging.number, paging.pages, PokedexAction.TYPE_PAGE, *state)
    richest = next(iter(page.continents), page.members[0][1][0])
    return Reply(embed, [[_catch_in(richest), *pages]])


def type_counts(types: Mapping[str, int], repeated: list[str]) -> Reply:
    lines = [f"{type_label(type)} · **{format_number(count)}**" for type, count in types.items()]
    if repeated:
        lines += [GAP, repeats_note([*map(brief, repeated)])]
    title = ngettext(
        "Types among {count} species", "Types among {count} species", sum(types.values())
    )
    hint = _("Plan the trip with {command}.", command=command("pokedex route"))
    return Reply(card(title, *lines, GAP, hint))


def route(wanted: Wanted, plan: Route, member_id: int) -> Reply:
    stops = {
        capitalised(stop): sorted((wanted.shown_names[name] for name in names), key=identity)
        for stop, names in plan.stops.items()
    }
    title, lead, first = route_headline(plan), [], next(iter(plan.stops))
    if wanted.uncaught:
        first, odds = next(iter(wanted.odds.items()))
        scope = route_scope(len(wanted.homes), wanted.uncaught, mention(member_id))
        lead = [GAP, f"**{title}**", scope, GAP]
        title = _("Visit {continent} next", continent=short(first))
        if len(wanted.homes) == wanted.uncaught:  # Or the odds would leave some out.
            percent = max(round(100 * odds), 1)
            lead.insert(0, _("The chance of a new species there is {percent}%.", percent=percent))
    lines, files = _stops(stops, 2 * DESCRIPTION), []
    if length("\n".join(lead + lines)) > DESCRIPTION:
        lines = _stops(stops, max(DESCRIPTION // len(stops) - 200, 100))
        files = [File("route.txt", route_report(replace(plan, stops=stops)).encode())]
    embed = card(title, *lead, *lines)
    return Reply(embed, [[_catch_in(first)]], files)


def export(file: bytes) -> Reply:
    hint = _(
        "A manager can change it in a spreadsheet, then use {command}.",
        command=command("pokedex import"),
    )
    return Reply(card(_("This server's Pokédex"), hint), files=[File("pokedex.csv", file)])


def export_with_art(file: bytes) -> Reply:
    hint = _("Any server gets this world with {command}.", command=command("pokedex import"))
    return Reply(card(_("This server's Pokédex"), hint), files=[File("pokedex.zip", file)])


def _stops(stops: Mapping[str, list[str]], room: int) -> list[str]:
    return [
        f"📍 **{short(stop)}** · {format_number(len(names))}\n"
        + fit([*map(brief, names)], room, ", ")
        for stop, names in stops.items()
    ]


def _weaknesses(profile: Profile) -> list[str]:
    edges = fit(list(map(type_label, profile.weak_to)), 800, ", ")
    attacks = ", ".join(map(attack_title, attacks_that_hurt(*profile.species.types)))
    return list(
        filter(None, [edges, attacks and _("Double damage from {attacks}", attacks=attacks)])
    )


def _chance(odds: float) -> str:
    """Rounding `1 in 1.4` would mislead, so high odds are a percentage."""
    if odds >= 0.1:
        return pgettext("odds", "{percent}% of catches", percent=round(100 * odds))
    return pgettext("odds", "1 catch in {count}", count=round(1 / odds))


def _catch_in(continent: str) -> Button:
    name = clip(capitalised(continent), SHORT_NAME)
    return catch_button(pgettext("button", "Catch in {continent}", continent=name), continent)
