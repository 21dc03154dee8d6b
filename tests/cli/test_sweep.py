import pytest


def words(result):
    assert (result.status, result.err) == (0, "")
    return [line.split() for line in result.out.splitlines()]


def test_a_table_of_a_core_roll(run):
    title, *rows = words(run("sweep d6 check pool=1..2 need=1"))
    assert title[-2:] == ["Check", "need=1"]
    assert rows == [
        ["pool", "Success", "Failure"],
        ["1", "33.33%", "66.67%"],
        ["2", "55.56%", "44.44%"],
    ]
    assert words(run("sweep d6 check pool=1..2 --exact"))[-1] == ["2", "5/9", "4/9"]


def test_tables_of_notation(run):
    assert words(run("sweep", "d4 >= {t}", "t=2,5"))[1:] == [
        ["t", "Average", "0", "1"],
        ["2", "0.75", "25.00%", "75.00%"],
        ["5", "0.00", "100%", "0%"],
    ]
    assert words(run("sweep", "-d{s}", "s=20,100"))[1:] == [
        ["s", "Average", "Lowest", "5%", "Median", "95%", "Highest"],
        ["20", "-10.50", "-20", "-20", "-11", "-2", "-1"],
        ["100", "-50.50", "-100", "-96", "-51", "-6", "-1"],
    ]


def test_house_rules(run):
    """BE-R1."""
    line = "below check target=1 rulings.two_always_wins="
    cells = run(f"sweep {line}all --json").json["cells"]
    assert [cell["odds"].get("critical_success") for cell in cells] == [None, "1/100"]
    assert run(f"odds {line}false --json").json["odds"] == cells[0]["odds"]
    assert "rulings.two_always_wins=false" in run(f"odds {line}no").out
    assert "rulings.two_always_wins=true" in run("games below").out
    assert "do not depend" not in run(f"sweep {line}all").out
    assert "do not depend on rulings.half." in run("sweep d6 check pool=1,2 rulings.half=1,2").out


def test_csv(run):
    out = run("sweep d6 check pool=3 --csv --exact --workers 1").out
    assert out == "pool,success,failure,out_of\n3,19,8,27\n"


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("", "nothing to sweep"),
        ("d6 check pool=1-5", "1..10"),
        ("d6 check pool=1, 2", "no spaces"),
        ("d6 check pool=1 pool=2", "twice"),
        ("d6 check pool=1 --csv --json", "keep one"),
        ("d6 check pool=1 --cvs", "--csv"),
        ("d6 check pool=1 --workers 0", "1 to 1024"),
        ("w5 test pool=all rage=all difficulty=all harmful=all reroll=all rulings.skill_cost=all",
         "cells"),
        ("d6/{n} n=-1..1", "At n=0"),
    ],
)  # fmt: skip
def test_refusals(run, line, fix):
    run(f"sweep {line}").assert_refused(fix)
