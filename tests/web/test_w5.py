"""Werewolf in real browsers, by what is on the screen."""

from playwright.sync_api import expect

from tests.web.browsing import LAPTOP, answer, choose, last_card, roll, tap, tick


def fill(page, label, text):
    page.locator("#panel").get_by_label(label, exact=True).last.fill(text)


def pick(page, *names):
    question = page.locator("#ask")
    expect(question).to_contain_text(f"Which {len(names)} have")
    for name in names:
        question.get_by_label(name, exact=True).check()
    answer(page, "Done")


def unfold(page, group):
    page.locator("summary", has_text=group).first.click()


def make_nell(group, ana):
    expect(ana.get_by_role("button", name="Finish")).to_be_disabled()
    group.look(ana, "creation-start")
    tap(ana, "Name")
    fill(ana, "Name", "Nell")
    roll(ana)
    tap(ana, "Tribe and auspice")
    choose(ana, "Auspice", "Ahroun")
    group.look(ana, "creation-tribe")
    roll(ana)
    tap(ana, "Attributes")
    roll(ana)
    answer(ana, "Strength")
    pick(ana, "Dexterity", "Composure", "Resolve")
    answer(ana, "Manipulation")
    tap(ana, "Skills")
    choose(ana, "Spread", "Specialist")
    roll(ana)
    answer(ana, "Athletics")
    group.look(ana, "creation-skills")
    pick(ana, "Brawl", "Awareness", "Survival")
    expect(ana.locator("#ask")).to_contain_text("2 dots")
    pick(ana, "Drive", "Insight", "Stealth")
    expect(ana.locator("#ask")).to_contain_text("1 dot")
    pick(ana, "Craft", "Melee", "Occult")
    for number, name in enumerate(("leaping", "climbing", "swimming")):
        tap(ana, f"You have {number} of 3")
        fill(ana, "Specialty", name)
        roll(ana)
    for missing in ("your native Gift", "your auspice Gift", "your tribe Gift", "a Rite"):
        tap(ana, f"Add {missing}")
        fill(ana, "Name", missing.split()[1].title())
        choose(ana, "Attribute", "Wits")
        choose(ana, "Plus", "Glory")
        group.look(ana, "creation-gift")
        roll(ana)
    for so_far, name, dots in ((0, "Allies", "5"), (5, "A truck", "2"), (7, "Debts", "2")):
        tap(ana, f"You have {so_far} of 7")
        fill(ana, "Name", name)
        fill(ana, "Dots", dots)
        roll(ana)
    expect(ana.get_by_role("button", name="Finish")).to_contain_text("Name 1 to 3")
    tap(ana, "Touchstones")
    fill(ana, "Someone who matters", "Her father")
    roll(ana)
    group.look(ana, "creation-done")
    tap(ana, "Join the story")
    roll(ana)


