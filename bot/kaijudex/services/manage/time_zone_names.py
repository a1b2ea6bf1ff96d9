"""The names that people give to time zones.

They come from tzdata, from the Unicode CLDR through Babel, and from airportsdata, which knows the
cities that no zone is named after.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

import airportsdata

from kaijudex.rules.name_search import loose

# Some systems list these beside the real zones.
_NOT_TIME_ZONES = {"Factory", "localtime"}
# tzdata has no letters for Singapore's or Brazil's time. The CLDR has, in their own locales.
_ABBREVIATING_LOCALES = ("en", "en_SG", "pt")


class NamedZones(NamedTuple):
    """A name, and the zones that it may mean."""

    name: str
    zones: list[str]
    """One for each different clock there, the likeliest first."""


def zones_at_offset(offset: timedelta) -> list[str]:
    hours, minutes = divmod(offset, timedelta(hours=1))
    if minutes:
        zones = [zone for zone in _main_zones() if offset in _clock(zone)]
        return _distinct([zone for zone in zones if not _has_summer_time(zone)] or zones)
    name = f"Etc/GMT{-hours:+}" if hours else "UTC"  # These names have their signs reversed.
    return [name] if name.casefold() in all_zones() else []


@cache
def zones_by_name() -> dict[str, NamedZones]:
    """Where a name is of several kinds, the first kind counts: Georgia is the country."""
    zones = [zone for zone in all_zones().values() if not re.search(r"[-+]\d", zone)]
    kinds: list[Iterable[tuple[str, str]]] = [
        # As zones, EST and MST have no summer time. People mean New York and Denver.
        ((z, z) for z in zones if "/" in z or z in ("UTC", "GMT") or _has_summer_time(z)),
        _names_of_times(),
        _preferring_summer_time(_abbreviations()),
        _countries(),
        ((_city_of(zone), zone) for _, zone in _zone_table("zone.tab")),
        _airport_cities(),
        ((airport["subd"], airport["tz"]) for airport in _airports()),
        ((_city_of(zone), zone) for zone in zones),
    ]
    places: dict[str, NamedZones] = {}
    for kind in kinds:
        of_kind: dict[str, NamedZones] = {}
        for (name, zone), _ in Counter(kind).most_common():
            of_kind.setdefault(loose(name), NamedZones(name, [])).zones.append(zone)
        for key, (name, found) in of_kind.items():
            if key and key not in places:
                places[key] = NamedZones(name, _distinct(found) if found[1:] else found)
    return places


def _names_of_times() -> Iterator[tuple[str, str]]:
    """Such as `Pacific Time`, `Pacific` and `PT`."""
    from babel.core import Locale, get_global

    aliases = get_global("zone_aliases")
    times = {aliases.get(zone, zone): time for zone, time in get_global("meta_zones").items()}
    changing = {times.get(zone) for zone in _main_zones() if _has_summer_time(zone)}
    for zone in _main_zones():
        if times.get(zone) in changing and not _has_summer_time(zone):
            continue  # Such as Vancouver, which the CLDR may still count as Pacific Time.
        names = [*Locale("en").meta_zones.get(times.get(zone), {}).get("long", {}).values()]
        for locale in map(Locale.parse, _ABBREVIATING_LOCALES):
            names += locale.meta_zones.get(times.get(zone), {}).get("short", {}).values()
        if ("US", zone) in _zone_table("zone.tab"):
            names += [name.removesuffix(" Time") for name in names]
        yield from ((name, zone) for name in names if name.isascii())


def _abbreviations() -> Iterator[tuple[str, str]]:
    for zone in _main_zones():
        names = (moment.tzname() or "" for moment in _winter_and_summer(zone))
        yield from ((name, zone) for name in dict.fromkeys(names) if name.isalpha())


def _preferring_summer_time(names: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """EST is New York, and not Jamaica. IST stays open, since its countries differ in winter."""
    pairs = list(dict.fromkeys(names))
    changing = {(name, min(_clock(zone))) for name, zone in pairs if _has_summer_time(zone)}
    return [
        (name, zone)
        for name, zone in pairs
        if _has_summer_time(zone) or (name, min(_clock(zone))) not in changing
    ]


def _countries() -> Iterator[tuple[str, str]]:
    from babel.core import Locale, get_global

    names = [(name, code) for code, name in Locale("en").territories.items()]
    names += [(alias, codes[0]) for alias, codes in get_global("territory_aliases").items()]
    for country, zone in _zone_table("zone.tab"):
        yield from ((name, zone) for name, code in names if code == country and not name.isdigit())


@cache
def _airports() -> list[airportsdata.Airport]:
    return [a for a in airportsdata.load("IATA").values() if a["tz"].casefold() in all_zones()]


def _airport_cities() -> Iterator[tuple[str, str]]:
    for airport in _airports():
        # The United States lists its airfields, whose towns would hide Naples and Venice.
        if airport["country"] != "US" or re.search("International|Interc|Intc", airport["name"]):
            yield airport["city"], airport["tz"]
            yield re.sub(" (International )?Airport$", "", airport["name"]), airport["tz"]


def _city_of(zone: str) -> str:
    return zone.rpartition("/")[2].replace("_", " ")


@cache
def all_zones() -> dict[str, str]:
    return {zone.casefold(): zone for zone in sorted(available_timezones() - _NOT_TIME_ZONES)}


def _main_zones() -> list[str]:
    """The most populous of all that keep the same time from now on."""
    return [zone for _, zone in _zone_table("zonenow.tab")]


@cache
def _zone_table(name: str) -> list[tuple[str, str]]:
    """Country and zone. Those with the most airports come first."""
    lines = files("tzdata").joinpath("zoneinfo", name).read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    airports = Counter(airport["tz"] for airport in _airports())
    return sorted(((row[0], row[2]) for row in rows), key=lambda row: -airports[row[1]])


def _winter_and_summer(zone: str) -> list[datetime]:
    next_year = datetime.now(UTC).year + 1
    return [datetime(next_year, month, 15, tzinfo=ZoneInfo(zone)) for month in (1, 7)]


@cache
def _clock(zone: str) -> tuple[timedelta, ...]:
    return tuple(moment.utcoffset() or timedelta() for moment in _winter_and_summer(zone))


def _has_summer_time(zone: str) -> bool:
    return len(set(_clock(zone))) > 1


def _distinct(zones: list[str]) -> list[str]:
    """The first of those that keep the same time."""
    first = {_clock(zone): zone for zone in reversed(zones)}
    return sorted(first.values(), key=zones.index)
