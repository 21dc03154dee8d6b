"""Advice as a seat is shown it, from what that seat knows."""

from fractions import Fraction

import pytest

from astragal.errors import NotAllowed, NotFound
from astragal.rules import GM, Context, HowMany, OneOf, Option, SomeOf, action, question, step
from tests.toy_game.alone import push_on
from tests.toy_game.sheet import D6, LOSE, RESULTS, WIN, Keeper, Moth
from tests.toy_game.table import ToyTable, with_actions


def successes(shown):
    return {o.answer: [case.success for case in o.forecast.cases] for o in shown.options}


@pytest.mark.parametrize(("face", "best"), [(2, "rest"), (3, "burn"), (5, "rest")])
def test_the_cheapest_of_the_best_answers_is_marked(face, best):
    toy = ToyTable()
    toy.act(toy.ada, "climb", dice=[face])
    shown = toy.question(toy.ada)
    assert shown.best == best
    assert successes(shown) == {"burn": [face + 2 >= 5], "rest": [face >= 5]}


@pytest.mark.parametrize(("oil", "best"), [(1, "burn"), (0, None)])
def test_against_a_hidden_number_best_means_best_for_every_value(oil, best):
    toy = ToyTable()
    toy.edit("ada", "oil", oil)
    toy.act(toy.ada, "outwit", moth="moth")
    shown = toy.question(toy.ada)
    assert shown.best == best
    assert (successes(shown)["low"], successes(shown)["high"]) == ([1, 1, 0, 0], [0, 0, 1, 1])
    assert toy.questions(toy.gm)[0].best == "high"


def test_a_secret_input_and_a_secret_answer_give_a_case_for_each_pair():
    toy = ToyTable()
    toy.act(toy.gm, "fog", who="ada", distance=4)
    toy.answer(toy.gm, 2)
    wanted = [Fraction(7 - far - fog, 6) for far in (2, 3, 4) for fog in (0, 1, 2)]
    assert sorted(successes(toy.question(toy.ada))["go"]) == sorted(wanted)
    assert successes(toy.questions(toy.gm)[0])["go"] == [Fraction(1, 6)]


def test_a_secret_answer_stays_secret_when_it_was_the_only_one():
    @question
    def toll(ctx, me):
        return HowMany(GM, "Toll?", 0, 0, answer_seen_by=GM)

    @action("Pay", outcomes=RESULTS)
    def pay(ctx: Context, me: Keeper):
        toll(ctx, me)
        push_on(ctx, me)
        ctx.settle(WIN.key)

    toy = ToyTable(with_actions(pay))
    toy.act(toy.ada, "pay")
    with toy.table.reading(toy.gm.campaign) as campaign:
        (run,) = campaign.paused.values()
    assert run.trail[-1].audience == GM


def test_advice_follows_a_roll_whose_count_was_true():
    @action("Try", outcomes=RESULTS)
    def attempt(ctx: Context, me: Keeper):
        (face,) = ctx.roll(D6, me.oil > 0)
        ctx.settle((WIN if face + push_on(ctx, me) >= 5 else LOSE).key)

    toy = ToyTable(with_actions(attempt))
    toy.act(toy.ada, "attempt", dice=[3])
    assert toy.question(toy.ada).best == "burn"


@pytest.mark.parametrize(
    ("wins", "cases"),
    [
        (lambda moth: moth.cunning / 2 > 1, [0, 0, 1, 1]),
        (lambda moth: 6 % moth.cunning == 0, [1, 1, 1, 0]),
        (lambda moth: {1: 1, 2: 0, 3: 0, 4: 1}[moth.cunning], [1, 0, 0, 1]),
    ],
)
def test_any_arithmetic_on_a_secret_gives_a_case_for_each_value(wins, cases):
    @action("Try", outcomes=RESULTS)
    def attempt(ctx: Context, me: Keeper):
        ctx.settle((WIN if wins(ctx.read(Moth, "moth")) else LOSE).key)

    toy = ToyTable(with_actions(attempt))
    assert [case.success for case in toy.table.preview(toy.ada, "attempt").forecast.cases] == cases


