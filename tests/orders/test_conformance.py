"""Every verb means the same to an agent, to crowds of 1, 3 and 30, to a flier and to a flock."""

import bpy
import numpy as np
import pytest
from order_staging import cast_of, every_cast, every_walker, gaps
from support.shapes import block
from support.staging import agent, bake, curve, empty, goal, ground, key, mesh_object, texts, wall

from offbook.addon.scene.read import read_scene
from offbook.core.acting import ACTIONS
from offbook.core.nav.router import Router
from offbook.core.orders.arbitration import Rank
from offbook.core.orders.order import Order, Status
from offbook.core.orders.verbs import VERBS
from offbook.core.sim.state import begin
from offbook.core.sim.step import step
from offbook.core.world.work import finish

pytestmark = pytest.mark.sweep

GOING = {"go to", "follow path", "face", "wait"}
KEEPING_UP = {"chase", "follow"}
ROAMING = {"wander", "style"}
FLEEING = {"flee"}
HIDING = {"take cover"}
CARRYING = {"pick up", "put down", "give"}
SITTING = {"sit", "stand up"}
USING = {"open", "close", "put in", "pin up", "eat", "drink", "pour", "fill"}
THROWING = {"throw", "throw at", "throw in", "drop", "drop on"}
SLIDING = {"push in", "pull out"}
SET_PIECES = {"take seat", "fight"}  # tests/groups tries these
RIDING = {"ride", "dismount"}
REFUSAL = "Mia cannot handle things or sit while it flies or swims."


def test_no_verb_is_left_out():
    """The actions need a humanoid, and `tests/acting` tries each of them."""
    tried = GOING | KEEPING_UP | ROAMING | FLEEING | CARRYING | SITTING | USING
    tried |= THROWING | SLIDING | HIDING | SET_PIECES | RIDING
    assert sorted([*tried, *ACTIONS]) == sorted(verb.name for verb in VERBS.values())


def tell(text):
    bpy.context.scene.offbook.story = story = bpy.data.texts.new("Story")
    story.from_string(text)


def solid(name, at, size, role="AUTO"):
    x, y, z = size
    obj = mesh_object(name, block(-x / 2, -y / 2, x / 2, y / 2, 0, z), role)
    obj.location = (*at, 0)[:3]
    return obj


@every_cast
def test_going_round_a_wall_along_a_curve_and_facing(scene, kind):
    ground(20)
    wall(3, -2, 3.2, 2)
    cast = cast_of(kind)
    goal(cast.obj, "GO_TO", empty((8, 0, cast.level), "Mark"))
    goal(cast.obj, "WAIT", duration=12)
    goal(
        cast.obj, "FOLLOW_PATH", curve([(8, 4, cast.level), (8, 7, cast.level), (2, 7, cast.level)])
    )
    goal(cast.obj, "FACE", empty((2, 19, cast.level), "Far"))

    assert texts(bake(27)) == []
    assert cast.verbs() >= GOING
    assert cast.statuses() == {Status.DONE}
    assert cast.events() == [[("arrived", "Mark"), ("arrived", "Path")]] * cast.count
    played = cast.played()
    assert gaps(played.end, (2, 7)).max() < 2 * cast.spread  # a stream stops as a column
    way = (2, 19) - played.end[:, :2]
    assert ((way * played.forward[-1, :, :2]).sum(axis=1) > 0.98 * gaps(way, (0, 0))).all()


@every_cast
def test_catching_something_and_then_following_it(scene, kind):
    ground(25)
    cast = cast_of(kind)
    hare = empty((5, 0, cast.level), "Hare")
    stops = {1: (5, 0), 100: (7, 0), 340: (7, 0), 530: (7, 7)}
    key(hare, "location", {frame: (*at, cast.level) for frame, at in stops.items()})
    goal(cast.obj, "CHASE", hare)
    goal(cast.obj, "FOLLOW", hare, start_frame=330)

    assert texts(bake(29)) == []
    assert cast.verbs() >= KEEPING_UP
    assert cast.statuses() == {Status.RUNNING}
    assert cast.events() == [[("arrived", "Hare")]] * cast.count
    played = cast.played()
    assert gaps(played.at(325), (7, 0)).max() < 0.5 + cast.spread
    assert gaps(played.end, (7, 7)).max() < 1.2 + cast.spread


