"""Between Moons in real browsers, by what is on the screen."""

import re

from playwright.sync_api import expect

from tests.web.browsing import LAPTOP, answer, choose, last_card, roll, tap, tick

FINISH = re.compile("^Finish")


def fill(page, **fields):
    for label, text in fields.items():
        page.locator("#panel").get_by_label(label.replace("_", " ")).last.fill(text)


def switch(page, *labels):
    """Answers a question that takes several."""
    question = page.locator("#ask, .call").first
    for label in labels:
        question.get_by_role("switch", name=label).click()
    tap(question, "Done")


def write(page, prompt, text):
    page.locator("#ask, .call").get_by_role("textbox", name=prompt).fill(text)
    answer(page, "Answer")


def unfold(page, heading):
    page.locator("summary:visible", has_text=heading).first.click()


def tab(page, name):
    tap(page.locator(".tabs"), name)


def make(page, name, moon, anima, moves):
    tap(page, "Names")
    fill(page, Pack_name=name)
    roll(page)
    tap(page, re.compile("^Moon"))
    choose(page, "Moon", moon)
    roll(page)
    tap(page, re.compile("^Anima"))
    choose(page, "Anima", anima)
    roll(page)
    tap(page, re.compile("^Moves"))
    roll(page)
    switch(page, *moves)
    tap(page, "Your life")
    fill(page, Your_Fur="Gray", Where_you_Changed="A bunk", Who_depends="Mum")
    fill(page, Your_leash="A lullaby", Your_scar="A torn ear")
    roll(page)


def test_a_new_pack_builds_a_home_rides_into_the_red_and_takes_an_advance(group):
    gm, dice = group.device(LAPTOP), group.dice
    gm.goto(group.host_link)
    game = gm.get_by_role("article", name="Between Moons")
    game.get_by_text("New campaign").click()
    game.get_by_role("textbox").fill("Ninth Night")
    game.get_by_role("textbox").press("Enter")
    group.seated_as_gm(gm)
    ana, ben = group.join("Ana", "Make your own"), group.join("Ben", "Make your own")
    top = ana.locator("#top")

    make(ana, "Dagny", "Io", "Wolf", ("Burn Hotter", "Somebody Has To"))
    tap(ana, re.compile("^Stats"))
    tap(ana, "Keen: more")
    roll(ana)
    expect(ana.get_by_role("button", name=FINISH)).to_be_disabled()
    expect(ana.get_by_role("button", name=FINISH)).to_contain_text("yours are +2, +2, +1, +0, −1")
    group.look(ana, "moons-creation")
    tap(ana, re.compile("^Stats"))
    tap(ana, "Keen: less")
    roll(ana)
    make(ben, "Ilse", "Luna", "Otter", ("Old Words", "Long Memory"))
    for page in (ana, ben):
        tap(page, FINISH)
        roll(page)
    for page, confidant in ((ben, "Dagny"), (ana, "Ilse")):
        tap(page, re.compile("^Join the pack"))  # not the glimpse of the other’s joining
        choose(page, "Who knows the worst about you", confidant)
        roll(page)
    for name in ("Kestrel", "Marcus"):
        answer(ana, "Someone new")
        write(ana, "What is their name?", name)
        expect(last_card(gm)).to_contain_text(f"{name} gains a Claim over Dagny")

    tap(gm, "Build the Territory")
    fill(gm, What_its_people="Ring Four", Who_holds="Halcyon: the air contract")
    for need in ("Air", "Water", "Quiet"):
        tick(gm, need)
    choose(gm, "Already running short", "Water")
    group.look(gm, "moons-build")
    roll(gm)
    write(ana, "What does the district have?", "The Kettle")
    write(ben, "What does the district have?", "A clinic")
    home = gm.locator("#home-territory")
    for text in ("Ring Four", "Heart +1", "Water1 of 4", "The Kettle, A clinic"):
        expect(home).to_contain_text(text)

    # Session zero has been hard on Dagny.
    tap(top, "Tide 0")
    ana.get_by_role("spinbutton", name="Tide").fill("4")
    ana.keyboard.press("Tab")
    expect(top).to_contain_text("Tide 4")
    tap(ana.locator("#dialog"), "Done")

    tap(ana, "Unleash")  # Fierce +2
    group.look(ana, "moons-preview")
    dice.load(1, 2)
    roll(ana)
    answer(gm, "Spend nothing")
    expect(ana.get_by_role("button", name="Reroll the 1")).to_contain_text("In the Red")
    group.look(ana, "moons-ride")
    dice.load(4)
    answer(ana, "Reroll the 1")
    answer(ana, "No harm to you")
    expect(top).to_contain_text("In the Red")
    expect(ana.locator("#ask")).to_contain_text("Choose 2 protections")
    group.look(ana, "moons-protections")
    switch(ana, "It does not kill", "You remember")
    answer(ana, "A way out")
    expect(last_card(ben)).to_contain_text("Dagny’s Red wants a way out")
    group.look(ben, "moons-call")
    group.look(gm, "moons-gm-red")

    tap(ben, "Call Dagny Back")  # Sly +1, and +1 for the leash
    tick(ben, "You use their leash")
    dice.load(6, 6)
    roll(ben)
    answer(ana, "I wake in Skin")
    group.look(ana, "moons-condition")
    answer(ana, "Ashamed")
    switch(gm, "Kestrel")
    expect(top).to_contain_text("Tide 0")
    for witness in ("Ilse", "Kestrel"):
        expect(last_card(ana)).to_contain_text(f"{witness} gains a Claim over Dagny: “Saw the Red”")
    group.look(ana, "moons-aftermath")
    tab(ana, "Sheet")
    web = ana.locator(".web")
    # Ilse has Luna's Claim, the worst thing and the Red; Kestrel has seen the Red twice.
    expect(web.locator(".strand.over")).to_have_count(3)
    assert sorted(web.locator(".strand.over text").all_text_contents()) == ["2", "3"]
    expect(web.locator(".strand.held")).to_have_count(1)
    tab(ana, "Act")

    # Two misses, the session's 2 XP and her crossroads make five.
    for _ in range(2):
        tap(ana, "Sway")
        tap(ana, "Something in your way: more")
        dice.load(1, 1)
        roll(ana)
        answer(gm, "Spend nothing")
        answer(ana, "Keep the roll")
    tap(gm, "End the session")
    for question in ("held together", "something true", "let a want show"):
        tick(gm, question)
    roll(gm)
    answer(ana, "Yes")
    answer(ben, "Not this time")
    expect(last_card(ben)).to_contain_text("Check in")
    unfold(ana, "Take an advance")
    group.look(ana, "moons-advance")
    tap(ana, "Raise a stat")
    choose(ana, "Stat", "Fierce")
    roll(ana)
    expect(last_card(gm)).to_contain_text("Fierce 2 → 3")
    expect(ana.locator("#act")).not_to_contain_text("Take an advance")