def test_two_seats_need_not_give_the_same_secret_answer():
    @question
    def hand(ctx, me):
        return HowMany(me, "How many fingers?", 0, 1, answer_seen_by=GM)

    @action("Match", outcomes=RESULTS)
    def match(ctx: Context, me: Keeper):
        mine, theirs = ctx.ask_all([hand.of(who) for who in ctx.all(Keeper)])
        ctx.settle((WIN if mine == theirs else LOSE).key)

    toy = ToyTable(with_actions(match))
    cases = toy.table.preview(toy.ada, "match").forecast.cases
    assert [case.success for case in cases] == [1, 0, 0, 1]


def bargain(*options, wants="success"):
    """Each option is (key, bonus to a d6 that needs 5, Oil paid, Oil lost on a 1 to 3)."""

    @question
    def offer(ctx, me):
        listed = [Option(key, key, terms) for key, *terms in options]
        return OneOf(me, "Which?", listed, wants=wants)

    @action("Bargain", outcomes=RESULTS)
    def haggle(ctx: Context, me: Keeper):
        bonus, paid, risked = offer(ctx, me)
        ctx.add(me, oil=-paid)
        (face,) = ctx.roll(D6)
        ctx.settle((WIN if face + bonus >= 5 else LOSE).key)
        ctx.add(me, oil=-risked * (face <= 3))

    toy = ToyTable(with_actions(haggle))
    toy.act(toy.ada, "haggle")
    return toy


def test_each_answer_has_its_expected_cost():
    shown = bargain(("sure", 1, 2, 0), ("risky", 1, 0, 3), ("free", 0, 0, 0))
    options = {o.answer: o.forecast for o in shown.question(shown.ada).options}
    assert [spread.mean for spread in options["sure"].spreads] == [-2]
    (oil,) = options["risky"].spreads
    assert (oil.label, oil.before, oil.mean) == ("Oil", 3, Fraction(-3, 2))
    assert {step.value: step.chance for step in oil.after} == {0: 0.5, 3: 0.5}
    assert options["free"].spreads == ()


@pytest.mark.parametrize(
    ("options", "best"),
    [
        ([("sure", 1, 2, 0), ("risky", 1, 0, 3), ("free", 0, 0, 0)], "risky"),
        ([("risky", 1, 0, 3), ("sure", 1, 1, 0), ("free", 0, 0, 0)], "sure"),
        ([("risky", 1, 0, 2), ("sure", 1, 1, 0)], "risky"),
        ([("free", 0, 0, 0), ("dear", 1, 3, 0)], "dear"),
    ],
)
def test_only_a_tie_goes_to_the_lower_expected_cost_wherever_it_is_listed(options, best):
    toy = bargain(*options)
    assert toy.question(toy.ada).best == best


@pytest.mark.parametrize(
    ("wants", "goal", "best"),
    [
        ("success", "the highest chance of “Win”", "high"),
        ("failure", "the lowest chance of “Win”", "low"),
        ("either", "", None),
    ],
)
def test_the_goal_is_stated(wants, goal, best):
    toy = bargain(("low", 0, 0, 0), ("high", 1, 0, 0), wants=wants)
    shown = toy.question(toy.ada)
    assert (shown.goal, shown.best) == (goal, best)
    assert successes(shown) == {"low": [Fraction(2, 6)], "high": [Fraction(3, 6)]}


def test_answers_that_differ_in_nothing_get_no_mark():
    toy = bargain(("one", 0, 1, 0), ("other", 0, 1, 0))
    assert (toy.question(toy.ada).goal, toy.question(toy.ada).best) == ("", None)


def test_the_gm_can_turn_advice_off_for_all_but_themselves():
    toy = bargain(("low", 0, 0, 0), ("high", 1, 0, 0))
    toy.edit("settings", "odds", False)
    shown = toy.question(toy.ada)
    assert (shown.goal, shown.best, [o.forecast for o in shown.options]) == ("", None, [None] * 2)
    assert not any(button.forecast for button in toy.table.view(toy.ada).buttons)
    assert toy.table.preview(toy.ada, "climb").forecast is None
    for ask in (
        lambda: toy.table.all_the_odds(toy.ada, "climb"),
        lambda: toy.table.odds_of_answer(toy.ada, shown.id, "high"),
    ):
        with pytest.raises(NotAllowed, match="turned odds and advice off"):
            ask()
    assert toy.questions(toy.gm)[0].best == "high"


