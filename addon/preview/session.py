"""One run of the preview, from Play to Keep or Stop. It needs no window."""

from contextlib import ExitStack, suppress
from typing import Any

import numpy as np
from mathutils import Vector

from ...core.sim.live import begin_run_through
from ...core.sim.live.recasting import with_texts
from ...core.world.arrays import Floats
from ...core.world.emitters import Drop
from ...core.world.stage import CARRY_HEIGHT, Stage
from ...core.world.work import finish
from .. import baked
from ..bake.job import router_for
from ..bake.readying import ready
from ..bake.scattering import scattered_in
from ..bake.stories import staged
from ..baked.crowds import baked_crowds
from ..scene.emitters import Scattered
from ..scene.read import Reading, read_scene
from ..scene.timeline import stretch_of
from ..spatial.stance import parent_space
from . import crumbs
from .borrowing import borrow, give_back, shown_again
from .drawing import Picture
from .figures import looks_of
from .keeping import keep
from .watching import Watcher, is_keyed, texts


class _Abandoned(Exception):
    """Has what a story staged taken away again, as a failed bake would."""


class Session:
    def __init__(self, scene: Any) -> None:
        self.scene, self.notice = scene, ""
        self._frame = scene.frame_current
        self._selected = scene.view_layers[0].objects.selected[:]
        self._staging = ExitStack()
        try:
            self._begin()
        except BaseException:
            self._restore()
            raise

    @property
    def seconds(self) -> float:
        return self.run_through.state.view.now

    def advance(self, steps: int = 1) -> None:
        self._follow_drags()
        for _ in range(steps):
            if not self.run_through.is_over:
                self.run_through.advance()
                for look in self._looks:
                    look.understudies.advance(self.run_through.state.view)

    def show(self) -> None:
        """Bring the viewport up to the present step."""
        view = self.run_through.state.view
        if self._has_keys:
            self.scene.frame_set(int(view.stage.clock.frame(view.now) * stretch_of(self.scene)))
        self._show_props()
        self.picture.update(view, self.run_through.state.aboard)

    def take_up_changes(self) -> None:
        """Carry on with what has been set or typed, or start again where that cannot be done."""
        if self._watcher.is_upset():
            carries_on = False
        elif self._watcher.settings_changed():
            carries_on = self._recast(self._read().stage)
        else:
            has_changed = self._watcher.texts_changed()
            carries_on = not has_changed or self._recast(with_texts(self._cast, texts()))
        if not carries_on:
            self._restore()
            self._begin()
            self.notice = "It has started again, to take in that change."
        elif self._watcher.newcomers:
            self.notice = f'"{self._watcher.newcomers[0]}" is new, and joins in at the next Play.'

    def object_of(self, row: int) -> Any:
        """A character's root, or the crowd that a member belongs to."""
        owners = [member.root for member in self.reading.members]
        owners += [source.obj for source in self.reading.crowds]
        return owners[self.reading.stage.casting[row]]

    def lead(self, row: int, point: Floats) -> None:
        """Send a character to a point in metres. One that is animated by hand is put there."""
        if row not in self.reading.stage.tracks:
            self.run_through.lead(row, point)
            return
        root, position = self.object_of(row), self.run_through.stage.tracks[row].position[-1]
        way = Vector((point - position) / self.reading.scale)
        if not is_keyed(root):
            root.location += parent_space(root).to_3x3().inverted_safe() @ way
        self._follow_drags()

    def drop(self, point: Floats) -> None:
        """Drop a crumb at a point in metres."""
        pattern = crumbs.pattern_for(self.scene, self.reading.scale)
        copy = Scattered(pattern, Drop(point, self.seconds, point, self.seconds))
        self.reading.scattered[self.run_through.add(copy.target())] = copy

    def stop(self) -> None:
        self._restore()
        crumbs.forget_crumb()

    def keep(self) -> None:
        self._restore(keeps_staging=True)
        try:
            with self._staging:
                finish(keep(self.scene, self.reading, self.run_through, self._dragged))
        finally:
            crumbs.forget_crumb()

    def _begin(self) -> None:
        ready(self.scene)
        self._staging.enter_context(staged(self.scene))
        self.reading = self._read()
        self._cast = stage = self.reading.stage
        self.run_through = finish(begin_run_through(stage, router_for(stage.scenery)))
        self._looks = looks_of(self.reading, self.run_through.state.view)
        self.picture = Picture(self._looks, self.reading.scale)
        self._watcher = Watcher(self.scene, self.reading.scale)
        self._dragged: dict[Any, str] = {}
        self._has_keys = _has_keys(self.reading)
        self._make_way()

    def _read(self) -> Reading:
        with shown_again(self.scene):
            return finish(read_scene(self.scene, everything=True))

    def _recast(self, stage: Stage) -> bool:
        self._cast = stage
        return self.run_through.recast(stage)

    def _restore(self, keeps_staging: bool = False) -> None:
        give_back(self.scene)
        if not keeps_staging:
            with suppress(_Abandoned), self._staging:
                raise _Abandoned
        self.scene.frame_set(self._frame)
        layer = self.scene.view_layers[0]
        for obj in set(self._selected).intersection(layer.objects):
            obj.select_set(True, view_layer=layer)

    def _make_way(self) -> None:
        """Hide the agents, and what the last bake added."""
        roles = self._watcher.roles
        for member in self.reading.members:
            for part in roles.parts(member.root) if member.is_simulated else ():
                borrow(self.scene, part, "hide_viewport", True)
        for obj in (*baked_crowds(self.scene), *scattered_in(self.scene)):
            borrow(self.scene, obj, "hide_viewport", True)

    def _follow_drags(self) -> None:
        roles, goals = self._watcher.roles, dict[str, Floats]()
        for obj, offset in self._watcher.drags().items():
            if not baked.motion_of(obj):
                family = [roles.holder(each).name for each in roles.family(obj)]
                goals |= dict.fromkeys(family, offset)
                self._dragged[obj] = family[0]
        if goals:
            self.run_through.drag(goals)

    def _show_props(self) -> None:
        view = self.run_through.state.view
        interactions = view.interactions
        things, bodies = view.things, view.bodies
        carriers = {
            int(interactions.holds[row]): row for row in np.flatnonzero(interactions.holds >= 0)
        }
        for index, prop in self.reading.props.items():
            entity = things.first_target + index
            if np.isfinite(things.destroyed_at[entity]) and not prop.root.hide_viewport:
                borrow(self.scene, prop.root, "hide_viewport", True)
            elif index in carriers or index in view.things.displaced:
                place = things.position[entity]
                if (row := carriers.get(index)) is not None:
                    place = bodies.position[row] + (0, 0, CARRY_HEIGHT * bodies.height[row])
                offset = (place - prop.body.feet) / self.reading.scale
                local = np.linalg.pinv(prop.parent_spaces[0, :3, :3]) @ offset
                borrow(self.scene, prop.root, "delta_location", local)


def _has_keys(reading: Reading) -> bool:
    """Whether the timeline must run, which is slow, to show what is animated by hand."""
    stage = reading.stage
    has_track = any(target.track is not None for target in stage.targets)
    moves = any(np.ptp(track.position, axis=0).any() for track in stage.tracks.values())
    return bool(stage.scenery.movers) or has_track or moves
