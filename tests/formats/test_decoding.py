"""What holds for both kinds of file."""

import codecs
import gzip
import io
import unicodedata
import zipfile

import discord
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaijudex import FileRefused, read_pokedata
from kaijudex.formats.battle_file import read_battle
from kaijudex.formats.decoding import code_page_of
from kaijudex.formats.limits import BATTLE_FILE, MIB, POKEDEX_FILE
from kaijudex.formats.pokedex.choices import Choices
from kaijudex.formats.pokedex.reader import read_pokedex
from tests.support.wine import opens_a_workbook

CLEAN = {
    read_battle: "Mégalon\nKing Ghidorah\nガイガン\nGodzilla\n",
    read_pokedex: "Flabébé,fairy,South America,Asia\nカラカラ,ground,Asia\n",
}
either_reader = pytest.mark.parametrize("read", CLEAN, ids=["battle", "pokedex"])


def each_line(change):
    return lambda text: "".join(f"{change(line)}\n" for line in text.splitlines()).encode()


def quoted_cells(line):
    return ",".join(f'"{cell}"' for cell in line.split(","))


SAME_AS_CLEAN = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "Ctrl-Z": lambda text: f"{text}\x1a".encode(),
    "blank lines": each_line(lambda line: f"\n{line}\n \t"),
    "stray spaces": each_line(lambda line: f"  {line.replace(' ', '  ').replace(',', ' , ')} "),
    "non-breaking spaces": each_line(lambda line: line.replace(" ", "\u00a0") + "\u00a0"),
    "zero-width spaces": each_line(lambda line: f"\u200b{line[:2]}\u200b{line[2:]}"),
    "UTF-8 BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-le"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "semicolons": each_line(lambda line: line.replace(",", ";") + ";"),
    "tabs": each_line(lambda line: line.replace(",", "\t") + "\t"),
    "quoted cells": each_line(quoted_cells),
    "empty trailing cells": each_line(lambda line: line + ",,,"),
    "empty rows": each_line(lambda line: f"{line}\n,,,"),
    "a code fence": lambda text: f"```csv\n{text}```\n".encode(),
    "a sep line": lambda text: f"sep=;\n{text.replace(',', ';')}".encode(),
    "Excel's Unicode Text": lambda text: (
        text.replace(",", "\t").replace("\n", "\r\n").encode("utf-16")
    ),
}


@either_reader
@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_an_ordinarily_saved_file_reads_like_a_clean_one(read, form):
    clean = read(CLEAN[read].encode())
    assert clean.notes == ()
    assert read(SAME_AS_CLEAN[form](CLEAN[read])) == clean


POLISH = "Żółw Łoś Gęś Pająk"


def read_both(names, saved_as, encoding):
    battle = read_battle(names.replace(" ", "\r\n").encode(saved_as), encoding)
    rows = "".join(f"{name};bug;Asia\r\n" for name in names.split())
    pokedex = read_pokedex(rows.encode(saved_as), Choices(encoding=encoding))
    assert battle.names == list(pokedex.records) == names.split()
    assert battle.notes == pokedex.notes
    return battle.notes


@pytest.mark.parametrize(
    ("names", "saved_as", "named", "called"),
    [
        ("Mégalon Farfetch’d Señor", "cp1252", None, "Windows-1252"),
        ("Hämähäkki Répétée", "cp1252", None, "Windows-1252"),
        ("Hämähäkki Répétée", "cp1252", "Windows-1252", "Windows-1252"),
        ("Mégalon Flabébé Señor", "mac_roman", "mac_roman", "Mac Roman"),
        ("Mégalon Flabébé Señor", "mac_roman", "Mac Roman", "Mac Roman"),
        ("Mégalon Flabébé Señor", "cp850", "cp850", "CP850"),
        ("Гайган Гидора Родан Пикачу Бульбазавр", "cp1251", None, "Windows-1251"),
        ("Гайган Гидора Родан Пикачу Бульбазавр", "cp1251", "cp1251", "Windows-1251"),
        ("ピカチュウ フシギダネ ヒトカゲ ゼニガメ 怪獣", "cp932", "cp932", "Shift JIS"),
        ("ピカチュウ フシギダネ ヒトカゲ ゼニガメ 怪獣", "cp932", "Shift JIS", "Shift JIS"),
    ],
)
def test_an_older_encoding_is_read_and_named(names, saved_as, named, called):
    (note,) = read_both(names, saved_as, named)
    assert note.startswith(f"Read as {called}.")


