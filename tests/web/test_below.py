"""20 Below in real browsers, by what is on the screen."""

from playwright.sync_api import expect

from tests.web.browsing import answer, choose, last_card, roll, tap, tick


def unfold(page, name):
    page.locator("summary", has_text=name).first.click()


def make_nell(group, ana):
    expect(ana.get_by_role("button", name="Finish")).to_be_disabled()
    tap(ana, "Name")
    ana.locator("#panel").get_by_label("Name", exact=True).last.fill("Nell")
    roll(ana)

    def elements(**points):
        tap(ana, "Elements")
        for stat, number in points.items():
            ana.get_by_role("spinbutton", name=stat).fill(str(number))

    elements(Soak=8, Potence=3, Initiative=4, Ferocity=4, Health=1, Atropos=4)
    roll(ana)
    expect(ana.locator("#act")).to_contain_text("Earth is 11")
    group.look(ana, "creation")
    elements(Soak=2, Psyche=2, Presence=2, Klotho=1)
    ana.keyboard.press("Tab")
    expect(ana.locator("#reckoning")).to_contain_text("19 of 20 points")
    group.look(ana, "elements")
    roll(ana)
    expect(ana.locator("#act")).not_to_contain_text("Earth is 11")
    tap(ana, "Descriptors")
    ana.locator("#panel").get_by_label("Klotho").fill("Jammy")
    group.look(ana, "descriptors")
    roll(ana)
    tap(ana, "Skills")
    ana.get_by_role("group", name="Adept").get_by_text("Ridicule").click()
    expect(ana.locator("#reckoning")).to_contain_text("3 of 15 tiers")
    group.look(ana, "skills")
    roll(ana)
    tap(ana, "Weapons and Boons")
    tick(ana, "Sword")
    roll(ana)
    tap(ana, "Finish")
    roll(ana)
    expect(ana.locator("#top")).to_contain_text("Health 6 Poise 7 Sanity 7 Ki 14 Fate1")


def test_a_new_character_fights_a_round_with_brackets_and_her_rival_drops_and_rests(group):
    gm, dice = group.try_it("20 Below"), group.dice
    ana, ben = group.join("Ana", "Make your own"), group.join("Ben", "Sunny")
    make_nell(group, ana)
    group.look(ana, "act")
    group.look(gm, "gm")

    tap(gm, "Start a fight")
    for foe in ("Ghoul", "Rime Hound", "The Conductor", "Mr. Harrow"):
        gm.get_by_role("group", name="Who is in it").get_by_text(foe).click()
    group.look(gm, "start-fight")
    dice.load(5, 5)
    roll(gm)
    group.look(ana, "declare")
    answer(ben, "Slow")
    expect(ana.locator("#round")).to_contain_text("Declaring")
    expect(ana.locator("body")).not_to_contain_text("Sunny Park Slow")
    answer(ana, "Normal")
    expect(gm.locator("#round")).to_contain_text("Normal Nell")
    expect(gm.locator("#round")).to_contain_text("Slow Sunny Park")
    tap(ben, "Bump to Fast")
    roll(ben)
    expect(ana.locator("#round h3")).to_have_text(["Fast", "Normal"])
    group.look(ben, "fight")

    # A Slow attack opens on Aim. Air 5 at Defense 6 misses all the same.
    tap(ben, "Knife")
    choose(ben, "Target", "Nell")
    expect(ben.locator("#reckoning")).to_contain_text("11 or under, with Advantage")
    dice.load(7, 8, 9)
    roll(ben)

    # Air 6 and Defense 6 hit 64 times in 100, and 9 faces in 10 are over Soak 1.
    tap(ana, "Sword")
    choose(ana, "Target", "Sunny Park")
    expect(ana.locator("#reckoning .legend")).to_have_text(
        "36%Miss <1%0 Levels 2%1 Level 15%2 Levels 47%3 Levels"
    )
    group.look(ana, "odds")
    dice.load(4, 4, 1, 1, 8)
    roll(ana)
    group.look(ana, "infuse")
    answer(ana, "Infuse 2 dice")
    expect(ana.locator("#top")).to_contain_text("Ki 12")
    expect(ben.locator("#ask")).to_contain_text("you stand to lose 3")
    group.look(ben, "preserve")
    ben.locator("#ask").locator("button[value='1']").click()
    expect(ben.locator("#top")).to_contain_text("Health 5 Poise 8 Sanity 7 Ki 14")

    def slash(*faces):
        tap(ana, "Sword")
        choose(ana, "Target", "Sunny Park")
        dice.load(4, 4, *faces)
        roll(ana)
        answer(ben, "Default")

    slash(9, 9, 9)
    expect(ana.get_by_role("button", name="Sword")).to_be_disabled()
    tap(gm.locator("#now"), "End the round")
    roll(gm)
    answer(ana, "Normal")
    answer(ben, "Normal")
    expect(ana.locator("#round")).to_contain_text("2 actions")
    slash(9, 9, 9)
    expect(ben.locator("#top")).to_contain_text("Health 0")
    ben.locator("#ask").get_by_role("textbox").fill("A split eyebrow")
    answer(ben, "Answer")
    slash(9, 9, 9)
    expect(ben.locator("#top")).to_contain_text("Health −1")
    expect(ben.locator("#top")).to_contain_text("Unconscious Dying")
    group.look(gm, "scar")
    answer(gm, "Bad Knee")
    group.look(ben, "dying")

    tap(gm.locator("#now"), "End the fight")
    roll(gm)
    tap(gm.locator("#now"), "Short Rest")
    roll(gm)
    expect(ben.locator("#top")).to_contain_text("Health −1 Poise 8 Sanity 7 Ki 17")
    tap(gm.locator("#now"), "Full Night’s Rest")
    roll(gm)
    expect(ben.locator("#top")).to_contain_text("Health 0")
    expect(ben.locator("#top")).not_to_contain_text("Dying")
    tap(ben.locator(".tabs"), "Sheet")
    for kept in ("Bad Knee", "A split eyebrow"):
        expect(ben.locator("#sheet")).to_contain_text(kept)
    group.look(ben, "sheet")


