"""Chases, catches and ambushes, and the variety of the cut."""

import math
from itertools import pairwise

import bpy
import numpy as np
from film_checking import check
from film_sets import person, stroll
from film_watching import watch
from support.staging import agent, bake, empty, goal, ground, key, wall


def film(scene, seconds):
    scene.frame_end = round(seconds * scene.render.fps)
    bpy.ops.offbook.film()
    return list(scene.offbook.shots)


def run(name, places):
    """A hero who is at each of some places at a given second."""
    hero = person(name, *list(dict.fromkeys(places.values()))[:2])
    key(hero, "location", {1 + 24 * second: (*at, 0) for second, at in places.items()})
    return hero


def test_a_chase_shows_both_and_is_not_cut_at_the_catch(scene):
    ground(40)
    mia, tom = agent((-8, 0), name="Mia"), agent((-15, 0), name="Tom")
    goal(mia, "GO_TO", empty((35, 0)), speed=0.8)  # too slow to look like a chase
    goal(tom, "CHASE", mia, speed=1.75)
    scene.offbook.use_director = True
    bake(10)
    frames = watch(scene, every=6)
    both = {n for n, frame in frames.items() if all(each.seen for each in frame.people.values())}
    apart = {n: (f.people["Mia"].feet - f.people["Tom"].feet).length for n, f in frames.items()}
    caught = min(n for n in apart if apart[n] < min(apart.values()) + 0.1)
    assert "Tom chases Mia" in {shot.reason for shot in scene.offbook.shots}
    assert np.mean([n in both for n in frames if n < caught]) > 0.6
    catch = next(shot for shot in scene.offbook.shots if shot.reason == "Tom catches Mia")
    assert catch.first + 6 < caught < catch.last


def test_one_who_gives_up_a_long_chase_is_shown(scene):
    ground(60)
    run("Mia", {0: (-20, 0), 10: (20, 0)})
    run("Tom", {0: (-25, 0), 6: (-1, 0)})
    assert "Tom loses Mia" in {shot.reason for shot in film(scene, 10)}


def test_an_ambush_shows_the_wait_and_the_closing_in(scene):
    ground(40)
    run("Mia", {0: (0, -12), 9: (0, 0)})
    for name, side in (("Tom", -1), ("Ann", 1)):
        wall(2.5 * side - 1, 0.6, 2.5 * side + 5 * side, 0.8, 0, 2.5)
        run(name, {0: (5 * side, 2), 9: (5 * side, 2), 10.5: (0.6 * side, 0.6)})
    reasons = " ".join(shot.reason for shot in film(scene, 13))
    assert reasons.index("lies in wait for Mia") < reasons.index("close in on Mia")


def test_one_who_runs_at_a_flock_chases_the_group(scene):
    ground(40)
    for number in range(6):
        x, y = divmod(number, 3)
        run(f"Sheep.00{number}", {0: (x - 10, y - 1), 7: (x + 14, y - 1)})
    run("Tom", {0: (-14, 0), 7: (10, 0)})
    assert "Tom chases the sheep group" in {shot.reason for shot in film(scene, 7)}


def test_the_cut_goes_back_and_forth_between_two_who_do_the_same(scene):
    ground(40)
    stroll(scene, "Mia", seconds=24, speed=0.9), stroll(scene, "Tom", y=6, seconds=24, speed=0.9)
    subjects = [shot.subject for shot in film(scene, 24)]
    assert sum(one != other for one, other in pairwise(subjects)) >= 2


def test_one_who_has_held_a_pose_is_seen_to_stir(scene):
    ground(40)
    stroll(scene, "Mia", y=4)
    key(person("Statue", (0, 0), (0, -1)), "rotation_euler", {150: (0, 0, 0), 170: (0.3, 0, 0)})
    assert next(s for s in film(scene, 10) if s.first <= 160 <= s.last).reason == "Statue stirs"


def test_a_head_that_is_tossed_about_stays_on_the_eye_line(scene):
    ground()
    mia = person("Mia", (0, 0), (1, 0))
    key(mia, "location", {1 + 9 * n: (0, 0, 0.22 * (n % 2)) for n in range(20)})
    scene.timeline_markers.new("Camera: medium shot, panning, on Mia", frame=49)
    assert not any(shot.broken for shot in film(scene, 5))
    assert check(scene, every=2).failures == []


def test_no_cut_reverses_a_long_body_in_a_sharp_turn(scene):
    ground(40)
    shark = person("Shark", (0, 0, 2), (1, 0), "SHARK")
    headings = np.cumsum(np.tile([0, 0, 0, 0, 0, 0.9, 0.9, 0.9, 0, 0, 0, -1.2, -1.2], 6))
    way = np.cumsum(0.3 * np.column_stack([np.cos(headings), np.sin(headings)]), axis=0)
    key(shark, "location", {1 + 6 * n: (*at, 2) for n, at in enumerate(way)})
    key(
        shark,
        "rotation_euler",
        {1 + 6 * n: (0, 0, a + math.pi / 2) for n, a in enumerate(headings)},
    )
    scene.offbook.shot_length = 1.5
    assert len(film(scene, 19)) > 5
    assert [each for each in check(scene, every=12).failures if "reverses" in each] == []


def test_filming_leaves_the_modifiers_as_they_were(scene):
    ground()
    skin = person("Mia", (0, 0), (1, 0), "HUMAN").children[0]
    skin.modifiers.new("Smooth", "SUBSURF").show_viewport = False
    film(scene, 2)
    assert [each.show_viewport for each in skin.modifiers] == [True, False]
