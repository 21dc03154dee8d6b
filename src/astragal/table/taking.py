"""Taking a character: a free one, or a new draft."""

from msgspec.structs import replace

from astragal.errors import NotAllowed, NotFound, Refusal, listing
from astragal.rules.events import Begun, Change, Line
from astragal.rules.inputs import read_choice
from astragal.rules.records import LIVING, Character
from astragal.table.conduct import check_not_muted
from astragal.table.requests import NEW, Take
from astragal.table.scenes import FIRST_SCENE
from astragal.table.undo import JOIN
from astragal.table.writing import Writer, free_characters


def draft_id(action: str) -> str:
    return f"character-{action}"


def take(writer: Writer, request: Take) -> str:
    check_not_muted(writer.seat)
    if request.character.strip().lower() == NEW:
        _draft(writer)
    else:
        _take_free(writer, request.character)
    return writer.commit(writer.id, FIRST_SCENE)


def own_characters(writer: Writer) -> list[Character]:
    held = (writer.stage.records.get(id) for id in writer.seat.characters)
    return [who for who in held if isinstance(who, Character)]


def hold(writer: Writer, who: Character) -> None:
    seat = writer.seat
    writer.campaign.save(replace(seat, characters=(*seat.characters, who.id)))


def _take_free(writer: Writer, named: str) -> None:
    free = {who.id: who for who in free_characters(writer.campaign)}
    names = {id: who.name for id, who in free.items()}
    try:
        who = free[read_choice(named, "character", names)]
    except NotFound:
        raise Refusal(
            f"That character is not free; pick {listing(names.values(), 'or')}."
            if names
            else f"No character is free; ask the {writer.game.gm} to add one."
        ) from None
    has_one = any(own.status in LIVING for own in own_characters(writer))
    if has_one and writer.campaign.settings.review and not writer.seat.staff:
        raise NotAllowed("Here a second character needs staff’s approval; make your own.")
    hold(writer, who)
    writer.stage.events += [Begun(JOIN, ""), Line(f"{writer.seat.name} plays {who.name}.")]
    if who.id not in writer.stage.records:
        writer.put([Change(None, who)])
    writer.bring_into_play(who.id)


def check_one_draft(writer: Writer) -> None:
    for who in own_characters(writer):
        if who.status == "draft":
            raise Refusal(f"You are already making {who.name}; finish that character first.")


def _draft(writer: Writer) -> None:
    if writer.game.creation is None:
        raise Refusal(f"{writer.game.name} has only ready characters; take one of those.")
    check_one_draft(writer)
    draft = writer.game.creation.draft(draft_id(writer.id))
    if not writer.seat.gm:
        hold(writer, draft)
    writer.stage.events += [Begun(JOIN, ""), Line(f"{writer.seat.name} is making a character.")]
    writer.put([Change(None, draft)])
