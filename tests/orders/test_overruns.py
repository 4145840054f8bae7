"""Extend Frame Range asks for enough frames, and for at most 15% more than that."""

import bpy
import pytest
from order_staging import cast_of
from support.staging import agent, bake, curve, empty, goal, ground, texts, wall


def there_and_back():
    wall(2, -6, 2.2, 6)
    mia = agent((0, 0), (4, 0))
    goal(mia, "WAIT", duration=20)
    goal(mia, "GO_TO", empty((0, 1)))


def fetching():
    mia = agent((0, 0))
    goal(mia, "PICK_UP", wall(3, 0, 3.1, 0.1, 0, 0.1, name="Cup", role="PROP"))
    goal(mia, "SIT", wall(-1, 2, -0.5, 2.5, 0, 0.45, name="Stool"), duration=24)
    goal(mia, "PUT_DOWN")


def flying_laps():
    flier = cast_of("flier")
    goal(flier.obj, "FOLLOW_PATH", curve([(0, 0, 2), (4, 0, 2), (4, 4, 3)], closed=True), laps=2)


def many_to_one_place():
    mark = empty((9, 0))
    for k in range(26):
        agent((-9 + k // 6, k % 6 - 2.5), mark, name=f"Walker {k}")


def a_story():
    agent((0, 0)), agent((3, 0), name="Tom"), empty((0, 4), "Window")
    bpy.context.scene.offbook.story = story = bpy.data.texts.new("Story")
    story.from_string(
        'Mia goes to Tom.\nMia says "Hello."\nTom turns around.\nTom goes to the window.\n'
        "Mia waits for 1 second.\nMia faces Tom."
    )


@pytest.mark.parametrize(
    "build", [there_and_back, fetching, flying_laps, many_to_one_place, a_story]
)
def test_the_frame_asked_for_is_about_the_one_needed(scene, build):
    ground(12)
    build()
    [warning] = texts(bake(2))
    (index,) = [k for k, each in enumerate(scene.offbook.messages) if each.text == warning]
    bpy.ops.offbook.fix(index=index)
    asked = scene.frame_end
    assert texts(bake()) == []
    scene.frame_end = int(asked / 1.15)
    assert any("Extend the frame range" in text for text in texts(bake()))