def test_a_tell_the_skill_list_and_the_odds_against_an_unmet_creature(group):
    gm, dice = group.try_it("20 Below"), group.dice
    ana, ben = group.join("Ana", "Jun"), group.join("Ben", "Amadou")

    unfold(gm.locator("#now"), "Corruption")
    tap(gm.locator("#now"), "Expose")
    tick(gm, "Jun Calloway")
    dice.load(9, 1, 1)
    roll(gm)
    tap(ben.locator(".tabs"), "Sheet")
    for page in (gm, ben):
        expect(page.locator("#cast-jun")).to_contain_text("Tell: Taps out its rhythm")
    ben.locator("#cast-jun").scroll_into_view_if_needed()
    group.look(ben, "tell")
    group.look(gm, "gm-tell")

    tap(ben, "The Skill list")
    ben.get_by_placeholder("Name a new one").fill("Knots")
    tap(ben.locator("#dialog"), "Add")
    group.look(ben, "skill-list")
    tap(ben.locator("#dialog"), "Knots")
    tap(ben.locator("#dialog"), "Water")
    expect(ben.get_by_role("button", name="Water", pressed=True)).to_be_visible()
    tap(ben.locator("#dialog"), "Done")
    expect(last_card(ana)).to_contain_text("Knots: Element Air → Water")
    assert "Taps out" not in ana.content()
    tap(ana, "Another Skill")
    choose(ana, "Skill", "Knots")
    dice.load(2, 3)
    roll(ana)
    expect(last_card(gm)).to_contain_text("Knots, Untrained")

    tap(ben.locator(".tabs"), "Act")
    tap(ben, "Cold Read")
    choose(ben, "Target", "Ghoul")
    expect(ben.locator("#odds")).to_contain_text("for each possible Presence")
    before = ben.locator(".cases").inner_text()
    ben.get_by_label("Supposing Psyche").select_option("10")
    expect(ben.locator(".cases")).not_to_have_text(before, use_inner_text=True)
    tap(ben, "All the odds")
    # Air 8 and Defense 0 hit 28 times in 100, and only a critical gets past Psyche 10.
    row = ben.get_by_role("row", name="Presence 10, Psyche 10")
    expect(row.get_by_role("cell")).to_have_text(["72%", "27%", "0%", "1%", "<1%"])
    group.look(ben, "unmet")

    gm.locator("#cast").get_by_role("link", name="Ghoul").click()
    tap(gm.locator("#cast"), "Attack 3d10")
    choose(gm, "Target", "Jun Calloway")
    group.look(gm, "creature")
    dice.load(5, 6, 3, 4, 9)
    roll(gm)
    answer(ana, "Default")
    expect(ana.locator("#top")).to_contain_text("Health 5")
    tap(ana.locator(".tabs"), "Sheet")
    ana.get_by_role("heading", name="Weapons").scroll_into_view_if_needed()
    group.look(ana, "sheet-middle")
    ana.get_by_text("Private notes").scroll_into_view_if_needed()
    group.look(ana, "sheet-end")
