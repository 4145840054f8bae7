"""Camera programs: the one that Funge, Tu and Terzopoulos print, and what else one can do."""

import re

import bpy
import numpy as np
import pytest
from conftest import ROOT
from film_sets import person, stroll, two_talking
from mathutils import Vector
from support.staging import bake, empty, goal, ground, wall

PRINTED = """
occurrence fixed(e,c) results in lookFrom = e && lookAt = c;
occurrence external(A,B) results in lookAt = p when scene(A(upperbody,centroid)) = p;
occurrence external(A,B) results in lookFrom = p + k2 * up + k3 * normalize(p - c)
    when scene(B(shoulder,centroid)) = p && scene(A(upperbody,centroid)) = c;
occurrence tick results in silenceCount = n - 1 when silenceCount = n && !Talking(A,B);
occurrence stopTalk(A,B) results in silenceCount = ka;
occurrence setCount results in silenceCount = ka;
occurrence setCount || external(A,B) results in filmCount = kb when Talking(A,B);
occurrence setCount || external(A,B) results in filmCount = kc when !Talking(A,B);
occurrence tick results in filmCount = n - 1 when filmCount = n;
defined Boring := filmCount < 0;
defined TooFast := tooLong - ks <= filmCount;
action external(A,B) possible when (!Boring && Filming(A)) ||
    (Talking(A,B) && !Filming(A) && !TooFast);
proc main() {
    setCount;
    while (0 < silenceCount) { pick(A,B) external(A,B); tick; }
}
"""
"""Section 3.1 of Cognitive Modeling (SIGGRAPH 1999). Only the words `proc main` are added."""
TOLD_IN_WORDS = """
const ka = 10; const kb = 30; const kc = 15; const ks = 5; const k2 = 0.25; const k3 = 0.9;
initially tooLong = kb;
occurrence startTalk(A,B) results in Talking(A,B);
occurrence stopTalk(A,B) results in !Talking(A,B);
occurrence external(A,B) results in Filming(A) && !Filming(B);
"""
# The printed counts start again at every tick, so a respite has to come from the two fluents
# whose axioms the paper leaves out, Filming and tooLong.
RESPITES = """
initially held = 0;
defined Stale(A,B) := Filming(A) && Talking(A,B) && held >= kb;
occurrence external(A,B) results in held = 0 && tooLong = kb when !Filming(A);
occurrence tick results in held = held + 1 when !Stale(A,B);
occurrence tick results in Filming(B) && !Filming(A) && held = 0 && tooLong = kc when Stale(A,B);
occurrence tick results in tooLong = kb when tooLong = kc && held >= kc && !Stale(A,B);
"""


def film(scene, program):
    scene.offbook.camera_program = scene.offbook.camera_program or bpy.data.texts.new("Camera")
    scene.offbook.camera_program.from_string(program)
    bpy.ops.offbook.film()
    return list(scene.offbook.shots)


def pose_on(scene, frame, obj=None):
    """Where the camera or a lamp is, and which way it points."""
    scene.frame_set(frame)
    matrix = (obj or scene.camera).matrix_world
    return np.array(matrix.translation), np.array(matrix.to_3x3() @ Vector((0, 0, -1)))


def way(start, end):
    return (np.subtract(end, start) / np.linalg.norm(np.subtract(end, start))).tolist()


def test_the_printed_camera_films_each_speaker_over_the_others_shoulder(scene):
    two_talking(scene, turns=(2, 2))
    first, second = film(scene, PRINTED + TOLD_IN_WORDS)
    assert (first.subject, second.subject) == ("Mia", "Tom")
    assert 0 <= second.first - 49 <= 5
    for frame, behind in ((20, 1), (80, -1)):
        (x, y, z), sight = pose_on(scene, frame)
        assert x == pytest.approx(behind * (0.75 + 0.9), abs=0.12)
        assert -0.5 < y < -0.2, "beside the head, and on the same side of the line in both"
        assert z == pytest.approx(1.4 + 0.25, abs=0.1)
        assert sight == pytest.approx(way((x, y, z), (-0.75 * behind, 0, 1.35)), abs=0.04)


def test_the_printed_camera_gives_a_long_speech_respites(scene):
    two_talking(scene, turns=(7,))
    shots = film(scene, PRINTED + TOLD_IN_WORDS + RESPITES)
    seconds = [(shot.subject, round((shot.last - shot.first + 1) / 24, 1)) for shot in shots]
    assert seconds[:2] == [("Mia", 3.1), ("Tom", 1.6)] and seconds[2][0] == "Mia"


