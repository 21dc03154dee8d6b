"""Taking an action, and answering or cancelling its questions."""

from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from astragal.dice.sources import GivenDice
from astragal.errors import Gone, NotAllowed, NotFound, Refusal, listing
from astragal.rules.events import Change, Line
from astragal.rules.play import named_in
from astragal.rules.records import Character, Scene
from astragal.rules.trail import Asked, Run, Unreplayable
from astragal.table.asking import Open, fill, open_questions
from astragal.table.common import action_for, find_action
from astragal.table.conduct import as_reviewed, check_conduct
from astragal.table.gm_tools import end_session
from astragal.table.notes import recap
from astragal.table.permissions import check_act
from astragal.table.reckoning import never
from astragal.table.requests import Act, AskAgain, Cancel, Reply
from astragal.table.scenes import FIRST_SCENE, OPENING, close_scene, scene_id
from astragal.table.seats import Seat
from astragal.table.writing import Writer


def act(writer: Writer, request: Act) -> str:
    campaign, seat, stage, id = writer.campaign, writer.seat, writer.stage, writer.id
    action = find_action(writer.game, request.action)
    writer.use_real_dice(request.dice)
    world = campaign.known_to(seat, request.scene)
    actor, inputs = check_act(world, seat, action, request.actor, request.inputs)
    check_conduct(campaign, seat, world.read(Scene, world.scene), action, actor, inputs)

    scene, actor_id = world.scene, actor.id if actor else ""
    if action in OPENING:
        scene, narrator = scene_id(id), "" if seat.gm else seat.id
        made = Scene(id=scene, name=str(inputs["name"]), narrator=narrator)
        writer.put([Change(None, made.having(hidden=bool(inputs.get("prepared"))))])
    if action in writer.game.actions:
        writer.bring_into_play(actor_id, *named_in(inputs))
    beforehand, stage.events = stage.events, []
    taken = as_reviewed(campaign, seat, world, action, actor, inputs)
    stage.start(taken, Run(id, id, taken.id, actor_id, inputs, scene))
    stage.events[1:1] = beforehand
    if action.id == end_session.id:
        recap(writer)
    _commit(writer, id, scene, inputs=inputs if action.outcomes else {})

    for run in list(stage.paused.values()) if action is close_scene else ():
        if run.scene == scene and run.root != id and not run.open[0].staff:
            writer.close(run, "the scene is over")
            writer.commit(run.root, scene)
    give_standing_answers(writer)
    return id


def _commit(writer: Writer, action: str, scene: str, **more: Any) -> str:
    """Away from the first scene, a new foe belongs to its scene, and anyone else joins its cast."""
    records, made = writer.stage.records, []
    if scene != FIRST_SCENE:
        made = [e.id for e in writer.stage.events if isinstance(e, Change) and e.before is None]
    for who in map(records.get, made):
        now = records[scene]
        if isinstance(who, Character) and isinstance(now, Scene) and not who.scene:
            if who.foe or who.hidden or now.hidden:
                writer.put([Change(who, who.having(scene=scene))])
            elif not now.holds(who):
                writer.put([Change(now, now.having(cast=(*now.cast, who.id)))])
    return writer.commit(action, scene, **more)


def reply(writer: Writer, request: Reply) -> str:
    campaign, seat = writer.campaign, writer.seat
    writer.use_real_dice(request.dice)
    found = (each for each in open_questions(campaign, seat) if each[0].id == request.question)
    if (each := next(found, None)) is None:
        raise NotFound("That question is not open; someone may have answered it already.")
    shown, run, asked = each
    names, held = listing(shown.waiting_for, "or"), any(id in campaign.held for id in asked.to)
    if not shown.answerable:
        whose = f"{names}’s player" if held else "other staff" if seat.staff else names
        raise NotAllowed(f"That question is for {whose}; wait for their answer.")
    if held and not any(id in seat.plays for id in asked.to):
        who = f"The {writer.game.gm}" if seat.gm else f"{seat.name}, of the staff,"
        writer.stage.events.append(Line(f"{who} answers for {names}.", audience=asked.audience))
    if request.always:
        _stand_by_the_default(writer, shown, run, asked, request.answer)
    action = _answer(writer, run, asked.id, request.answer)
    give_standing_answers(writer)
    return action


def _standing_key(seat: Seat, run: Run, asked: Asked) -> str:
    """One's own rolls and other people's are told apart."""
    return f"{asked.name} {'own' if run.actor in seat.plays else 'other'}"


def _stand_by_the_default(writer: Writer, shown: Open, run: Run, asked: Asked, answer: Any) -> None:
    seat = writer.seat
    fill(shown, writer.campaign, seat, run, asked, never)
    if not shown.can_stand or answer not in (None, shown.default):
        raise Refusal("Only a default can be a standing answer; pick it, or untick “always”.")
    whose = "On your own actions" if run.actor in seat.plays else "On other people’s actions"
    key = _standing_key(seat, run, asked)
    standing = dict(seat.standing) | {key: f"{whose}: {asked.prompt}"}
    writer.campaign.save(replace(seat, standing=tuple(standing.items())))


def ask_again(writer: Writer, request: AskAgain) -> str:
    seat = writer.seat
    rest = tuple(each for each in seat.standing if each[0] != request.standing)
    writer.campaign.save(replace(seat, standing=rest))
    return writer.id


def give_standing_answers(writer: Writer) -> None:
    """Each is an entry of its own, just as if its seat had answered at once."""
    campaign, tried = writer.campaign, set()

    def stands(run: Run, asked: Asked) -> bool:
        seats = [campaign.held.get(id) for id in asked.to]
        return bool(seats) and all(
            seat and _standing_key(seat, run, asked) in dict(seat.standing) for seat in seats
        )

    while due := [
        (run, asked)
        for run in campaign.paused.values()
        for asked in run.open
        if asked.id not in tried and stands(run, asked)
    ]:
        run, asked = due[0]
        tried.add(asked.id)
        writer.start_over(writer.chance)
        with suppress(Refusal):  # it has no default this time, so it is asked after all
            _answer(writer, run, asked.id, None)


def time_out(writer: Writer, question: str) -> None:
    """Take a question's default, or refuse if it has none."""
    writer.signed = ""
    for run in writer.campaign.paused.values():
        for asked in run.open:
            if asked.id == question:
                text = "No answer came in time, so the default applies."
                writer.stage.events.append(Line(text, audience=asked.audience))
                _answer(writer, run, question, None)
                give_standing_answers(writer)
                return


def _answer(writer: Writer, run: Run, question: str, answer: object) -> str:
    try:
        writer.stage.answer(action_for(writer.game, run), run, question, answer)
    except (Unreplayable, Gone):
        # No answer could take it further, so drop whatever this one had begun to do.
        writer.start_over(GivenDice(()))
        writer.close(run, "the rules or the table have changed since it began")
    return _commit(writer, run.root, run.scene)


def cancel(writer: Writer, request: Cancel) -> str:
    seat, gm = writer.seat, writer.game.gm
    if not seat.staff:
        raise NotAllowed(f"Only the {gm} can cancel an action; ask them.")
    seen = {run.id for _, run, _ in open_questions(writer.campaign, seat)}
    runs = [
        run
        for run in writer.campaign.paused.values()
        if run.root == request.action and (seat.gm or run.id in seen)
    ]
    if not runs:
        raise NotFound("That action is waiting for no one; undo it instead.")
    for run in runs:
        writer.close(run, f"{f'the {gm} has' if seat.gm else 'staff have'} closed its question")
    return writer.commit(request.action, runs[0].scene)
