"""The rest of the page, in real browsers."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.web import screenshots
from tests.web.browsing import LAPTOP, PHONE, last_card, roll, seated, tap

HOSTILE = '<img src=x onerror="window.broken=1"></hx-partial>{{7*7}}'


def say(page, text):
    page.get_by_label("Message or dice").fill(text)
    page.keyboard.press("Enter")


def test_a_new_campaign_is_joined_by_its_spoken_code(group):
    gm = group.device(LAPTOP)
    gm.goto(group.host_link)
    game = gm.get_by_role("article", name="20 Below")
    game.get_by_text("New campaign").click()
    game.get_by_label("The campaign’s name").fill("Thaw")
    tap(game, "Begin")
    tap(seated(gm), "Show the invitation")
    code = gm.locator("#invite .code").inner_text()
    expect(gm.locator("#invite .qr svg")).to_be_visible()

    ana = group.device(PHONE)
    ana.goto(group.host_link.partition("/host")[0])
    expect(ana.get_by_role("button", name="Try it")).to_have_count(0)
    ana.get_by_label("Invitation code").fill(code.lower())
    tap(ana, "Join with a code")
    ana.get_by_label("Your name").fill("Ana")
    tap(ana, "Petra")
    expect(gm.locator("#arrivals")).to_contain_text("Ana · Petra Lind")

    gm.keyboard.press("Escape")
    tap(gm, "Add to the cast")
    gm.get_by_label("Hidden from the players").check()
    roll(gm)
    expect(gm.locator("#cast")).to_contain_text("Ghoul")
    expect(seated(ana).locator("body")).not_to_contain_text("Ghoul")
    gm.get_by_role("link", name="Ghoul").click()
    tap(gm.locator("#cast"), "Ghoul")
    gm.get_by_role("switch", name="Hidden from the players").click()
    expect(ana.locator("#sheet")).to_contain_text("Ghoul")


def test_a_track_is_corrected_in_place_and_its_player_can_undo_that(group):
    gm = group.try_it("Mommyship")
    ana = group.join("Ana", "Imre")
    tap(ana.locator("#top"), "Health")
    ana.get_by_role("button", name="Health: less", exact=True).click()
    expect(ana.get_by_label("Health", exact=True)).to_have_value("16")
    ana.get_by_label("Health", exact=True).fill("99")
    ana.keyboard.press("Tab")
    expect(ana.locator("#toast")).to_have_text(
        "Health must be a whole number from 0 to 17, not “99”."
    )
    expect(ana.locator("#toast")).to_be_visible()
    tap(ana, "Done")
    expect(last_card(gm)).to_contain_text("Health 17 → 16")

    tap(ana.locator(".tabs"), "Story")
    tap(last_card(ana), "Undo")
    tap(ana, "Undo it")
    expect(ana.locator("#top")).to_contain_text("Health 17")


def test_a_correction_that_is_saved_late_does_not_reopen_its_dialog(group):
    group.try_it("Mommyship")
    ana, held = group.join("Ana", "Imre"), []
    tap(ana.locator("#top"), "Health")
    ana.get_by_label("Health", exact=True).fill("9")
    ana.route("**/correct*", lambda route: held.append(route))
    tap(ana, "Done")
    expect(ana.locator("#dialog")).to_be_hidden()
    with ana.expect_response("**/correct*"):
        held[0].continue_()
    expect(ana.locator("#top")).to_contain_text("Health 9")
    expect(ana.locator("#dialog-body [aria-label=Health]")).to_have_attribute("value", "9")
    expect(ana.locator("#dialog")).to_be_hidden()


def test_text_stays_text_and_updates_leave_a_half_typed_line_alone(group):
    gm = group.try_it("The d6 system")
    ana = group.join("<b>Ana</b>", "Tamsin")
    tap(ana.locator(".tabs"), "Story")
    box = ana.get_by_label("Message or dice")
    box.fill("I was about to")

    say(gm, HOSTILE)
    expect(last_card(ana)).to_contain_text(HOSTILE)
    expect(box).to_have_value("I was about to")
    expect(box).to_be_focused()
    expect(gm.locator("#cast-tamsin")).to_contain_text("<b>Ana</b>")

    say(ana, f"/roll 2d6{HOSTILE}")
    expect(ana.locator("#toast")).to_be_visible()
    expect(box).to_have_value(f"/roll 2d6{HOSTILE}")
    group.dice.load(6, 5, 1, 3)
    say(ana, "4d6kh3+2")
    expect(last_card(gm).locator(".face")).to_have_text("16")
    expect(box).to_have_value("")
    assert not ana.evaluate("window.broken") and not gm.evaluate("window.broken")


def test_a_double_tap_and_a_retry_after_a_lost_reply_each_roll_once(group):
    gm = group.try_it("The d6 system")
    ana = group.join("Ana", "Fennel")
    tap(ana, "Strength")
    group.dice.load(5)
    ana.locator("#go").evaluate("button => { button.click(); button.click() }")
    expect(gm.locator("#story .roll")).to_have_count(1)

    ana.evaluate("""() => {
        const real = window.fetch;
        window.fetch = async (url, options) => {
            const response = await real(url, options);
            if (options.method !== "POST") return response;
            window.fetch = real;
            throw new TypeError("lost");
        };
    }""")
    tap(ana, "Dexterity")
    group.dice.load(2)
    ana.locator("#go").click()
    expect(ana.locator("#toast")).to_contain_text("tap again")
    roll(ana)
    expect(gm.locator("#story .roll")).to_have_count(2)


def test_anyone_can_halt_play_unnamed(group):
    gm = group.try_it("Between Moons")
    ana = group.join("Ana", "Moth")
    tap(ana, "Safeword")
    expect(gm.locator("#halted")).to_contain_text("Play is halted")
    expect(last_card(gm)).not_to_contain_text("Ana")
    tap(ana, "Skip past it")
    expect(last_card(gm)).to_contain_text("skip past it")
    expect(gm.locator("#halted")).to_be_empty()


def test_the_gm_answers_for_a_player_with_real_dice_and_opens_a_scene(group):
    gm = group.try_it("The d6 system")
    ana, _ = group.join("Ana", "Hild"), group.join("Ben", "Yara")
    tap(ana, "Melee")
    ana.get_by_label("Against").select_option("yara")
    group.dice.load(5, 1, 1, 1)
    roll(ana)
    gm.get_by_text("Answer for them").click()
    gm.get_by_text("Use real dice").click()
    gm.get_by_label("The faces").fill("6 2")
    tap(gm, "Roll Strength")
    expect(gm.locator("#toast")).to_contain_text("not 2")
    gm.get_by_label("The faces").fill("6")
    tap(gm, "Roll Strength")
    for text in ("The GM answers for Yara", "real dice", "Yara wins"):
        expect(last_card(ana)).to_contain_text(text)

    tap(gm, "New scene")
    gm.get_by_label("Name", exact=True).fill("The guardhouse")
    roll(gm)
    ana.get_by_role("link", name="The guardhouse").click()
    expect(ana.locator("#story")).to_contain_text("The scene opens: The guardhouse")


def test_the_manuals_pictures_can_be_retaken(group, tmp_path):
    screenshots.take(group, tmp_path)
    root = Path(__file__).parents[2]
    manual = "".join(p.read_text("utf-8") for p in [root / "README.md", *root.glob("docs/*.md")])
    shown = set(re.findall(r"[(/]pictures/([\w.]+)", manual))
    assert {picture.name for picture in tmp_path.glob("*.webp")} == shown != set()
