"""Scenes, staff, posts, deadlines and search, in a game that knows nothing of them."""

from datetime import timedelta

import pytest

from astragal.dice.sources import GivenDice
from astragal.errors import NotAllowed, NotFound, Refusal
from astragal.table import (
    Act,
    Cancel,
    Hide,
    Lobby,
    Moderate,
    Reply,
    Report,
    Revise,
    Rewind,
    Take,
    Undo,
    to_json,
)
from astragal.table.reckoning import at_once
from astragal.web.screen import Screen
from tests.table.community import Community


@pytest.fixture
def c(each_database):
    community = Community(each_database())
    yield community
    community.table.database.close()


# Scenes


def test_rules_in_a_scene_touch_only_its_cast(c):
    scene = c.open(c.ana, c.ben)
    c.act(c.ana, "check", scene, dice=[87], stat="sanity")
    assert [c[who].stress for who in ("tam", "ledger", "quill")] == [13, 3, 4]
    with pytest.raises(Refusal, match="Sister Quill is not in this scene"):
        c.act(c.cy, "check", scene, "quill", [12], stat="fear")
    with pytest.raises(NotFound):
        c.act(c.ana, "attack", scene, dice=[12, 12], weapon="Crowbar", target="quill")


def test_a_foe_made_in_a_scene_is_in_it(c):
    scene = c.open(c.ana)
    for hidden in (False, True):
        c.act(c.gm, "make_foe", scene, name=f"Rat {hidden}", hidden=hidden)
    names = [[r.title for r in c.table.view(s, scene).records.values()] for s in (c.gm, c.ana)]
    assert [[n for n in each if "Rat" in n] for each in map(sorted, names)] == [
        ["Rat False", "Rat True"],
        ["Rat False"],
    ]
    assert not any("Rat" in record.title for record in c.table.view(c.gm).records.values())


def test_an_open_scene_can_be_read_by_all_but_written_in_only_by_its_cast(c):
    scene = c.open(c.ana)
    c.say(c.ana, "Drip.", scene)
    assert "Drip." in c.story(c.cy, scene)
    for action, inputs in (("say", {"text": "Boo"}), ("halt", {}), ("close_scene", {})):
        with pytest.raises(NotAllowed):
            c.act(c.cy, action, scene, **inputs)


def test_a_scene_by_invitation_sends_an_outsider_nothing(c):
    def sent():
        at = c.table
        lists = at.scenes(c.cy), at.waiting(c.cy), at.search(c.cy, "hold"), at.questions(c.cy)
        return to_json([at.view(c.cy), *lists, Screen(at, c.cy, reckon=at_once).regions()])

    before = sent()
    scene = c.open(c.ana, private=True, invite=["ledger"])
    line = c.say(c.ana, "The hold is dark.", scene)
    c.act(c.gm, "call_for_roll", scene, who=["tam"])
    assert sent() == before
    for request in (Act("enter_scene", scene=scene), Report(line), Undo(line)):
        with pytest.raises(NotFound):
            c.send(c.cy, request)

    assert c.waiting(c.ben) == ["Ledger is invited"]
    c.act(c.ben, "enter_scene", scene)
    assert c.waiting(c.ben) == []
    assert all("The hold is dark." in c.story(seat, scene) for seat in (c.ben, c.sam))


def test_players_open_scenes_only_where_the_table_allows_it_and_only_so_many(c):
    for _ in range(10):
        c.open(c.ana)
    with pytest.raises(Refusal, match="close one first"):
        c.open(c.ana)
    c.setting(by_post=False)
    with pytest.raises(Refusal, match="The Warden opens the scenes"):
        c.open(c.ben)


def test_closing_a_scene_cancels_its_questions_and_staff_can_take_that_back(c):
    scene = c.open(c.ana, c.ben)
    c.act(c.gm, "call_for_roll", scene, who=["ledger"])
    closing = c.act(c.ana, "close_scene", scene)
    assert c.waiting(c.ben) == []
    with pytest.raises(Refusal, match="closed"):
        c.say(c.ben, "Wait", scene)
    c.send(c.sam, Undo(closing))
    c.say(c.ben, "Wait", scene)


def test_a_halt_touches_one_scene(c):
    one, other = c.open(c.ana), c.open(c.ben)
    c.act(c.ana, "halt", one)
    assert [c[scene].halted for scene in (one, other, "scene")] == [True, False, False]


