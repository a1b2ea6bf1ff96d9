"""Each of a world's own types plays as one of the 18, and a world remembers its renames."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0013"
down_revision = "0012"

# The 18 types in the chart's order, each followed by its translations.
_WORDS = """
normal normaal normale normalny нормальный обычный нормальний звичайний ノーマル 一般
普通 노말 normaali,
fire feuer vuur feu fuego fogo fuoco ogień ognisty огонь огненный вогонь
вогняний ほのお 炎 火 불꽃 불 eld ild tuli ateş api,
water wasser eau agua água acqua woda wodny вода водный водяной водяний みず 水 물
vatten vand vann vesi su perairan,
electric elektro elektrisch électrik électrique eléctrico elétrico elettro
elektryczny электричество электрический електричний でんき 電気 电 電 전기 elektrisk
sähkö elektrik listrik,
grass pflanze gras plante planta hierba grama erba trawa trawiasty трава
травяной трав'яний くさ 草 풀 gräs græs gress ruoho çimen rumput,
ice eis ijs glace hielo gelo ghiaccio lód lodowy лёд ледяной лід крижаний こおり 氷
冰 얼음 is jää buz es,
fighting kampf vecht gevecht combat lucha lutador luta lotta walka walczący
боевой бойовий かくとう 格闘 格斗 格鬥 격투 kamp taistelu dövüş petarung,
poison gift gif vergif veneno venenoso veleno trucizna trujący яд ядовитый
отрута отруйний どく 毒 독 myrkky zehir racun,
ground boden grond sol tierra terrestre terra ziemia ziemny земля земляной
земляний じめん 地面 땅 mark jord bakke maa yer toprak tanah,
flying flug vlieg vliegend vol volador voador volante latający летающий летючий
ひこう 飛行 飞行 비행 flygande flyvende flygende lento uçan terbang,
psychic psycho psychisch psy psychique psíquico psico psychiczny психический
психічний エスパー 超能力 에스퍼 psykisk meedio psişik psikis,
bug käfer insect insecte bicho insecto inseto coleottero robak robaczy насекомое
комаха むし 虫 蟲 벌레 insekt ötökkä böcek serangga,
rock gestein steen rots roche roca pedra rocha roccia kamień kamienny skała
камень каменный камінь кам'яний いわ 岩 岩石 바위 sten stein kivi kaya batu,
ghost geist geest spook spectre fantasma spettro duch призрак призрачный привид
ゴースト 幽灵 幽靈 고스트 spöke spøgelse spøkelse aave hayalet hantu,
dragon drache draak dragón dragão drago smok smoczy дракон драконий ドラゴン 竜 龙 龍
드래곤 drake drage lohikäärme ejderha naga,
dark unlicht duister ténèbres siniestro sombrio noturno buio mrok mroczny тьма
тёмный темрява темний あく 悪 恶 惡 악 mörker mørke pimeys karanlık gelap kegelapan,
steel stahl staal acier acero aço metálico acciaio stal stalowy сталь стальной
сталевий はがね 鋼 钢 강철 stål teräs çelik baja,
fairy fee fée hada fada folletto wróżka baśniowy фея волшебный чарівний フェアリー 妖精
페어리 fe keiju peri
"""
_STANDARD = [words.split()[0] for words in _WORDS.split(",")]
_NAMES = sa.JSON().with_variant(JSONB(), "postgresql")
_TYPES = """
    SELECT pokedex_id, name, total + second_total FROM pokemon_types ORDER BY pokedex_id, number
"""


def upgrade() -> None:
    for name in ("plays_as", "renamed"):
        op.add_column("pokedexes", sa.Column(name, _NAMES, nullable=False, server_default="{}"))
    db, worlds = op.get_bind(), defaultdict(list)
    for id, name, count in db.execute(sa.text(_TYPES)):
        worlds[id].append((" ".join(unicodedata.normalize("NFC", name).casefold().split()), count))
    originals = {
        _loose(word): words.split()[0] for words in _WORDS.split(",") for word in words.split()
    }
    pokedexes = sa.table("pokedexes", sa.column("id"), sa.column("plays_as", _NAMES))
    for id, types in worlds.items():
        if plays_as := _assigned(types, originals):
            db.execute(pokedexes.update().where(pokedexes.c.id == id).values(plays_as=plays_as))


def downgrade() -> None:
    op.drop_column("pokedexes", "renamed")
    op.drop_column("pokedexes", "plays_as")


def _assigned(types: Sequence[tuple[str, int]], originals: dict[str, str]) -> dict[str, str]:
    """A translation plays as its original, and any other as the type that fewest play as."""
    played, plays_as = dict.fromkeys(_STANDARD, 0), {}
    for name, count in sorted(types, key=lambda type: _loose(type[0]) not in originals):
        plays_as[name] = originals.get(_loose(name)) or min(played, key=played.__getitem__)
        played[plays_as[name]] += count
    return {name: plays_as[name] for name, _ in types if name not in _STANDARD}


def _loose(name: str) -> str:
    letters = re.sub("[\u0300-\u036f\ufe00-\ufe0f`ʼʻ]", "", unicodedata.normalize("NFKD", name))
    return "".join(c for c in letters.casefold() if unicodedata.category(c)[0] not in "PZC")
