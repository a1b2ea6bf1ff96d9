"""Every command and control, in a language that has no Latin letter and is half as long again."""

import re
from functools import partial
from string import Formatter, ascii_letters

import pytest

from kaijudex import language
from kaijudex.discord_ui.features import CONTROLS
from kaijudex.discord_ui.framework.dispatcher import SLASH_COMMANDS
from kaijudex.language import speaking
from kaijudex.rules.battles import GUARDIANS
from kaijudex.rules.invasion.line import LENT_MONSTERS, SPACE_MONSTERS
from kaijudex.rules.names import fingerprint
from kaijudex.rules.species import BODY_NAMES
from kaijudex.storage.pokedex import bundled_species
from tests.support.club import open_club
from tests.support.data import BEATEN, NOON
from tests.support.scenes.sightings import appear
from tests.support.walk import Walk
from tests.support.zips import picture, zipped
from tools import messages

LOCALE = "bg"
CYRILLIC = str.maketrans(ascii_letters, "абцдефгхийклмнопщрстувшжызАБЦДЕФГХИЙКЛМНОПЩРСТУВШЖЫЗ")
BRACES = "{0}%s{zz}100%"
SHOWN = {"content", "title", "description", "name", "value", "text", "label", "placeholder"}
# All that this test types starts with "zz".
NOT_WORDS = re.compile(r"(?i)zz\w*|<[^<>]*>|`/[a-z ]+`|\w+\.(png|txt)|https://\S+")
NAMES = [
    *GUARDIANS,
    *LENT_MONSTERS,
    *(one.name for one in SPACE_MONSTERS),
    *(name for one in bundled_species() for name in (one.shown_name, *one.continents)),
    *("Kaijudex", "everyone", "Minilla", "Varan", "UTC", "English"),
    # A file's own words, and what is typed as in a file.
    *("name type continent evolves into rarity invader fire ice water Normal", *BODY_NAMES),
    *(option.name.replace("_", " ") for option in SLASH_COMMANDS["manage settings"].parameters),
]

# Enough of everything for a second page, and a typo to fix.
FORMS = [f"Zzform{n}" for n in range(26)]
WORLD = "\n".join(
    [
        "name,type,continent,evolves into,rarity,invader",
        f'Zzegg,fire,Zzisland,"{", ".join(FORMS)}",rare,yes',
        *(f"{name},zz{chr(97 + n) * 4},Zz{chr(97 + n) * 5}" for n, name in enumerate(FORMS)),
        *(f"Zzfish{n},water,Zzisland" for n in range(400)),
        "Zzslip,water,Zzislnad",
    ]
)
TABLE = "|zzname|zztype|zzplace|\n|-|-|-|\n|Zza|fire|Zzisland|\n|Zzb|ice||\n"
TWO_TABLES = f"{TABLE}\n{TABLE.replace('zzplace', 'zzhome')}".encode()


def pseudo(english, comments=()):
    """Between marks, which show where a message was cut short."""
    parts = Formatter().parse(english)
    text = "".join(a.translate(CYRILLIC) + (f"{{{name}}}" if name else "") for a, name, *_ in parts)
    padding = len(re.sub("{.*?}", "", english)) // 2
    if limit := re.search(r"at most (\d+) characters", " ".join(comments)):
        padding = min(padding, int(limit[1]) - len(text))
    return f"⟦{text}{'ъ' * (padding - 2)}⟧"


@pytest.fixture
async def club(sqlite_url, tmp_path, monkeypatch):
    catalogue = messages.messages()
    for one in catalogue:
        say = partial(pseudo, comments=one.auto_comments)
        one.string = tuple(map(say, one.id)) if one.pluralizable else say(one.id)
    messages.write(tmp_path / f"{LOCALE}.po", catalogue, messages.HEADER)
    monkeypatch.setattr(language, "FOLDER", tmp_path)
    language.languages.cache_clear()
    assert [*messages.faults(tmp_path / f"{LOCALE}.po")] == []
    async with open_club(sqlite_url, at=NOON, uploads_per_minute=100) as club:
        club.member, club.friend = (club.join(name, locale=LOCALE) for name in ("zzann", "zzbo"))
        club.manager = club.join("zzcy", club.role, locale=LOCALE)
        yield club
    language.languages.cache_clear()
    language.catalogue.cache_clear()


