"""Seeded legal play at a real table, steered towards whatever has not happened yet."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from random import Random
from traceback import walk_tb

from msgspec import structs

from astragal.errors import Refusal
from astragal.rules.context import Records
from astragal.rules.declarations import Mistake, check_whole
from astragal.rules.events import Change, Line
from astragal.rules.fields import fields_of
from astragal.rules.game import Game
from astragal.rules.play import Stage
from astragal.rules.records import Character, Record, Rulings
from astragal.rules.trail import Run
from astragal.table import Act, Reply, View, to_json
from astragal.table.common import find_action
from astragal.table.offers import Button, Offers
from astragal.table.scenes import FIRST_SCENE
from astragal.testing import choosing
from astragal.testing.coverage import everything_in
from astragal.testing.faults import Fault, during, expect
from astragal.testing.ranges import extremes, out_of_range
from astragal.testing.sitting import GM, Move, Sitting
from astragal.testing.tour import Feature, Tour, Turn, features

FRESH_TABLE_EVERY = 25
SEEDS_SCOUTED = 16
MOST_ANSWERS = 100
BEHIND_THE_SCREEN = ("gm", "staff", "narrator")
KERNEL = ("astragal.rules.", "astragal.table.", "astragal.dice.")


@dataclass(frozen=True)
class Lead:
    """A way to something that random play would seldom reach: an action, taken at the ready
    table once `records` are put on it, with its first dice. Its answers are left to chance."""

    act: Act
    records: Sequence[Record] = ()
    faces: tuple[int, ...] = ()


def explore(
    game: Game,
    seed: int = 0,
    least: int | None = None,
    most: int | None = None,
    leads: Sequence[Lead] = (),
) -> Tour:
    """Play at least `least` turns, and up to `most` while an action or a question is unmet.
    Both grow with the game unless given.

    It is a fault if legal play crashes or is refused, a track leaves its range, a cited rule is
    not in the reference, or a view is not JSON. A rule may refuse its own inputs.
    """
    wanted = everything_in(game)
    least = 30 + len(wanted) // 2 if least is None else least
    most = 100 + 25 * len(wanted) if most is None else most
    explorer = _Explorer(game, Random(seed))
    explorer.check_declarations()
    for number, lead in enumerate(leads):
        with during(lead):
            explorer.follow(lead, f"lead-{number}")
    for number in range(most):
        if number >= least and wanted <= explorer.met.keys():
            break
        with during(f"turn {number} of {game.id}, seed {seed}"):
            if number % FRESH_TABLE_EVERY == 0:
                lead_on = leads and number // FRESH_TABLE_EVERY % 2
                explorer.fresh_table(explorer.random.choice(leads).records if lead_on else ())
            explorer.take_turn(f"turn-{number}")
    with during(f"the last views of {game.id}"):
        explorer.look_round()
    return explorer.tour


class _Explorer:
    def __init__(self, game: Game, random: Random) -> None:
        self.game, self.random = game, random
        self.sitting = Sitting(game)
        self.tour = Tour(game, self.sitting)
        self.met: Counter[Feature] = Counter()
        self._tried: Counter[str] = Counter()

    def check_declarations(self) -> None:
        try:
            check_whole(self.game)
        except Mistake as mistake:
            raise Fault(f"In {self.game.id}, {mistake}") from None
        for record in self.game.ready.records:
            for problem in out_of_range(record):
                raise Fault(problem)

    def _check_cited(self, rules: Iterable[str]) -> None:
        for rule in rules:
            expect(not rule or rule in self.game.reference, f"{rule} is not in the reference")

    def fresh_table(self, extra: Sequence[Record] = ()) -> None:
        drafts = [self.game.creation.draft("draft")] if self.game.creation else []
        self.sitting.reset({r.id: r for r in (*self.game.ready.records, *drafts, *extra)})

    def follow(self, lead: Lead, key: str) -> None:
        """Again with other answers, until twice running they turn up nothing new."""
        fruitless = 0
        for attempt in count():
            self.fresh_table(lead.records)
            met = len(self.met)
            gm = find_action(self.game, lead.act.action).by in BEHIND_THE_SCREEN
            seat = GM if gm else self.sitting.player_of(lead.act.actor)
            act = structs.replace(lead.act, key=f"{key}-{attempt}")
            turn = self._play(Move(seat, act, faces=lead.faces))
            expect(turn, "The lead is refused")
            fruitless = fruitless + 1 if len(self.met) == met else 0
            if fruitless == 2 or not turn or len(turn.moves) == 1:
                return

    def look_round(self) -> None:
        for seat in self.sitting.seats:
            self._view(seat)

    def _view(self, seat: str, actor: str | None = None) -> View:
        view = self.sitting.table.view(self.sitting.seats[seat], actor=actor, cards=3)
        json.loads(to_json(view))
        self._check_cited(shown.rule for shown in view.questions)
        return view

    def take_turn(self, key: str) -> None:
        if self.tour.turns:
            self._push()
        if move := self._choose(key):
            self._play(move)

    def _play(self, move: Move) -> Turn | None:
        sitting = self.sitting
        before, moves = sitting.records, [self._load(move)]
        try:
            with during(moves[0]):
                action = sitting.play(moves[0])
        except Fault as fault:
            if _is_the_rules_own(fault.__cause__):
                return None
            raise
        while waiting := sitting.waiting:
            expect(len(moves) <= MOST_ANSWERS, f"{moves[0]} never stops asking")
            _, asked = self.random.choice(waiting)
            with during(moves):
                seat = sitting.player_of(*asked.to)
                shown = {shown.id: shown for shown in self._view(seat).questions}.get(asked.id)
                if shown is None or shown.shape in ("", "stuck"):
                    raise Fault(f"{seat} cannot answer “{asked.prompt}”, or it does not replay")
                answer = choosing.answer(shown, self.random)
                moves.append(self._load(Move(seat, Reply(asked.id, answer))))
                sitting.play(moves[-1])

        events = tuple(event for entry in sitting.entries_of(action) for event in entry.events)
        turn = Turn(before, tuple(moves), events, sitting.records)
        with during(turn):
            self._check_cited(event.rule for event in events if isinstance(event, Line))
            for event in events:
                if isinstance(event, Change) and event.after is not None:
                    for problem in out_of_range(event.after):
                        raise Fault(problem)
        self.met.update(set(features(events)))
        self.tour.turns.append(turn)
        return turn

    def _push(self) -> None:
        """Correct a ruling, an ability, or a track that play moves, to one of its ends."""
        random, records = self.random, self.sitting.records
        pushes = [
            (record.id, name)
            for record in records.values()
            for name, field in fields_of(type(record)).items()
            if isinstance(record, Rulings)
            or ("field", type(record).__name__, name) in self.met
            or (field.worse and random.random() < 0.3)
        ]
        for id, name in random.sample(pushes, min(len(pushes), random.randint(0, 2))):
            if values := extremes(records[id], name):
                value = random.choice(values)
                self.sitting.correct(id, name, value)
                records[id] = records[id].having(**{name: value})
        cast = [who.id for who in records.values() if isinstance(who, Character) and not who.foe]
        hooked = [ability.id for ability in self.game.abilities if ability.hooks]
        hooked = [id for id in hooked if id not in self.game.conditions]
        if cast and hooked and random.random() < 0.3:
            self.sitting.correct(random.choice(cast), "abilities", random.choice(hooked))

    def _choose(self, key: str) -> Move | None:
        """The action tried least, of those that have a button now."""
        sitting, random = self.sitting, self.random
        with sitting.table.reading(sitting.gm.campaign) as campaign:
            world = campaign.known_to(sitting.gm, None)
        cast = [who.id for who in world.all(Character)]
        for id in random.sample(cast, min(len(cast), random.random() < 0.3)):
            self._view(sitting.player_of(id), id)
        offers = Offers(world, sitting.gm)
        buttons = [
            button
            for actor in (None, *world.all(Character))
            for action in offers.actions(actor)
            for button, _ in offers.buttons(action, actor, plain=True)
            if not button.unavailable and any(a.id == button.action for a in self.game.actions)
        ]
        random.shuffle(buttons)
        buttons.sort(key=lambda b: self._tried[b.action] + 3 * self.met["action", b.action])
        for button in buttons:
            seat = sitting.player_of(button.actor)
            if find_action(self.game, button.action).by in BEHIND_THE_SCREEN:
                seat = GM
            if (inputs := self._inputs(seat, button)) is not None:
                self._tried[button.action] += 1
                return Move(seat, Act(button.action, button.actor, inputs, key=key))
        return None

    def _inputs(self, seat: str, button: Button) -> dict[str, object] | None:
        table, who = self.sitting.table, self.sitting.seats[seat]
        form = table.preview(who, button.action, button.actor, button.inputs)
        json.loads(to_json(form))
        inputs: dict[str, object] = dict(button.inputs)
        for blank in form.inputs:
            value = inputs.get(blank.name)
            if value is None:
                value = inputs[blank.name] = choosing.fill(blank, self.random)
            elif blank.shape == "choice" and str(value) not in blank.options:
                return None
            if value is None and blank.required:
                return None
        if form.problem and table.preview(who, button.action, button.actor, inputs).problem:
            return None
        return {name: value for name, value in inputs.items() if value is not None}

    def _load(self, move: Move) -> Move:
        """Give a move the dice, out of several tried off the table, that show most that is new."""
        records, paused = self.sitting.records, self.sitting.paused

        def novelty(seed: int) -> float:
            stage = Stage(
                self.game, dict(records), replace(move, seed=seed).dice, paused=dict(paused)
            )
            try:
                _rehearse(stage, move)
            except Exception:
                return float("inf")  # let it happen at the table
            found = {*features(stage.events)}
            found |= {("question", a.name) for run in stage.paused.values() for a in run.open}
            return sum(4.0 ** -self.met[feature] for feature in sorted(found))

        seeds = [self.random.getrandbits(32) for _ in range(SEEDS_SCOUTED)]
        return replace(move, seed=max(seeds, key=novelty))


def _rehearse(stage: Stage, move: Move) -> None:
    request = move.request
    if isinstance(request, Act):
        action, world = (
            find_action(stage.game, request.action),
            Records(stage.game, stage.records, FIRST_SCENE),
        )
        inputs = action.read_inputs(request.inputs, world, stage.records.get(request.actor or ""))
        stage.start(action, Run("", "", action.id, request.actor or "", inputs, FIRST_SCENE))
    elif isinstance(request, Reply):
        run = next(r for r in stage.paused.values() if request.question in (a.id for a in r.open))
        stage.answer(find_action(stage.game, run.action), run, request.question, request.answer)


def _is_the_rules_own(error: BaseException | None) -> bool:
    if not isinstance(error, Refusal):
        return False
    *_, (frame, _) = walk_tb(error.__traceback__)
    return not frame.f_globals["__name__"].startswith(KERNEL)
