from dataclasses import replace

import pytest

from kaijudex import language
from kaijudex.errors import Refusal
from kaijudex.language import _, format_list, lazy, ngettext, own_name, pgettext, speaking
from kaijudex.services import monsters, pokedex, worlds
from tests.support.data import MEMBER
from tools import messages

POLISH = r"""
msgid ""
msgstr ""
"Language: pl\n"
"Content-Type: text/plain; charset=utf-8\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && n%100/10!=1 ? 1 : 2);\n"

msgid "You caught {name}!"
msgstr "Złapano: {name}!"

msgctxt "button"
msgid "Back"
msgstr "Wstecz"

msgid "{count} monster"
msgid_plural "{count} monsters"
msgstr[0] "{count} potwór"
msgstr[1] "{count} potwory"
msgstr[2] "{count} potworów"

msgctxt "attack"
msgid "Slash"
msgstr "Cięcie"

msgctxt "type"
msgid "Fire"
msgstr "Ognisty"
"""


@pytest.fixture(autouse=True)
def polish(tmp_path, monkeypatch):
    (tmp_path / "pl.po").write_text(POLISH, encoding="utf-8")
    monkeypatch.setattr(language, "FOLDER", tmp_path)
    language.languages.cache_clear()
    yield tmp_path / "pl.po"
    language.languages.cache_clear()
    language.catalogue.cache_clear()


def test_a_message_is_in_the_readers_language_or_else_in_english():
    caught = lazy("You caught {name}!")
    with speaking("pl"):
        assert caught(name="{0} 100%s") == "Złapano: {0} 100%s!"
        assert (pgettext("button", "Back"), _("Back")) == ("Wstecz", "Back")
    assert caught(name="Mew") == "You caught Mew!"


def test_plurals_numbers_and_lists_follow_the_language():
    def written():
        counts = [ngettext("{count} monster", "{count} monsters", n) for n in (1, 3, 12_000)]
        return format_list(counts)

    assert written() == "1 monster, 3 monsters and 12,000 monsters"
    with speaking("pl"):
        assert written() == "1 potwór, 3 potwory i 12\u00a0000 potworów"


def test_an_attack_or_type_goes_by_its_english_and_its_translated_name(store):
    with speaking("pl"):
        assert monsters.learn(store, MEMBER, "ciecie · 2").learned == "slash"
        assert monsters.forget(store, MEMBER, "Slash").dropped == "slash"
        assert monsters.attack_index().suggest("cię", 25)[0] == "slash"
        with pytest.raises(Refusal, match="Did you mean “Cięcie”"):
            monsters.learn(store, MEMBER, "ciecei")
        for typed in ("fire", "ognisty"):
            assert pokedex.find_type(worlds.current(store, MEMBER), typed).name == "fire"
            assert monsters.roster(store, MEMBER, MEMBER.user_id, typed).type == "fire"
            assert pokedex.suggest_types(store, MEMBER, typed[:3], 1) == {"fire": "Ognisty"}


def test_only_a_bundled_description_is_translated(store, polish):
    mew = pokedex.pokemon(store, MEMBER, "mew").species
    entry = f'msgctxt "description"\nmsgid "{mew.description}"\nmsgstr "Różowy."'
    polish.write_text(f"{POLISH}\n{entry}\n", encoding="utf-8")
    with speaking("pl"):
        assert mew.shown_description == "Różowy."
        assert replace(mew, description="{count} monster").shown_description == "{count} monster"


def test_a_locale_gets_the_nearest_language():
    assert [language.language_for(locale) for locale in ("pl", "pl-PL", "ko")] == [
        "pl",
        "pl",
        "en",
    ]


@pytest.mark.parametrize(
    ("written", "fault"),
    [
        ('msgstr "Złapano: {nazwa}!"', "pl.po, line 8: its {placeholders} differ"),
        ('msgstr "Złapano: {name.upper}!"', "pl.po, line 8: its {placeholders} differ"),
        ('msgstr "Złapano: {name!"', "pl.po, line 8: its {placeholders} differ"),
        ('msgstr "Złapano!"', "pl.po, line 8: its {placeholders} differ"),
        ('mgstr "Złapano: {name}!"', "pl.po, line 9: cannot be read"),
        ('msgstr "Złapano: {name}!', "pl.po, line 9: cannot be read"),
        ('msgstr Złapano: {name}!"', "pl.po, line 9: cannot be read"),
        ('msgstr "Złapano: "{name}"!"', "pl.po, line 9: cannot be read"),
    ],
)
def test_the_check_names_the_line_of_a_broken_translation(polish, written, fault):
    polish.write_text(POLISH.replace('msgstr "Złapano: {name}!"', written), encoding="utf-8")
    assert [*messages.faults(polish)] == [fault]


@pytest.mark.parametrize(
    "written",
    ['msgstr "{nazwa}"', 'msgstr "{name!"', 'msgstr "{name.x}"', 'msgstr "{0}"', 'mgstr "{name}"'],
)
def test_a_translation_that_cannot_be_used_gives_english(polish, written):
    polish.write_text(POLISH.replace('msgstr "Złapano: {name}!"', written), encoding="utf-8")
    with speaking("pl"):
        assert _("You caught {name}!", name="Mew") == "You caught Mew!"


def test_a_plural_that_lacks_a_form_gives_english_and_names_its_line(polish):
    polish.write_text(POLISH.replace('msgstr[2] "{count} potworów"', ""), encoding="utf-8")
    with speaking("pl"):
        assert ngettext("{count} monster", "{count} monsters", 5) == "5 monsters"
    assert [*messages.faults(polish)] == ["pl.po, line 15: needs msgstr[0] to msgstr[2]"]


def test_a_file_as_notepad_saves_it_is_read(polish):
    polish.write_text(POLISH, encoding="utf-8-sig", newline="\r\n")
    with speaking("pl"):
        assert _("You caught {name}!", name="Mew") == "Złapano: Mew!"


def test_a_file_in_another_encoding_names_its_line(polish, caplog):
    polish.write_text(POLISH, encoding="cp1250")
    with speaking("pl"):
        assert pgettext("button", "Back") == "Back"
    assert "in place of pl.po" in caplog.text
    assert [*messages.faults(polish)] == ["pl.po, line 9: is not UTF-8"]


def test_a_language_goes_by_its_code_until_its_file_names_it(polish):
    assert [own_name("en"), own_name("pl")] == ["English", "pl"]
    named = POLISH + '\nmsgctxt "language"\nmsgid "English"\nmsgstr "Polski"\n'
    polish.write_text(named, encoding="utf-8")
    language.catalogue.cache_clear()
    assert own_name("pl") == "Polski"