def test_advice_is_the_same_whatever_the_secret_is_and_only_for_whoever_is_asked():
    seen = []
    for cunning in (1, 4):
        toy = ToyTable()
        toy.edit("moth", "cunning", cunning)
        toy.act(toy.ada, "outwit", moth="moth")
        shown = toy.question(toy.ada)
        seen.append((shown.options, shown.best))
        with pytest.raises(NotFound, match="not open for you"):
            toy.table.odds_of_answer(toy.bo, shown.id, "low")
    assert seen[0] == seen[1]


def test_the_best_of_several_picks_is_marked_and_any_pick_has_odds():
    @question
    def kit(ctx, me):
        things = [Option(key, key, n) for key, n in (("axe", 1), ("lead", -1), ("rope", 2))]
        return SomeOf(me, "Take what?", things, most=2)

    @action("Set out", outcomes=RESULTS)
    def set_out(ctx: Context, me: Keeper):
        bonus = sum(kit(ctx, me))
        ctx.settle((WIN if ctx.roll(D6)[0] + bonus >= 6 else LOSE).key)

    toy = ToyTable(with_actions(set_out))
    toy.act(toy.ada, "set_out")
    shown = toy.question(toy.ada)
    assert shown.best == ("axe", "rope")
    odds = toy.table.odds_of_answer(toy.ada, shown.id, ["rope", "lead"]).result()
    assert odds.least == odds.most == Fraction(2, 6)


def test_a_number_that_the_action_has_revealed_is_no_longer_a_secret_to_its_advice():
    @action("Face it", outcomes=RESULTS)
    def face_it(ctx: Context, me: Keeper):
        moth = ctx.read(Moth, "moth")
        ctx.change(moth, lambda now: now.revealing("cunning"))
        bonus = push_on(ctx, me)
        ctx.settle((WIN if ctx.roll(D6)[0] + bonus > 2 + moth.cunning else LOSE).key)

    toy = ToyTable(with_actions(face_it))
    toy.edit("moth", "cunning", 3)
    toy.act(toy.ada, "face_it")
    assert successes(toy.question(toy.ada)) == {"burn": [Fraction(3, 6)], "rest": [Fraction(1, 6)]}


def test_a_choice_that_changes_neither_odds_nor_costs_gets_no_mark():
    @question
    def wish(ctx, me):
        return OneOf(me, "For what?", [Option(word, word, word) for word in ("rain", "sun")])

    @action("Wish", outcomes=RESULTS)
    def make_a_wish(ctx: Context, me: Keeper):
        ctx.settle(WIN.key)
        ctx.set(me, wish=wish(ctx, me))

    toy = ToyTable(with_actions(make_a_wish))
    toy.act(toy.ada, "make_a_wish")
    shown = toy.question(toy.ada)
    assert (shown.goal, shown.best) == ("", None)
    assert shown.options[0].forecast.consequences[0].text.endswith("→ rain")


def test_advice_is_right_when_the_question_calls_a_step_and_a_roll_follows():
    @step
    def most(ctx):
        return 2

    @question
    def bonus(ctx, me):
        return HowMany(me, "How much?", 0, most(ctx), 0)

    @action("Try", outcomes=RESULTS)
    def attempt(ctx: Context, me: Keeper):
        ctx.settle((WIN if bonus(ctx, me) + ctx.roll(D6)[0] >= 5 else LOSE).key)

    toy = ToyTable(with_actions(attempt))
    toy.act(toy.ada, "attempt")
    assert successes(toy.question(toy.ada)) == {n: [Fraction(2 + n, 6)] for n in range(3)}


def test_a_secret_that_follows_one_answer_hides_nothing_of_another():
    @step
    def go_on(ctx, me):
        if push_on(ctx, me) and ctx.read(Moth, "moth").cunning > 2:
            ctx.add(me, oil=-1)
        ctx.add(me, steps=1)

    @action("Try", outcomes=RESULTS)
    def attempt(ctx: Context, me: Keeper):
        ctx.settle(WIN.key)
        go_on(ctx, me)

    toy = ToyTable(with_actions(attempt))
    toy.act(toy.ada, "attempt")
    told = {o.answer: o.forecast for o in toy.question(toy.ada).options}
    assert told["burn"].left_out
    assert not told["rest"].left_out
    assert [(spread.field, spread.mean) for spread in told["rest"].spreads] == [("steps", 1)]