def test_a_rewind_touches_one_scene_and_can_be_undone(c):
    one, other = c.open(c.ana, c.ben), c.open(c.cy, c.ben)
    line = c.say(c.ana, "Keep this.", one)
    c.act(c.ana, "check", one, dice=[87], stat="body")
    c.act(c.ben, "check", one, dice=[87], stat="body")
    c.say(c.ana, "Lose this.", one)
    c.act(c.gm, "call_for_roll", one, who=["tam"])
    c.act(c.ben, "check", other, dice=[87], stat="body")
    c.act(c.cy, "check", other, dice=[87], stat="body")
    with pytest.raises(NotAllowed):
        c.send(c.ana, Rewind(line))
    preview = c.table.rewind_preview(c.gm, line)
    assert (preview.title, len(preview.closes)) == ("4 later lines", 1)
    assert [each.label for each in preview.conflicts] == ["Ledger: Stress"]

    rewind = c.send(c.sam, Rewind(line))
    assert [c[who].stress for who in ("tam", "ledger", "quill")] == [12, 4, 5]
    assert (c.story(c.ana, one)[-2:], c.waiting(c.ana)) == (
        ["Keep this.", "The scene goes back."],
        [],
    )
    c.send(c.sam, Undo(rewind))
    assert (c["tam"].stress, "Lose this." in c.story(c.ana, one)) == (13, True)
    assert len(c.waiting(c.ana)) == 1


# Review


def test_under_review_a_correction_waits_for_staff_other_than_its_owner(c):
    c.setting(review=True)
    c.act(c.ana, "edit", field="strength", value="90")
    c.act(c.sam, "adjust", field="credits", by=500)
    assert (c["tam"].strength, c["bram"].credits) == (36, 140)
    (asked,) = c.queue(c.sam)
    assert asked.prompt == "May Tam Okoro change Strength from 36 to 90?"
    assert (c.waiting(c.sam), c.queue(c.ben), len(c.queue(c.gm))) == (["1 thing to review"], [], 2)
    with pytest.raises(NotAllowed):
        c.send(c.ana, Reply(asked.id, "approve"))
    with pytest.raises(NotAllowed, match="other staff"):
        c.send(c.sam, Reply(c.queue(c.gm)[1].id, "approve"))
    c.send(c.sam, Reply(asked.id, "approve"))
    c.send(c.gm, Reply(c.queue(c.gm)[0].id, "reject"))
    c.send(c.gm, Reply(c.queue(c.gm)[0].id, "No."))
    assert (c["tam"].strength, c["bram"].credits) == (90, 140)
    assert "Staff reject it: No." in c.story(c.sam)


def test_text_and_tracks_need_no_review_and_a_bad_change_never_reaches_staff(c):
    c.setting(review=True)
    c.act(c.ana, "edit", field="pronouns", value="he/him")
    c.act(c.ana, "adjust", field="health", by=-1)
    with pytest.raises(Refusal, match="whole number"):
        c.act(c.ana, "edit", field="strength", value="lots")
    assert (c["tam"].pronouns, c["tam"].health, c.queue(c.gm)) == ("he/him", 15, [])


def test_one_member_cannot_flood_the_queue_or_take_every_character(c):
    c.setting(review=True)
    for _ in range(10):
        c.act(c.ana, "add_item", field="gear", name="Gold")
    with pytest.raises(Refusal, match="10 things of yours"):
        c.act(c.ana, "add_item", field="gear", name="Gold")
    with pytest.raises(NotAllowed, match="second character"):
        c.send(c.ana, Take("imre"))


def test_a_new_character_is_locked_until_staff_have_answered(each_database):
    c = Community(each_database(), "d6", ("osric", "yara", "hild", "tamsin"))
    c.setting(review=True)
    draft = f"character-{c.send(c.ana, Take('new'))}"
    c.act(c.ana, "pick_name", name="Nell", role="Scout")
    c.act(c.ana, "pick_stats", strength=6)
    c.act(c.ana, "finish")
    with pytest.raises(Refusal, match="Staff are looking at Nell"):
        c.act(c.ana, "pick_stats", strength=20)
    (asked,) = c.queue(c.sam)
    assert (c[draft].status, "Strength: 6" in asked.detail) == ("draft", True)
    c.send(c.sam, Reply(asked.id, "approve"))
    assert c[draft].status == "present"
    c.table.database.close()


def test_a_narrator_cannot_arm_a_character_through_an_npc(each_database):
    c = Community(each_database(), "d6", ("osric", "yara", "hild", "tamsin"))
    c.setting(review=True)
    scene = c.open(c.ana)
    c.act(c.ana, "add_npc", scene, name="Smith")
    c.act(c.ana, "edit", scene, "Smith", field="earned", value="9")
    assert c.queue(c.sam) == []
    with pytest.raises(Refusal, match="An NPC has no points"):
        c.act(c.ana, "buy_item", scene, "Smith", item="Halberd")
    c.act(c.ana, "add_item", scene, "Smith", field="items", name="Halberd")
    assert len(c.queue(c.sam)) == 1
    c.table.database.close()


