"""What a column or a field of a form can hold, and the headings that say so."""

import re
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

from kaijudex.errors import Refusal
from kaijudex.language import _, lazy_pgettext
from kaijudex.rules.names import MAX_NAME_LENGTH, loose
from kaijudex.rules.showing import quoted


class Role(StrEnum):
    """What a column holds. Menus refer to a role by its position, so a new one goes last."""

    NAME = "name"
    TYPE = "type"
    SECOND_TYPE = "second_type"
    CONTINENT = "continent"
    SHOWN_AS = "shown_as"
    RARITY = "rarity"
    DESCRIPTION = "description"
    PICTURE = "picture"
    EVOLVES_INTO = "evolves_into"
    BODY = "body"
    COLOUR = "colour"
    INVADER = "invader"

    @property
    def label(self) -> str:
        return _LABELS[self]()

    @property
    def heading(self) -> str:
        return self.label[0].upper() + self.label[1:]


_LABELS = {
    Role.NAME: lazy_pgettext("role", "name"),
    Role.TYPE: lazy_pgettext("role", "type"),
    Role.SECOND_TYPE: lazy_pgettext("role", "second type"),
    Role.CONTINENT: lazy_pgettext("role", "continent"),
    Role.SHOWN_AS: lazy_pgettext("role", "shown as"),
    Role.RARITY: lazy_pgettext("role", "rarity"),
    Role.DESCRIPTION: lazy_pgettext("role", "description"),
    Role.PICTURE: lazy_pgettext("role", "picture"),
    Role.EVOLVES_INTO: lazy_pgettext("role", "evolves into"),
    Role.BODY: lazy_pgettext("role", "body"),
    Role.COLOUR: lazy_pgettext("role", "colour"),
    Role.INVADER: lazy_pgettext("role", "invader"),
}


REQUIRED_ROLES = (Role.NAME, Role.TYPE, Role.CONTINENT)


def role_named(typed: str) -> Role:
    """Returns the role that someone typed, such as `second_type`, `Second type` or `continents`."""
    word = loose(typed).replace("color", "colour").replace("place", "continent")
    for role in Role:
        if word in (loose(role), loose(role) + "s"):
            return role
    roles = ", ".join(Role)
    raise Refusal(
        _("{name} is not a role. The roles are {roles}.", name=quoted(typed), roles=roles)
    )


_CREATURE = "(pokemon|monster|creature)"
_OTHER_CREATURE = (
    "(kaiju|mon|beast|animal|dino|dinosaur|digimon|pal|enemy|mob|monstre|monstr?uo|monstro"
    "|mostr[oi]|монстры?|怪獣|モンスター)"
)
_ENGLISH = "(en|eng|english)"
_TYPE = "(types?|typ|typen|tipos?|tipi|elements?|elementos?|тип|タイプ|属性|屬性|타입|속성)"
_SURE_PLACE = (
    ".*(continent|kontinent|(?<!al)location|region|habitat)(e|es|en|i)?|place|area|route|realm|zone"
    "|home(land|town|world)?|where|found|lives|大陸|大陆|континенты?"
)
# What may follow a word for a place: "Continent 2", "Region of origin", "Where it lives".
_AFTER_A_PLACE = (
    r"(s|\d|no|name|list|area|found|seen|in|at|on|oforigin|tofind|tocatch|it|they|lives?"
    "|is|where|range|inhabited|planet|one|two|three|four){0,6}([a-e]|i{2,3}|iv)?"
)