@every_cast
def test_wandering_within_range_and_then_arriving_in_a_style(scene, kind):
    ground(25)
    cast = cast_of(kind)
    goal(cast.obj, "WANDER", empty((0, 0, cast.level), "Centre"), distance=6, duration=240)
    goal(cast.obj, "STYLE", empty((9, 0, cast.level), "Mark"), style="arrival")

    assert texts(bake(26)) == []
    assert cast.verbs() >= ROAMING
    assert cast.statuses() == {Status.RUNNING}
    assert cast.events() == [[]] * cast.count
    played = cast.played(at_rest=False)
    wandering = played.frames[1:] < 240
    assert played.speed[wandering].mean(axis=0).min() > 0.5
    assert gaps(played.position[1:][wandering], (0, 0)).max() < 7.5
    assert gaps(played.end, (9, 0)).max() < 0.5 + cast.spread


@every_cast
def test_fleeing_out_of_a_room_by_its_door(scene, kind):
    ground(25)
    for bounds in ((-4.2, 4, 4.2, 4.2), (-4.2, -4.2, 4.2, -4), (-4.2, -4, -4, 4)):
        wall(*bounds)
    wall(4, -4, 4.2, -2.4), wall(4, -1, 4.2, 4)
    cast = cast_of(kind, at=(1, 1))
    goal(cast.obj, "FLEE", empty((-3, 0, cast.level), "Bomb"), distance=10)

    assert texts(bake(32)) == []
    assert cast.verbs() == FLEEING
    assert cast.statuses() == {Status.RUNNING}
    assert cast.events() == [[]] * cast.count
    end = cast.played().end
    assert np.linalg.norm(end - (-3, 0, cast.level), axis=1).min() > 9.8


@pytest.mark.parametrize("kind", ["agent", "crowd of 3", "flock"])
def test_keeping_a_pillar_between_itself_and_a_threat_that_goes_round(scene, kind):
    ground(25)
    solid("Pillar", (0, 0), (1.6, 1.6, 4))
    cast = cast_of(kind, at=(3, -1.5))
    wolf = empty((9, 0, cast.level), "Wolf")
    key(wolf, "location", {100: (9, 0, cast.level), 130: (0, 9, cast.level)})
    cast.obj.offbook.table = bpy.data.texts.new("Table")
    cast.obj.offbook.table.from_string(",Take cover\nalways,1\nTarget,Wolf\nSpeed,2.5\n")

    assert texts(bake(8)) == []
    assert cast.verbs() == HIDING
    played = cast.played(at_rest=False)
    for position, lee in ((played.at(100), (-1.5, 0)), (played.end, (0, -1.5))):
        assert np.median(gaps(position, lee)) < 1


@every_cast
def test_a_goal_that_is_shut_in_fails_and_says_why(scene, kind):
    ground(20)
    solid("Vault", (7, 0, -0.1), (4, 4, 4))
    cast = cast_of(kind)
    goal(cast.obj, "GO_TO", empty((7, 0, cast.level), "Gold"))

    [warning] = texts(bake(14))
    assert warning.startswith('Mia cannot reach "Gold": "Vault" closes off every way there.')
    assert cast.statuses() == {Status.FAILED}
    assert cast.events() == [[("failed", "Gold")]] * cast.count
    cast.played()


