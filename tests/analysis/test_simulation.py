import gc
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction

import pytest

from astragal.analysis import fights, sampler
from astragal.analysis.exact_fights import Chain
from astragal.analysis.fights import Ending, Fight
from astragal.analysis.simulation import Report, simulate
from astragal.analysis.workers import Workers
from astragal.errors import Refusal
from astragal.games.d6 import GAME as D6
from astragal.games.d6.sheet import D6Rulings, Member
from astragal.games.d6.tactics import D6Tactics
from astragal.rules import opponents
from astragal.rules.game import find_game, installed_games

FIGHTING = [game for game in installed_games() if game.tactics]


def brawl(party, foes, base_hp=0, **choices):
    """Each number is someone's Strength, and everyone has 2 HP over the base."""
    cast = [Member(id=f"p{n}", strength=dice) for n, dice in enumerate(party)]
    cast += [Member(id=f"f{n}", strength=dice, foe=True) for n, dice in enumerate(foes)]
    ids = tuple(who.id for who in cast)
    tactics = D6Tactics(party=ids[: len(party)], foes=ids[len(party) :], **choices)
    table = {r.id: r for r in (*D6.blank_table, D6Rulings(base_hp=base_hp), *cast)}
    return Fight("d6", "scene", tuple(table.values()), tactics)


def ready(game, party, foes):
    cast = game.ready.characters
    ours = tuple(who.id for who in cast if not who.foe)[:party]
    theirs = tuple(who.id for who in cast if who.foe and game.tactics.needs_foes)[:foes]
    records = {record.id: record for record in (*game.blank_table, *game.ready.records)}
    return Fight(game.id, "scene", tuple(records.values()), game.tactics(party=ours, foes=theirs))


def test_a_duel_is_solved_exactly():
    """One die each: a blow lands with chance 1/3 × 2/3 and does 1, and it takes two to win."""
    hit, miss = Fraction(2, 9), Fraction(7, 9)
    moving = 1 - miss**2
    wins = {}
    for us, them in ((1, 1), (1, 2), (2, 1), (2, 2)):
        after_our_hit = 1
        if them > 1:
            after_our_hit = hit * wins.get((us - 1, them - 1), 0) + miss * wins[us, them - 1]
        wins[us, them] = (hit * after_our_hit + miss * hit * wins.get((us - 1, them), 0)) / moving

    report = simulate(brawl([1], [1]))
    assert not report.sampled
    assert report.outcomes["party"].value == report.falls("f0").value == wins[2, 2]
    assert report.fates("p0")["Down"].value == 1 - wins[2, 2]
    assert min(report.lengths) == 2
    assert report.lengths[2] == pytest.approx(hit**2 + hit**2 * (1 - hit**2))
    assert sum(report.lengths.values()) == pytest.approx(1)


def test_an_exact_fight_keeps_what_the_opening_of_a_round_changes(monkeypatch):
    def round(self, ctx):
        ctx.add(ctx.read(Member, "p0"), strength=1)

    monkeypatch.setattr(D6Tactics, "round", round)
    monkeypatch.setattr(D6Tactics, "most_rounds", 5)
    monkeypatch.setattr(
        D6Tactics, "fallen", lambda _, world, id: "Burst" * (world.read(Member, id).strength > 2)
    )
    report = simulate(brawl([1], [1]))
    assert (report.sampled, report.lengths) == (0, {2: 1})


def test_who_goes_first_is_a_choice():
    first, second = (simulate(brawl([1], [1], first=side)).outcomes for side in ("party", "foes"))
    assert first["party"] == second["foes"] != first["foes"]


def agree(exact, sampled, of):
    truth = exact.chance(of).value
    return (
        abs(sampled.chance(of).value - truth) <= 4 * (truth * (1 - truth) / sampled.sampled) ** 0.5
    )


@pytest.mark.parametrize("aim", ["spread", "focus"])
def test_sampled_fights_agree_with_exact_ones(aim):
    fight = brawl([2, 3], [4, 1], aim=aim)
    exact, sampled = simulate(fight), simulate(fight, 3000, exact=False)
    assert (exact.sampled, sampled.sampled) == (0, 3000)
    assert set(sampled.endings) <= set(exact.endings)
    assert all(agree(exact, sampled, ending.__eq__) for ending in exact.endings)
    (mean, margin), (truth, _) = sampled.mean_length, exact.mean_length
    assert abs(mean - truth) < 2 * margin < 0.5


@pytest.mark.parametrize("game", FIGHTING, ids=lambda game: game.id)
def test_each_game_s_sampled_duel_agrees_with_its_exact_one(game, monkeypatch):
    fight = ready(game, 1, 1)
    # Two rounds of Mommyship's Wound and Panic tables have too many states.
    rounds = fight.tactics.most_rounds or (1 if game.id == "mommyship" else 2)
    monkeypatch.setattr(type(fight.tactics), "most_rounds", rounds)
    chain = Chain(fight, budget=10**6)
    exact = Report(fight, chain.endings().weights, chain.lengths(rounds))
    sampled = simulate(fight, 1000, exact=False)
    assert len(exact.endings) > 1
    assert set(sampled.endings) <= set(exact.endings)
    assert all(agree(exact, sampled, ending.__eq__) for ending in exact.endings)


