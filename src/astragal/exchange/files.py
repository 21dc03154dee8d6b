"""Reading someone's file: its bytes, its text and its JSON, each within limits.

`what` is what a message calls the file, such as "script".
"""

import codecs
import json
import math
import re
from collections import Counter
from pathlib import Path
from typing import Any

from astragal.errors import Refusal, quote

MB = 1_000_000
LARGEST_CAMPAIGN, LARGEST_CHARACTER = 100 * MB, 2 * MB
DEEPEST = 40
MOST_PARTS = 5_000_000
"""Lists and objects. Each costs far more in memory than its two bytes."""
LARGEST_NUMBER = 2**63 - 1

# UTF-32 first, since its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_ARCHIVES = b"PK\x03\x04", b"\x1f\x8b", b"7z\xbc\xaf", b"\xfd7zXZ", b"Rar!"
_PIECE = 16_384
_BRACKETS = bytes.maketrans(b"{}", b"[]"), bytes(set(range(256)) - set(b'"[]{}'))
_SHALLOW = re.compile(rb"(?:\[" * DEEPEST + rb"\])*+" * DEEPEST)
_UNSTORABLE = re.compile(r"\\u(?:[dD][89a-fA-F]|0000)")


def read_file(path: str | Path, what: str, largest: int) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            size = Path(file.name).stat().st_size
            data = b"" if size > largest else file.read(largest + 1)  # a pipe has no size
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or "not a file’s name"
        raise Refusal(
            f"“{path}” cannot be read ({cause.lower()}); give the path of the {what}."
        ) from None
    check_size(max(size, len(data)), what, largest)
    return data


def check_size(size: int, what: str, largest: int) -> None:
    if size > largest:
        raise Refusal(
            f"The {what} is larger than {largest / MB:g} MB; check that it is the right file."
        )


def text_of(data: bytes, what: str) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    # With no mark, the zero half of an ASCII first character gives UTF-16 away.
    unmarked = {0: "utf-16-be", 1: "utf-16-le"}.get(data.find(0, 0, 2), "utf-8")
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), unmarked)
    try:
        return data.decode(encoding).lstrip("\ufeff").rstrip("\x1a")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(
            f"Line {line} of the {what} is not {encoding.upper()} text; save the file as UTF-8."
        ) from None


def json_of(data: bytes, what: str) -> Any:
    """Only what JSON allows and every later step can hold."""
    if data.startswith(_ARCHIVES):
        raise Refusal(f"The {what} is a zip or another archive; unpack it, and use what is inside.")
    check_nesting(data, what)
    text = text_of(data, what)
    reader = _Reader()
    try:
        value = json.loads(
            text,
            object_pairs_hook=reader.object,
            parse_int=reader.whole,
            parse_float=reader.fraction,
            parse_constant=reader.fraction,
        )
    except json.JSONDecodeError as error:
        raise _not_json(error, what) from None
    if (reader.faulty or _UNSTORABLE.search(text)) and (found := _first_fault(value, "")):
        raise Refusal(f"At {found[0].lstrip('.') or 'its top'}, the {what} has {found[1]}.")
    return value


