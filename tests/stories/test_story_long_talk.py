"""Restlessness, and a frame range that follows the story."""

import numpy as np
from story_staging import act, person, tell, thing
from support.cleanness import Motion, walking
from support.staging import agent, bake, ground, texts

from offbook.addon.bake.changes import changed_since_bake
from offbook.addon.bake.job import bake_scene
from offbook.addon.baked.store import stored_take
from offbook.core.takes import rebaking

WORDS = "and so we went on and on about it, as we always did, for a very long time"
TALK = "\n".join(
    f'{one} says to {other} "{number}, {WORDS}."'
    for number, (one, other) in enumerate([("Mia", "Tom"), ("Tom", "Mia")] * 3)
)


def test_restless_people_move_but_delay_no_line_and_contradict_none(scene):
    ground()
    person("Mia", (-1, 0))
    person("Tom", (1, 1), facing=180)
    thing("Stool", (1.5, 1), (0.4, 0.4, 0.45))
    story = f'Tom sits on the stool.\n{TALK}\nMia goes to Tom.\nTom says "There."\nPause.'
    still = act(story)
    scene.offbook.restlessness = 1
    restless = act(story)
    assert not restless.warnings
    Motion.of_take(
        restless.take, [walking()] * 2, restless.view.stage.scenery.triangles
    ).assert_out_of_the_set(
        np.tile(np.arange(2) == restless.row("Mia"), (len(restless.take.position), 1))
    )
    strays = [
        np.linalg.norm(
            each.take.position[: each.span(8).start, each.row("Mia")] - (-1, 0, 0), axis=1
        )
        for each in (still, restless)
    ]
    assert strays[0].max() < 0.01 and strays[1].max() > 0.6
    assert strays[1][-1] < 0.1, "she is back on her mark for her next direction"
    starts = [[speech.start for speech in each.take.speeches] for each in (still, restless)]
    assert starts[0][:-1] == starts[1][:-1]
    assert abs(starts[0][-1] - starts[1][-1]) < 6
    assert [sitting.rises for sitting in restless.take.sittings] == [None]


def test_the_range_follows_the_story_each_way_in_one_simulation(scene, monkeypatch):
    runs, simulate = [], rebaking.simulate
    monkeypatch.setattr(rebaking, "simulate", lambda *given: runs.append(1) or simulate(*given))
    ground()
    agent((0, 0))
    text = tell("Mia waits for 2 seconds.")
    assert "Extend the frame range" in texts(bake(1))[0]
    scene.offbook.use_story_length = True
    for seconds in (2, 20, 5):
        runs.clear()
        text.from_string(f"Mia waits for {seconds} seconds.")
        assert not texts(bake())
        assert 1 < scene.frame_end / 24 - seconds < 2
        assert stored_take(scene).clock.last_frame == scene.frame_end
        assert (len(runs), changed_since_bake(scene)) == (1, "")
    fitted, scene.frame_end = scene.frame_end, 999
    bake()
    assert (scene.frame_end, len(runs)) == (fitted, 1)
    text.from_string("Mia waits for 9 seconds.")
    job = bake_scene(scene)
    while scene.frame_end == fitted:
        next(job)
    job.close()
    assert scene.frame_end == fitted, "a bake that is stopped leaves it as it was"