def test_a_big_fight_is_sampled():
    report = simulate(brawl([4] * 4, [4] * 4, base_hp=20), 30, seed=5)
    assert (report.sampled, report.seed, sum(report.endings.values())) == (30, 5, 30)


@pytest.mark.parametrize("game", FIGHTING, ids=lambda game: game.id)
def test_what_the_sampler_remembers_does_not_change_what_a_seed_gives(game, monkeypatch):
    fight = ready(game, 3, 2)
    remembering = fights.play_batch(fight, 1, 0, 40)
    fights._sampler.cache_clear()
    monkeypatch.setattr(sampler.Sampler, "_remember", lambda *_: None)
    assert fights.play_batch(fight, 1, 0, 40) == remembering


@pytest.mark.parametrize("limit", ["TRIAL", "STRANGERS", "MOST_LEAVES"])
def test_what_the_sampler_forgets_does_not_change_what_a_seed_gives(limit, monkeypatch):
    fight = ready(find_game("mommyship"), 3, 2)
    usual = fights.play_batch(fight, 1, 0, 15)
    fights._sampler.cache_clear()
    monkeypatch.setattr(sampler, limit, 5)
    assert fights.play_batch(fight, 1, 0, 15) == usual


@pytest.mark.parametrize("collecting", [False, True])
def test_a_batch_leaves_the_garbage_collector_as_it_was(collecting):
    try:
        (gc.enable if collecting else gc.disable)()
        fights.play_batch(brawl([1], [1]), 1, 0, 1)
        assert gc.isenabled() == collecting
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("aim", "targets"),
    [
        ("spread", {"p0": "f0", "p2": "f2", "f0": "p0", "f2": "p2"}),
        ("focus", {"p0": "f0", "p2": "f0", "f0": "p0", "f2": "p0"}),
    ],
)
def test_only_those_who_stand_have_opponents(aim, targets):
    tactics = brawl([1] * 3, [1] * 3, aim=aim).tactics
    assert opponents(tactics, True, False, True, True, False, True) == targets
    assert opponents(tactics, True, True, True, False, False, False) == {}


def test_a_seed_gives_the_same_report_on_any_workers():
    fight = brawl([2, 3], [4, 1])
    alone = simulate(fight, 450, 7, exact=False)
    with Workers(2) as processes, ThreadPoolExecutor(4) as threads:
        assert simulate(fight, 450, 7, processes, exact=False) == alone
        assert simulate(fight, 450, 7, threads, exact=False) == alone
    assert simulate(fight, 450, 8, exact=False).endings != alone.endings


def test_progress_is_told_and_raising_from_it_cancels_the_rest():
    told = []
    simulate(brawl([1], [1]), 250, progress=lambda *at: told.append(at), exact=False)
    assert told == [(100, 250), (200, 250), (250, 250)]

    class Stuck:
        def submit(self, _):
            futures.append(Future())
            return futures[-1]

    def cancel(*_):
        raise KeyboardInterrupt

    futures = []
    with pytest.raises(KeyboardInterrupt):
        simulate(brawl([1], [1]), 10**6, executor=Stuck(), progress=cancel)
    assert 1 < len(futures) < 100
    assert all(future.cancelled() for future in futures)


def test_making_do_gives_the_report_of_the_fights_that_were_ready():
    class Slow:
        def submit(self, call):
            futures.append(Future())
            if len(futures) in (1, 2, 3, 5):
                futures[-1].set_result(call())
            return futures[-1]

    fight, futures = brawl([1], [1]), []
    hurried = simulate(fight, 1000, 3, Slow(), exact=False, enough=lambda played: played >= 200)
    assert hurried == simulate(fight, 300, 3, exact=False)
    assert futures[3].cancelled()


def test_intervals_are_wilsons():
    """81 of 263, and 0 of 20."""
    won, lost = Ending("party", ("", "Down")), Ending("foes", ("Down", ""))
    some = Report(brawl([1], [1]), Counter({won: 81, lost: 182}), {}, 263).outcomes["party"]
    none = Report(brawl([1], [1]), Counter({lost: 20}), {}, 20).outcomes["party"]
    assert (*some[1:], *none[1:]) == pytest.approx((0.2553, 0.3662, 0, 0.1611), abs=1e-4)


@pytest.mark.parametrize(
    "given", [{"fights": 0}, {"fights": 10**7}, {"fights": "9"}, {"seed": 1.5}]
)
def test_bad_numbers_are_refused(given):
    with pytest.raises(Refusal, match="cannot be"):
        simulate(brawl([1], [1]), **given)