def texts_in(payload):
    """All that a member reads. An option's value is for the bot."""
    if isinstance(payload, list):
        for item in payload:
            yield from texts_in(item)
    elif isinstance(payload, dict):
        for key, value in payload.items():
            if not isinstance(value, str):
                yield from texts_in(value)
            elif key in SHOWN and (key != "value" or "inline" in payload or "style" in payload):
                yield value


def descriptions_in(commands):
    for one in commands:
        yield one["description_localizations"][LOCALE]
        yield from descriptions_in(one.get("options", []))


async def suggestions(person):
    for name, command in SLASH_COMMANDS.items():
        for option in command.parameters:
            # Those of /manage are only names: of time zones, languages and monsters.
            if option.autocomplete and not name.startswith("manage"):
                found = await person.actor.autocomplete(person.channel, name, option.name, "")
                for choice in found:
                    yield choice["name"]


def words_in(text):
    return set(re.findall("[A-Za-z]{2,}", NOT_WORDS.sub("", text)))


async def build_a_world(walk, manager):
    walk.typed = {"type": "fire", "continent": "Zzisland"}
    for file in (b"Zza,fire,Zzisland\nZzb,ice", b"Zztitle\nZza,fire,Zzisland", TWO_TABLES):
        await walk.run(manager, "pokedex import", file=file)
    rivals = dict.fromkeys(["1.txt", "2.txt"], "Zza,fire,Zzisland")
    other = walk.club.join("zzdi", walk.club.role, locale=LOCALE)  # Heavy work is limited for each.
    await walk.run(other, "pokedex import", file=("zz.zip", zipped(rivals)))
    await walk.run(manager, "pokedex reset")
    await walk.run(manager, "pokedex undo")
    walk.answered.remove("import.apply")
    await walk.run(manager, "pokedex import", file=WORLD.encode())
    walk.typed = {"old": "Zzegg", "new": "Zzeggs"}
    await walk.run(manager, "pokedex import", file=WORLD.replace("Zzegg", "Zzeggs").encode())
    await walk.run(manager, "pokedex import", file=("zz.zip", zipped({"zzslip.png": picture()})))
    walk.typed = {}
    for part in range(3):  # Each form takes back the words that it came filled in with.
        editor = await manager.runs("pokedex edit", name="Zzegg")
        form = await manager.presses(editor, editor.buttons[part])
        assert pseudo("Nothing was changed.") in await walk.submit(manager, form)
    walk.typed = {"type": "fire", "continent": "Zzisladn"}
    await walk.run(manager, "pokedex edit", name="Zzfish1")
    await walk.run(manager, "pokedex edit", name="Zzslip")
    await walk.run(manager, "pokedex edit", name="Zzfihs2")
    await walk.run(manager, "pokedex remove", name="Zzfish3")


async def look_things_up(walk, member):
    for command in ("help", "pokedex world", "pokedex types", "pokedex export", "pokedex route"):
        await walk.run(member, command)
    await walk.run(member, "pokedex album")
    for command, name in {"continent": "Zzisland", "type": "water", "pokemon": "Zzegg"}.items():
        await walk.run(member, f"pokedex {command}", name=name)
    await member.forges(await member.runs("help"), f"pokedex.look_up:{fingerprint('fire')}")
    await walk.run(member, "pokedex count", names="Zzegg, Zzegg, Zzform1")
    await walk.run(member, "pokedex pokemon", name="Zzeg{0}")


async def raise_monsters(walk, member, gift):
    assert BRACES in await walk.run(member, "monster create", name=BRACES)
    await walk.run(member, "monster attacks")
    await walk.run(member, "monster learn", attack="slash")
    await walk.run(member, "monster forget", attack="slash")
    assert BRACES in await walk.run(member, "monster fight")
    eggs = [gift(member, "Zzegg", exp=40) for _ in range(4)]
    await member.runs("monster select", monster=eggs[0].name)
    await walk.run(member, "monster evolve")
    await walk.run(member, "monster show", monster=eggs[1].name)
    await walk.run(member, "monster rename", monster=eggs[2].name, name="Zzold")
    await walk.run(member, "monster release", monster="Zzold")
    for _ in range(2):
        await walk.run(member, "catch", continent="Zzaaaaa")
    for _ in range(26):
        gift(member, "Zzegg")
    await walk.run(member, "monster list")
    for action in ("fight.train:0", "fight.spar:0"):  # With a monster that knows no attack.
        await member.runs("monster select", monster=gift(member, "Zzslip").name)
        await walk.explore(member, await member.forges(await member.runs("help"), action))