def check_nesting(data: bytes, what: str) -> None:
    """Without parsing, so that a large file is refused at once."""
    if data.startswith(tuple(_MARKS)) or 0 in data[:2]:
        data = text_of(data, what).encode()
    marks, escaping, most = bytearray(), b"", max(MOST_PARTS, len(data) // 40)
    for start in range(0, len(data), _PIECE):
        piece = escaping + data[start : start + _PIECE]
        if b"\\" in piece:
            piece = piece.replace(b"\\\\", b"").replace(b'\\"', b"..")
        escaping = b"\\" * piece.endswith(b"\\")
        marks += piece.translate(*_BRACKETS).replace(b'""', b"")
        if len(marks) > 2 * most:
            raise Refusal(
                f"The {what} has over {most:,} lists and objects; check that it is the right file."
            )
    brackets = b"".join(bytes(marks).split(b'"')[::2])
    # A file that is cut short is the parser's to report.
    unclosed = min(max(0, 2 * brackets.count(b"[") - len(brackets)), DEEPEST + 1)
    shallow = _SHALLOW.match(brackets + b"]" * unclosed)
    if shallow and brackets[shallow.end() :][:1] == b"[":
        raise Refusal(
            f"The {what} nests lists or objects over {DEEPEST} deep; "
            "check that it is the right file."
        )


class _Fault(str):
    """Stands where a value was refused, so that its place can be named."""


class _Reader:
    faulty = False

    def fault(self, message: str) -> _Fault:
        self.faulty = True
        return _Fault(message)

    def object(self, pairs: list[tuple[str, Any]]) -> Any:
        if len(found := dict(pairs)) == len(pairs):
            return found
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        return self.fault(f"{quote(key)} twice; keep one")

    def whole(self, text: str) -> Any:
        if len(text) <= 20 and abs(number := int(text)) <= LARGEST_NUMBER:
            return number
        return self.fault(f"{quote(text)}, which is too large a number; correct it")

    def fraction(self, text: str) -> Any:
        if math.isfinite(number := float(text)):
            # JSON has one kind of number, and some programs write 3 as 3.0.
            return int(number) if number.is_integer() and abs(number) < 2**53 else number
        return self.fault(f"{quote(text)} in place of a number; correct it")


def _first_fault(value: Any, place: str) -> tuple[str, str] | None:
    if isinstance(value, _Fault):
        return place, value
    if isinstance(value, str) and not value.isascii() and re.search("[\ud800-\udfff]", value):
        return place, "half of a character, as a \\u escape; delete it"
    if isinstance(value, str) and "\0" in value:
        return place, "the character \\u0000; delete it"
    if isinstance(value, dict):
        for key, inner in value.items():
            step = key if key.isprintable() and len(key) <= 40 else quote(key)
            if found := _first_fault(key, place) or _first_fault(inner, f"{place}.{step}"):
                return found
    if isinstance(value, list):
        for index, inner in enumerate(value):
            if found := _first_fault(inner, f"{place}[{index}]"):
                return found
    return None


def _not_json(error: json.JSONDecodeError, what: str) -> Refusal:
    if "trailing comma" in error.msg:  # since 3.13, Python points at that and not at the bracket
        bracket = len(error.doc) - len(error.doc[error.pos + 1 :].lstrip())
        error = json.JSONDecodeError(error.msg, error.doc, bracket)
    text, at = error.doc, error.doc[error.pos : error.pos + 1]
    if not text.strip():
        return Refusal(f"The {what} is empty; check that it is the right file.")
    if not at or (error.msg.startswith("Unterminated") and '"' not in text[error.pos + 1 :]):
        return Refusal(f"The {what} stops short at line {error.lineno}; copy all of it again.")
    if text.startswith("```", error.pos):
        cause = "it is a Markdown fence; delete it and the one that closes it"
    elif at in "“”„\u2018’'":
        cause = 'it has the wrong quotes; use straight double ones (")'
    elif at in "]}" and text[: error.pos].rstrip().endswith(","):
        cause = "a comma stands before the closing bracket; delete it"
    elif at in "/#":
        cause = "it is a comment; delete it"
    elif error.msg == "Extra data":
        cause = "more follows the closing bracket; delete it, or give it a file of its own"
    elif not text[: error.pos].strip():
        cause = "it does not begin with a bracket; check that it is the right file"
    else:
        cause = f"{error.msg[:1].lower()}{error.msg[1:].removesuffix(' at')}; correct it"
    near = quote(text[error.pos : error.pos + 41].partition("\n")[0].strip())
    return Refusal(
        f"Line {error.lineno}, column {error.colno} of the {what}, {near}, is not JSON: {cause}."
    )
