"""The cut follows the story: its peak, its looks, its props, its crowd and its schemes."""

from itertools import pairwise

import bpy
import numpy as np
import pytest
from film_checking import check
from film_sets import converse, person, room, three_talking, two_talking
from film_story_rules import CLOSE
from support.staging import agent, bake, empty, goal, ground, mesh_object, wall

from offbook.addon.bake.filming.clips import clips_of
from offbook.addon.bake.filming.sequencer import laid_out
from offbook.addon.bake.filming.storyboard import happenings_in


def film(scene, **settings):
    for name, value in settings.items():
        setattr(scene.offbook, name, value)
    bpy.ops.offbook.film()
    return list(scene.offbook.shots)


def told(scene, story, seconds):
    scene.offbook.story = bpy.data.texts.new("Story")
    scene.offbook.story.from_string(story)
    scene.offbook.use_director = True
    bake(seconds)
    return list(scene.offbook.shots)


def beat(scene, words):
    return next(each for each in scene.offbook.beats if words in each.label)


def shot_on(scene, frame):
    return next(shot for shot in scene.offbook.shots if shot.first <= frame <= shot.last)


def test_a_blow_is_seen_to_land_and_the_closest_shot_is_kept_for_it(scene):
    ground(25)
    for variant, (name, at) in enumerate(
        {"Mia": (-0.7, 0), "Tom": (0.7, 0), "Ann": (0, 7)}.items()
    ):
        person(name, at, (0, 0), "HUMAN", "AGENT", variant)
    shots = told(
        scene,
        'Mia says to Tom "I went past the house this morning, as it happens."\n'
        'Tom says to Mia "And I suppose that you saw the sign."\n'
        'Mia says to Tom "I saw a van, and two men with our piano."\n'
        "Mia punches Tom.\n"
        'Tom (angrily) says to Mia "That was my piano too!"\n',
        17,
    )
    punch = beat(scene, "punches")
    blow = next(shot for shot in shots if shot.reason == "Mia punches Tom")
    assert {blow.subject, blow.other} == {"Mia", "Tom"} and blow.size == "MEDIUM_SHOT"
    assert punch.first < blow.first < punch.last, "the cut falls on the action"
    closest = [shot for shot in shots if shot.size == "CLOSE_UP"]
    assert closest and all(shot.last > punch.first - 48 for shot in closest)
    assert "Ann" not in {shot.subject for shot in shots}
    assert check(scene).failures == []
    with laid_out([scene], with_words=False) as edit:
        assert "Mia punches Tom." in happenings_in(clips_of(edit))[shots.index(blow)]


def test_a_talk_returns_to_its_set_ups_and_cuts_off_the_lines(scene):
    turns = (3, 2.5, 3, 2, 6, 2.5, 2)
    two_talking(scene, turns=turns)
    shots = film(scene)
    spots = {tuple(np.round(shot.camera.location, 1)) for shot in shots[1:]}
    assert len(spots) < len(shots[1:]) - 1
    starts = 1 + 24 * np.cumsum(turns[:-1])
    offsets = [min((shot.first - start for start in starts), key=abs) for shot in shots[2:]]
    assert max(offsets) >= 6 and min(offsets) <= -12, "sound both leads and trails"
    assert check(scene).failures == []


@pytest.mark.parametrize("seed", [1, 2])
def test_three_keep_their_sides_through_a_long_talk(scene, seed):
    three_talking(scene)
    scene.timeline_markers.clear()
    converse(scene, ("Mia", "Tom", "Ann", "Tom"), (2.5, 3, 2, 4, 2.5, 3.5, 2, 3, 4, 2))
    film(scene, seed=seed)
    assert not [each for each in check(scene, 12).failures if "change sides" in each]


def test_a_look_is_followed_by_what_is_seen_and_a_pick_up_gets_an_insert(scene):
    ground(25)
    person("Mia", (0, 0), (1, 0), "HUMAN", "AGENT")
    wall(4, 2, 4.1, 2.5, 1.3, 1.8, name="Clock")
    wall(0.8, -0.5, 1.6, 0.5, 0, 0.8, name="Table")
    wall(0.95, 0, 1.03, 0.08, 0.8, 0.9, name="Key", role="PROP")
    story = "Pause for 3 seconds.\nMia looks at the clock for 3 seconds.\nMia picks up the key."
    shots = told(scene, story, 11)
    assert ("Mia", "Clock") in {(a.subject, b.subject) for a, b in pairwise(shots)}
    assert ("Key", "INSERT") in {(shot.subject, shot.placement) for shot in shots}
    assert check(scene).failures == []


