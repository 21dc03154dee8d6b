import pytest

from astragal.errors import Refusal
from astragal.games.below.fate import Fate
from astragal.games.below.items import Noted
from tests.games.below.carriage import CATASTROPHE, ada, bo, conditions, duel, seated, shoot, wait
from tests.games.playing import GM


@pytest.mark.parametrize(
    ("dice", "advantages", "tokens"),
    [([2, 4], 0, 1), ([6, 6], 0, 0), ([1, 5, 9], 1, 1), ([1, 2, 3], 1, 0)],
    ids=["a failure counts", "single dice do not", "the kept two", "not all three"],
)
def test_be_24_the_lucky_number(dice, advantages, tokens):
    table = seated(ada(klotho=6))
    table.act("ada", "check", skill="Lore", advantages=advantages, dice=dice)
    assert table["ada"].tokens == tokens


def test_be_24_be_r7_it_counts_to_hit_and_on_a_reroll_but_not_in_a_pool():
    table = duel(klotho=6, dice=2, ki=0, abilities=("never_off_balance_1",))
    shoot(table, [3, 3, 3, 3])
    shoot(table, CATASTROPHE)
    table.answer("ada", "reroll", dice=[3, 3, 6, 6])
    assert table["ada"].tokens == 2


def test_be_24_be_r3_it_counts_on_a_masters_reroll():
    table = seated(ada(klotho=6, skills={"Lore": 5}))
    table.act("ada", "check", skill="Lore", dice=[10, 10, 10, 3, 3, 9])
    assert (table.outcome, table["ada"].tokens) == ("failure", 1)


def test_be_r7_tokens_past_three_times_stamina_are_lost():
    table = seated(ada(stamina=1, tokens=2))
    for _ in range(2):
        table.act(GM, "award_token", who=["ada"], reason="flaw")
    assert (table["ada"].tokens, "no room" in table.told()) == (3, True)


def test_be_r7_be_36_stamina_caps_token_spends_in_a_scene_and_not_ki():
    table = seated(ada(tokens=6, flaws=(Noted(name="Vain"),)))
    table.act("ada", "refill_ki")
    table.act("ada", "ignore_flaw", flaw="Vain")
    with pytest.raises(Refusal, match="2 Token spends a Scene"):
        table.act("ada", "buy_success", task="The lock")
    table.act(GM, "take_levels", who=["ada"], levels=3)
    table.answer("ada", 3)
    assert (table["ada"].ki, conditions(table["ada"])) == (9, ["ignoring"])
    table.act(GM, "end_scene")
    table.act("ada", "buy_success", task="The lock")
    assert (table["ada"].tokens, table["fate"].tokens, conditions(table["ada"])) == (3, 3, [])


def test_be_r7_a_token_for_each_sunrise_and_for_a_chosen_disadvantage():
    table = seated(ada())
    for hours, tokens in ((5, 0), (1, 1), (23, 1), (25, 3)):
        wait(table, hours, "hours")
        assert table["ada"].tokens == tokens
    table.edit("rulings", sunrise_token=False)
    wait(table, 1, "days")
    table.act("ada", "check", skill="Lore", situation=["tempt_fate"], dice=[1, 1, 9])
    assert (table.outcome, table["ada"].tokens) == ("failure", 4)


@pytest.mark.parametrize(("given", "left"), [(2, (0, 1, 4)), (1, (2, 3, 0))])
def test_be_r7_a_pooled_kotodama_is_paid_in_full_or_not_at_all(given, left):
    table = seated(ada(tokens=2), bo(tokens=3), Fate(tokens=1))
    table.act(GM, "twist_fate", on="surcharge", tokens=1)
    table.act("ada", "kotodama", fact="The door was never locked.", pooled=True)
    table.answer(GM, 3)
    table.answer("ada", 2)
    table.answer("bo", given)
    assert tuple(table[id].tokens for id in ("ada", "bo", "fate")) == left
    assert (table["bo"].spends, table["fate"].surcharge) == ((1, 0) if given == 2 else (0, 1))


def test_be_r7_the_gm_spends_only_what_players_have():
    with pytest.raises(Refusal, match="You hold 2 Fate Tokens"):
        seated(ada(), Fate(tokens=2)).act(GM, "twist_fate", tokens=3)
