"""When each open question is due. They are rows, so they outlast a restart."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from astragal.table import schema
from astragal.table.campaign import Campaign

_ROW = schema.deadlines.c
_DUE = (
    select(_ROW.campaign, _ROW.question)
    .where(_ROW.due <= bindparam("now"), _ROW.overdue.is_(False))
    .order_by(_ROW.due)
)


def keep_deadlines(campaign: Campaign, now: str) -> None:
    """Give each open question one, and drop the rest. Staff have none, and a halted scene's
    start again when it goes on."""
    settings, db = campaign.settings, campaign.db
    halted = {scene.id for scene in campaign.scenes if scene.halted}
    wanted = {
        asked.id: min(limits)
        for run in campaign.paused.values()
        for asked in run.open
        if not asked.staff and run.scene not in halted
        if (
            limits := {settings.answer_hours * 3600, settings.pass_seconds * asked.stepping_in}
            - {0}
        )
    }
    stored = set(campaign.deadlines)
    if stored != wanted.keys():
        campaign.forget("deadlines")
    if gone := stored - wanted.keys():
        ours = _ROW.campaign == campaign.id
        db.execute(delete(schema.deadlines).where(ours, _ROW.question.in_(gone)))
    for question in sorted(wanted.keys() - stored):
        due = (datetime.fromisoformat(now) + timedelta(seconds=wanted[question])).isoformat()
        row = {"campaign": campaign.id, "question": question, "due": due, "overdue": False}
        db.execute(insert(schema.deadlines), row)


def falling_due(db: Connection, now: str) -> list[tuple[str, str]]:
    """The campaign and question of each, earliest first."""
    return [(row.campaign, row.question) for row in db.execute(_DUE, {"now": now})]


def pass_to_staff(db: Connection, campaign: str, question: str) -> None:
    row = update(schema.deadlines).where(_ROW.campaign == campaign, _ROW.question == question)
    db.execute(row.values(overdue=True))
