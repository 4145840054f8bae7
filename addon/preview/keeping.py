"""Keep: what a preview showed becomes a bake, and what was dragged gets keys of its own."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.sim.lengthening import ending_on, held
from ...core.sim.live import RunThrough
from ...core.sim.live.dragging import facing_along
from ...core.world.arrays import Floats
from ...core.world.messages import OffbookError
from ...core.world.take import Take
from ...core.world.work import Work
from .. import baked
from ..bake.changes import remember_as_it_stands
from ..bake.channels import channels_of
from ..bake.job import finish_take
from ..bake.motion import write_motion
from ..ownership import Transaction
from ..scene.bodies import Body
from ..scene.characters import Member
from ..scene.read import Reading
from ..scene.timeline import rendered_frame, stretch_of
from ..spatial.stance import parent_space, stance_of


def keep(
    scene: Any, reading: Reading, run_through: RunThrough, dragged: dict[Any, str]
) -> Work[None]:
    """Call once the scene is restored. `dragged` gives each object's name among the offsets."""
    take = run_through.take()
    if rendered_frame(scene, take.clock.last_frame) <= scene.frame_start:
        raise OffbookError(
            "The preview has not reached the shot's first frame. Let it play longer."
        )
    steps = take.clock.steps
    reading = replace(
        reading,
        stage=ending_on(run_through.stage, take.clock.last_frame),
        members=[_lasting(member, steps) for member in reading.members],
        props={index: _lasting(prop, steps) for index, prop in reading.props.items()},
    )
    with Transaction(scene) as undo:
        for obj, name in dragged.items():
            _key_drag(obj, run_through.offsets[name][:steps], reading, take, undo)
        undo.callback(setattr, scene, "frame_end", scene.frame_end)
        scene.frame_end = int(take.clock.last_frame * stretch_of(scene))
        yield from finish_take(scene, reading, take, run_through.state.view.router)
        undo.commit()
    remember_as_it_stands(scene)


def _lasting(member: Member, steps: int) -> Member:
    return replace(member, parent_spaces=held(member.parent_spaces, steps))


def _key_drag(obj: Any, offsets: Floats, reading: Reading, take: Take, undo: Transaction) -> None:
    """The keys are the animator's, so a later bake plays against them and Clear leaves them."""
    hero = next((member for member in reading.members if member.root == obj), None)
    member = hero or _as_member(obj, len(offsets), reading.scale)
    heading = np.full(len(offsets), member.body.heading)
    heading = facing_along(offsets, heading) if hero else heading
    poses = member.body.feet + offsets, heading, np.zeros(len(offsets))
    write_motion(obj, channels_of(member, *poses, take.clock, reading.scale), undo)
    action = baked.motion_of(obj)
    baked.disown(action)
    undo.release(action)
    action.name = f"{obj.name} Dragged"


def _as_member(obj: Any, steps: int, scale: float) -> Member:
    stance = stance_of(obj)
    body = Body(np.array(stance.matrix.translation) * scale, 0.0, 0.0, 0.0)
    spaces = np.broadcast_to(np.array(parent_space(obj)), (steps, 4, 4))
    return Member(obj, obj, 0, stance, body, None, spaces, None)
