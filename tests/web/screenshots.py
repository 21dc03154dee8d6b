"""The manual's pictures, taken of real tables. `scripts/screenshots` runs it."""

import sys
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.web.browsing import (
    FLAGS,
    Group,
    chromium,
    last_card,
    roll,
    serving,
    tap,
)

GAP = 24


def picture(page):
    page.evaluate("document.fonts.ready")
    return Image.open(BytesIO(page.screenshot()))


def take(group, folder):
    group.try_it("Mommyship")
    ana = group.join("Ana", "Imre")
    tap(ana, "Fear Save")
    expect(ana.locator("#reckoning")).to_contain_text("%")
    phones = [picture(ana)]

    gm = group.try_it("Between Moons")
    ana, _ = group.join("Ana", "Cinder"), group.join("Ben", "Wren")
    tap(ana, "Unleash")
    group.dice.load(3, 1)
    roll(ana)
    tap(gm, "Hinder")
    expect(last_card(gm)).to_contain_text("4: a miss, so far")
    tap(gm, "Spend nothing")
    expect(ana.get_by_role("button", name="Reroll the 1")).to_be_visible()
    expect(gm.locator("#now")).to_contain_text("Answer for them")
    phones.append(picture(ana))
    picture(gm).save(folder / "gm.webp", quality=88)

    group.try_it("Werewolf")
    ana = group.join("Ana", "Mara")
    tap(ana, "Athletics")
    group.dice.load(10, 4, 2, 8, 3, 1)
    roll(ana)
    expect(last_card(ana)).to_contain_text("so far")
    expect(ana.get_by_role("button", name="Reroll 2 dice")).to_be_enabled()
    expect(ana.locator("#ask .legend")).to_be_visible()
    phones.append(picture(ana))

    width, height = phones[0].size
    row = Image.new("RGBA", ((width + GAP) * len(phones) - GAP, height))
    for place, phone in enumerate(phones):
        row.paste(phone, ((width + GAP) * place, 0))
    row.save(folder / "phones.webp", quality=88)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as scratch,
        sync_playwright() as playwright,
        serving(Path(scratch) / "table.sqlite") as (link, dice),
    ):
        browser = playwright.chromium.launch(executable_path=chromium(), args=FLAGS)
        take(Group(browser, link, dice), Path(sys.argv[1]))
        browser.close()
