"""The files in data/languages. `python -m tools.messages` brings them up to date."""

import pytest

from kaijudex.language import ENGLISH, FOLDER, languages, speaking, translated
from tests.support.data import BEATEN, LOCALES
from tests.support.programs import python
from tools import messages


def keys(catalog):
    return {(message.context or "", message.id) for message in catalog if message.id}


@pytest.fixture(scope="module")
def template():
    return keys(messages.read(messages.TEMPLATE))


def test_the_template_has_the_sources_messages(template):
    assert keys(messages.messages()) == template, "Run: python -m tools.messages"


@pytest.mark.parametrize("language", languages()[1:])
def test_a_language_has_no_faults(language):
    assert [*messages.faults(FOLDER / f"{language}.po")] == []


@pytest.mark.parametrize("language", sorted(set(LOCALES.values()) - {ENGLISH}))
def test_a_promised_language_is_complete(language, template):
    read = messages.read(FOLDER / f"{language}.po")
    done = [message for message in read if messages.all_forms(message) and not message.fuzzy]
    assert template - keys(done) == set()
    for message in filter(lambda message: message.id, done):
        english, its_forms = messages.forms(message.id)[0], messages.forms(message.string)
        with speaking(language):
            assert translated(message.context or "", english) == its_forms[0]


def test_the_command_line_stays_english_under_any_locale(tmp_path, sqlite_url):
    (file := tmp_path / "battle.txt").write_bytes(BEATEN)
    spanish = dict.fromkeys(("LANG", "LANGUAGE", "LC_ALL"), "es_ES.UTF-8")
    outcome = python("-m", "kaijudex", "battle", file, url=sqlite_url, **spanish)
    assert "The space monsters were beaten!" in outcome.out
