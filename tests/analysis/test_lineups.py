from collections import Counter
from fractions import Fraction

import pytest

from astragal.analysis.fights import Ending, play_batch
from astragal.analysis.findings import findings_of
from astragal.analysis.lineups import Lineup
from astragal.analysis.simulation import Report
from astragal.errors import Refusal
from astragal.games.d6 import GAME as D6
from astragal.games.d6.sheet import Member
from astragal.rules.context import Records
from astragal.rules.game import installed_games
from astragal.rules.props import KeptFoe
from astragal.rules.records import Scene
from astragal.rules.rounds import Round, Turn
from astragal.rules.tactics import Tactics


def lineup(*records, game=D6):
    table = {r.id: r for r in (Scene(id="scene"), *game.blank_table, *records)}
    return Lineup(Records(game, table, "scene"))


def member(name, **fields):
    return Member(**{"id": name.lower(), "name": name} | fields)


CAST = (
    member("Ana"),
    member("Bo"),
    member("Away", status="away"),
    member("Spare", status="waiting"),
    member("Late", status="dead"),
    member("Ogre", foe=True),
    member("Lurker", foe=True, hidden=True),
    member("Rat", foe=True),
)


def test_the_usual_sides_are_those_in_play_and_hidden_foes():
    tactics = lineup(*CAST).fight().tactics
    assert (tactics.party, tactics.foes) == (("ana", "bo"), ("lurker", "ogre", "rat"))
    assert lineup(*CAST[2:]).party == ["spare"]


def test_a_fight_under_way_leaves_out_bystanders():
    fight = Round(id="round-scene", turns=(Turn.of(CAST[0]), Turn.of(CAST[5])))
    usual = lineup(*CAST, fight)
    assert (usual.party, usual.foes) == (["ana"], ["lurker", "ogre"])


def test_copies_take_ids_and_names_that_no_one_has():
    other = member("Rat 2", id="rat-2", foe=True, strength=5)
    fight = lineup(*CAST, other).fight([("Spare", 1)], [("RAT", 2), ("rat 2", 1), ("rat", 1)])
    foes = [fight.table[id] for id in fight.tactics.foes]
    assert [who.name for who in foes] == ["Rat", "Rat 3", "Rat 4", "Rat 2"]
    assert len(set(fight.tactics.foes)) == 4
    assert fight.table["rat-2"] == other
    assert fight.table["spare"].present


def test_the_library_and_the_games_own_foes_can_be_brought_in():
    kept = KeptFoe(id="k", name="Wyrm", stored=D6.codec.encode(member("Wyrm", foe=True)))
    scene = Scene(id="scene", everyone=False, cast=("ana",))
    fight = lineup(*CAST, kept, scene).fight(None, [("wyrm", 1), ("hound", 2)])
    names = [who.name for who in Records(D6, fight.table, "scene").present(Member)]
    assert sorted(names) == ["Ana", "Gate Hound", "Gate Hound 2", "Wyrm"]


def test_house_rules_add_to_the_tables_own():
    given = {"rulings.base_hp": "9", "First": "The foes"}
    fight = lineup(*CAST, D6.rulings(unarmed=3)).fight(given=given)
    assert (fight.table["rulings"], fight.tactics.first) == (
        D6.rulings(unarmed=3, base_hp=9),
        "foes",
    )


@pytest.mark.parametrize(
    ("party", "foes", "words"),
    [
        ([], None, "No one is in the party"),
        (None, [("rat", 0)], "no foes"),
        (None, [("ana", 1)], "both sides"),
        ([("late", 1)], None, "is dead"),
        (None, [("rat", 11), ("ogre", 10)], "at most 20"),
        (None, [("rat", -1)], "from 0 to 20"),
        (None, [("ogr", 1)], "did you mean Ogre"),
        (None, [("twin", 1)], "give t1 for “Twin” or t2"),
    ],
)
def test_bad_sides_are_refused(party, foes, words):
    with pytest.raises(Refusal, match=words):
        lineup(*CAST, member("Twin", id="t1"), member("Twin", id="t2")).fight(party, foes)


@pytest.mark.parametrize("game", installed_games(), ids=lambda game: game.id)
def test_each_game_plays_with_copies_and_changed_sides(game):
    usual = lineup(*game.ready.waiting, game=game)
    party = [(usual.party[0], 2), *[(id, 1) for id in usual.foes[:1]]]
    foes = [(usual.party[1], 1), (usual.foes[1], 2)] if usual.foes else []
    endings = [ending for ending, _ in play_batch(usual.fight(party, foes), 1, 0, 5)]
    assert {len(ending.fallen) for ending in endings} == {6 if foes else 2}
    assert not foes or Tactics.outcomes[-1].key not in {ending.outcome for ending in endings}


def test_findings_count_each_way_of_falling_and_only_decided_lengths():
    fight = lineup(*CAST).fight(None, [("ogre", 1)])
    endings = {
        Ending("party", ("Dead", "", "Down")): 50,
        Ending("party", ("", "Down", "Down")): 16,
        Ending("foes", ("Dead", "Dead", "")): 14,
        Ending("undecided", ("", "", "")): 20,
    }
    found = findings_of(Report(fight, Counter(endings), {1: 0.02, 2: 0.38, 4: 0.4}, 100, 1))
    assert found.headline == "The party wins about 7 times in 10."
    assert [each.key for each in found.endings] == ["party", "foes", "undecided"]
    assert found.how_long == (
        "When it is decided, it takes 3.0 rounds on average, and usually 2 to 4 rounds."
    )
    assert found.length.deviation == pytest.approx((9.925 - 2.975**2) ** 0.5)
    assert found.length.bars == {"1": Fraction(1, 40), "2": Fraction(19, 40), "3": 0, "4": 0.5}
    anyone = found.as_data()["any_of_party"]
    assert anyone["falls"]["chance"] == 0.8
    assert {word: p["chance"] for word, p in anyone["how"].items()} == {"Dead": 0.64, "Down": 0.16}


def test_an_exact_chance_of_any_length_can_be_written():
    fight = lineup(*CAST).fight([("ana", 1)], [("ogre", 1)])
    endings = {Ending("party", ("", "Down")): 10**5000 - 1, Ending("foes", ("Down", "")): 1}
    found = findings_of(Report(fight, endings, {1: 1.0}))
    assert found.as_data()["outcomes"]["foes"]["fraction"] == "1/1" + "0" * 5000
    assert found.headline == "The party wins almost every time."