async def meet(walk, member, friend, gift):
    for _ in range(26):
        gift(friend, "Zzegg")
    await walk.run(member, "monster trade", member=friend.actor)
    for _ in range(2):
        picker = await member.runs("monster trade", member=friend.actor)
        sent = await walk.use(member, picker, "trade.pick", "trade.pick", "trade.send")
        await walk.run(friend, "today")
        walk.put_off.discard("trade.accept")  # It comes last, as a member trades once a day.
    await walk.explore(friend, sent.followup)
    await member.runs("monster select", monster=gift(member, "Zzslip").name)
    await walk.run(member, "monster fight", opponent=friend.actor)
    await member.runs("monster fight", opponent=friend.actor)
    await walk.run(friend, "today")
    challenge = await member.runs("monster fight", opponent=friend.actor)
    result = await walk.use(friend, challenge, "fight.accept", "fight.page", "fight.pick")
    await walk.explore(friend, result.followup)


async def defend(walk, club):
    member, store = club.member, club.env.bot.dispatcher.store
    await walk.use(member, await member.runs("today"), "invasion.start")
    await member.runs("invasion retreat")
    boss = await club.manager.runs("invasion start", boss="Zzegg")
    await walk.use(member, boss, "invasion.defend")
    await member.runs("today")
    await member.runs("invasion retreat")
    await club.manager.runs("invasion retreat")
    walk.typed = {"time_zone": "UTC"}
    await walk.run(club.manager, "help")
    await walk.run(club.manager, "manage give", member=member.actor, species="Zzegg", shiny=True)
    await walk.run(club.manager, "manage settings", role=club.role)
    await walk.run(club.manager, "manage settings", daily=True, hour=12, sightings=1)
    with speaking(LOCALE):
        appear(store, "Zzegg", club.env.now(), club.guild.id, club.channel.id)
    await club.env.advance_time(46)
    await walk.run(member, "invasion start")
    await walk.run(member, "invasion show")
    walk.put_off.clear()
    walk.typed = {"name": "Zzegg", "names": "Zza\nGodzilla\nZzb"}
    await walk.run(member, "today")
    await walk.run(member, "help")
    await walk.run(club.manager, "invasion retreat")
    await walk.run(member, "battle")
    for _ in range(11):  # A page of history holds ten.
        await walk.run(member, "battle", file=BEATEN)


async def look_back_and_clear_up(walk, member, manager):
    for command in ("history list", "history stats", "leaderboard", "privacy export"):
        await walk.run(member, command)
    await walk.run(member, "history show", id=1)
    await walk.run(manager, "history delete", id=1)
    # A second page would take eleven members.
    await member.forges(await member.runs("help"), "leaderboard.page:0:1")
    await walk.run(manager, "manage rename", member=member.actor, monster=BRACES, name="Zznew")
    for command in ("block", "unblock", "reset"):
        await walk.run(manager, f"manage {command}", member=member.actor)
    await walk.run(member, "privacy delete")


async def test_every_screen_is_translated_and_fits(club, gift):
    walk = Walk(club)
    walk.put_off = {"today", "fight.train", "trade.accept", "invasion.start", "invasion.retreat"}
    await build_a_world(walk, club.manager)
    await look_things_up(walk, club.member)
    await raise_monsters(walk, club.member, gift)
    suggested = [text async for text in suggestions(club.member)]
    await meet(walk, club.member, club.friend, gift)
    await defend(walk, club)
    await look_back_and_clear_up(walk, club.member, club.manager)

    assert {*CONTROLS, *(f"/{name}" for name in SLASH_COMMANDS)} - walk.answered == set()
    # simcord has refused whatever passed a limit. These were cut short to stay inside one.
    sent = [one.json for one in club.env.http_requests if not one.path.endswith("/commands")]
    texts, names = {*texts_in(sent), *suggested}, words_in(" ".join(NAMES))
    clipped = [text for text in texts if text.count("⟦") != text.count("⟧")]
    assert [text for text in clipped if not text.startswith("(1) ")] == []  # But for a chart's key.
    assert {text: english for text in texts if (english := words_in(text) - names)} == {}

    registered = [one.json for one in club.env.http_requests if one.method == "PUT"]
    descriptions = list(descriptions_in(registered[-1]))
    assert len(descriptions) > len(SLASH_COMMANDS)
    assert [text for text in descriptions if text[0] != "⟦" or len(text) > 100] == []
