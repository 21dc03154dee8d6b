"""Bringing a character from a file to the table. A seat can bring only what it could type."""

from astragal.errors import NotAllowed, Refusal
from astragal.rules.audience import EVERYONE, GM
from astragal.rules.events import Begun, Change, Line
from astragal.rules.records import FALLEN, Character
from astragal.table import pictures
from astragal.table.campaign import Campaign
from astragal.table.conduct import check_not_muted
from astragal.table.requests import Bring
from astragal.table.scenes import FIRST_SCENE
from astragal.table.seats import Seat
from astragal.table.taking import check_one_draft, draft_id, hold, own_characters
from astragal.table.writing import Writer

MOST_HELD = 20


def check_may_bring(campaign: Campaign, seat: Seat, who: Character) -> None:
    gm = campaign.game.gm
    check_not_muted(seat)
    if who.foe and not seat.gm:
        raise NotAllowed(f"Only the {gm} can import a foe; send them the file.")
    if campaign.settings.review and not seat.gm:
        raise NotAllowed(f"New characters need approval here; send the file to the {gm}.")
    if who.status == "draft" and not isinstance(who, getattr(campaign.game.creation, "kind", ())):
        raise Refusal(f"{who.name} cannot be a draft; finish that character, and export again.")


def beyond(seat: Seat, who: Character) -> list[str]:
    """The fields that would be secret from the seat if it held this character."""
    held = who.having(revealed=type(who)().revealed)
    viewer = Seat(seat.id, "", "", seat.gm, (held.id,)).viewer
    return [name for name in held.__struct_fields__ if not held.audience_of(name).admits(viewer)]


def bring(writer: Writer, request: Bring) -> str:
    """A foe arrives hidden, and the GM's other characters wait for a player."""
    seat, who = writer.seat, request.character
    check_may_bring(writer.campaign, seat, who)
    blank = type(who)()
    if not seat.gm:
        if len(own_characters(writer)) >= MOST_HELD:
            raise Refusal(
                f"You hold {MOST_HELD} characters; ask the {writer.game.gm} to import it."
            )
        if who.status == "draft":
            check_one_draft(writer)
        reset = ("revealed", *beyond(seat, who))
        who = who.having(**{name: getattr(blank, name) for name in reset})
    if who.status not in ("draft", *FALLEN):
        who = who.having(status="waiting" if seat.gm and not who.foe else "present")
    portrait = request.portrait and pictures.store(writer.campaign, seat, request.portrait)
    who = who.having(id=draft_id(writer.id), scene="", hidden=who.foe, portrait=portrait or "")
    if not seat.gm:
        hold(writer, who)
    audience = GM if who.hidden else EVERYONE
    writer.stage.events += [
        Begun("import", "Import", audience=audience),
        Line(f"{who.name} is brought in from a file.", audience=audience),
    ]
    writer.put([Change(None, who)])
    return writer.commit(writer.id, FIRST_SCENE)
