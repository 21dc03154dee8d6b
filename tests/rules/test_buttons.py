"""How `offers`, `start`, `when`, `unless` and `unavailable` combine."""

import pytest

from astragal.rules import Offer, action, either


def knocking(**declared):
    return action("Knock", **declared)(lambda ctx: None)


def asleep(_, who):
    return "Asleep." if "asleep" in who else None


def tired(_, who):
    return "Tired." if "tired" in who else None


def test_when_hides_the_button_and_bars_nothing():
    knock = knocking(when=lambda _, who: who, start=lambda _, who: {"times": len(who)})
    assert list(knock.offers(None, "")) == []
    assert list(knock.offers(None, "ada")) == [Offer("Knock", start={"times": 3})]
    assert knock.unavailable is None


@pytest.mark.parametrize(
    ("who", "buttons", "reason"),
    [("fresh", 2, None), ("tired", 2, "Tired."), ("tired, asleep", 0, "Asleep.")],
)
def test_unless_hides_every_offer_and_gives_its_reason_first(who, buttons, reason):
    both = [Offer("Softly"), Offer("Hard")]
    knock = knocking(offers=lambda *_: both, unless=asleep, unavailable=tired)
    assert (len(knock.offers(None, who)), knock.unavailable(None, who)) == (buttons, reason)


def test_either_asks_no_further_than_the_first_reason():
    assert either(asleep, tired, lambda *_: 1 / 0)(None, "tired") == "Tired."


def test_a_start_that_offers_would_ignore_is_a_mistake():
    with pytest.raises(TypeError, match="give each Offer its own start"):
        knocking(offers=lambda *_: [], start=lambda *_: {})
