"""The backup, restore and check commands."""

from contextlib import closing
from pathlib import Path

from astragal.cli.streams import inert
from astragal.errors import Refusal, listing
from astragal.rules.clock import counted
from astragal.table import Database, Lobby, Table, backups
from astragal.table.checking import faults_in, faults_in_file
from astragal.table.copying import new_name

MOST_FAULTS = 10


def run_backup(file: str | None, database: str | None) -> None:
    with closing(Database(database, create=False)) as opened:
        path = Path(file).expanduser() if file else opened.backups
        if not file or path.is_dir():
            path = new_name(path, "astragal")
        backups.back_up(opened, path)
        campaigns = counted(len(Lobby(Table(opened)).campaigns()), "campaign")
    print(inert(f"Backed up {campaigns} to {path}."))


def run_restore(file: str, campaign: str | None, database: str | None) -> None:
    with backups.opened(Path(file).expanduser()) as backup:
        lobby = Lobby(backup)
        chosen = [lobby.campaign_called(campaign)] if campaign else lobby.campaigns()
        if not chosen:
            raise Refusal(f"The backup {file} holds no campaign; give another.")
        with closing(Database(database)) as opened:
            table = Table(opened)
            before = {listed.id for listed in Lobby(table).campaigns()}
            backups.restore(table, backup, [listed.id for listed in chosen])
    print(inert(f"Restored {listing(f'“{listed.name}”' for listed in chosen)}."))
    if before & {listed.id for listed in chosen}:
        print(inert(f"What was there before is backed up under {opened.backups}."))


def run_check(database: str | None) -> bool:
    """Gives whether all is well."""
    with closing(Database(database, read_only=True)) as opened:
        table, faults = Table(opened), faults_in_file(opened)
        campaigns = Lobby(table).campaigns()
        for listed in campaigns:
            found = faults_in(table, listed.id)
            faults += [f"“{listed.name}”: {fault}" for fault in found[:MOST_FAULTS]]
            if more := found[MOST_FAULTS:]:
                faults.append(f"“{listed.name}”: {counted(len(more), 'more fault')}")
    for fault in faults:
        print(inert(f"{fault}."))
    checked = f"Checked {counted(len(campaigns), 'campaign')}"
    if faults:
        print(f"{checked}. To go back to a backup, use astragal restore.")
    else:
        print(f"{checked}: every log adds up to its records.")
    return not faults
