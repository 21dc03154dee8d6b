"""Plays an action through with no one to ask, on the driver that the table uses."""

from collections.abc import Mapping

from astragal.analysis.advice import advise
from astragal.analysis.odds import Analyst
from astragal.analysis.policies import best_answers
from astragal.dice.sources import Source
from astragal.rules.actions import Action, Answers
from astragal.rules.context import Records
from astragal.rules.game import Game
from astragal.rules.play import Stage
from astragal.rules.questions import WhichDice
from astragal.rules.records import Record
from astragal.rules.trail import Run


def play_out(
    game: Game,
    records: Mapping[str, Record],
    action: Action,
    run: Run,
    dice: Source,
    *,
    answers: Answers = "default",
    consequences: bool = True,
) -> Stage:
    """The best answer to a question is the one that advice marks, with later ones at their best."""
    stage = Stage(game, dict(records), dice, stop_when_settled=not consequences)
    stage.start(action, run)
    play_on(stage, action, run.id, answers)
    return stage


def play_on(stage: Stage, action: Action, run: str, answers: Answers = "default") -> None:
    """Answer until nothing is paused. `run` is the id of the one that is taking `action`."""
    game = stage.game
    while stage.paused:
        paused = next(iter(stage.paused.values()))
        taken = action if paused.id == run else game.action(paused.action)
        asked = paused.open[0]
        question = stage.replay(taken, paused).questions[asked.id]
        key = question.assumed_key()
        if answers == "worst" and isinstance(question, WhichDice):
            key = question.key_of(question.worst())
        elif answers == "best" and question.keys():
            known = Records(game, stage.records, paused.scene)
            analyst = Analyst(known, taken, paused, policy=best_answers)
            marked = advise(analyst, question, asked.place).best
            key = key if marked is None else marked
        stage.answer(taken, paused, asked.id, key)
