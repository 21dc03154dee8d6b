"""Ways to what the harness's random play would seldom reach."""

from astragal.games.d6 import GAME
from astragal.games.d6.catalog import SAMPLES, Gear, OwnStat
from astragal.games.d6.checks import Trap
from astragal.games.d6.harm import Capture
from astragal.games.d6.items import Dropped
from astragal.games.d6.sheet import D6Rulings
from astragal.games.d6.standing import Hold, on_entering
from astragal.rules import Item, Round, Turn
from astragal.table import Act
from astragal.testing import Lead

READY = {record.id: record for record in GAME.ready.records}


def standing(who, **more):
    return on_entering("scene", READY[who], SAMPLES, D6Rulings()).having(**more)


def holding(main):
    return standing("yara", holds=(Hold(id="hold-1", name="If so", main=main),))


FIGHT = Round(
    id="round-scene",
    scene="scene",
    phase="First side",
    turns=(
        Turn.of(READY["osric"], 0, group="First side"),
        Turn.of(READY["yara"], 1, group="Second side"),
    ),
)
HELD = Capture(id="held", scene="scene", captor="yara", captive="osric", checks=1)
DOWN = standing("hild", hp=0)
RICH = READY["osric"].having(earned=20)
SHREWD = READY["osric"].having(intelligence=20)
MAGIC = SAMPLES.having(stats=(OwnStat(name="Magic"),))

LEADS = (
    Lead(Act("pick_own_stat", "draft", {"stat": "Magic"}), [MAGIC]),
    Lead(Act("move", "osric"), [FIGHT, holding("attack")]),
    Lead(Act("other_action", "osric", {"what": "Shouts"}), [FIGHT]),
    Lead(Act("release_hold", "yara", {"held": "hold-1"}), [holding("other")]),
    Lead(Act("release_hold", "yara", {"held": "hold-1"}), [holding("help")]),
    Lead(Act("call_fight", inputs={"party": ["osric"], "opponents": ["hound"]})),
    Lead(Act("end_turn", "osric"), [FIGHT]),
    Lead(Act("join_fight", "hild", {"side": "First side"}), [FIGHT]),
    Lead(Act("skip_turn", inputs={"who": "osric"}), [FIGHT]),
    Lead(Act("grant_attack", inputs={"who": "yara"}), [FIGHT]),
    Lead(Act("end_fight"), [FIGHT]),
    Lead(Act("detect_lie", "osric", {"speaker": "yara", "statement": "Not me."}), [SHREWD]),
    Lead(Act("stabilize", "osric", {"who": "hild"}), [DOWN]),
    Lead(Act("finish_off", "osric", {"who": "hild"}), [DOWN]),
    Lead(Act("escape", "osric", {"way": "slip"}), [HELD], (1,)),
    Lead(Act("wait_out", "yara", {"captive": "held"}), [HELD]),
    Lead(Act("let_go", "yara", {"captive": "held"}), [HELD]),
    Lead(Act("grab", "osric", {"item": "it"}), [Dropped(id="it", item=Gear(name="Key"))]),
    Lead(Act("spring_trap", inputs={"trap": "pit", "who": ["osric"]}), [Trap(id="pit")]),
    Lead(Act("raise_stat", "osric", {"stat": "strength"}), [RICH]),
    Lead(Act("buy_perk", "osric", {"perk": "Bully"}), [RICH]),
    Lead(Act("buy_item", "osric", {"item": "Bow"}), [RICH]),
    Lead(Act("close_scene"), [standing("osric", earned=(Item(name="Escaped"),))]),
)
