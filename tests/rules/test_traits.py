from types import SimpleNamespace

import pytest

from astragal.rules import Ability, Affected, Effect, Moment, Trait
from tests.toy_game.sheet import Keeper


def test_a_trait_passes_through_only_its_owners_abilities_in_order():
    reach = Trait[int, [str]]("reach")
    ladder, tall = (Ability(id, id, "", rule="TOY-1") for id in ("ladder", "tall"))
    ladder.alters(reach)(lambda who, value, place: value + 3 * (place == "indoors"))
    tall.alters(reach)(lambda who, value, place: value * 2)

    assert reach(Keeper(), 1, "indoors") == 1
    assert reach(Keeper(abilities=("ladder",)), 1, "outdoors") == 1
    assert reach(Keeper(abilities=("tall", "ladder")), 1, "indoors") == 8


class Haunted(Keeper, tag="haunted/1", frozen=True, kw_only=True):
    def has(self, ability):
        return ability == "ghost" or super().has(ability)


class Plain(Keeper, tag="plain/1", frozen=True, kw_only=True):
    has = Affected.has


@pytest.mark.parametrize(
    ("kind", "heard"), [(Keeper, "cold tall "), (Haunted, "cold ghost tall "), (Plain, "cold ")]
)
def test_a_moment_goes_by_what_each_kind_of_record_has(kind, heard):
    moment = Moment[str]("a door opens")
    ids = "cold", "ghost", "ladder", "tall"
    hooks = [(id, lambda _, __, value, id=id: f"{value}{id} ") for id in ids]
    ctx = SimpleNamespace(game=SimpleNamespace(hooks={moment: hooks}))
    assert moment(ctx, kind(abilities=("tall",), effects=(Effect(kind="cold"),)), "") == heard
