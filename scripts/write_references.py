"""Writes docs/games/<id>.md from each named game's reference.toml and charts.

.venv/bin/python scripts/write_references.py mommyship
"""

import sys
from pathlib import Path

from astragal.rules.game import Game, find_game

PAGES = Path(__file__).parent.parent / "docs" / "games"
RULES_BEGIN = "<!-- The rest is written by scripts/write_references.py. -->"


def rules_of(game: Game) -> str:
    blocks = []
    for id, rule in game.reference.items():
        marks = (
            " *Our ruling.*" * rule.ruling + " *Left to the table’s judgement.*" * rule.judgement
        )
        blocks += [f"## {rule.section}"] if rule.section else []
        blocks.append(f"**{id} {rule.title}.**{marks} {rule.text}")
        for chart in game.charts_of(id):
            rows = [chart[0], ["-"] * len(chart[0]), *chart[1:]]
            blocks.append("\n".join(f"| {' | '.join(map(str, row))} |" for row in rows))
    return "\n\n".join(blocks) + "\n"


def page_of(game: Game) -> str:
    """Keeps the page's own opening."""
    path = PAGES / f"{game.id}.md"
    text = path.read_text(encoding="utf-8") if path.exists() else f"# {game.name}\n\n"
    return f"{text.partition(RULES_BEGIN)[0]}{RULES_BEGIN}\n\n{rules_of(game)}"


if __name__ == "__main__":
    for game in map(find_game, sys.argv[1:]):
        (PAGES / f"{game.id}.md").write_text(page_of(game), encoding="utf-8")
