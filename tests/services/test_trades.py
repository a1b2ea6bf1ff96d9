from dataclasses import replace
from datetime import timedelta

import pytest

from kaijudex.admin import upkeep
from kaijudex.errors import Refusal
from kaijudex.services import catching, fights, moderation, monsters, privacy, trades
from kaijudex.services.invasion import start_and_end
from kaijudex.storage.pokedex import bundled_species
from tests.support.data import ELSEWHERE, FRIEND, MANAGER, MEMBER, NOON, STRONGEST, TROLL, all_rows
from tests.support.scenes.invasions import send_next
from tests.support.scenes.monsters import caught, fill_roster, give, offer
from tests.support.scenes.pokedex import remove, use_species

TOMORROW = NOON + timedelta(hours=13)


@pytest.fixture
def weedle(store):
    return give(store, MEMBER, "weedle", attacks=STRONGEST, exp=40)


@pytest.fixture
def mew(store):
    return give(store, FRIEND, "mew", attacks=STRONGEST)


@pytest.fixture
def offered(store, weedle, mew):
    return offer(store, MEMBER, weedle, FRIEND, mew)


def roster(store, member):
    return {m.shown_name: m.is_active for m in monsters.list_all(store, member)}


def test_full_rosters_swap_and_both_species_count(store, weedle, mew, offered):
    fill_roster(store, MEMBER)
    fill_roster(store, FRIEND)
    halves = trades.accept(store, FRIEND, offered.id)
    assert [half.is_new_species for half in halves] == [True, True]
    assert monsters.show(store, MEMBER) == mew
    assert monsters.show(store, FRIEND) == weedle
    assert (caught(store, MEMBER), caught(store, FRIEND)) == (2, 2)


def test_a_species_that_is_not_in_the_pokedex_counts_once_it_is_back(store, offered):
    remove(store, "mew")
    trades.accept(store, FRIEND, offered.id)
    assert caught(store, MEMBER) == 1
    use_species(store, bundled_species())
    assert caught(store, MEMBER) == 2


def test_each_monster_takes_the_others_place_under_a_free_name(store, weedle):
    ours = monsters.create(store, MEMBER, "Rex")
    give(store, FRIEND, "mew")
    monsters.create(store, FRIEND, "rex")
    theirs = give(store, FRIEND, "weedle")
    trades.accept(store, FRIEND, offer(store, MEMBER, ours, FRIEND, theirs).id)
    assert roster(store, MEMBER) == {"Weedle": False, "Weedle 2": True}
    assert roster(store, FRIEND) == {"Mew": False, "rex": True, "Rex 2": False}


@pytest.mark.parametrize(
    ("service", "member", "arguments", "reason"),
    [
        (monsters.rename, MEMBER, ["weedle", "Zed"], "has been renamed Zed"),
        (monsters.rename, FRIEND, ["mew", "Zed"], "has been renamed Zed"),
        (monsters.evolve, MEMBER, [], "Kakuna has become another species"),
    ],
)
def test_a_new_name_or_species_ends_the_offer(
    store, url, offered, service, member, arguments, reason
):
    service(store, member, *arguments)
    before = all_rows(url)
    assert reason in trades.accept(store, FRIEND, offered.id).reason
    assert all_rows(url) == before | {"trades": []}


@pytest.mark.parametrize(("owner", "which"), [(MEMBER, "offered"), (FRIEND, "asked for")])
def test_a_new_owner_ends_the_offer(store, offered, owner, which):
    other = offer(store, TROLL, give(store, TROLL, "eevee"), owner, monsters.show(store, owner))
    trades.accept(store, owner, other.id)
    assert f"was {which} has another owner" in trades.accept(store, FRIEND, offered.id).reason


def test_exp_and_lessons_leave_the_offer_standing(store, offered):
    fights.train(store, MEMBER)
    monsters.learn(store, FRIEND, "slash")
    assert len(trades.accept(store, FRIEND, offered.id)) == 2


def test_a_change_since_the_preview_stops_the_offer(store, weedle, mew):
    picks = (FRIEND.user_id, weedle.id, mew.id)
    seen = trades.preview(store, MEMBER, *picks)[0]
    monsters.rename(store, FRIEND, "mew", "Zed")
    with pytest.raises(Refusal, match="has changed"):
        trades.offer(store, MEMBER, *picks, seen.terms)


def test_an_offer_goes_with_its_monster(store, weedle, mew, offered):
    monsters.release(store, MEMBER, weedle.id)
    with pytest.raises(Refusal, match="offer is over"):
        trades.accept(store, FRIEND, offered.id)
    assert monsters.list_all(store, FRIEND) == [mew]


@pytest.mark.parametrize("other", [MEMBER, TROLL, replace(ELSEWHERE, user_id=FRIEND.user_id)])
def test_only_the_partner_accepts(store, offered, other):
    with pytest.raises(Refusal):
        trades.accept(store, other, offered.id)
    assert trades.accept(store, FRIEND, offered.id)


def test_each_member_trades_once_a_day(store, weedle, mew, offered):
    spare, eevee = give(store, FRIEND, "ditto"), give(store, TROLL, "eevee")
    second = offer(store, FRIEND, spare, TROLL, eevee)
    trades.accept(store, FRIEND, offered.id)
    with pytest.raises(Refusal, match="The other member has already traded"):
        trades.accept(store, TROLL, second.id)
    with pytest.raises(Refusal, match="You have already traded"):
        trades.choices(store, MEMBER, TROLL.user_id, theirs=False)
    assert trades.accept(store, replace(TROLL, now=TOMORROW), second.id)