# Moderation


def test_a_muted_member_can_only_read_answer_halt_and_report(c):
    own, other = c.say(c.ana, "Mine"), c.say(c.ben, "Theirs")
    c.act(c.gm, "call_for_roll", who=["tam"])
    c.send(c.sam, Moderate(c.ana.id, "mute"))
    for request in (Act("say", inputs={"text": "x"}), Revise(own, "x"), Take("new")):
        with pytest.raises(NotAllowed, match="muted"):
            c.send(c.ana, request)
    c.send(c.ana, Reply(c.table.questions(c.ana)[0].id), [12])
    c.act(c.ana, "halt")
    c.send(c.ana, Report(other))
    assert not any(seat.muted for seat in c.table.view(c.ben).seats)
    c.send(c.sam, Moderate(c.ana.id, "mute", False))
    c.say(c.ana, "Back")


def test_a_ban_shuts_a_seat_out_and_a_renewed_invitation_keeps_it_out(c):
    c.send(c.sam, Moderate(c.ana.id, "ban"))
    Lobby(c.table).renew_invitation(c.sam)
    for attempt in (lambda: c.table.view(c.ana), lambda: c.say(c.ana, "x")):
        with pytest.raises(NotAllowed, match="banned"):
            attempt()
    with pytest.raises(NotFound):
        Lobby(c.table).join(c.code, "Ana again")
    c.send(c.sam, Moderate(c.ana.id, "ban", False))
    c.say(c.ana, "Sorry")


def test_who_may_moderate_whom(c):
    c.send(c.gm, Moderate(c.cy.id, "staff"))
    line = c.say(c.ben, "Hello")
    for seat, request in (
        (c.ana, Moderate(c.ben.id, "mute")),
        (c.ana, Moderate(c.ben.id, "ban")),
        (c.ana, Moderate(c.ana.id, "staff")),
        (c.ana, Hide(line)),
        (c.ana, Revise(line, "Goodbye")),
        (c.sam, Revise(line, "Goodbye")),
        (c.sam, Moderate(c.ana.id, "staff")),
        (c.sam, Moderate(c.cy.id, "ban")),
        (c.sam, Moderate(c.gm.id, "ban")),
    ):
        with pytest.raises(Refusal):
            c.send(seat, request)
    with pytest.raises(NotAllowed):
        Lobby(c.table).renew_invitation(c.ana)


def test_staff_do_not_see_the_gms_secrets(c):
    before = to_json(c.table.view(c.sam))
    secret = c.act(c.gm, "roll_in_secret", dice=[4], notation="d6")
    assert to_json(c.table.view(c.sam)) == before
    assert to_json(c.table.view(c.sam).records["crawler"].health) == b"null"
    with pytest.raises(NotFound):
        c.send(c.sam, Undo(secret))


def test_a_hidden_post_is_kept_from_all_but_staff(c):
    line = c.say(c.ana, "Something vile")
    c.send(c.sam, Hide(line))
    assert b"vile" not in to_json([c.table.view(c.ben), c.table.search(c.ben, "vile")])
    assert "Something vile" in c.story(c.sam)
    with pytest.raises(NotAllowed):
        c.send(c.ana, Revise(line, "Viler"))
    c.send(c.sam, Hide(line, False))
    assert "Something vile" in c.story(c.ben)


def test_a_block(c):
    scene = c.open(c.ben)
    c.say(c.ana, "Pester")
    c.send(c.ben, Moderate(c.ana.id, "block"))
    assert ("Pester" in c.story(c.ben), "Pester" in c.story(c.cy)) == (False, True)
    assert not any(seat.blocked for seat in c.table.view(c.ana).seats)
    for attempt in (
        lambda: c.act(c.ana, "enter_scene", scene),
        lambda: c.open(c.ana, invite=["ledger"]),
        lambda: c.act(c.ana, "attack", weapon="Crowbar", target="ledger"),
    ):
        with pytest.raises(NotAllowed, match="not open to you"):
            attempt()
    c.say(c.ana, "ledger")


def test_a_report_reaches_only_staff_with_the_words_as_they_were(c):
    line = c.say(c.ana, "Something vile")
    before = to_json(c.table.view(c.ana))
    c.send(c.ben, Report(line, "Again."))
    assert to_json(c.table.view(c.ana)) == before
    c.send(c.ana, Revise(line, "Something kind"))
    ((review,), count) = c.table.reviews(c.sam)
    assert (review.question.prompt, review.card.id, count) == ("Ben reports Ana.", line, 1)
    assert review.question.detail == "Again. “Something vile”"
    c.send(c.sam, Reply(review.question.id, "done"))
    assert c.queue(c.sam) == []


