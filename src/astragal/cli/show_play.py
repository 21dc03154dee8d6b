"""A played script, for people: the story, the open questions and the final records."""

from astragal.cli.terminal import TONES, Terminal, spaced, told
from astragal.errors import listing
from astragal.rules.clock import counted
from astragal.rules.game import Game
from astragal.rules.records import Record, Scene, Settings
from astragal.table.changes import stated
from astragal.table.script import Played
from astragal.table.story import Card


def show_played(played: Played) -> None:
    out, first = Terminal(), played.views[0]
    seat = f"the {first.seat.name}" if first.seat.gm else first.seat.name
    out.say((first.campaign, "bold"), f" ({played.game.name}), as {seat} sees it")
    for view in played.views:
        out.say()
        out.say((view.scene.name, "bold underline"))
        for card in view.story:
            _show_card(out, card)
    for question in first.questions:
        out.say((f"Waiting for {listing(question.waiting_for)}: {question.prompt}", "yellow"))
    out.say()
    out.say(("Records", "bold underline"))
    for record in sorted(played.records.values(), key=lambda record: type(record).__name__):
        if not isinstance(record, Scene | Settings):
            _show_record(out, played.game, record)
    out.say()
    if played.failures:
        out.say((f"Stopped at step {played.steps}, where an expectation failed.", "bold red"))
    else:
        steps, checked = counted(played.steps, "step"), counted(played.checked, "expectation")
        out.say((f"{steps} played, {checked} met.", "bold green"))


def _show_card(out: Terminal, card: Card) -> None:
    if card.title:
        who = card.actor_name or card.by
        title = f"{who}: {card.title}" if who else card.title
        notes = [(card.summary, "dim"), ("(undone)" * card.undone, "yellow")]
        out.say(spaced([(title, "bold"), *notes], "  "), hang=4)
    if card.modifiers:
        out.say((", ".join(map(str, card.modifiers)), "dim"), indent=2, hang=2)
    for line in card.lines:
        tags = [(f"({tag.text})", TONES[tag.tone]) for tag in line.tags]
        secret = f"({line.secret})" if line.secret else ""
        indent = 2 if card.title else 0
        out.say(spaced([told(line), *tags, (secret, "magenta")]), indent=indent, hang=indent)


def _show_record(out: Terminal, game: Game, record: Record) -> None:
    fields, secret = stated(game, record)
    shown = [f"{label}: {words}" for label, words in fields]
    if secret:
        shown.append("the rest is secret" if shown else "secret")
    if record.hidden:
        shown.append("hidden from the players")
    name = (record.title or record.id.title(), "bold")
    out.say(name, (f" ({record.id})", "dim"), "  ", "; ".join(shown), hang=4)