@pytest.mark.parametrize("challenger", [MEMBER, FRIEND])
def test_a_monster_in_a_challenge_is_not_traded(store, offered, challenger):
    fights.challenge(store, challenger, TROLL.user_id)
    with pytest.raises(Refusal, match="open invasion or challenge"):
        trades.accept(store, FRIEND, offered.id)


def test_offers_are_few_and_are_swept(store, url, weedle, mew, offered):
    again = offer(store, MEMBER, weedle, FRIEND, mew)
    assert (again.id, offered.may_ping, again.may_ping) == (offered.id, True, False)
    for _ in range(3):
        offer(store, MEMBER, weedle, TROLL, give(store, TROLL, "eevee"))
    with pytest.raises(Refusal, match="today's 5 offers"):
        offer(store, MEMBER, weedle, FRIEND, mew)
    (last,) = all_rows(url)["trades"]

    with pytest.raises(Refusal, match="offer is over"):
        trades.accept(store, replace(TROLL, now=last["expires_at"]), last["id"])
    upkeep.sweep(store, last["expires_at"])
    assert all_rows(url)["trades"] == []


@pytest.mark.parametrize(
    ("actor", "partner", "message"),
    [
        (MEMBER, MEMBER, "with yourself"),
        (MEMBER, FRIEND, "no monster to trade"),
        (FRIEND, MEMBER, "no monster to offer"),
    ],
)
def test_a_trade_that_cannot_happen_is_refused_at_the_start(store, weedle, actor, partner, message):
    with pytest.raises(Refusal, match=message):
        trades.choices(store, actor, partner.user_id, theirs=False)


def test_a_monster_in_the_open_invasion_is_not_traded(store, weedle, mew, offered):
    send_next(store, MEMBER, start_and_end.start(store, MEMBER).id)
    with pytest.raises(Refusal, match="open invasion or challenge"):
        trades.accept(store, FRIEND, offered.id)
    with pytest.raises(Refusal, match="open invasion or challenge"):
        offer(store, MEMBER, weedle, FRIEND, mew)


def test_renaming_a_traded_monster_leaves_its_first_owners_deleted_data_anonymous(
    store, weedle, mew
):
    send_next(store, MEMBER, start_and_end.start(store, MEMBER).id)
    start_and_end.retreat(store, MEMBER)
    trades.accept(store, FRIEND, offer(store, MEMBER, weedle, FRIEND, mew).id)
    privacy.erase(store, MEMBER)

    moderation.rename(store, MANAGER, FRIEND.user_id, "Weedle", "Zed")

    (defender,) = start_and_end.show(store, FRIEND).defenders
    assert defender.name == privacy.ANONYMOUS_MONSTER


def test_a_species_never_arrives_under_a_name_that_the_member_gave_another(store, weedle):
    theirs = give(store, FRIEND, "nidoranfemale")
    name = theirs.shown_name
    monsters.create(store, MEMBER, name)

    assert give(store, MEMBER, "nidoranfemale").shown_name == f"{name} 2"
    trades.accept(store, FRIEND, offer(store, MEMBER, weedle, FRIEND, theirs).id)
    assert list(roster(store, MEMBER)) == [f"{name} 3", name, f"{name} 2"]


def test_no_offer_goes_to_a_blocked_member(store, weedle, mew):
    picks = (FRIEND.user_id, weedle.id, mew.id)
    terms = trades.preview(store, MEMBER, *picks)[0].terms
    moderation.block(store, MANAGER, FRIEND.user_id)
    with pytest.raises(Refusal, match="cannot play here"):
        trades.choices(store, MEMBER, FRIEND.user_id, theirs=False)
    with pytest.raises(Refusal, match="cannot play here"):
        trades.offer(store, MEMBER, *picks, terms)


def test_a_repeat_that_is_in_an_open_challenge_is_not_given_up(store, weedle):
    spare = give(store, MEMBER, "weedle", attacks=STRONGEST)
    monsters.select(store, MEMBER, spare.id)
    fights.challenge(store, MEMBER, FRIEND.user_id)
    with pytest.raises(Refusal, match="so it stays"):
        catching.give_up(store, MEMBER, spare.id, weedle.id)


def test_the_picker_leaves_out_busy_monsters_but_gives_away_no_challenger(store, weedle, mew):
    def listed(theirs):
        free, busy = trades.choices(store, MEMBER, FRIEND.user_id, theirs=theirs)
        return [monster.shown_name for monster in free], busy

    for member in (MEMBER, FRIEND):
        fights.challenge(store, member, TROLL.user_id)
    with pytest.raises(Refusal, match="All your monsters are in"):
        listed(theirs=False)
    give(store, MEMBER, "onix")
    assert (listed(theirs=False), listed(theirs=True)) == ((["Onix"], 1), (["Mew"], 0))

    send_next(store, FRIEND, start_and_end.start(store, FRIEND).id)
    with pytest.raises(Refusal, match="All that member's monsters are in"):
        listed(theirs=False)
    give(store, FRIEND, "abra")
    assert listed(theirs=True) == (["Abra"], 1)


@pytest.mark.parametrize("is_own_offer", [True, False])
def test_a_repeat_that_is_in_an_open_offer_is_not_given_up(store, weedle, mew, is_own_offer):
    halves = [(MEMBER, spare := give(store, MEMBER, "weedle")), (FRIEND, mew)]
    proposer, partner = halves if is_own_offer else reversed(halves)
    made = offer(store, *proposer, *partner)
    with pytest.raises(Refusal, match="trade offer, so it stays"):
        catching.give_up(store, MEMBER, spare.id, weedle.id)
    trades.close(store, MEMBER, made.id)
    assert catching.give_up(store, MEMBER, spare.id, weedle.id).spare == spare
