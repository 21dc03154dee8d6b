"""Text that is safe in Discord's Markdown, and that fits."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from markdown_it.token import Token

from astragal.table.markdown import parser

UNSEEN = "\u200b"
LONGEST_LINE, LONGEST_RUN = 3500, 500
_MARKUP = re.compile(r"[\\*_~`|\[\]<>]|:(?=//)|^[#+-]|(?<=^\d)\.|(?<=^\d\d)\.")
# Overrides and isolates would turn round whatever follows them on the line.
_DIRECTIONS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_ADDRESS = re.compile(r"(https?://[\w./%?=&#+~:-]{1,400}[\w/])", re.ASCII)
_STYLES = {"em": "*", "strong": "**", "s": "~~", "heading": "**"}
_markdown = parser()


def plain(text: object) -> str:
    """On one line, with no formatting, link or mention."""
    line = " ".join(_DIRECTIONS.sub("", str(text)).split())
    return _MARKUP.sub(r"\\\g<0>", line).replace("@", f"@{UNSEEN}")


def bold(text: object) -> str:
    return f"**{words}**" if (words := plain(text)) else ""


def aside(text: object) -> str:
    return f"*{words}*" if (words := plain(text)) else ""


def joined(*parts: object, by: str = " · ") -> str:
    return by.join(str(part) for part in parts if part)


def lines(*parts: object) -> str:
    return joined(*parts, by="\n")


def when(at: str) -> str:
    """Discord shows it in each reader's own words, as "in 2 days"."""
    return f"<t:{int(datetime.fromisoformat(at).timestamp())}:R>"


def size(text: str) -> int:
    """In UTF-16, which is never less than what Discord counts."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


def _start(text: str, most: int) -> str:
    return text.encode("utf-16-le", errors="replace")[: most * 2].decode("utf-16-le", "ignore")


def clip(text: str, most: int) -> str:
    """For a label, which Discord shows as it is."""
    line = " ".join(text.split()) or "…"
    return line if size(line) <= most else _start(line, most - 1) + "…"


def split(text: str, most: int) -> list[str]:
    """Between lines where it can, so that no formatting is cut."""
    parts = [""]
    for line in (piece for whole in text.split("\n") for piece in _pieces(whole, most)):
        if size(parts[-1]) + size(line) + 1 > most:
            parts.append(line)
        else:
            parts[-1] += "\n" + line
    return [part.strip() for part in parts if part.strip()]


def _pieces(line: str, most: int) -> Iterator[str]:
    while size(line) > most:
        head = _start(line, most)
        if (space := head.rfind(" ")) > most // 2:
            head = head[:space]
        elif (len(head) - len(head.rstrip("\\"))) % 2:
            head = head[:-1]
        yield head
        line = line[len(head) :]
    yield line


def prose(text: str) -> str:
    """A post keeps its emphasis, quotes and lists. Each is closed again on its own line, and a
    link shows its address."""
    out, quoted, bullet, heading = list[str](), 0, "", False
    for token in _markdown.parse(text):
        quoted += token.nesting * (token.tag == "blockquote")
        heading = token.nesting > 0 if token.type.startswith("heading") else heading
        if token.type == "list_item_open":
            bullet = f"{token.info}\\. " if token.info else "• "
        elif token.type in ("inline", "fence", "hr"):
            if token.type == "inline":
                found = _inline(token.children or (), {"**"} if heading else set())
            else:
                found = [plain(line) for line in token.content.splitlines() or ["⁂"]]
            out += [""] * bool(out and not bullet)
            for line in found:
                out.append("> " * bool(quoted and line) + bullet + line)
                bullet = ""
    return "\n".join(out).strip()


def _inline(tokens: Iterable[Token], styles: set[str]) -> list[str]:
    out, link, shown = [""], "", ""

    def add(words: str) -> None:
        marks = sorted(styles)
        for run in _runs(words, "".join(marks), "".join(reversed(marks))):
            if size(out[-1] + run) > LONGEST_LINE:
                out.append("")
            touches = out[-1].endswith(("*", "~")) and run.startswith(("*", "~"))
            out[-1] += UNSEEN * touches + run

    for token in tokens:
        if token.type.endswith("break"):
            out.append("")
        elif mark := _STYLES.get(token.type.rpartition("_")[0]):
            styles = styles | {mark} if token.nesting > 0 else styles - {mark}
        elif token.type == "link_open":
            link = str(token.attrs["href"])
        elif token.type == "link_close":
            add(f" ({link})" * (link != shown))
        else:
            add(shown := token.content)
    return [line.strip() for line in out]


def _runs(words: str, opening: str, closing: str) -> Iterator[str]:
    for index, part in enumerate(_ADDRESS.split(words)):
        if index % 2:
            yield f"<{part}>"
            continue
        for piece in _pieces(part, LONGEST_RUN):
            inner = opening + plain(piece) + closing if plain(piece) else ""
            yield " " * piece[:1].isspace() + inner + " " * (bool(inner) and piece[-1].isspace())
