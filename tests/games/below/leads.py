"""Ways to what the harness's random play would seldom reach."""

from astragal.games.below import GAME
from astragal.games.below.corruption import Near
from astragal.games.below.fate import Fate
from astragal.games.below.items import Armor, Scar
from astragal.games.below.scars import SAMPLES
from astragal.games.below.sheet import Hold, Person
from astragal.games.below.turns import NORMAL, SLOW, Place
from astragal.rules import Effect, Round, Turn
from astragal.table import Act
from astragal.testing import Lead

READY = {record.id: record for record in GAME.ready.records}
JUN, KNOCKING = READY["jun"], READY["knocking"]
DRAFT = Person(id="draft", name="Nell", status="draft")


def having(who, *kinds, **more):
    return who.having(effects=tuple(Effect(id=k, name=k.title(), kind=k, **more) for k in kinds))


def fight(declared):
    ids = ("jun", "ghoul")
    turns = tuple(Turn.of(READY[id]) for id in ids)
    places = [
        Place(id=f"place-scene-{id}", scene="scene", order=(-5, -1, 0, n), declared=declared)
        for n, id in enumerate(ids)
    ]
    return [Round(id="round-scene", scene="scene", turns=turns), *places]


def corrupted(level):
    hold = Hold(locus="knocking", level=level, known=level > 1)
    return JUN.having(corruption=level, hold=hold, tokens=6)


DYING = JUN.having(health_levels=-1)
KITTED = JUN.having(armor=(Armor(name="Helmet", levels=1),), xp=99, ki=3)
SCARRED = JUN.having(scars=(Scar(name="Bad Knee", hinders="Athletics"),))
VETERAN = JUN.having(health_levels=0, ki=0, scars=SAMPLES[:5])
HAUNT = KNOCKING.having(schedule="hour", near=(Near(id="jun", name="Jun"),))
BEAST = KNOCKING.having(corruption=5, ki=3, dice=1)
AXE = {"weapon": "Fire axe", "target": "harrow", "element": "fire"}
DESCRIPTOR = f"ferocity:{JUN.described('ferocity')[0]}"

LEADS = (
    Lead(Act("pick_skills", "draft", {"adept": ["Lore"]}), [DRAFT]),
    Lead(Act("attack", "jun", AXE), faces=(3, 4, 1, 2, 9, 9)),
    Lead(Act("attack", "jun", AXE), faces=(10, 10)),
    Lead(Act("attack", "jun", AXE | {"aim": "thing"})),
    Lead(Act("check", "jun", {"skill": "Athletics", "descriptor": DESCRIPTOR})),
    Lead(Act("take_levels", inputs={"who": ["jun"]}), [JUN.having(health_levels=1, ki=0)]),
    Lead(Act("take_levels", inputs={"who": ["jun"]}), [VETERAN]),
    Lead(Act("get_back_up", "jun"), [DYING]),
    Lead(Act("stabilize", "petra", {"who": "jun"}), [DYING]),
    Lead(Act("recover", "jun", {"condition": "shattered"}), [JUN.having(sanity=-1)]),
    Lead(Act("stand_up", "jun"), [having(JUN, "prone")]),
    Lead(Act("escape", "jun"), [having(JUN, "grabbed", source="ghoul")]),
    Lead(Act("stanch", "petra", {"who": "jun"}), [having(JUN, "bleeding")]),
    Lead(Act("shrug_off", "jun", {"condition": "flustered"}), [having(JUN, "flustered")]),
    Lead(Act("compose", "jun"), [having(JUN, "flustered")]),
    Lead(Act("treat_venom", "greta", {"who": "jun"}), [having(JUN, "envenomed", uses=1)]),
    Lead(Act("end_condition", inputs={"condition": "cold", "who": ["jun"]}), [having(JUN, "cold")]),
    Lead(Act("start_fight", inputs={"who": ["jun", "ghoul"], "lurker": "ghoul"})),
    Lead(Act("join_fight", "petra"), fight(NORMAL)),
    Lead(Act("bump", "jun", {"to": "fast"}), fight(SLOW)),
    Lead(Act("study", "jun", {"target": "ghoul"}), fight(SLOW)),
    Lead(Act("take_stance", "jun", {"stance": "full_defense"}), fight(NORMAL)),
    Lead(Act("small_action", "jun"), fight(NORMAL)),
    Lead(Act("pass_turn", "jun"), fight(NORMAL)),
    Lead(Act("distract", inputs={"who": ["jun"]}), fight(SLOW)),
    Lead(Act("end_round"), [*fight(NORMAL), having(JUN, "bleeding")]),
    Lead(Act("end_fight"), fight(NORMAL)),
    Lead(Act("hazard", inputs={"who": ["sunny"]})),
    Lead(Act("long_effort", inputs={"who": ["jun"], "units": 3})),
    Lead(Act("call_for_roll", inputs={"who": ["jun"], "skill": "Lore"})),
    Lead(Act("start_dozens", inputs={"first": "jun", "second": "harrow"})),
    Lead(Act("wear", "jun", {"armor": "Helmet"}), [KITTED]),
    Lead(Act("repair", "jun", {"armor": "Helmet"}), [KITTED]),
    Lead(Act("refill_ki", "jun"), [KITTED]),
    Lead(Act("raise_skill", "jun", {"skill": "Lore"}), [KITTED]),
    Lead(Act("raise_element", "jun", {"stat": "soak", "descriptor": "Wiry"}), [KITTED]),
    Lead(Act("heal_scar", "greta", {"scar": "jun:Bad Knee"}), [SCARRED]),
    Lead(Act("twist_fate"), [Fate(tokens=3)]),
    Lead(Act("kotodama", "jun", {"fact": "It thaws."})),
    Lead(Act("expose_to", inputs={"locus": "knocking", "who": ["sunny"]}), [BEAST], (4,)),
    Lead(Act("pass_time"), [HAUNT]),
    Lead(Act("get_away", inputs={"locus": "knocking", "who": ["jun"]}), [HAUNT]),
    Lead(Act("reveal_tell", inputs={"who": "jun"}), [corrupted(1)]),
    Lead(Act("burn_corruption", "jun"), [corrupted(2)]),
    Lead(Act("cure_mark", inputs={"who": "jun"}), [corrupted(3)]),
    Lead(Act("disentangle", "jun", {"who": "jun"}), [corrupted(5)]),
)
