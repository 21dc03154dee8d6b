"""The export and import commands."""

import os
import sys
from contextlib import closing
from pathlib import Path

from astragal.cli import importing
from astragal.cli.streams import complain, inert, print_json
from astragal.errors import Refusal, listing
from astragal.exchange import exports
from astragal.exchange.campaigns import import_campaign
from astragal.exchange.characters import arrival
from astragal.exchange.files import LARGEST_CAMPAIGN, MB
from astragal.exchange.foreign import open_json
from astragal.exchange.formats import CampaignFile, CharacterFile
from astragal.exchange.json_schema import json_schema
from astragal.exchange.list_imports import find_list, preview_copy
from astragal.exchange.opening import export_in, is_export, refuse_large_pictures
from astragal.rules.clock import counted
from astragal.rules.game import find_game
from astragal.rules.inputs import read_choice
from astragal.table import Database, Lobby, Seat, Table
from astragal.table.script_checks import find_seat
from astragal.table.taking import draft_id


def run_export(
    named: str | None,
    character: str | None,
    seat: str | None,
    public: bool,
    format: str | None,
    output: str | None,
    database: str | None,
) -> None:
    suffix = Path(output or "").suffix[1:].lower().replace("markdown", "md")
    format = format or (suffix if suffix in exports.FORMATS else "json")
    format = read_choice(format, "format", exports.FORMATS)
    if character and (public or format != "json"):
        flag = "--public" if public else exports.FORMATS[format]
        raise Refusal(f"A character is exported as JSON for whoever plays them; leave out {flag}.")
    if seat and public:
        raise Refusal("--as and --public both say who is looking; keep one.")
    with closing(Database(database, create=False)) as opened:
        table = Table(opened)
        seats = _seats(table, named)
        if whole := format == "json" and not (character or seat or public):
            file = exports.campaign_file(table, seats[0].campaign)
        elif character:
            file = exports.character_file(table, find_seat(seats, seat), character)
        else:
            file = exports.seat_file(table, find_seat(seats, seat), format, public)
    if output in (None, "-"):
        sys.stdout.buffer.write(file.data)
    else:
        print(inert(f"Saved {_save(file, str(output), opened.path)}."))
    if whole and len(file.data) > LARGEST_CAMPAIGN:
        complain(f"This is a large export; import it with --largest {len(file.data) // MB + 1}.")


def print_schema(game: str | None) -> None:
    print(json_schema(find_game(game) if game else None), end="")


def _save(file: exports.File, output: str, database: Path | None) -> Path:
    """Whole or not at all, so that an older export is never lost to half of a new one."""
    try:
        path = Path(output).expanduser()
        path = path / file.name if path.is_dir() or output.endswith(("/", os.sep)) else path
        if database and path.exists() and path.samefile(database):
            raise Refusal("That file is the database itself; save the export under another name.")
        if path.exists() and not path.is_file():
            path.write_bytes(file.data)
            return path
        draft = path.resolve().with_name(f".astragal-{os.getpid()}.part")
        try:
            draft.write_bytes(file.data)
            draft.replace(path.resolve())
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, RuntimeError) as error:
        cause = str(getattr(error, "strerror", None) or "not a file’s name").lower()
        raise Refusal(f"“{output}” cannot be written ({cause}); give another path.") from None
    return path


def _seats(table: Table, named: str | None) -> list[Seat]:
    """Of the campaign with that name or id, or else of the only one. The GM's comes first."""
    return Lobby(table).seats_of(Lobby(table).campaign_called(named).id)


def run_import(
    data: bytes,
    into: str | None,
    name: str | None,
    database: str | None,
    yes: bool,
    as_json: bool,
) -> None:
    refuse_large_pictures(data)
    if not is_export(value := open_json(data)):
        if name:
            raise Refusal("That file is not a campaign, which --name is for; leave it out.")
        with closing(Database(database, create=False)) as opened:
            table = Table(opened)
            importing.import_foreign(table, _seats(table, into)[0], value, len(data), yes, as_json)
        return
    file = export_in(value, len(data))
    if isinstance(file, CampaignFile):
        if into:
            raise Refusal("That file is a whole campaign, not a character; leave out --into.")
        result, said = _campaign(file, name, database)
    else:
        if name:
            raise Refusal("That file is a character, and --name is for a campaign; leave it out.")
        result, said = _character(file, into, database)
    if as_json:
        print_json(result)
    else:
        print("\n".join(map(inert, said)))


def run_list_import(
    path: str | None,
    kind: str,
    character: str | None,
    copy_from: str | None,
    template: str | None,
    replace: bool,
    into: str | None,
    database: str | None,
    yes: bool,
    as_json: bool,
) -> None:
    if sum(map(bool, (path, copy_from, template))) != 1:
        raise Refusal("--list needs one of a file, --copy-from and --template; give just one.")
    with closing(Database(database, create=False)) as opened:
        table = Table(opened)
        gm = _seats(table, into)[0]
        if template:
            data = importing.template_for(importing.game_of(table, gm), kind, template)
            if Path(template).expanduser().exists():
                raise Refusal(f"“{template}” exists already; give the template another name.")
            print(inert(f"Saved {_save(exports.File(data, '', ''), template, opened.path)}."))
            return
        place = find_list(table, gm, kind, character)
        if path:
            preview = importing.read_list(place, path)
        else:
            preview = preview_copy(table, place, _seats(table, copy_from)[0])
        importing.import_list(table, gm, preview, replace, yes, as_json)


def _campaign(
    file: CampaignFile, name: str | None, database: str | None
) -> tuple[dict[str, str], list[str]]:
    with closing(Database(database)) as opened:
        table = Table(opened)
        listed = import_campaign(table, file, name)
        seats = Lobby(table).seats_of(listed.id)
        code = table.view(seats[0], cards=0, buttons=False).invitation or ""
    players = counted(sum(seat.can_return for seat in seats), "player")
    return {"campaign": listed.id, "name": listed.name, "game": listed.game, "invitation": code}, [
        f"Imported “{listed.name}”: {find_game(listed.game).name}, with {players}.",
        "Run astragal serve, and tap Continue beside it. Each player then opens the new "
        f"invitation, {code[:4]}-{code[4:]}, and taps their name for you to let them in.",
    ]


def _character(
    file: CharacterFile, into: str | None, database: str | None
) -> tuple[dict[str, str], list[str]]:
    with closing(Database(database, create=False)) as opened:
        table = Table(opened)
        gm = _seats(table, into)[0]
        coming = arrival(table, gm, file)
        id = draft_id(table.act(gm, coming.request))
    who = coming.request.character
    said = [f"Imported {who.name}, who is {'hidden in the cast' if who.foe else 'in the cast'}."]
    said += [f"The file left out {listing(coming.afresh)}; set them again."] * bool(coming.afresh)
    return {"campaign": gm.campaign, "character": id, "name": who.name}, said