@every_cast
def test_an_arrive_frame_is_met_or_else_warned_of_with_one_that_can_be(scene, kind):
    ground(20)
    cast = cast_of(kind)
    going = goal(cast.obj, "GO_TO", empty((9, 0, cast.level), "Mark"), arrive_frame=24)

    [warning] = bake(16)
    assert warning.text.startswith('Mia cannot reach "Mark" by frame 24: the earliest is frame')
    going.arrive_frame = int(warning.text.split("earliest is frame ")[1].split(".")[0])
    assert texts(bake()) == []
    assert cast.events() == [[("arrived", "Mark")]] * cast.count
    frames = [cast.take.clock.frame(event.seconds) for event in cast.take.events]
    assert abs(np.median(frames) - going.arrive_frame) < (24 if cast.count > 1 else 6)


@every_cast
def test_a_late_start_and_a_shot_that_is_too_short_are_told_of(scene, kind):
    ground(30)
    cast = cast_of(kind)
    goal(cast.obj, "GO_TO", empty((4, 0, cast.level), "Near"))
    goal(cast.obj, "GO_TO", empty((22, 0, cast.level), "Far"), start_frame=10)
    bake(8)

    late, unfinished = (each.text for each in scene.offbook.messages if each.object == cast.obj)
    assert late.startswith("Mia starts goal 2 on frame")
    assert unfinished.startswith("Mia has not finished when the shot ends on frame 193.")
    scene.frame_end = asked = int(unfinished.split("about frame ")[1].split(".")[0])
    bake()
    assert cast.statuses() == {Status.DONE}
    assert cast.take.clock.frame(max(e.seconds for e in cast.take.events)) > 0.8 * asked


@every_walker
def test_one_carries_a_prop_and_gives_it(scene, kind):
    ground(20)
    cast, tom = cast_of(kind), agent((7, 3), name="Tom")
    cup = solid("Cup", (5, 0), (0.1, 0.1, 0.12), "PROP")
    goal(cast.obj, "PICK_UP", cup)
    goal(cast.obj, "PUT_DOWN", empty((7, 0), "Mark"))
    goal(cast.obj, "PICK_UP", cup)
    goal(cast.obj, "GIVE", tom)

    assert texts(bake(20)) == []
    assert cast.verbs() >= CARRYING
    assert cast.statuses() == {Status.DONE}
    deeds = [(deed, "Cup") for deed in ("picked up", "put down", "picked up", "gave")]
    assert [each for each in cast.events() if each] == [deeds]
    cast.played()
    scene.frame_set(scene.frame_end)
    assert gaps(np.array(cup.matrix_world.translation), tom.matrix_world.translation) < 0.5


@every_walker
def test_each_sits_on_a_seat_of_its_own_and_stands_up(scene, kind):
    ground(20)
    cast = cast_of(kind)
    solid("Bench", (0, 6), (22, 0.45, 0.45))
    solid("Backrest", (0, 6.3), (22, 0.1, 1))
    tell("Mia sits on the bench. Mia waits for 2 seconds. Mia stands up.")

    assert texts(bake(34)) == []
    assert cast.verbs() >= SITTING
    assert cast.events() == [[("sat down", "Bench"), ("stood up", "")]] * cast.count
    seats = np.array([sitting.seat for sitting in cast.take.sittings])
    assert (gaps(seats[:, None], seats) > 0.4).sum() == cast.count * (cast.count - 1)
    cast.played()


@pytest.mark.parametrize("kind", ["agent", "crowd of 3"])
def test_riding_a_mount_that_takes_the_orders_and_getting_off(scene, kind):
    ground(20)
    cast, mounts = cast_of(kind), cast_of(kind, at=(4, 0))
    mounts.obj.name = "Mount"
    goal(cast.obj, "RIDE", mounts.obj, start_frame=2)
    goal(cast.obj, "GO_TO", empty((10, 0), "Mark"))
    goal(cast.obj, "DISMOUNT")
    assert texts(bake(12 + 3 * cast.count)) == []
    assert cast.verbs() >= RIDING
    assert cast.statuses() == {Status.DONE}
    happened = [("mounted", "Mount"), ("arrived", "Mark"), ("dismounted", "Mount")]
    events = [e for e in cast.take.events if e.kind != "arrived" or e.target == "Mark"]
    riders = {ride.character for ride in cast.take.rides}
    own = [sorted(e for e in events if e.character == row) for row in riders]
    assert [[(e.kind, e.target) for e in each] for each in own] == [happened] * cast.count
    assert gaps(cast.take.position[-1], (10, 0)).max() < 1 + cast.spread


