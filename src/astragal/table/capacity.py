"""How much one campaign may hold. Every request reads its seats, records and paused actions."""

from astragal.errors import Refusal
from astragal.rules.events import Change
from astragal.rules.fields import item_kinds
from astragal.rules.play import Stage
from astragal.rules.records import Record, Scene
from astragal.table.campaign import Campaign
from astragal.table.review import report
from astragal.table.seats import Seat

MOST_PLAYERS, MOST_WATCHING = 1000, 500
MOST_RECORDS, MOST_SCENES = 20_000, 5000
MOST_ITEMS = 1000
MOST_PAUSED, MOST_PAUSED_EACH = 2000, 100


def check_seats(campaign: Campaign, watching: bool) -> None:
    """Counted apart, so that onlookers cannot take the players' room."""
    most, kind = (MOST_WATCHING, "watching screens") if watching else (MOST_PLAYERS, "seats")
    if sum(s.watching == watching and not s.removed for s in campaign.seats) >= most:
        raise Refusal(
            f"This table has {most:,} {kind}; ask the {campaign.game.gm} to remove some "
            "under People."
        )


def check_room(campaign: Campaign, seat: Seat, stage: Stage) -> None:
    """For a new action. One that adds nothing always fits, so a full table can be cleared."""
    records, paused = stage.records, stage.paused
    if len(records) > len(campaign.records):
        if len(records) > MOST_RECORDS:
            raise Refusal(
                f"This campaign holds {MOST_RECORDS:,} characters, notes and other things; "
                "remove some, or start another."
            )
        scenes = sum(isinstance(record, Scene) for record in records.values())
        # Scenes are never removed, so members must not be able to use up the GM's.
        if scenes > max(MOST_SCENES, len(campaign.scenes)) and not seat.gm:
            raise Refusal(
                f"This campaign has {MOST_SCENES:,} scenes; ask the {campaign.game.gm} to open it."
            )
    for event in stage.events:
        if isinstance(event, Change) and event.before and event.after:
            _check_lists(event.before, event.after)
    for id, run in paused.items():
        if id in campaign.paused or run.action == report.id:
            continue
        if len(paused) > MOST_PAUSED:
            raise Refusal(f"{MOST_PAUSED:,} actions wait for answers; settle some of them first.")
        # Only a character's own actions, or they could be kept out of a roll that all must make.
        own = (r for r in paused.values() if r.actor == run.actor and r.id == r.root)
        if run.actor and run.id == run.root and sum(1 for _ in own) > MOST_PAUSED_EACH:
            raise Refusal(
                f"{MOST_PAUSED_EACH} of this character’s actions wait for answers; "
                "settle some of them first."
            )


def _check_lists(before: Record, after: Record) -> None:
    for name in item_kinds(type(after)):
        if len(getattr(after, name)) > max(MOST_ITEMS, len(getattr(before, name, ()))):
            raise Refusal(f"That list holds {MOST_ITEMS:,} things; remove some first.")
