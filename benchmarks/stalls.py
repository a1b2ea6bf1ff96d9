"""Files that are made to be slow."""

import json
from contextlib import suppress
from functools import partial
from itertools import count, cycle
from statistics import median
from string import ascii_lowercase
from time import process_time

import pytest

from benchmarks.measuring import Row
from kaijudex import FileRefused
from kaijudex.formats.limits import BATTLE_FILE, POKEDEX_FILE
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.wording.battles import excerpt_upload

SMALL = 64 * 1024
"""The bot reads a file of up to this size in its own process."""

HEADER = "name,type,continent\n"
TABLE = "name|type|continent\n-|-|-\n"
EVOLVING = "name,type,continent,shown as,evolves into\n"
MARKS = "\u0301" * 49 + "\u0316" * 49


def filled(start, pieces, end=""):
    """A shape: given a size, it repeats a text, or calls a function of 0, 1, 2…, to fill it."""

    def make(size):
        room = size - len((start + end).encode())
        if isinstance(pieces, str):
            return (start + pieces * (room // len(pieces.encode())) + end).encode()
        file = bytearray()
        for piece in map(str.encode, map(pieces, count())):
            if len(file) + len(piece) > room:
                break
            file += piece
        return start.encode() + file + end.encode()

    return make


def pile_of_marks(start, end, above="\u0301", below="\u0316"):
    def make(size):
        half = (size - len(start + end)) // len((above + below).encode())
        return (start + above * half + below * half + end).encode()

    return make


def word(number):
    """The shortest words first: a, b… z, ba, bb…"""
    return (word(number // 26) if number >= 26 else "") + ascii_lowercase[number % 26]


def evolving(size):
    """One-letter shown names stand for 100-letter names."""
    targets = "".join(f"{letter + 'é' * 99},t,c,{letter},\n" for letter in "abcdefghijklmnopqrst")
    row = 'p{},t,c,,"' + ",".join("abcdefghijklmnopqrst") + '"\n'
    return filled(EVOLVING + targets, row.format)(size)


def near_spellings(size):
    """Places that are all one slip apart, and none of which is a typo."""
    places = [f"{'é' * 20} {chr(0x4E00 + number)}" for number in range(500)]
    rows = zip(count(), cycle(places + places[:250]))
    return filled(HEADER, lambda _: "p{},t,{}\n".format(*next(rows)))(size)


WIDE_RECORD = json.dumps({"name": "a", "type": "b"} | {f"k{n}": "c" for n in range(990)})
WIDE_HEADER = ",".join(["name", "type", *["region"] * 998]) + "\n"
WORDS = list(map(word, range(499)))

SHAPES = {
    "a name of marks": pile_of_marks("a", "\n"),
    "a cell of marks": pile_of_marks(HEADER + "a", ",t,c\n"),
    "a place of kana marks": pile_of_marks("a,t,a", "\n", below="\uff9e"),
    "a key of marks": pile_of_marks('{"a', '": {"type": "t"}}'),
    "names of 98 marks": filled("", lambda n: f"{chr(0x4E00 + n % 20000)}{MARKS},t,c\n"),
    "one long name": filled("", "a"),
    "one row": filled("", "a,"),
    "one row of empty cells": filled("a", ",", "b"),
    "short lines": filled("", "a\n"),
    "short lines under a header": filled("No,Monster,Notes\n", "a\n"),
    "blank lines": filled("", " \n", "a,b,c"),
    "short rows": filled("", "a,b,c\n"),
    "different rows": filled("", lambda n: f"{word(n)},b,c\n"),
    "rows with no place": filled(HEADER, "a,b\n"),
    "different rows with no type": filled(HEADER, lambda n: f"{word(n)}\n"),
    "different types": filled("", lambda n: f"p{n},{word(n)},c\n"),
    "different places": filled("", lambda n: f"p{n},t,{word(n)}\n"),
    "near misses of a guardian": filled("", lambda n: f"Godzil{word(n)}\n"),
    "near spellings": near_spellings,
    "a wide header": filled(WIDE_HEADER, "a\n"),
    "a wide header over full rows": filled(WIDE_HEADER + "a,b" + ",c" * 998 + "\n", "a,b,c\n"),
    "a wide row among short ones": filled("a" + ",b" * 999 + "\n", "a,b,c\n"),
    "a wide header of names": filled(",".join(["name"] * 1000) + "\n", "a,b\n"),
    "wide titles": filled("", lambda n: ",".join(f"é{n}-{m}" for m in range(100)) + "\n"),
    "wide rows of numbers": filled(("a," * 99 + "a\n") * 2, "1," * 99 + "1\n", "a," * 99 + "b"),
    "wide rows of places": filled("", lambda n: f"p{n},t,{','.join(WORDS)}\n"),
    "a long list of places": filled(HEADER + 'a,t,"', "b,", '"'),
    "a long list of types": filled(HEADER + 'a,"', "b/", '",c'),
    "a long list of evolutions": filled(EVOLVING + 'a,t,c,,"', lambda n: f"{word(n)},", '"'),
    "a chain of evolutions": filled(EVOLVING, lambda n: f"p{n},t,c,,p{n + 1}\n"),
    "evolutions by shown names": evolving,
    "one species again and again": filled(EVOLVING, "a,t,c,d,a\n"),
    "open brackets": filled(HEADER + "a,t,", "a("),
    "spaces in a list": filled(HEADER + "a,t,[a", " ", "b]"),
    "open quotes in a list": filled(HEADER + "a,t,[", "'\\';", "]"),
    "a tuple that never closes": filled(HEADER + 'a,t,"(', ",", '"'),
    "apostrophes": filled(HEADER + "a,t,c;", "'"),
    "digits": filled(HEADER + "a,t,", "1", "x"),
    "curly quotes": filled("a,t,“", ", "),
    "lines in a cell": filled(HEADER + 'a,t,"', "b,c,d\n", '"'),
    "an address of labels": filled("name,type,region,image\na,t,c,https://", "a."),
    "a sparse JSON list": filled(f"[{WIDE_RECORD}", ",{}", "]"),
    "JSON with only a last key": filled(f"[{WIDE_RECORD}", ',{"k989":1}', "]"),
    "JSON with different keys": filled("[", lambda n: f'{{"k{n}":1}},', "{}]"),
    "JSON Lines": filled('{"name":"a"}\n', "{}\n"),
    "JSON with many tables": filled("{", lambda n: f'"{word(n)}":[[]],', '"z":[["a"]]}'),
    "JSON with keys in a cell": filled('[{"a":[{', lambda n: f'"é{n}":1,', '"z":1}]}]'),
    "deep JSON": filled('[["a",', "["),
    "deep JSON records": filled(
        '[{"a":' + '{"a":' * 400 + "{", '"{}":1,'.format, '"z":1' + "}" * 402 + "]"
    ),
    "deep JSON lists": filled('[["a",' + "[" * 400, '"a",', "1" + "]" * 402),
    "a Markdown header": filled("", lambda n: f"*h{n}*|", "\n-|-\na|b\n"),
    "a Markdown row": filled(TABLE, "*a*|"),
    "Markdown rows": filled(TABLE, lambda n: f"*{word(n)}*|b|c\n"),
    "Markdown tables": filled("", lambda n: f"{n}|\n-|\n\n"),
    "Markdown rules": filled(TABLE, "|-\n"),
    "a Markdown rule that is none": filled("", "|-", "x"),
    "Markdown links": filled(TABLE + "a|b|", "[a]("),
    "Markdown images": filled(TABLE + "a|b|", "![a](b "),
    "Markdown emphasis": filled(TABLE + "a|b|", "*a _b "),
    "Markdown tags": filled(TABLE + "a|b|", "<a "),
}
READERS = {
    "battle": (excerpt_upload, BATTLE_FILE.max_bytes),
    "Pokédex": (read_pokedex, POKEDEX_FILE.max_bytes),
}
PAST_A_LIMIT = {
    "battle": ["a name of marks", "one long name", "one row", "short lines"],
    "Pokédex": [
        *("different rows", "different types", "different places", "one row"),
        *("evolutions by shown names", "a sparse JSON list", "JSON with different keys"),
        *("JSON Lines", "a Markdown header", "a Markdown row", "Markdown rows"),
    ],
}


def measure(_folder):
    for reader, (read, max_bytes) in READERS.items():
        small = {
            shape: median(_cpu(partial(_read_or_refuse, read, make(SMALL))) for _ in range(3))
            for shape, make in SHAPES.items()
        }
        yield _slowest(f"The slowest {reader} file of 64 KiB: CPU", small, 0.25)

        large = {}
        for shape in [*PAST_A_LIMIT[reader], "too many bytes"]:
            data = SHAPES[shape](max_bytes) if shape in SHAPES else bytes(max_bytes + 1)
            large[shape] = _cpu(partial(_expect_a_limit, read, data))
        yield _slowest(f"The slowest refusal of a {reader} file past a limit: CPU", large, 2)


def _slowest(work, seconds, at_most):
    shape = max(seconds, key=seconds.get)
    detail = f"Of {len(seconds)} shapes: {shape}"
    return Row(work, "", [seconds[shape]], detail, at_most=at_most, unit=" s")


def _cpu(work):
    started = process_time()
    work()
    return process_time() - started


def _read_or_refuse(read, data):
    with suppress(FileRefused):
        read(data)


def _expect_a_limit(read, data):
    with pytest.raises(FileRefused, match="over the limit"):
        read(data)
