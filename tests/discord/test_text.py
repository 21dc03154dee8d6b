"""Users' text stays text, read back here by an independent Markdown parser."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from astragal.discord.text import UNSEEN, bold, clip, plain, prose, size, split

READER = MarkdownIt("commonmark").enable("strikethrough")
AWKWARD = st.text("ab1 \n*_~`|\\[]()<>#-+.:/@!🎲", max_size=30)
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@quick
@given(AWKWARD)
def test_plain_text_reads_back_as_itself(text):
    _, *inside, _ = READER.parse(f"{plain(text)} **end**")
    tokens = [token for token in inside[0].children if token.content or token.type != "text"]
    assert [token.type for token in tokens[-3:]] == ["strong_open", "text", "strong_close"]
    assert {token.type for token in tokens[:-3]} <= {"text"}
    shown = "".join(token.content for token in tokens[:-3])
    assert shown.replace(UNSEEN, "").split() == text.split()


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("She _runs_, **fast** and ~~far~~.", "She *runs*, **fast** and ~~far~~."),
        ("> Hush\n\n- one\n- two", "> Hush\n• one\n• two"),
        ("# Dawn\nIt came", "**Dawn**\n\nIt came"),
        ("**never closed ||or this", "\\*\\*never closed \\|\\|or this"),
        ("[your bank](https://example.test/a_b)", "your bank (<https://example.test/a_b>)"),
        ("```\n@here\n```", f"@{UNSEEN}here"),
        ("-# small <t:1:R>", "\\-# small \\<t:1:R\\>"),
    ],
)
def test_a_post_keeps_its_emphasis_and_nothing_else(written, sent):
    assert prose(written) == sent


def test_a_name_cannot_turn_its_line_round_or_make_a_link():
    assert bold("\u202eAda\nhttps://x.test") == "**Ada https\\://x.test**"


@quick
@given(AWKWARD, st.integers(4, 12))
def test_splitting_loses_nothing_and_cuts_no_escape(text, most):
    parts = split(plain(text), most)
    assert all(size(part) <= most for part in parts) and size(clip(text, most)) <= most
    assert "".join("".join(parts).split()) == "".join(plain(text).split())
    assert not any(part.replace("\\\\", "").endswith("\\") for part in parts)
