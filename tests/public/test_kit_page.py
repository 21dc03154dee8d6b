import re
from itertools import takewhile
from pathlib import Path

from astragal import web
from tests.public.kit_page import MODULES, PAGE, mentions


def as_written(parameters):
    words = []
    for each in parameters:
        if each.kind is each.KEYWORD_ONLY and not any(word[0] == "*" for word in words):
            words.append("*")
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        words.append(stars + each.name + "=" * (each.default is not each.empty))
    return words


def test_the_page_has_every_name_in_the_kit():
    assert MODULES.keys() - {mention.name for mention in mentions()} == set()


def test_each_row_of_names_begins_with_one_that_is_in_the_kit():
    tables = re.findall(r"(?m)^\| Name \|.*\n\|-\|-\|\n((?:\|.*\n)+)", PAGE.read_text("utf-8"))
    first = re.findall(r"(?m)^\| `(\w+)", "".join(tables))
    assert first and set(first) - {"ctx", *MODULES} == set()


def test_every_member_and_signature_on_the_page_is_real():
    assert [str(mention) for mention in mentions() if not mention.exists] == []
    for mention in mentions():
        if mention.parameters is not None:
            shown = [word for word in mention.arguments if word != "…"]
            real = as_written(mention.parameters)
            assert shown == [word for word in real if word in shown], str(mention)
            assert all(word[0] == "*" or word[-1] == "=" for word in {*real} - {*shown}), str(
                mention
            )
            in_place = list(takewhile(lambda word: word[0] != "*", shown))
            assert in_place == real[: len(in_place)], str(mention)


def test_every_icon_on_the_page_is_drawn():
    row = re.search(r"(?m)^\| `icon` \|(.*)", PAGE.read_text("utf-8"))[1]
    drawn = (Path(web.__file__).with_name("templates") / "icons.html").read_text("utf-8")
    assert set(re.findall(r"`(\w+)`", row)) <= set(re.findall(r'id="i-(\w+)"', drawn))