def test_a_set_with_three_walls_and_no_ceiling_is_filmed_from_its_open_side(scene):
    mesh_object(
        "Floor", [[(-4, -3, 0), (4, -3, 0), (4, 3, 0)], [(-4, -3, 0), (4, 3, 0), (-4, 3, 0)]]
    )
    for bounds in ((-4.1, -3, -4, 3), (4, -3, 4.1, 3), (-4, 3, 4, 3.1)):
        wall(*bounds, 0, 2.8)
    person("Mia", (-0.7, 0.5), (1, 0.5)), person("Tom", (0.7, 0.5), (-1, 0.5))
    converse(scene, ("Mia", "Tom"), (3, 2, 4))
    shots = film(scene)
    assert all(shot.camera.location.y < 0.5 for shot in shots)
    assert check(scene).failures == []

    shots[0].camera.rotation_euler.x += np.radians(25)
    assert "the end of the set shows" in " ".join(check(scene).failures)


def test_close_shots_of_a_tall_and_a_short_one_are_level_and_on_long_lenses(scene):
    two_talking(scene, apart=1.1, turns=(3, 3, 4, 3))
    scene.objects["Tom"].scale.z = 0.6
    close = [shot for shot in film(scene, closeness=0.5) if shot.size in CLOSE]
    assert {shot.subject for shot in close} == {"Mia", "Tom"}
    assert min(shot.camera.data.lens for shot in close) >= 50
    assert not [each for each in check(scene).failures if "eyeline" in each]

    room((-1.2, 1.2), (-1.2, 1.2))
    assert not any(shot.broken & {"IN_FRAME", "UNHIDDEN"} for shot in film(scene))


def test_a_talk_beside_a_crowd_has_the_crowd_behind_it(scene):
    two_talking(scene, turns=(3, 3, 3, 3))
    corners = [(-7, -7, 0), (7, -7, 0), (7, -3, 0), (-7, -3, 0)]
    crowd = mesh_object("Crowd", [corners[:3], [*corners[2:], corners[0]]], "CROWD")
    crowd.offbook.count, crowd.offbook.cast = 25, bpy.data.collections.new("Cast")
    extra = agent((0, 0), name="Extra", role="AUTO")
    scene.collection.objects.unlink(extra)
    crowd.offbook.cast.objects.link(extra)
    goal(crowd, "WAIT")
    scene.offbook.use_director = True
    bake()
    assert check(scene, 12).figures["shots that show the crowd"] > 0.75


def test_what_a_program_intends_is_a_beat_and_is_filmed(scene):
    ground(30)
    agent((-4, 8), (12, 8), name="Guard")
    spy = agent((0, 0), name="Spy")
    spy.offbook.program = bpy.data.texts.new("Spy")
    spy.offbook.program.from_string(
        'proc main() { if (time < 4) wait(4); else { intend("spies on", Guard); wait(9); } }'
    )
    scene.offbook.use_director = True
    bake(9)
    spying = beat(scene, "spies on Guard")
    assert (spying.character, spying.first) == (spy, pytest.approx(97, abs=6))
    assert shot_on(scene, spying.first + 30).reason == "Spy spies on Guard"


def test_an_intention_lapses_while_a_story_has_its_character(scene):
    ground(30)
    agent((9, 9), name="Guard"), empty((-6, 0), "Gate")
    spy = agent((0, 0), name="Spy")
    spy.offbook.program = bpy.data.texts.new("Spy")
    spy.offbook.program.from_string('proc main() { intend("lures", Guard); wait(20); }')
    told(scene, "Pause for 2 seconds.\nSpy walks to the gate.", 6)
    assert beat(scene, "lures").last == pytest.approx(beat(scene, "walks").first, abs=3)
    assert "walks" in shot_on(scene, 100).reason


def test_the_styles_differ_as_their_names_say(scene):
    two_talking(scene, turns=(3, 2.5, 4, 2))
    classical = film(scene)
    assert not any(shot.camera.animation_data for shot in classical)

    handheld = film(scene, film_style="HANDHELD")
    assert all(shot.camera.animation_data for shot in handheld)
    assert not [each for each in check(scene).failures if "average" not in each]

    note = scene.timeline_markers.new("Camera: static close-up on Mia", frame=133)
    assert film(scene) and not shot_on(scene, 150).camera.animation_data
    scene.timeline_markers.remove(note)

    ways = [shot.camera.location.xy.normalized() for shot in film(scene, film_style="MULTI_CAMERA")]
    assert all(way.y < -0.2 for way in ways)
    assert "EXTERNAL" not in {shot.placement for shot in scene.offbook.shots}


def test_a_text_sets_the_sway_and_a_wild_one_names_its_line(scene):
    two_talking(scene, turns=(3,))
    text = scene.offbook.camera_script = bpy.data.texts.new("Idioms")
    text.from_string("sway: 1,5 %")
    assert film(scene)[0].camera.animation_data
    text.from_string("\nSway: 50%")
    with pytest.raises(RuntimeError, match=r"line 2: Sway is 50\. Make it from 0 to 5"):
        film(scene)
