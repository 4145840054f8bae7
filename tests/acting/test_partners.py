"""What two do together makes contact, whatever their sizes, on the skins that Blender plays."""

import bpy
import numpy as np
import pytest
from acting_staging import cast, gap, go_to, joint, skin, staged, tracks

from offbook.addon.baked.store import stored_take
from offbook.tests.support.staging import agent, bake, empty, goal, ground, texts, wall

TOUCHING = 0.03
CONTACTS = {
    "X shakes hands with Y.": (1.0, "Hand.R", "Hand.R"),
    "X hugs Y.": (2.0, "Hand.R", None),
    "X kisses Y.": (1.8, "Head", "Head"),
    "X takes Y by the arm.": (1.5, "Hand.R", None),
    "X holds Y's hand.": (1.5, "Hand.R", "Hand.R"),
    "X touches Y's shoulder.": (1.1, "Hand.R", None),
    "X shoves Y.": (0.92, "Hand.L", None),
    "X slaps Y.": (0.92, "Hand.R", None),
    "X punches Y.": (0.92, "Hand.R", None),
    "Y blocks X.": (1.05, "Hand.R", "Forearm.L"),
    "Y falls. X helps Y up.": (1.4, "Hand.R", "Hand.R"),
}
"""The second of the act at which a part of X touches Y, or that part of Y."""


def tell(text):
    bpy.context.scene.offbook.story = story = bpy.data.texts.new("Story")
    story.from_string(text)


def assert_contact(scenes):
    gaps = {}
    for line, (second, own, theirs) in CONTACTS.items():
        each = scenes[line]
        mine, other = each.acts()[-1], each.acts(each.y)
        assert mine.partner is not None and (not other or other[-1][2:4] == mine[2:4]), line
        go_to(mine.start + 24 * second)
        gaps[line] = gap(each.x, own, each.y, theirs)
    assert {line: each for line, each in gaps.items() if each > TOUCHING} == {}


def test_a_child_makes_contact_with_an_adult(scene):
    assert_contact(staged(CONTACTS, 9.5, ("CHILD", "HUMAN")))


@pytest.mark.parametrize(
    "kinds", [("HUMAN", "CHILD"), ("Rocketbox", "Mage"), ("Mage", "CHILD"), ("Rigify", "Rocketbox")]
)
def test_so_do_other_peoples_rigs(scene, outside_data, kinds):
    assert_contact(staged(CONTACTS, 11, kinds, outside_data))


def test_a_partner_who_sits_kneels_or_lies_stays_so(scene):
    contacts = {
        "Y lies on Bed. X kisses Y on the forehead.": ("Head", "Head"),
        "Y lies down. X holds Y's hand.": ("Hand.R", "Hand.R"),
        "Y kneels. X hugs Y.": ("Hand.R", None),
        "Y sits on Stool. X kisses Y.": ("Head", "Head"),
        "X and Y sit on Sofa. X kisses Y.": ("Head", "Head"),
        "X and Y sit on Sofa. X holds Y's hand.": ("Hand.R", "Hand.R"),
    }
    gaps = {}
    for line, each in staged(contacts, 17).items():
        go_to(each.acts()[-1].start + 42)
        assert joint(each.y, "Hips")[2] < 0.7, line
        assert joint(each.x, "Hips")[2] < 0.7 or "Sofa" not in line
        gaps[line] = gap(each.x, contacts[line][0], each.y, contacts[line][1])
    assert {line: each for line, each in gaps.items() if each > TOUCHING} == {}


def test_a_condition_minds_who_the_partner_is(scene):
    ground()
    for name, at in {"Mia": (0, 0), "Tom": (1, 0), "Ana": (0, 1.2)}.items():
        cast("HUMAN", name, at)
    tell("Mia shakes hands with Tom. When Tom shakes hands with Mia, Ana nods.")
    scene.objects["Ana"].offbook.story = story = bpy.data.texts.new("Ana")
    story.from_string("When Mia shakes hands with Ana, Ana waves.")
    bake(6)
    done = [span.words for span in stored_take(scene).spans]
    assert any("nods" in words for words in done) and not any("waves" in words for words in done)


def test_nobody_reels_into_a_wall(scene):
    ground()
    wall(1.3, -2, 1.4, 2)
    cast("HUMAN", "Mia", (0, 0))
    tom = cast("HUMAN", "Tom", (1, 0), np.pi)
    tell("Mia shoves Tom. Mia punches Tom.")
    assert texts(bake(8)) == []
    for step in range(20, 160, 4):
        go_to(step)
        assert skin(tom)[0][:, 0].max() < 1.32