def test_a_new_garou_shifts_fights_bleeds_regenerates_and_frenzies(group):
    gm, dice = group.try_it("Werewolf"), group.dice
    ana = group.join("Ana", "Make your own")
    top, act = ana.locator("#top"), ana.locator("#act")
    make_nell(group, ana)
    expect(top).to_contain_text("Homid · Ahroun · Black Fury")
    expect(top).to_contain_text("Rage 2 Health 5 Willpower 6")
    group.look(ana, "act")

    unfold(ana, "Rage and Willpower")
    tap(ana, "Howl at the moon")
    roll(ana)
    tap(gm, "Start a conflict")
    roll(gm)
    expect(act).to_contain_text("Players declare")
    group.look(ana, "turn")

    tap(ana, "Shift to Crinos")
    expect(ana.locator("#go")).to_have_text("Roll 2 Rage checks")
    group.look(ana, "shift")
    dice.load(8, 3)
    roll(ana)
    expect(top).to_contain_text("Crinos")
    expect(top).to_contain_text("Rage 2 Health 9")
    expect(last_card(gm)).to_contain_text("Site Guard: fear, forgets")
    expect(last_card(ana)).not_to_contain_text("Delirium")

    tap(ana, "Declare")
    choose(ana, "Against", "Thing in the Pipe")
    group.look(ana, "declare")
    roll(ana)
    gm.locator("#cast").get_by_role("link", name="Thing in the Pipe").click()
    tap(gm, "Declare")
    roll(gm)
    expect(act).to_contain_text("Barbed arms at Nell")
    group.look(ana, "declared")

    # Strength 4, Brawl 3 and Crinos 4, less 2 for shifting. The Thing takes half of 10.
    tap(act.locator(".moves"), "Claws")
    expect(ana.locator("#go")).to_have_text("Roll 9 dice")
    group.look(ana, "attack")
    dice.load(7, 3, 4, 5, 2, 3, 4, 1, 2)
    roll(ana)
    expect(last_card(gm)).to_contain_text("A Brutal outcome: 4 more successes")
    question = ana.locator("#ask")
    expect(question.get_by_role("checkbox", name="1, rage")).to_be_disabled()
    expect(question.get_by_role("button", name="Reroll 3 dice")).to_be_visible()
    expect(question.locator(".lazy .tag", has_text="Best")).to_be_visible()
    group.look(ana, "reroll")
    group.look(gm, "gm-waiting")
    question.get_by_role("img", name="2, Failure").click()
    dice.load(9, 8)
    tap(question, "Reroll 2 dice")
    expect(last_card(ana)).to_contain_text("Nell deals 5 to Thing in the Pipe")
    expect(top).to_contain_text("Willpower 5")
    expect(act.get_by_text("Attack hits", exact=True)).to_be_in_viewport()
    group.look(ana, "hit")

    tap(gm, "Next turn")
    roll(gm)
    group.look(ana, "hunger")
    answer(ana, "Spend 1 Willpower")
    expect(top).to_contain_text("Willpower 4")

    # Margin 5 and +4 are 9, halved to 5. Another 12 are 6, for the four boxes that are left.
    tap(gm.locator("#cast .moves"), "Barbed arms")
    roll(gm)
    group.look(ana, "defend")
    dice.load(*[4] * 11)
    answer(ana, "Dodge")
    answer(ana, "No Default")
    answer(ana, "Keep the roll")
    expect(top).to_contain_text("Health 4")
    tap(gm, "Deal damage")
    tick(gm, "Nell")
    fill(gm, "Damage", "12")
    group.look(gm, "gm-damage")
    roll(gm)
    expect(top).to_contain_text("Impaired · Crinos")
    expect(top.get_by_role("img", name="7 Superficial and 2 Aggravated of 9")).to_be_visible()
    group.look(ana, "impaired")

    tap(ana, "Regenerate Superficial")
    dice.load(6)
    roll(ana)
    expect(top.get_by_role("img", name="5 Superficial and 2 Aggravated of 9")).to_be_visible()

    tap(gm, "Next turn")
    roll(gm)
    answer(ana, "Give in to frenzy")
    expect(top).to_contain_text("Rage 5")
    expect(act).to_contain_text("Nell frenzies")
    group.look(ana, "frenzy")
    group.look(gm, "gm-frenzy")

    tap(ana, "Leave the frenzy")
    dice.load(7, 8, 3, 4)
    roll(ana)
    expect(top).to_contain_text("Homid")
    expect(top).to_contain_text("Rage 0")
    expect(top.get_by_role("img", name="1 Superficial and 4 Aggravated of 5")).to_be_visible()
    group.look(ana, "spent")
    tap(ana.locator(".tabs"), "Sheet")
    expect(ana.locator("#sheet")).to_contain_text("The wolf is lost")
    group.look(ana, "sheet")


def test_a_gift_a_tracker_and_taking_half_on_a_laptop(group):
    gm, dice = group.try_it("Werewolf"), group.dice
    ben = group.join("Ben", "Ines", LAPTOP)
    group.look(gm, "gm")

    unfold(ben, "Gifts and Rites")
    tap(ben.locator("#act"), "Ask the River")
    group.look(ben, "laptop-gift")
    dice.load(2, 10, 10, 4, 4, 4, 4)
    roll(ben)
    answer(ben, "Keep the roll")
    expect(last_card(gm)).to_contain_text("Critical win")
    expect(ben.locator("#top")).to_contain_text("Rage 1")

    unfold(ben, "Other rolls")
    tap(ben, "Willpower test")
    choose(ben, "Settle it by", "Half")
    expect(ben.locator("#go")).to_have_text("Willpower test")
    roll(ben)
    answer(gm, "Allow it")
    expect(last_card(ben)).to_contain_text("takes half of 6 dice: 3 successes")
    group.look(ben, "laptop")