@every_walker
def test_one_uses_things(scene, kind):
    ground(20)
    cast = cast_of(kind)
    solid("Table", (5, 0), (0.6, 2.4, 0.75))
    for name, y in (("Apple", -1), ("Cup", -0.5), ("Teapot", 0), ("Poster", 0.5), ("Letter", 1)):
        solid(name, (4.85, y, 0.75), (0.1, 0.1, 0.02 if y > 0 else 0.1))
    solid("Board", (5, 3, 0.9), (0.05, 1.2, 1))
    solid("Box", (5, -3), (0.5, 0.5, 0.5))
    solid("Door", (7, 5), (0.05, 0.9, 2))
    solid("Machine", (7, -5), (0.5, 0.5, 1.2))
    tell(
        "Mia eats the apple. Mia puts the letter in the box. Mia pins the poster on the board. "
        "Mia fills the cup from the teapot. Mia drinks from the cup. "
        "Mia fills the cup from the machine. Mia opens the door. Mia closes the door."
    )

    assert texts(bake(75)) == []
    assert cast.verbs() >= USING
    happened = [(e.kind, e.target) for e in cast.take.events if e.kind != "picked up"]
    assert [each for each in happened if each != ("put down", "Teapot")] == [
        *(("ate", "Apple"), ("put down", "Letter"), ("put down", "Poster")),
        *(("poured", "Cup"), ("drank", "Cup"), ("poured", "Machine")),
        *(("opened", "Door"), ("closed", "Door")),
    ]
    cast.played()


def test_one_of_a_crowd_throws_drops_and_slides_things(scene):
    ground(20)
    cast = cast_of("crowd of 3")
    ball, crate = solid("Ball", (2, 0), (0.1, 0.1, 0.1)), solid("Crate", (4, 2), (0.5, 0.5, 0.7))
    solid("Box", (4, -1), (0.5, 0.5, 0.5))
    tell(
        "Mia drops the ball. Mia throws it at the box. Mia drops it on the box. "
        "Mia throws it away. Mia throws it in the box. "
        "Mia pushes in the crate. Mia pulls out the crate."
    )

    assert texts(bake(58)) == []
    assert cast.verbs() >= THROWING | SLIDING
    happened = [e.kind for e in cast.take.events if e.kind != "picked up"]
    assert happened == ["put down", "threw", "put down", "threw", "put down"]
    assert [use.manner for use in cast.take.uses].count("slide") == 2
    scene.frame_set(scene.frame_end)
    assert gaps(np.array(ball.matrix_world.translation), (4, -1)) < 0.25
    assert gaps(np.array(crate.matrix_world.translation), (4, 2)) < 1


@pytest.mark.parametrize("kind", ["flier", "flock"])
def test_those_aloft_refuse_every_interaction(scene, kind):
    ground(20)
    cast = cast_of(kind)
    goal(cast.obj, "PICK_UP", solid("Cup", (5, 0), (0.1, 0.1, 0.12), "PROP"))

    [warning] = texts(bake(2))
    assert warning.startswith(REFUSAL)
    assert cast.statuses() == {Status.FAILED}
    assert cast.events() == [[("failed", "Cup")]] * cast.count
    cast.played()

    # No mind gets as far as the rest, since each begins with picking something up.
    stage = finish(read_scene(scene)).stage
    for verb in VERBS.values():
        if verb.name in (CARRYING | SITTING | USING | THROWING | SLIDING) - {"stand up"}:
            state = finish(begin(stage, Router(stage.scenery)))
            state.view.layer(Rank.MODULE).give(np.arange(cast.count), Order(verb.number, 0))
            finish(step(state))
            assert (state.view.orders.status == Status.FAILED).all(), verb.name
            [message] = state.view.log.messages.values()
            assert message.text.startswith(REFUSAL)
