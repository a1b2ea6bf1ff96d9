import pytest

from kaijudex.rules.sightings import masked_description
from kaijudex.rules.species import Species


@pytest.mark.parametrize(
    ("name", "shown_as", "description", "masked"),
    [
        ("pikachu", None, "PIKACHU's tail. Two Pikachus.", "???'s tail. Two ???."),
        ("flabebe", "Flabébé", "Flabébé, or flabebe.", "???, or ???."),
        ("mr-mime", "Mr. Mime", "Mr. Mime, MrMime or a mime", "???, ??? or a ???"),
        ("nidoran-f", "Nidoran♀", "Nidoran♀ is a Nidoran.", "??? is a ???."),
        ("gojira", "ゴジラ", "怪獣ｺﾞｼﾞﾗはGojiraです", "怪獣???は???です"),
        ("abra", None, "Becomes Kadabra.", "Becomes ???."),
        ("Ra", None, "Ra is brave.", "??? is brave."),
        ("C++", None, "Few like C++ much.", "Few like ??? much."),
        ("!!!", None, "It shouts.", "It shouts."),
        ("ditto", None, None, ""),
    ],
)
def test_a_description_holds_the_name_in_no_spelling(name, shown_as, description, masked):
    species = Species(name, "normal", ("Asia",), shown_as=shown_as, description=description)
    assert masked_description(species) == masked
