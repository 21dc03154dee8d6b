"""Each game's core roll, played in real browsers by what is on the screen."""

from playwright.sync_api import expect

from tests.web.browsing import last_card, roll, tap


def test_between_moons_with_a_gm_and_two_phones(group):
    gm = group.try_it("Between Moons")
    ana, ben = group.join("Ana", "Cinder"), group.join("Ben", "Wren")
    everyone = (gm, ana, ben)

    tap(ana, "Unleash")  # Fierce +2, Skin -1: 10, 16 and 10 of 36
    expect(ana.locator("#reckoning")).to_contain_text("28%Miss 44%Costly hit 28%Strong hit")
    group.dice.load(3, 1)
    roll(ana)
    for page in everyone:
        expect(last_card(page)).to_contain_text("5: a miss, so far")
    expect(ana.locator("#ask")).to_be_empty()

    tap(gm, "Hinder")
    expect(last_card(gm)).to_contain_text("4: a miss, so far")
    tap(gm, "Spend nothing")
    # 3 kept, +1, -1: the new die needs 4 or more.
    expect(ana.get_by_role("button", name="Reroll the 1")).to_contain_text("50%")
    group.dice.load(3)
    tap(ana, "Reroll the 1")
    for page in everyone:
        expect(last_card(page)).to_contain_text("6: a miss, so far")

    tap(ben, "Help")
    for page in everyone:
        expect(last_card(page)).to_contain_text("7: a costly hit")
        expect(last_card(page)).to_contain_text("You win your aim")
        expect(last_card(page)).not_to_contain_text("so far")
    expect(ana.locator("#top")).to_contain_text("Tide 3")
    expect(gm.locator("#cast-cinder")).to_contain_text("Tide 3")
    tap(ben.locator(".tabs"), "Sheet")
    claim = ben.locator(".claims > *", has_text="Took the blame")
    expect(claim.get_by_role("img")).to_have_accessible_name("1 of 3")

    tap(last_card(gm), "Undo")
    expect(gm.locator("#dialog")).to_contain_text("Cinder: Tide 3 → 2")
    tap(gm, "Undo it")
    expect(ana.locator("#top")).to_contain_text("Tide 2")
    expect(claim.get_by_role("img")).to_have_accessible_name("2 of 3")
    for page in everyone:
        expect(page.locator("#story .undone")).to_contain_text("Unleash")
        assert page.evaluate("window.neverReloaded")
        assert not page.evaluate("isSecureContext")


def test_mommyship_critical_failure_ends_in_panic(group):
    gm = group.try_it("Mommyship")
    ana, ben = group.join("Ana", "Imre"), group.join("Ben", "Odile")

    tap(ana, "Fear Save")
    group.dice.load(77)
    roll(ana)
    # Stress would be 8, and a d20 shows 8 or less two times in five.
    expect(ana.get_by_role("button", name="Take the failure")).to_contain_text("Panic · 40%")
    group.dice.load(3, 12)
    tap(ana, "Take the failure")
    expect(ana.locator("#act")).to_contain_text("Panic: Jumpy")
    expect(ana.locator("#top")).to_contain_text("Stress 9")
    expect(ben.locator("#top")).to_contain_text("Stress 7")
    expect(last_card(gm)).to_contain_text("Odile Marsh’s Fear Save")


def test_werewolf_reroll_against_a_secret_difficulty(group):
    gm = group.try_it("Werewolf")
    ana = group.join("Ana", "Mara")

    tap(ana, "Athletics")
    ana.get_by_label("Difficulty").select_option("secret")
    roll(ana)
    group.dice.load(10, 4, 2, 8, 3, 1)
    gm.locator("#now button[value='4']").click()

    question = ana.locator("#ask")
    expect(question.get_by_role("checkbox", name="1, rage")).to_be_disabled()
    question.get_by_role("img", name="4,").click()
    question.get_by_role("img", name="2,").click()
    # Two successes are kept; with two new dice, Difficulty 3 is met unless both fail.
    expect(question.locator(".cases")).to_contain_text("375%")
    group.dice.load(10, 5)
    tap(question, "Reroll 2 dice")
    expect(ana.locator("#top")).to_contain_text("Willpower 4")
    expect(last_card(gm)).to_contain_text("Against Difficulty 4")
    expect(last_card(ana)).to_contain_text("5 successes, so far")

    tap(gm, "Tell only the result")
    expect(last_card(ana)).to_contain_text("Critical win")
    expect(ana.locator("body")).not_to_contain_text("Against Difficulty")


def test_20_below_check_and_attack_with_ki_infusion(group):
    gm = group.try_it("20 Below")
    ana = group.join("Ana", "Jun")

    tap(ana, "Athletics")
    for source in ("of Advantage: more", "of Advantage: more", "of Disadvantage: more"):
        tap(ana, source)
    expect(ana.locator("#reckoning")).to_contain_text("10 or under, with Advantage")
    group.dice.load(9, 4, 5)
    roll(ana)
    expect(last_card(ana)).to_contain_text("Rolled 9, target 10")

    tap(ana, "Fire axe")
    ana.get_by_label("Target").select_option("ghoul")
    group.dice.load(3, 5, 9, 6, 5, 2)
    roll(ana)
    question = ana.locator("#ask")
    expect(question.get_by_role("checkbox", name="2,")).to_be_disabled()
    question.get_by_role("img", name="5,").click()  # both were picked; put one back
    tap(question, "Infuse 1 die")
    expect(ana.locator("#top")).to_contain_text("Ki 13")
    expect(gm.locator("#cast-ghoul")).to_contain_text("Health 3")
    expect(last_card(ana)).to_contain_text("2 through")
    expect(last_card(ana)).not_to_contain_text("Health Levels")
