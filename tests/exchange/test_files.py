import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from astragal import Refusal
from astragal.exchange import files
from astragal.exchange.files import DEEPEST, json_of, read_file

VALUES = st.recursive(
    st.text('[]{}"\\é😀', max_size=5) | st.integers(-9, 9) | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('["\\', max_size=2), inner),
    max_leaves=6,
)


def depth(value):
    inner = value.values() if isinstance(value, dict) else value
    return 1 + max(map(depth, inner), default=0) if isinstance(value, dict | list) else 0


@settings(max_examples=25, derandomize=True, deadline=None)
@given(VALUES, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]))
def test_nesting_is_counted_exactly_whatever_the_strings_hold(value, encoding):
    while depth(value) < DEEPEST:
        value = ["]", value]
    assert json_of(json.dumps(value, ensure_ascii=False).encode(encoding), "file") == value
    with pytest.raises(Refusal, match="over 40 deep"):
        json_of(json.dumps([value]).encode(encoding), "file")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ("[" * 100_000, "over 40 deep"),
        ('{"a":' * 100_000, "over 40 deep"),
        ('{"a": [1, {"hp": NaN}]}', r"At a\[1\].hp, the file has “NaN”"),
        ('{"a": -Infinity}', "At a, "),
        ('{"a": 1e999}', "At a, "),
        ('{"a": 9223372036854775808}', "too large a number"),
        ('{"a": ' + "9" * 100_000 + "}", "too large a number"),
        ('{"a": {"hp": 1, "hp": 2}}', "At a, the file has “hp” twice"),
        ('{"a": "\\ud83d"}', "half of a character"),
        ('{"\\ud83d": 1}', "half of a character"),
        ('{"a": [1,\n2', "stops short at line 2"),
        ('{"a": "b', "stops short at line 1"),
        ('{\n"a": 1,}', "Line 2, column 8 .* a comma"),
        ("{“a”: 1}", "wrong quotes"),
        ("```json\n{}\n```", "Markdown"),
        ("{}\n{}", "more follows"),
        ("name,hp", "does not begin with a bracket"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json_is_refused_with_its_place(text, words):
    with pytest.raises(Refusal, match=words):
        json_of(text.encode(), "file")


def test_an_escape_can_straddle_two_pieces(monkeypatch):
    monkeypatch.setattr(files, "_PIECE", 3)
    for padding in range(3):
        value = ["x" * padding + '\\"' + "[" * 50, "\\", "[" * 50]
        assert json_of(json.dumps(value).encode(), "file") == value


def test_too_many_lists_are_refused(monkeypatch):
    monkeypatch.setattr(files, "MOST_PARTS", 3)
    assert json_of(b"[[], {}]", "file") == [[], {}]
    with pytest.raises(Refusal, match="over 3 lists"):
        json_of(b"[[], {}, []]", "file")


def test_a_file_is_read_up_to_its_limit(tmp_path):
    (path := tmp_path / "a").write_bytes(b"12345")
    assert read_file(path, "file", 5) == b"12345"
    with pytest.raises(Refusal, match="larger than"):
        read_file(path, "file", 4)
    with pytest.raises(Refusal, match="is a directory"):
        read_file(tmp_path, "file", 5)
