"""What `simulate` does, once its flags have been read."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from secrets import randbelow

from astragal.analysis.findings import findings_of
from astragal.analysis.lineups import Lineup, Picks
from astragal.analysis.simulation import FIGHTS, SEEDS, simulate
from astragal.analysis.workers import Workers, cores
from astragal.cli.progress import progress_bar
from astragal.cli.streams import print_json
from astragal.errors import NotFound, Refusal, listing, quote, unknown
from astragal.rules.context import Records
from astragal.rules.game import find_game, game_ids
from astragal.rules.records import Scene


def run_simulation(
    words: Sequence[str],
    party: str | None,
    foes: str | None,
    scene: str | None,
    database: str | None,
    fights: int | None,
    seed: int | None,
    workers: int | None,
    sample: bool,
    rules: str | None,
    as_json: bool,
) -> None:
    source, given = _read_words(words)
    title, lineup = _open(source, scene, database)
    if rules is not None:
        lineup = Lineup(_under(rules, lineup.world))
    fight = lineup.fight(_picks(party), _picks(foes), given)
    seed = randbelow(SEEDS) if seed is None else seed
    with _executor(workers or cores()) as executor, progress_bar("Simulating") as progress:
        report = simulate(
            fight, FIGHTS if fights is None else fights, seed, executor, progress, exact=not sample
        )
    findings = findings_of(report)
    if as_json:
        print_json(findings.as_data())
    else:
        from astragal.cli.show_fight import show_findings

        show_findings(f"{lineup.world.game.name}: {title}", given, findings)


def _read_words(words: Sequence[str]) -> tuple[str, dict[str, object]]:
    source, given = [], dict[str, object]()
    for word in words:
        if not (pair := re.fullmatch(r"([a-z][\w.]*)=(.*)", word, re.IGNORECASE | re.DOTALL)):
            source.append(word)
        elif pair[1] in given:
            raise Refusal(f"The choice {quote(pair[1])} is given twice; keep one.")
        elif pair[1] in ("party", "foes", "scene", "fights", "seed", "workers"):
            raise Refusal(f"{quote(word)} is an option; write --{pair[1]} and then its value.")
        else:
            given[pair[1]] = pair[2]
    if not " ".join(source).strip():
        raise Refusal(
            "There is nothing to simulate; name a campaign, a script or a game, "
            f"which is {listing(game_ids(), 'or')}."
        )
    if source[1:] and (source[0].lower() in game_ids() or source[0].lower().endswith(".toml")):
        raise Refusal(
            f"{quote(source[1])} is one argument too many; join names with commas, as in "
            "--foes hound:3,sergeant, and put quotes around a name with spaces."
        )
    return " ".join(source).strip(), given


def _under(rules: str, world: Records) -> Records:
    from astragal.exchange.house_files import ruled_by

    changed = ruled_by(rules, world.game, world.records)
    return Records(world.game, {**world.records, **changed}, world.scene)


def _picks(text: str | None) -> Picks | None:
    if text is None:
        return None
    words = filter(None, map(str.strip, text.split(",")))
    counted = [re.fullmatch(r"(?s)(.*?)(?:\s*:\s*([-+.\d]+))?", word) for word in words]
    return [(pick[1], pick[2] or 1) for pick in counted if pick]


def _open(source: str, scene: str | None, database: str | None) -> tuple[str, Lineup]:
    """The cast, and what to call it."""
    if database is None and source.lower() in game_ids():
        return _ready_table(source, scene)
    if database is None and (source.lower().endswith(".toml") or _is_file(source)):
        return _after_script(source, scene)
    return _campaign(source, scene, database)


def _is_file(name: str) -> bool:
    try:
        return Path(name).is_file()
    except OSError:
        return False


def _ready_table(name: str, scene: str | None) -> tuple[str, Lineup]:
    game = find_game(name)
    only = Scene(id=game.settings.live_scene, name=game.ready.scene)
    _scene_id(scene, [only])
    records = {record.id: record for record in (only, *game.blank_table, *game.ready.records)}
    return only.name, Lineup(Records(game, records, only.id))


def _after_script(path: str, scene: str | None) -> tuple[str, Lineup]:
    from astragal.exchange.script_files import read_script
    from astragal.table.script import play_script

    played = play_script(read_script(path))
    if played.failures:
        raise Refusal(
            f"The script stops at step {played.steps}, where an expectation fails; "
            "see why with astragal play."
        )
    scenes = {view.scene.id: view.scene for view in played.views}
    id = _scene_id(scene, list(scenes.values())) or played.views[0].scene.id
    return scenes[id].name, Lineup(Records(played.game, played.records, id))


def _campaign(name: str, scene: str | None, where: str | None) -> tuple[str, Lineup]:
    from astragal.table import Database, Lobby, Table
    from astragal.table.database import default_path

    what, games = ("campaign", []) if where else ("game, script or campaign", game_ids())
    if where is None and not default_path().exists():
        raise unknown(what, name, games)
    with closing(Database(where, read_only=True)) as database:
        table = Table(database)
        campaigns = Lobby(table).campaigns()
        found = [c for c in campaigns if name.casefold() in (c.id.casefold(), c.name.casefold())]
        if not found:
            raise unknown(what, name, dict.fromkeys([*games, *(c.name for c in campaigns)]))
        if found[1:]:
            ids = (f"{c.id} (begun {c.created[:16].replace('T', ' ')} UTC)" for c in found)
            raise Refusal(
                f"{len(found)} campaigns are called {quote(name)}; give {listing(ids, 'or')}."
            )
        gm = Lobby(table).gm_of(found[0].id)
        lineup = table.lineup(gm, _scene_id(scene, [each.scene for each in table.scenes(gm)]))
    return f"{found[0].name}, {lineup.world.read(Scene, lineup.world.scene).name}", lineup


def _scene_id(name: str | None, scenes: Sequence[Scene]) -> str | None:
    if name is None:
        return None
    found = [s for s in scenes if name.strip().casefold() in (s.id.casefold(), s.name.casefold())]
    if not found:
        raise unknown("scene", name, [scene.name for scene in scenes])
    if found[1:]:
        ids = listing((scene.id for scene in found), "or")
        raise NotFound(f"{len(found)} scenes are called {quote(name)}; give {ids}.")
    return found[0].id


@contextmanager
def _executor(count: int) -> Iterator[Workers | None]:
    if count == 1:
        yield None
        return
    workers = Workers(count, background=False)
    try:
        yield workers
    finally:
        workers.shutdown(cancel_futures=True)
