"""The host's backups of a campaign, and whether the server is well."""

import logging
from threading import Thread

from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from astragal.errors import NotFound, Refusal
from astragal.table import Table, backups
from astragal.table.lobby import Listed
from astragal.web.entrance import as_host
from astragal.web.http import HEALTH, Call, endpoint
from astragal.web.templating import render

REASONS = {
    backups.SESSION_END: "The end of a session",
    backups.BEFORE_RESTORING: "Just before a restore",
}


def back_up_sessions(table: Table) -> None:
    """Only on SQLite: a worker's own disk is no place for a cluster's backups."""

    def keep(campaign: str) -> None:
        try:
            backups.keep_a_copy(table, campaign, backups.SESSION_END)
        except Refusal as refusal:
            logging.getLogger(__name__).error("%s", refusal)

    if table.database.path:
        table.after_session = lambda campaign: Thread(target=keep, args=(campaign,)).start()


def _campaign(call: Call) -> Listed:
    as_host(call)
    for listed in call.lobby.campaigns():
        if listed.id == call.given("campaign"):
            return listed
    raise NotFound("There is no such campaign; pick one from the start page.")


@endpoint
def listing(call: Call) -> Response:
    campaign = _campaign(call)
    page = render(
        "backups.html",
        game=call.table.find_game(campaign.game),
        campaign=campaign,
        backups=backups.backups_of(call.table, campaign.id),
        reasons=REASONS,
        kept=backups.KEPT,
        restored=call.given("restored"),
    )
    return HTMLResponse(page)


@endpoint
def restore(call: Call) -> Response:
    campaign = _campaign(call)
    kept = {backup.path.name: backup.path for backup in backups.backups_of(call.table, campaign.id)}
    if (path := kept.get(call.given("backup"))) is None:
        raise NotFound("That backup is no longer kept; pick another.")
    with backups.opened(path, call.table.find_game) as backup:
        backups.restore(call.table, backup, [campaign.id])
    return RedirectResponse(f"{call.request.url.path}?restored=1", 303)


@endpoint
def health(call: Call) -> Response:
    call.lobby.is_host("")  # any read shows that the database answers
    return JSONResponse({"status": "ok"})


ROUTES = [
    Route(HEALTH, health),
    Route("/backups/{campaign}", listing),
    Route("/backups/{campaign}", restore, methods=["POST"]),
]
