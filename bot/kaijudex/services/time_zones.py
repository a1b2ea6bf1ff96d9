"""Finds the time zone that someone means by its name, its city, a country or an offset.

Other towns are not known, since many share a name. A name that fits several clocks is refused.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from kaijudex.language import ENGLISH, _, babel_locale, current_language, languages
from kaijudex.rules.names import DETAIL_SEPARATOR, MAX_NAME_LENGTH, lookup_key
from kaijudex.rules.settings import clock_of
from kaijudex.wording.settings import zone_name
from kaijudex.wording.unknown_names import TIME_ZONE

# These zones are suggested first. As zones, EST and MST have no summer time, but people mean it.
_ABBREVIATIONS = {
    "UTC": "GMT",
    "America/New_York": "ET, EST, EDT, Eastern, Eastern Time",
    "America/Chicago": "CT, CST, CDT, Central, Central Time",
    "America/Denver": "MT, MST, MDT, Mountain, Mountain Time",
    "America/Los_Angeles": "PT, PST, PDT, Pacific, Pacific Time",
    "America/Anchorage": "AKST, AKDT, Alaska",
    "Pacific/Honolulu": "HST, Hawaii",
    "America/Sao_Paulo": "BRT",
    "Europe/London": "BST",
    "Europe/Lisbon": "WET, WEST",
    "Europe/Berlin": "CET, CEST",
    "Europe/Athens": "EET, EEST",
    "Europe/Moscow": "MSK",
    "Africa/Lagos": "WAT",
    "Africa/Johannesburg": "SAST",
    "Africa/Nairobi": "EAT",
    "Asia/Kolkata": "IST",
    "Asia/Jakarta": "WIB",
    "Asia/Singapore": "SGT",
    "Asia/Tokyo": "JST",
    "Asia/Seoul": "KST",
    "Australia/Sydney": "AET, AEST, AEDT",
    "Pacific/Auckland": "NZST, NZDT",
    "Australia/Adelaide": "ACST, ACDT",
    "Australia/Perth": "AWST",
    "Asia/Kuala_Lumpur": "MYT",
    "Asia/Hong_Kong": "HKT",
    "Asia/Manila": "PHT",
    "Asia/Karachi": "PKT",
    "Asia/Jerusalem": "IST, IDT",
    "Europe/Dublin": "IST",
}
_SHORT_COUNTRY_NAMES = {"US": "US, USA", "GB": "UK, England, Scotland, Wales", "AE": "UAE"}
# A country's name means its mainland's time, although an island or an outpost keeps another.
_OUTLYING = """
    Atlantic/Canary Atlantic/Azores Pacific/Easter Pacific/Galapagos Pacific/Chatham Asia/Urumqi
    Europe/Simferopol
"""
_OFFSET = re.compile(r"(?:utc|gmt)?([-+−–])(\d\d?)(?:[:.h]?([0-5]\d))?", re.IGNORECASE)
_ZONE_OF_A_CITY = re.compile("(?:Africa|America|Asia|Atlantic|Europe|Indian|Pacific)/")
_NEAR_ENOUGH = 92


class _Place(NamedTuple):
    name: str
    zones: list[str]


def find(typed: str, now: datetime) -> str:
    """Finds the one zone that was meant. None, or several, is refused with suggestions."""
    readings = (_meant(typed, language).zones for language in [current_language(), *languages()])
    if len(zones := next(filter(None, readings), [])) == 1:
        return zones[0]
    matches, near_misses = (
        [_label(zone, "", now) for zone in some] for some in (zones, suggest(typed, now, 3))
    )
    raise TIME_ZONE.refusal(typed, matches, near_misses)


def suggest(typed: str, now: datetime, most: int) -> dict[str, str]:
    """Lists zones for what has been typed so far, each with a label that `find` also takes."""
    found: dict[str, str] = {}
    usual = [_Place("", [zone]) for zone in _ABBREVIATIONS]
    for name, zones in _fitting(typed) if typed.strip() else usual:
        for zone in _one_for_each_clock(zones):
            found.setdefault(zone, _label(zone, name, now))
            if len(found) == most:
                return found
    return found


def _label(zone: str, place: str, now: datetime) -> str:
    """Words a choice as `Asia/Tokyo · Japan · now 21:00`. Discord may send that as its value."""
    time = _("now {time}", time=now.astimezone(clock_of(zone)).strftime("%H:%M"))
    adds_nothing = lookup_key(place) in lookup_key(zone)
    return DETAIL_SEPARATOR.join([zone_name(zone), *([] if adds_nothing else [place]), time])


def _fitting(typed: str) -> list[_Place]:
    """Lists the place with that name, then those that start with it, or else near misses."""
    from rapidfuzz import fuzz, process  # Imported late: most commands never suggest.

    exact, places = _meant(typed, current_language()), _places(current_language())
    if not (wanted := lookup_key(_name_in(typed))) or any(map(str.isdigit, wanted)):
        return [exact]
    keys = [key for key in places if key.startswith(wanted)]
    keys += [key for key, place in places.items() if place.name.casefold().endswith(f" {wanted}")]
    if not keys:
        near = process.extract(wanted, places.keys(), scorer=fuzz.ratio, score_cutoff=_NEAR_ENOUGH)
        keys = [key for key, *_ in near]
    return [exact, *(places[key] for key in keys)]


def _name_in(typed: str) -> str:
    """Returns the text without a label's details, and with full-width letters made plain."""
    plain = unicodedata.normalize("NFKC", typed[:MAX_NAME_LENGTH])
    return plain.partition(DETAIL_SEPARATOR)[0].strip()