def test_a_roll_on_which_no_one_has_a_useful_option_takes_two_taps(group):
    """The World and Wren both hold Claims over Cinder, and she has Tide to spend."""
    gm = group.try_it("Between Moons")
    ana, ben = group.join("Ana", "Cinder"), group.join("Ben", "Wren")
    for page in (gm, ana, ben):
        page.evaluate("window.taps = 0; addEventListener('click', () => window.taps++)")
    group.look(ana, "moons-act")

    group.dice.load(6, 6)
    tap(ana, "Jack In")
    roll(ana)

    for page in (gm, ana, ben):
        expect(last_card(page)).to_contain_text("It does what you named, cleanly")
        expect(last_card(page)).not_to_contain_text("Waiting")
        expect(page.locator(".question")).to_have_count(0)
    expect(gm.locator("#now")).to_contain_text("Waiting for no one")
    assert [page.evaluate("window.taps") for page in (gm, ana, ben)] == [0, 2, 0]


def test_a_table_reads_the_web_rewrites_a_move_and_writes_its_own(group):
    gm = group.try_it("Between Moons")
    ana = group.join("Ana", "Juniper")
    group.look(gm, "moons-gm")
    tab(ana, "Sheet")
    group.look(ana, "moons-sheet")

    web = ana.locator(".web")
    web.scroll_into_view_if_needed()
    group.look(ana, "moons-web")
    expect(web.locator(".knot")).to_have_count(11)
    names = [name.bounding_box() for name in web.locator(".name").all()]
    assert all(n["x"] >= 0 and n["x"] + n["width"] <= 390 and n["height"] >= 13 for n in names)

    unfold(ana, "Move boxes")
    tap(ana.locator("#home-boxes"), "Hunt")
    dialog = ana.locator("#dialog")
    expect(dialog).to_contain_text("Our ruling")
    group.look(ana, "moons-box")
    tap(dialog, "Rewrite")
    dialog.get_by_role("textbox", name="On 7–9").fill("Found, <b>barely</b>.")
    dialog.get_by_label("Options: a new one").click()
    expect(last_card(gm)).to_contain_text("On 7–9 rewritten")
    dialog.get_by_label("Options: a new one").fill("You lose a boot")
    tap(dialog, "Add")
    expect(dialog.get_by_role("button", name="You lose a boot")).to_be_visible()
    group.look(ana, "moons-rewrite")
    tap(dialog, "Done")

    unfold(ana, "Your Anima and implants")
    tap(ana, "Write an Anima")
    fill(ana, The_animal="Mole", The_move="Dig", What_it_does="Go under", tells="Squints")
    fill(ana, A_question="What did you bury?")
    roll(ana)
    tap(ana, "Write an implant")
    fill(ana, Name="Heat lens", Its_place="Eyes", tells="Red pupils", A_question="Whose?")
    for chip in ("Discreet", "Itches"):
        tick(ana, chip)
    group.look(ana, "moons-implant")
    roll(ana)
    for name in ("Mole: Dig", "Heat lens"):
        expect(gm.locator("#home-written")).to_contain_text(name)
    unfold(ana, re.compile(r"^\s*Rites\s*3"))
    tap(ana, "Write a rite")
    fill(ana, Name="Second breakfast")
    roll(ana)
    tap(ana, "Menu")
    ana.get_by_label("What to keep out").fill("Spiders")
    tap(ana, "Add a line")
    expect(last_card(gm)).to_contain_text("A line: Spiders")
    expect(last_card(gm)).not_to_contain_text("Ana")
    group.look(ana, "moons-home")

    tab(ana, "Act")
    expect(ana.locator("#act")).to_contain_text("Second breakfast")
    tap(ana, "Hunt")  # Keen +1, and +1 in Beast
    group.dice.load(3, 3)
    roll(ana)
    answer(ana, "Keep the roll")
    answer(ana, "You lose a boot")
    expect(last_card(gm)).to_contain_text("Found, <b>barely</b>.")
    tap(last_card(gm), "Ruling")
    for text in ("You lose a boot", "This table has rewritten it"):
        expect(gm.locator("#dialog")).to_contain_text(text)