def test_a_blow_drives_its_victim_away_from_it(scene):
    scenes = staged(["X punches Y.", "X shoves Y.", "X slaps Y."], 6)
    for line, each in scenes.items():
        start = each.acts()[0].start
        go_to(start + 21)
        before = joint(each.y, "Head")
        go_to(start + 29)
        ahead, to_the_left, _ = joint(each.y, "Head") - before
        assert ahead > 0.04, line
        assert to_the_left > 0.04 or "slaps" not in line  # a right hand swings to the left


def test_a_fall_or_a_block_straight_after_a_blow_belongs_to_it(scene):
    lines = ["X slaps Y. Y falls.", "X punches Y, but Y blocks.", "X punches Y while Y blocks."]
    felled, blocked, at_once = staged(lines, 6).values()
    assert [act.action for act in at_once.acts() + at_once.acts(at_once.y)] == ["block"] * 2
    go_to(felled.acts()[0].start + 55)
    assert joint(felled.y, "Head")[2] < 0.3
    assert joint(felled.y, "Head")[0] > joint(felled.y, "Foot.L")[0] + 1
    go_to(blocked.acts()[0].start + 24)
    assert gap(blocked.x, "Hand.R", blocked.y, "Forearm.L") < TOUCHING
    assert gap(blocked.x, "Hand.R", blocked.y, "Head") > 0.1


def test_one_knocked_down_by_a_wall_falls_clear_of_it_and_traps_nobody(scene):
    ground()
    wall(2.5, -4, 2.7, 4)
    cast("HUMAN", "Tom", (0, 0))
    leo, mia = cast("HUMAN", "Leo", (1.9, 0), np.pi), agent((1.9, -3.5), name="Mia")
    goal(mia, "GO_TO", empty((1.9, 3.5)), start_frame=110)
    tell("Tom knocks Leo down.")
    assert texts(bake(16)) == []
    go_to(120)
    body = skin(leo)[0]
    assert body[:, 0].max() < 2.52 and body[:, 2].max() < 0.55


def test_one_who_lies_in_the_open_is_walked_round(scene):
    ground()
    leo, mia = cast("HUMAN", "Leo", (0, 0)), agent((-0.8, -4), name="Mia")
    goal(mia, "GO_TO", empty((-0.8, 3)), start_frame=24)
    tell("Leo falls.")
    assert texts(bake(10)) == []
    go_to(100)
    take = stored_take(scene)
    path = take.position[:, take.identities.index(mia.offbook.identity), :2]
    trunk = np.array([joint(leo, slot)[:2] for slot in ("Hips", "Chest", "Head")])
    assert np.linalg.norm(path[:, None] - trunk, axis=-1).min() > 0.35


def test_two_walk_hand_in_hand(scene):
    ground()
    empty((8, 1), "Gate")
    mia, kid = cast("HUMAN", "Mia", (0, 0)), cast("CHILD", "Kit", (0, -1))
    tell("Mia walks hand in hand with Kit to the gate.")
    assert texts(bake(13)) == []
    middle = tracks([mia], ["Hips"])[0, :, 0, 0, 3]
    for step in np.flatnonzero((middle > 2.5) & (middle < 7))[::12]:
        go_to(step)
        assert gap(mia, "Hand.R", kid, "Hand.L") < TOUCHING


def test_a_locked_character_still_gets_its_answer(scene):
    [each] = staged(["X hugs Y."], 8.5).values()
    before = tracks([each.y], ["Hips", "Hand.R"])[..., :3, 3]
    each.x.offbook.lock_motion = True
    assert texts(bake()) == []
    assert np.abs(tracks([each.y], ["Hips", "Hand.R"])[..., :3, 3] - before).max() < TOUCHING


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("Mia hugs Box.", 'cannot act "hug" with "Box", which is not a humanoid. Pick one'),
        ("Box shrugs.", 'Box cannot act "shrug", since it is not a humanoid. Give it a clip'),
        ("Mia helps Tom up.", "Mia cannot help Tom up, who is not down."),
        ("Mia blocks.", 'Mia cannot act "block" alone. Name its partner.'),
    ],
)
def test_what_cannot_be_done_together_says_why(scene, line, said):
    ground()
    cast("HUMAN", "Mia", (0, 0)), cast("HUMAN", "Tom", (0, 3)), agent((2, 0), name="Box")
    tell(line)
    [warning] = texts(bake(1))
    assert warning.startswith("Line 1: ") and said in warning