# Each pattern matches a whole heading, as `loose` leaves it. A role's surest pattern is its first.
_PATTERNS = {
    Role.SECOND_TYPE: [
        f"{_CREATURE}?(({_TYPE})(2|ii|b|two|secondary|secundario|secondaire)"
        f"|(second|secondary|2nd|segundo|zweit|zweiter){_TYPE})|typesecond"
    ],
    Role.NAME: [
        f"{_CREATURE}s?(name)?|speciesname|names?|nom|nombre|nome|naam|名前|名称|имя|column1",
        f"{_OTHER_CREATURE}s?(name)?|name{_ENGLISH}|({_ENGLISH}|common|full)name|nazwa|namn|navn"
        "|nimi|nama|isim|название|назва|なまえ|名字|名稱|이름|ポケモン|criatura|creatura",
        "species|especie|espece|spezies|identifier|namefr|namede",
    ],
    Role.TYPE: [
        rf"({_CREATURE}|primary|main)?(types?|element|kind|typ|tipo|тип|属性)\d*|column2",
        f"({_OTHER_CREATURE}|first|1st|elemental)?{_TYPE}(1|i|a|one|primary|primario|primaire|principal)?"
        "|typing|affinity|attribute|tyyppi|tipe|rodzaj|tür|soort|类型",
        f"{_CREATURE}?(class|category|family|race)|classe|clase|klasse|categori[ae]|kategorie"
        "|famille|famil(ia|ie)|系統|種族|种族|종족",
    ],
    Role.CONTINENT: [
        rf"({_SURE_PLACE}){_AFTER_A_PLACE}|column\d+",
        "(spawn|native|main|primary|natural)?(biome?|bioma|environment|terrain|origin|area|zone"
        "|world|planet|country|countries|island|map|territory|distribution|lived|locale|dungeon)"
        f"{_AFTER_A_PLACE}|({_SURE_PLACE}|biome|terrain)types?",
        "(região|regiões|regio|local|locais|localização|lugar|lugares|ubicación|ubicaciones|zona"
        "|origem|origen|origine|lieux?|localisation|orte?|fundorte?|gebiete?|lebensraum|herkunft"
        "|vorkommen|luog(o|hi)|locatie|leefgebied|miejsce|lokasi|bölge|регионы?|место|локаци[яи]"
        r"|средаобитания|地方|地域|生息地|場所|出現場所|地区|地區|栖息地|지역|서식지|대륙)s?\d*",
    ],
    Role.SHOWN_AS: ["shownas|shownname|displayname|displayas|anzeigename"],
    Role.RARITY: [
        "rarity|rareness|raridade|rareza|rareté|rarità|seltenheit|zeldzaamheid|rzadkość|редкость"
        "|レア度|レアリティ|稀有度|희귀도",
        "(is)?legendary",
    ],
    Role.DESCRIPTION: [
        f"{_CREATURE}?description{_ENGLISH}?|desc|descrição|descripción|descrizione|beschreibung"
        "|beschrijving|opis|описание|説明|描述|설명",
        "flavou?r(text)?|(poke)?dexentry|lore|bio|summary|about",
    ],
    Role.PICTURE: [
        "(picture|image|img|photo|artwork|imagem|imagen|immagine|bild|foto|afbeelding|картинка"
        "|изображение|画像|图片|이미지)(url|link|src)?",
        "(sprite|icon|portrait|(image)?thumbnail)(url|link)?|spritesfrontdefault",
    ],
    Role.EVOLVES_INTO: [
        "evolves?(in)?to|nextevolutions?|evoluciona(a|en)|evoluipara|évolueen|entwickeltsichzu"
        "|進化先",
        "evolutions?|evolução|evolución|evoluzione|entwicklung|эволюция|進化|进化|진화",
    ],
    Role.BODY: [
        "body(plan|shape|type)?|shape|cuerpo|corpo|corps|körper|lichaam|ciało|тело|体型|体形|체형"
    ],
    Role.COLOUR: ["(main|body)?colou?r|cor|couleur|colore|farbe|kleur|kolor|цвет|色|颜色|顏色|색"],
    Role.INVADER: [
        "(is)?invaders?|invades|invasora?|invasore|envahisseur|eindringling|indringer|najeźdźca"
        "|захватчик|侵略者|入侵者|침략자"
    ],
}
# These have no role, but show that a row is a header.
_OTHER_HEADINGS = re.compile(
    "id|no|number|numero|index|size|height|weight|length|diet|hp|attack|defen[cs]e|speed|level"
    "|cr|generation|gen|colou?r|notes?|abilit(y|ies)|alignment|method|weakness(es)?|total|source"
)
# These are names, types and places too: "Gigan,Monster,Route 1" is no header.
_ALSO_DATA = re.compile(
    rf"({_CREATURE}|{_OTHER_CREATURE})s?|.*\d|element|kind|race|attack|defen[cs]e|speed|about|lore"
    "|bio|sprite|icon|legendary|evolution|source|no"
)
_ONLY_A_HEADING_FOR_PLACES = re.compile(
    r"(continent|(?<!al)location|region|habitat|place|biome|area|route|realm)s?|continent\d"
)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


class Meaning(NamedTuple):
    """The role that a heading suggests, and how surely."""

    role: Role
    rank: int
    """0 for the surest headings of its role."""
    has_aside: bool
    """Whether it has a remark, as in `Name (Japanese)`. A plain heading sorts first, and wins."""


@lru_cache(maxsize=2048)
def _meaning(heading: str) -> Meaning | None:
    for text in dict.fromkeys([heading, _ASIDE.sub("", heading)]):
        if found := _any_heading().fullmatch(loose(text)):
            role, _, rank = str(found.lastgroup).rpartition("_")
            return Meaning(Role(role), int(rank), has_aside=text != heading)
    return None


def meaning_of(heading: str) -> Meaning | None:
    return _meaning(heading[:MAX_NAME_LENGTH])


def role_of(heading: str) -> Role | None:
    meaning = meaning_of(heading)
    return meaning.role if meaning else None


def is_heading(cell: str) -> bool:
    # A trait's heading, such as Invader, is an ordinary word that could as well be a type.
    return bool(
        role_of(cell) not in (None, Role.BODY, Role.COLOUR, Role.INVADER)
        or _OTHER_HEADINGS.fullmatch(loose(cell[:MAX_NAME_LENGTH]))
    )


def is_sure_heading(cell: str) -> bool:
    words = loose(cell[:MAX_NAME_LENGTH])
    if role_of(cell) is Role.CONTINENT:
        return bool(_ONLY_A_HEADING_FOR_PLACES.fullmatch(words))
    return is_heading(cell) and not _ALSO_DATA.fullmatch(words)


@cache
def _any_heading() -> re.Pattern[str]:
    """Returns every pattern, each in a group named for its role and rank, such as `type_0`."""
    groups = "|".join(
        f"(?P<{role}_{rank}>{pattern})"
        for role, patterns in _PATTERNS.items()
        for rank, pattern in enumerate(patterns)
    )
    return re.compile(re.sub(r"[^\x00-\x7f]+", lambda word: loose(word[0]), groups))