def _meant(typed: str, language: str) -> _Place:
    """Finds what the text names exactly, with a zone for each different clock there."""
    typed = _name_in(typed)
    if offset := _OFFSET.fullmatch(typed.replace(" ", "")):
        sign, hours, minutes = offset.groups()
        size = timedelta(hours=int(hours), minutes=int(minutes or 0))
        return _Place("", _zones_at(size if sign == "+" else -size))
    if "/" in typed and (zone := all_zones().get(typed.casefold())):  # A lookup key loses a minus.
        return _Place("", [zone])
    name, zones = _places(language).get(lookup_key(typed), ("", []))
    return _Place(name, _one_for_each_clock(zones))


def _zones_at(offset: timedelta) -> list[str]:
    hours, minutes = divmod(offset, timedelta(hours=1))
    if minutes:
        zones = [zone for zone in _countries_by_zone() if offset in _offsets(zone)]
        return _one_for_each_clock([z for z in zones if {*_offsets(z)} == {offset}] or zones)
    name = f"Etc/GMT{-hours:+}" if hours else "UTC"  # These names have their signs reversed.
    return [name] if name.casefold() in all_zones() else []


@cache
def _places(language: str) -> dict[str, _Place]:
    """Returns every name in English and in that language, by its lookup key."""
    places: dict[str, _Place] = {}
    for name, zone in [*_local_names(language), *_local_names(ENGLISH), *_english_names()]:
        places.setdefault(lookup_key(name), _Place(name, [])).zones.append(zone)
    for zone in all_zones().values():
        if zone in _countries_by_zone() or zone.isalnum():  # The rest are found only in full.
            places.setdefault(lookup_key(zone), _Place(zone, [zone]))
    return places


def _local_names(language: str) -> Iterator[tuple[str, str]]:
    """Returns each zone's country and city, as Babel has them in that language."""
    from babel.core import Locale, get_global  # Imported late: a locale takes 2 MiB.

    locale, aliases = Locale.parse(babel_locale(language)), get_global("zone_aliases")
    for zone, country in _countries_by_zone().items():
        if zone not in _OUTLYING.split() and country in locale.territories:
            yield locale.territories[country], zone
        if city := locale.time_zones.get(aliases.get(zone, zone), {}).get("city"):
            yield city, zone


def _english_names() -> Iterator[tuple[str, str]]:
    """Abbreviations, and the cities that zones are named after, or once were."""
    countries = _countries_by_zone()
    short = {z: _SHORT_COUNTRY_NAMES[c] for z, c in countries.items() if c in _SHORT_COUNTRY_NAMES}
    for zone, names in [*_ABBREVIATIONS.items(), *short.items()]:
        yield from ((name, zone) for name in names.split(", "))
    for zone in [*countries, *filter(_ZONE_OF_A_CITY.match, all_zones().values())]:
        yield zone.rpartition("/")[2].replace("_", " "), zone


@cache
def all_zones() -> dict[str, str]:
    """Returns the name of each zone, by the same in lower case."""
    zones = files("tzdata").joinpath("zones").read_text("utf-8").split()
    return {zone.casefold(): zone for zone in sorted(zones) if zone != "Factory"}


@cache
def _countries_by_zone() -> dict[str, str]:
    """Returns the code of each zone's country. The best-known zones come first."""
    lines = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return {row[2]: row[0] for row in sorted(rows, key=lambda row: row[2] not in _ABBREVIATIONS)}


def _offsets(zone: str) -> tuple[timedelta | None, ...]:
    """Returns the zone's offsets next January and July."""
    year = datetime.now(UTC).year + 1
    return tuple(clock_of(zone).utcoffset(datetime(year, m, 15, tzinfo=UTC)) for m in (1, 7))


def _one_for_each_clock(zones: Iterable[str]) -> list[str]:
    """Returns the first of those that keep the same time."""
    first: dict[object, str] = {}
    for zone in zones:
        first.setdefault(_offsets(zone), zone)
    return list(first.values())
