"""Past each limit, Offbook refuses with the remedy before it runs away with the machine.

The cases run in a child process, which is killed if it takes too much memory or time.
"""

import re
import subprocess
import sys
from pathlib import Path

import bpy
import pytest
from support.readers import READERS, REFUSALS, stories_from
from support.staging import agent, ground, wall

import offbook
from offbook import api
from offbook.core.minds.cml.language import Reasoner, parse
from offbook.core.nav import surface

MOST_BYTES, MOST_CPU_SECONDS = 2 << 30, 60
FEW_TILES = 40  # the real limit takes half a minute and 2 GB to reach
ENDLESS = """initially n = 0; action add() possible when true;
occurrence add() results in n = m + 1 when n = m; proc main() { while (n >= 0) add(); }"""


def said(read, text):
    try:
        return str(read(text))
    except REFUSALS as refusal:
        return str(refusal)


def texts_past_their_limits():
    for name, reader in READERS.items():
        size = 9_000_000 if reader.read is stories_from else 2_000_000
        text = reader.sample * (size // len(reader.sample))
        if name != "take":
            assert re.search("limit|at most|up to", said(reader.read, text), re.I), name


def texts_nested_too_deep():
    brackets = "(" * 200 + "always" + ")" * 200
    verbs = [f"To step{n}: step{n + 1}, then step{n + 1}." for n in range(60)]
    for name, text in (
        ("condition", brackets),
        ("table", f",Rest\n{brackets},1"),
        ("program", "proc main() " + "{" * 10_000 + "}" * 10_000),
        ("story", "\n".join([*verbs, "To step60: wait.", "Mia step0."])),
    ):
        assert re.search("deep|more than 8", said(READERS[name].read, text)), name


def texts_that_a_careless_pattern_would_choke_on():
    """Each is within its limit, and took minutes when a reader's time grew with its square."""
    for name, text, words in (
        ("table", ",Rest\nalways," + "0" * 99_000 + "x", "not a"),
        ("story", "Mia waits " + "[" * 199_000, "Break it up"),
        ("screenplay", "Mia waits." + " [[" * 66_000, "Mia waits"),
        ("screenplay", "MIA" + " " * 199_000 + "(x\nHello", 'Mia says "Hello"'),
    ):
        assert words in said(READERS[name].read, text), name


def a_plan_that_never_ends():
    assert "budget of 20,000" in Reasoner(parse(ENDLESS, "Endless")).plan(budget=20_000).why


def refusal_of_a_bake(build):
    bpy.ops.wm.read_homefile(use_empty=True)
    build(bpy.context.scene)
    with pytest.raises(api.OffbookError) as refusal:
        api.bake(bpy.context.scene)
    return str(refusal.value)


def scenes_past_their_limits():
    def long_shot(scene):
        for x in range(30):
            agent((x, 0))
        scene.frame_end = 1_000_000

    def huge_crowd(scene):
        wall(0, 0, 2000, 2000, 0, 0, name="City", role="CROWD").offbook.count = 1_000_000

    def long_march(scene):
        ground(1000)
        agent((0, 0), (900, 0))

    def dense_set(scene):
        agent((0, 0), (1, 0))
        bpy.ops.mesh.primitive_grid_add(x_subdivisions=100, y_subdivisions=100)
        for _ in range(1100):
            scene.collection.objects.link(bpy.context.object.copy())

    offbook.register()
    surface.MOST_TILES = FEW_TILES
    for build, remedy in (
        (long_shot, "this computer is 1.6 GB. Shorten the frame range"),
        (huge_crowd, 'this computer is 1.6 GB. Lower the Count of "City"'),
        (long_march, "m² of ground. Bring their goals nearer"),
        (dense_set, "more than 20,000,000 triangles"),
    ):
        assert remedy in refusal_of_a_bake(build), build.__name__


def run_every_case():
    import resource

    for limit, most in (
        (resource.RLIMIT_DATA, MOST_BYTES),
        (resource.RLIMIT_CPU, MOST_CPU_SECONDS),
    ):
        resource.setrlimit(limit, (most, most))
    for case in (
        texts_past_their_limits,
        texts_nested_too_deep,
        texts_that_a_careless_pattern_would_choke_on,
        a_plan_that_never_ends,
        scenes_past_their_limits,
    ):
        print(case.__name__, flush=True)
        case()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces both caps")
def test_every_limit_holds_under_a_cap_on_memory_and_time():
    script = "import conftest, test_limits; test_limits.run_every_case()"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=Path(__file__).parent, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
