import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaijudex.errors import NextStep, Refusal
from kaijudex.language import lazy
from kaijudex.rules.names import NameIndex, fingerprint, identity, is_tidy, normalised, tidy
from kaijudex.rules.showing import quoted, shorten, visible
from kaijudex.wording.unknown_names import NameKind

NAMES = [
    "mr.mime",
    "farfetchd",
    "Nidoran♀",
    "Nidoran♂",
    "Route 1-1",
    "Route 11",
    "Flabébé",
    "カラカラ",
]
THING = NameKind(
    lazy("No thing is called {name}."),
    lazy("{name} fits more than one thing."),
    NextStep(lazy("See {command}."), "help"),
)
INDEX = NameIndex([*NAMES, "pikachu", "raichu", "mewtwo", "mew", "?!"])


@pytest.mark.parametrize(
    "pair", [("Asia", " ASIA "), ("é", "e\u0301"), ("a  b", "A\u00a0b"), ("ß", "SS")]
)
def test_case_spaces_and_composition_do_not_make_another_name(pair):
    assert len(set(map(identity, pair))) == len(set(map(fingerprint, pair))) == 1


@pytest.mark.parametrize(
    "pair",
    [("カラカラ", "ガラガラ"), ("Route 1-1", "Route 11"), ("Nidoran♀", "Nidoran♂"), ("é", "e")],
)
def test_nothing_else_merges_names(pair):
    assert len(set(map(identity, pair))) == len(set(map(fingerprint, pair))) == 2


def test_fingerprints_in_posted_buttons_keep_their_meaning():
    assert fingerprint("Asia") == 261767985954196


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("Mr. Mime", "mr.mime"),
        ("Farfetch’d", "farfetchd"),
        ("farfetch`d", "farfetchd"),
        ("FLABEBE", "Flabébé"),
        ("route 11", "Route 11"),
        ("nidoran ♂", "Nidoran♂"),
        ("pika\u200bchu", "pikachu"),
        ("?!", "?!"),
    ],
)
def test_lookup_is_forgiving(typed, found):
    assert THING.find(INDEX, typed) == found


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("route11", "“route11” fits more than one thing. Did you mean “Route 1-1” or “Route 11”?"),
        ("pikacu", "No thing is called “pikacu”. Did you mean “pikachu”?"),
        ("nidoran", "No thing is called “nidoran”. Did you mean “Nidoran♀” or “Nidoran♂”?"),
        ("ガラガラ", "No thing is called “ガラガラ”. Did you mean “カラカラ”?"),
        ("zzzzzz", "No thing is called “zzzzzz”. See /help."),
    ],
)
def test_lookup_never_guesses(typed, message):
    with pytest.raises(Refusal) as refusal:
        THING.find(INDEX, typed)
    assert str(refusal.value) == message


def test_suggestions_go_exact_then_prefix_then_inside_then_near():
    index = NameIndex(["amew", "mewtwo", "mow", "mew", "onix"])
    assert index.suggest("Mew", 25) == ["mew", "mewtwo", "amew"]
    assert index.suggest("mew", 2) == ["mew", "mewtwo"]
    assert index.suggest("", 3) == ["amew", "mewtwo", "mow"]
    assert INDEX.suggest("farfte", 1) == ["farfetchd"]


def test_tidying_keeps_the_joiners_inside_a_name():
    assert tidy("\ufeff \u200d👨\u200d👩  e\u0301\u200b ") == "👨\u200d👩 é"


def test_cited_text_is_short_and_on_one_line():
    assert (shorten("abcd", 4), shorten("abcde", 4)) == ("abcd", "abc…")
    assert quoted("a\nb" + "c" * 500) == f"“a b{'c' * 36}…”"


def test_visible_text_cannot_steer_a_terminal():
    assert visible("a\x1b[2J\u202eb\r\nc\x9b\ud800") == "a\ufffd[2Jb\ufffd\nc\ufffd\ufffd"


@given(st.text("ae \u0301\u200b\u00a0\t", max_size=5))
def test_the_quick_check_agrees_with_tidying(text):
    assert is_tidy(text) == (tidy(text) == text)


def test_an_index_holds_a_name_only_by_its_identity():
    assert "MEW" in INDEX
    assert "Mr. Mime" not in INDEX


def test_a_refusal_names_three_near_misses_or_five_that_fit():
    index = NameIndex([f"a{'-' * dashes}b" for dashes in range(1, 8)])
    for typed, count in (("ab", 5), ("a", 3)):
        with pytest.raises(Refusal) as refusal:
            THING.find(index, typed)
        assert str(refusal.value).count("“a-") == count


def test_a_misspelt_start_finds_a_long_name_but_three_letters_are_too_few():
    index = NameIndex(["South America of old"])
    assert (index.suggest("sout-j", 5), index.suggest("soux", 5)) == (["South America of old"],) * 2
    assert index.suggest("sox", 5) == []


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("Nidoran♀\ufe0f", "Nidoran♀"),
        ("Tornado · 4 damage", "tornado"),
        ("A · B", "A · B"),
        ("A · B · Level 2", "A · B"),
        ("A · Level 2", "A"),
    ],
)
def test_what_discords_apps_send_finds_its_name(typed, found):
    assert NameIndex(["Nidoran♀", "Nidoran♂", "tornado", "A", "A · B"]).matches(typed) == [found]


@given(
    st.lists(st.text("ae≠\u0301\u0316\u0344\u0f73\uff9e\u1100\u1161", max_size=100), max_size=5),
    st.sampled_from(["NFC", "NFKD"]),
)
def test_any_text_made_of_names_is_normalised_as_unicode_says(names, form):
    text = " ".join(names)
    assert normalised(form, text) == unicodedata.normalize(form, text)


def test_a_pile_of_any_marks_is_not_sorted():
    every = map(chr, range(0x1FFFF, 0, -1))
    pile = "".join(c for c in every if unicodedata.combining(unicodedata.normalize("NFKD", c)[0]))
    assert normalised("NFKD", f"é{pile}é") == f"e\u0301{pile}e\u0301"
    assert tidy(f"e\u0301x{pile}") == f"éx{pile}"