def test_without_its_placements_the_director_frames_the_printed_cameras_shots(scene):
    two_talking(scene, turns=(2, 2))
    program = re.sub(r"occurrence [^;]* look(From|At) =[^;]*;", "", PRINTED)
    shots = film(scene, program + TOLD_IN_WORDS)
    assert (shots[-1].subject, shots[-1].placement) == ("Tom", "EXTERNAL")
    assert 0 <= shots[-1].first - 49 <= 5


def test_fixed_places_the_camera_in_a_scene_with_no_talk(scene):
    ground()
    stroll(scene, seconds=3)
    main = "proc main() { fixed((0, -9, 9), (1, 0, 1)); while (!Over) tick; }"
    [shot] = film(scene, PRINTED.splitlines()[1] + main)
    position, sight = pose_on(scene, 40)
    assert position == pytest.approx((0, -9, 9), abs=1e-4)
    assert sight == pytest.approx(way((0, -9, 9), (1, 0, 1)), abs=1e-4)
    assert (shot.fragment, shot.camera.animation_data) == ("STATIC", None)


def test_the_manuals_program_tracks_cuts_on_a_deed_and_lights_it(scene):
    ground()
    mia = person("Mia", (-4, 0), (0, 0), role="AGENT")
    goal(mia, "PICK_UP", wall(0, 0, 0.1, 0.1, 0, 0.9, name="Cup", role="PROP"))
    goal(mia, "GO_TO", empty((1, 1)))
    manual = (ROOT / "docs" / "camera-programs.md").read_text("utf-8")
    scene.offbook.camera_program = bpy.data.texts.new("Camera")
    scene.offbook.camera_program.from_string(re.search(r"```cml\n(.*?)```", manual, re.S)[1])
    scene.offbook.use_director = True
    for _ in range(2):
        bake(5)
        tracking, close = scene.offbook.shots
        assert (tracking.fragment, tracking.camera.data.lens) == ("TRACK", 50)
        assert close.reason == "The program asks for shot(medium shot, Mia, Cup)"
    for frame in (10, 50):
        position, _ = pose_on(scene, frame)
        assert position[:2] - mia.matrix_world.translation.xy == pytest.approx((0, -6), abs=0.35)
    assert tracking.key is None and close.fill is None
    position, sight = pose_on(scene, close.last, close.key)
    assert position == pytest.approx((2, -2, 3), abs=1e-3) and sight[2] < 0


def test_a_camera_line_and_a_release_leave_frames_to_the_director(scene):
    ground()
    stroll(scene, seconds=8)
    scene.timeline_markers.new("Camera: close-up on Mia", frame=37)
    scene.timeline_markers.new("Enough", frame=145)
    program = """occurrence cue("Enough") results in Done;
        proc main() { fixed((0, -9, 9), (1, 0, 1)); while (!Done) tick; release; tick; }"""
    shots = film(scene, program)
    placed = [(each.first, each.last) for each in shots if "program places" in each.reason]
    assert placed == [(1, 36), (109, 144)]


def test_a_programs_own_words_keep_their_meanings(scene):
    two_talking(scene, turns=(4,))
    program = """initially n = 0 && scene = 1;
        occurrence tick results in n = n + 1;
        occurrence startTalk(A, B) || shot(A, B) results in scene = 2;
        proc main() {
            pick(Actor A, Actor B) { test(A != B); startTalk(A, B); shot(A, B); internal(B, A); }
            while (n < 20 * scene) tick;
        }"""
    last = film(scene, program)[-1]
    assert (last.subject, last.placement, last.last) == ("Tom", "INTERNAL", scene.frame_end)


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("fixed(1, (0, 0, 0)); tick;", '"lookFrom" is 1. Give it a point'),
        ("fixed((0, 0, 1), (0, 0, 1)); tick;", "the same point as lookAt"),
        ("fixed((0, -5, 1), (0, 0, 1)); zoom(0); tick;", '"lens" is 0'),
        ("fixed((0, -5, 1), (0, 0, 1));", "lets no time pass"),
        ('shot("snug", Mia, nobody); tick;', '"snug" is not a word for a shot'),
        ("fixed(scene(Mai), up); tick;", 'line 2.*"Mai" is unknown'),
        ("fixed(scene(3), up); tick;", "3 is neither an object"),
        ("release; while (true) tick;", "does not come to an end"),
    ],
)
def test_a_mistake_is_named(scene, body, says):
    ground()
    stroll(scene, seconds=1)
    with pytest.raises(RuntimeError, match=says):
        film(scene, f"\nproc main() {{ {body} }}")