# Posts


def test_an_edit_says_so_and_leaves_the_post_in_its_place(c):
    line = c.act(c.ana, "post", text="I dack.")
    c.say(c.ben, "Later")
    c.send(c.ana, Revise(line, "I duck."))
    assert c.story(c.cy)[-2:] == ["I duck.", "Later"]
    assert (c.table.card(c.cy, line).edited, c.table.card(c.cy, line).actor) == (True, "tam")


def test_the_bookmark(c):
    first = c.say(c.ana, "One")
    assert c.table.unread(c.ben, None, 50) == []
    c.table.mark_read(c.ben, first)
    later = [c.say(c.ana, "Two"), c.say(c.cy, "Three")]
    c.act(c.gm, "roll_in_secret", dice=[4], notation="d6")
    assert (c.table.unread(c.ben, None, 50), c.table.scenes(c.ben)[0].unread) == (later, True)
    c.table.mark_read(c.ben, later[1])
    c.table.mark_read(c.ben, first)
    assert (c.table.unread(c.ben, None, 50), c.table.scenes(c.ben)[0].unread) == ([], False)


def test_search_finds_every_word_in_any_case_newest_first_as_the_posts_now_stand(c):
    def found(query, skip=0):
        cards, more = c.table.search(c.ben, query, skip)
        return [card.id for card in cards], more

    scene = c.open(c.ana)
    one, two = c.say(c.ana, "Die STRASSE ist 100% leer"), c.say(c.ana, "die Straße", scene)
    c.send(c.ana, Revise(edited := c.say(c.ana, "Straße"), "Ωμέγα"))
    c.act(c.gm, "roll_in_secret", dice=[4], notation="d6 # straße")
    assert found("straße die") == ([two, one], False)
    assert [found(q)[0] for q in ("ωΜΈΓΑ", "100%", "1_0", "%")] == [[edited], [one], [], [one]]
    posts = [c.say(c.cy, f"echo {n}") for n in range(22)]
    assert (found("echo")[1], found("echo", 20)) == (True, (posts[1::-1], False))
    assert c.table.view(c.ben, until=posts[3]).story[-1].id == posts[3]


# Deadlines


def test_a_deadline_outlasts_a_restart_and_then_the_default_applies_once(c):
    c.setting(answer_hours=24)
    c.act(c.gm, "call_for_roll", who=["tam"], stat="body")
    assert c.table.waiting(c.ana)[0].due == "2030-01-02T00:00:00+00:00"
    c.now += timedelta(hours=23)
    c.table.expire()
    c.table.database.close()

    c.start()
    assert len(c.waiting(c.ana)) == 1
    c.now += timedelta(hours=1)
    c.table.dice = GivenDice([87])
    c.table.expire()
    c.table.expire()
    assert (c.waiting(c.ana), c["tam"].stress) == ([], 13)
    assert "No answer came in time, so the default applies." in c.story(c.ben)


def test_a_halted_scenes_deadlines_start_again_when_it_goes_on(c):
    c.setting(answer_hours=24)
    c.act(c.gm, "call_for_roll", who=["tam"])
    c.act(c.ben, "halt")
    c.now += timedelta(days=3)
    c.table.expire()
    c.act(c.ben, "resume", how="carry_on")
    assert c.table.waiting(c.ana)[0].due == "2030-01-05T00:00:00+00:00"


@pytest.mark.parametrize("cancels", [False, True])
def test_an_overdue_question_with_no_default_goes_to_staff(each_database, cancels):
    c = Community(each_database(), "d6", ("osric", "hild", "yara", "tamsin"))
    action = c.act(c.ana, "detect_lie", speaker="hild", statement="I paid.")
    asked = c.table.questions(c.ben)[0].id
    with pytest.raises(NotAllowed):
        c.send(c.sam, Reply(asked, "lie"), [6, 1, 1])
    c.now += timedelta(hours=48)
    c.table.expire()
    assert ([q.overdue for q in c.queue(c.sam)], len(c.waiting(c.ben))) == ([True], 1)
    if cancels:
        c.send(c.sam, Cancel(action))
    else:
        c.send(c.sam, Reply(asked, "lie"), [6, 1, 1])
        assert "Sam, of the staff, answers for Hild." in c.story(c.cy)
    assert (c.queue(c.sam), c.waiting(c.ben)) == ([], [])
    c.table.database.close()