@pytest.mark.parametrize(
    ("language", "saved_as", "names"),
    [
        ("pl", "cp1250", POLISH),
        ("tr", "cp1254", "Kaplumbağa Yılan Şahin İnek"),
        ("lt", "cp1257", "Vėžlys Šuo"),
        ("el", "cp1253", "Δράκος Χελώνα"),
        ("uk", "cp1251", "Їжак Ґава"),
        ("th", "cp874", "มังกร เต่า"),
        ("vi", "cp1258", "Rùa Đom"),
        ("ja", "cp932", "ピカチュウ ヒトカゲ"),
        ("ko", "cp949", "피카츄 파이리"),
        ("zh-CN", "gbk", "皮卡丘 小火龙"),
        ("zh-TW", "cp950", "皮卡丘 小火龍"),
        ("pt-BR", "cp1252", "Dragão Leão"),
    ],
)
def test_a_list_that_excel_saved_is_read_in_the_uploaders_language(language, saved_as, names):
    assert read_both(names, saved_as, code_page_of(language))
    assert not read_both(names, "utf-8", code_page_of(language))


def test_older_macs_line_ends_tell_mac_roman_from_windows_apostrophes():
    assert read_battle("Braisèle\rGlaçon".encode("mac_roman")).names == ["Braisèle", "Glaçon"]
    assert read_battle("Farfetch’d\nOrga".encode("cp1252")).names == ["Farfetch’d", "Orga"]


def test_only_english_and_hindi_have_no_code_page():
    without = {locale.value for locale in discord.Locale if not code_page_of(locale.value)}
    assert without == {"en-US", "en-GB", "hi"}


def test_read_pokedata_takes_an_encoding(tmp_path):
    (file := tmp_path / "world.csv").write_text("Żółw,water,Śląsk", encoding="cp1250")
    assert read_pokedata(file, encoding="cp1250")["Żółw"]["locations"] == ["Śląsk"]


@pytest.mark.parametrize(
    ("encoding", "message"),
    [("utf-8", "Line 3 cannot be read as UTF-8"), ("klingon", "No encoding is called “klingon”")],
)
def test_a_wrong_encoding_is_refused(encoding, message):
    with pytest.raises(FileRefused, match=message):
        read_battle("é\né\n".encode() + b"\xe9\n", encoding)


def zipped(name):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as output:
        output.writestr(name, "Gigan")
    return archive.getvalue()


NOT_TEXT = {
    "empty": (b"", "empty.*one (name|species) a line"),
    "only blanks": (b"\xef\xbb\xbf \r\n,,\r\n", "empty"),
    "JSON list": (b'["Gigan", "Godzilla"]', "JSON"),
    "JSON object": (b'{\n "name": "pidgey"}', "JSON"),
    "RTF": (rb"{\rtf1\ansi Gigan}", "RTF.*Plain Text"),
    "HTML": (b"<!DOCTYPE html><p>Gigan", "HTML"),
    "Word": (zipped("word/document.xml"), "Word.*Plain Text"),
    "Excel": (zipped("xl/workbook.xml"), "(Excel|damaged workbook).*CSV"),
    "old Office": (b"\xd0\xcf\x11\xe0\xa1\xb1", "older Word"),
    "PDF": (b"%PDF-1.7\n", "PDF"),
    "PNG": (b"\x89PNG\r\n\x1a\n", "image"),
    "JPEG": (b"\xff\xd8\xff\xe0", "image"),
    "zip": (zipped("monsters.txt"), "archive.*Unpack"),
    "gzip": (gzip.compress(b"Gigan", mtime=0), "archive"),
    "binary": (bytes(range(256)), "binary"),
    "terminal codes": (b"Gigan" * 20 + b"\n\x1b[2J", "line 2 holds a control character"),
    "cut-off UTF-16": ("Gigan\nGodzilla".encode("utf-16")[:-1], "Line 2|binary"),
}


@either_reader
@pytest.mark.parametrize(
    "kind",
    [
        pytest.param(kind, marks=[opens_a_workbook] if kind in ("Excel", "old Office") else [])
        for kind in NOT_TEXT
    ],
)
def test_what_is_not_text_is_refused_by_name(read, kind):
    data, message = NOT_TEXT[kind]
    with pytest.raises(FileRefused, match=message):
        read(data)


@pytest.mark.parametrize(("kind", "mib"), [(BATTLE_FILE, 16), (POKEDEX_FILE, 4)])
def test_a_stream_is_read_no_further_than_the_limit(kind, mib):
    assert len(kind.read(io.BytesIO(bytes(mib * MIB)))) == mib * MIB
    stream = io.BytesIO(bytes(mib * MIB + 100))
    with pytest.raises(FileRefused, match=f"limit of {mib} MiB"):
        kind.read(stream)
    assert stream.tell() == mib * MIB + 1


PIECES = [
    *",;\t\"\n\r -•='\u00a0\u200b\ufeffé",
    "1.",
    "sep=",
    "name",
    "type",
    "Godzilla",
    "fire",
    "Asia",
]
awkward_text = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@either_reader
@given(data=st.binary() | st.builds(str.encode, awkward_text, st.sampled_from(["utf-8", "utf-16"])))
def test_any_bytes_give_a_result_or_a_clear_refusal(read, data):
    try:
        result = read(data)
        names = result.names if read is read_battle else result.records
    except FileRefused as refusal:
        names = [str(refusal).strip()]
    assert names
    assert all(name and name == name.strip() for name in names)
