"""Ways to what the harness's random play would seldom reach."""

from astragal.games.mommyship import GAME
from astragal.games.mommyship.catalog import WEAPONS
from astragal.games.mommyship.damage import HeldHit, Hit
from astragal.games.mommyship.items import Armor, Gear, Injury
from astragal.games.mommyship.oxygen import LifeSupport
from astragal.games.mommyship.sheet import Contractor, Crew, MommyshipRulings
from astragal.rules import Round, Turn
from astragal.table import Act
from astragal.testing import Lead
from tests.games.mommyship.aboard import effect

READY = {record.id: record for record in GAME.ready.records}
IMRE, ODILE, TAM = READY["imre"], READY["odile"], READY["tam"]
DRAFT = Crew(id="draft", name="Nell", status="draft")


def fight(phase):
    turns = tuple(Turn.of(READY[id]) for id in ("imre", "odile", "sleepwalker"))
    return Round(id="round-scene", scene="scene", phase=phase, turns=turns)


RICH = IMRE.having(
    credits=2_000_000,
    stress=15,
    sanity=89,
    wounds=1,
    health=3,
    injuries=(Injury(id="gunshot-1", name="Bullet hole"),),
    effects=(effect("implant", on="Art", source="body"),),
    armor=(Armor(name="Vest", ap=1, full_ap=4, worn=True),),
    weapons=(WEAPONS["Revolver"].having(shots=0, reloads=1), WEAPONS["Laser Cutter"]),
    gear=(Gear(name="Repair Kit"),),
)
BLEEDING = TAM.having(
    effects=(effect("bleeding", amount=3), effect("burning", on="2d10", source="fleeting"))
)
DOWN = TAM.having(effects=(effect("under_the_cup"),))
ASLEEP = TAM.having(status="away", effects=(effect("cryosleep"),))
HIRED = Contractor(id="hired", name="Pim", weapons=(WEAPONS["Crowbar"],))
COLD = TAM.having(effects=(effect("cold"),))
HELD = HeldHit(id="held", scene="scene", target="imre", hit=Hit(dice="3d10", column="gunshot"))
AT_ONCE, COMMITTING = fight("All at once"), fight("Commit")

LEADS = (
    Lead(Act("pick_species", "draft", {"species": "Alien"}), [DRAFT]),
    Lead(Act("pick_class", "draft", {"calling": "Marine"}), [DRAFT]),
    Lead(Act("pick_class", "draft", {"calling": "Scum"}), [DRAFT]),
    Lead(Act("swap_numbers", "draft"), [DRAFT]),
    Lead(Act("give_condition", inputs={"who": "imre", "condition": "loss_of_confidence"})),
    Lead(Act("give_stress", inputs={"who": ["tam"], "amount": "10"})),
    Lead(Act("deal_wounds", inputs={"who": ["imre"]})),
    Lead(Act("panic_check", "imre"), faces=(2,)),
    Lead(Act("check_vitals", "imre", {"who": "tam"}), [DOWN]),
    Lead(Act("reveal_death_save", inputs={"who": "tam"}), [DOWN]),
    Lead(Act("first_aid", "odile", {"who": "tam"}), [BLEEDING]),
    Lead(Act("recover", "tam", {"who": "tam"}), [BLEEDING]),
    Lead(Act("attack", "imre", {"weapon": "Laser Cutter", "target": "tam"}), [RICH], (12,)),
    Lead(Act("reload", "imre", {"weapon": "Revolver"}), [RICH]),
    Lead(Act("repair", "imre", {"armor": "Vest"}), [RICH]),
    Lead(Act("get_treatment", "imre", {"course": "medpod:gunshot-1"}), [RICH]),
    Lead(Act("study", "imre", {"skill": "Botany"}), [RICH]),
    Lead(Act("buy_implant", "imre", {"skill": "Botany"}), [RICH]),
    Lead(Act("shore_leave", inputs={"who": ["imre"], "port": "B"}), [RICH]),
    Lead(Act("rest", inputs={"who": ["imre"]}), [RICH]),
    Lead(Act("pay_contractor", "imre", {"who": "hired"}), [HIRED]),
    Lead(Act("wake_from_cryosleep", inputs={"who": ["tam"]}), [ASLEEP]),
    Lead(Act("start_fight", inputs={"who": ["tam", "crawler"], "surprise": True, "strict": True})),
    Lead(Act("commit", "imre", {"plan": "Duck"}), [COMMITTING]),
    Lead(Act("go_to_rolls"), [COMMITTING, MommyshipRulings(commit_on_screen=True)]),
    Lead(Act("roll_turn_order"), [AT_ONCE]),
    Lead(Act("end_round"), [AT_ONCE, BLEEDING, HELD]),
    Lead(Act("ambush", inputs={"who": ["imre"]}), [AT_ONCE]),
    Lead(Act("end_fight"), [AT_ONCE]),
    Lead(Act("end_threat"), [TAM.having(effects=(effect("disadvantage", ends="threat"),))]),
    Lead(Act("end_hazard", inputs={"hazard": "cold", "who": ["tam"]}), [COLD]),
    Lead(Act("restore_life_support"), [LifeSupport(supply=3)]),
)
