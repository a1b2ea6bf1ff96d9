"""Finds the time zone that someone means by an offset, an abbreviation, a country or a city."""

import re
from datetime import timedelta

from kaijudex.rules.name_search import DETAIL_SEPARATOR, loose
from kaijudex.rules.names import MAX_NAME_LENGTH
from kaijudex.services.manage.time_zone_names import all_zones, zones_at_offset, zones_by_name
from kaijudex.wording.unknown_names import TIME_ZONE

_OFFSET = re.compile(r"(?:utc|gmt)?([-+−–])(\d\d?)(?:[:.h]?(\d\d))?", re.IGNORECASE)
_NEAR_ENOUGH = 92


def find(typed: str) -> str:
    """The one zone that was meant. None, or several, is refused with suggestions."""
    if len(zones := _meant(typed)) == 1:
        return zones[0]
    raise TIME_ZONE.refusal(typed, zones, list(suggest(typed, most=3)))


def suggest(typed: str, most: int) -> dict[str, str]:
    """Zones for what has been typed so far, each with the name that fits."""
    from rapidfuzz import fuzz, process  # Imported late: most commands never suggest.

    typed, places = _without_details(typed), zones_by_name()
    if zones := _meant(typed):
        place = places.get(loose(typed))
        return dict.fromkeys(zones[:most], place.name if place and place.zones == zones else "")
    if not (wanted := loose(typed)) or any(map(str.isdigit, wanted)):
        return {}
    keys = [key for key in places if key.startswith(wanted)]
    keys += [key for key, place in places.items() if place.name.casefold().endswith(f" {wanted}")]
    if not keys:
        near = process.extract(wanted, places.keys(), scorer=fuzz.ratio, score_cutoff=_NEAR_ENOUGH)
        keys = [key for key, _, _ in near]
    found: dict[str, str] = {}
    for key in keys:
        for zone in places[key].zones:
            found.setdefault(zone, places[key].name)
    return dict(list(found.items())[:most])


def _without_details(typed: str) -> str:
    return typed[:MAX_NAME_LENGTH].partition(DETAIL_SEPARATOR)[0].strip()


def _meant(typed: str) -> list[str]:
    typed = _without_details(typed)
    if offset := _OFFSET.fullmatch(typed.replace(" ", "")):
        sign, hours, minutes = offset.groups()
        size = timedelta(hours=int(hours), minutes=int(minutes or 0))
        return zones_at_offset(size if sign == "+" else -size)
    if "/" in typed and (zone := all_zones().get(typed.casefold())):  # A loose match loses a minus.
        return [zone]
    place = zones_by_name().get(loose(typed))
    return place.zones if place else []
