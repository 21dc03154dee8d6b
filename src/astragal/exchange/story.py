"""A seat's story, to read: as Markdown, or as one page that needs no other file."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markdown_it.tree import SyntaxTreeNode

from astragal.exchange.formats import SeatFile, SeenCard, SeenLine, SeenScene
from astragal.rules.events import Face
from astragal.rules.game import Game
from astragal.table.markdown import parser, prose

_POSTS = parser()
_MARKS = {"em": "*", "strong": "**", "s": "~~"}
# What could begin markup anywhere, and then what could only at the start of a line.
_SPECIAL = re.compile(r"[\\`*_\[\]<>&~|#$!{}]|^[-+=:]|(?<=^\d)[.)]|(?<=\d\d)[.)](?= |$)")


def heading(card: SeenCard) -> str:
    name = card.character or card.by
    if card.post:
        return f"{name} ({card.by})" if card.character and card.by else name
    return " · ".join(filter(None, (name, card.title))) if card.title else ""


def remarks(card: SeenCard) -> list[str]:
    flags = {
        "real dice": card.real_dice,
        "edited": card.edited,
        "hidden by staff": card.hidden,
        "waiting for an answer": card.waiting,
        "undone": card.undone,
    }
    return [remark for remark, holds in flags.items() if holds]


def by_day(scene: SeenScene) -> Iterator[tuple[str, SeenCard]]:
    """Each card, with the date if it is the first of its day."""
    latest = ""
    for card in scene.story:
        yield card.at[:10] * (card.at[:10] > latest), card
        latest = max(latest, card.at[:10])


def whose(card: SeenCard, index: int) -> str:
    line = card.lines[index]
    plain = line.whose in line.text + line.headline
    return "" if plain or (index and card.lines[index - 1].whose == line.whose) else line.whose


def story_html(file: SeatFile, game: Game) -> bytes:
    templates = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    source = files(__package__).joinpath("story.html").read_text(encoding="utf-8")
    return (
        templates.from_string(source)
        .render(
            file=file,
            game=game,
            picture=lambda id: f"data:image/webp;base64,{b64encode(file.pictures[id]).decode()}",
            **{each.__name__: each for each in (heading, remarks, by_day, whose, prose)},
        )
        .encode()
    )


def story_markdown(file: SeatFile, game: Game) -> bytes:
    blocks = [f"# {_plain(file.name)}", _plain(f"{game.name}. Seen by: {file.seat}.")]
    for scene in (scene for scene in file.scenes if scene.story):
        blocks.append(f"## {_plain(scene.name)}{' (secret)' * scene.secret}")
        for day, card in by_day(scene):
            blocks += [f"### {day}"] * bool(day)
            blocks += _card(card)
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _plain(text: str) -> str:
    """One line that no reader takes for markup."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def _card(card: SeenCard) -> Iterator[str]:
    secret = [line.secret for line in card.lines[:1] if card.post and line.secret]
    aside = _plain(", ".join(filter(None, (card.summary, *secret, *remarks(card)))))
    title = _plain(heading(card))
    yield " ".join(filter(None, (title and f"**{title}**", aside and f"({aside})")))
    if card.post:
        yield from (_post(line.text) for line in card.lines)
    else:
        lines = (_line(line, whose(card, index)) for index, line in enumerate(card.lines))
        yield "\n".join(f"- {line}" for line in lines if line)
    yield _post(card.note)


def _line(line: SeenLine, name: str) -> str:
    headline = _plain(line.headline)
    parts = (
        name and _plain(f"{name}:"),
        _dice(line.dice),
        headline and f"**{headline}**",
        _plain(line.text),
        *(f"({_plain(text)})" for text in (", ".join(line.changes), line.secret) if text),
        "(undone)" * line.undone,
    )
    return " ".join(filter(None, parts))


def _dice(dice: Sequence[Face]) -> str:
    return " ".join(f"~~`{die.face}`~~" if die.dropped else f"`{die.face}`" for die in dice)


def _post(text: str) -> str:
    """Written again from what the table shows, so that it holds no HTML, picture or heading, and
    cannot run on into the next card."""
    quoted = _blocks(SyntaxTreeNode(_POSTS.parse(text))).split("\n")
    return "\n".join(f"> {line}".rstrip() for line in quoted) if text else ""


def _blocks(parent: SyntaxTreeNode) -> str:
    return "\n\n".join(filter(None, map(_block, parent.children)))


def _block(node: SyntaxTreeNode) -> str:
    match node.type:
        case "blockquote":
            return "> " + _blocks(node).replace("\n", "\n> ")
        case "bullet_list" | "ordered_list":
            items = []
            for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                mark = f"{number}. " if node.type == "ordered_list" else "- "
                items.append(mark + _blocks(item).replace("\n", "\n" + " " * len(mark)))
            return "\n".join(items)
        case "fence":
            return "\\\n".join(filter(None, map(_plain, node.content.split("\n"))))
        case "hr":
            return "***"
    return _inline(node).strip()


def _inline(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\\\n"
    if not node.children:
        text = node.content if node.token else ""
        return " " * text[:1].isspace() + _plain(text) + " " * text[1:][-1:].isspace()
    inner = "".join(map(_inline, node.children))
    if node.type == "link":
        return f"[{inner}](<{str(node.attrs['href']).replace('&', '&amp;')}>)"
    return f"{_MARKS.get(node.type, '')}{inner}{_MARKS.get(node.type, '')}"
