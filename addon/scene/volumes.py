"""The volume that a flier or a swimmer stays inside."""

from dataclasses import replace
from functools import partial
from typing import Any

from ...core.sim.populating.shells import is_closed
from ...core.world.arrays import Floats
from ...core.world.messages import OffbookError
from ...core.world.stage import Character
from ...core.world.tracks import Locomotion
from ..spatial.geometry import own_triangles
from .roles import backgrounds
from .timeline import ShapeWatch, Timeline


class VolumeReader:
    """Reads each mesh once, at the first frame, however many stay inside it."""

    def __init__(self, scene: Any, depsgraph: Any, scale: float) -> None:
        self._scene, self._depsgraph, self._scale = scene, depsgraph, scale
        self._read: dict[Any, Floats] = {}

    def volume_of(self, holder: Any, locomotion: Locomotion) -> Floats | None:
        obj = holder.offbook.volume
        if obj is None or locomotion == Locomotion.WALK:
            return None
        if obj not in self._read:
            self._read[obj] = self._triangles(holder, obj)
        return self._read[obj]

    def _triangles(self, holder: Any, obj: Any) -> Floats:
        scenes = self._scene, *backgrounds(self._scene)
        if all(scene.objects.get(obj.name) != obj for scene in scenes):
            problem = "is no longer in the scene. Pick another, or clear Stay Inside"
        elif obj.type != "MESH":
            problem = "is not a mesh. Pick a closed mesh, such as a cube"
        elif not is_closed(triangles := own_triangles(obj, self._depsgraph, self._scale)):
            problem = (
                "is not closed, so it has no inside. Fill its holes (in Edit Mode, Select > "
                "Select All by Trait > Non Manifold shows them), or pick another mesh"
            )
        else:
            return triangles
        raise OffbookError(
            f'{holder.name} is to stay inside "{obj.name}", which {problem}.', obj.name
        )


class VolumeWatcher:
    """Follows the volumes that move or deform."""

    def __init__(
        self, holders: list[Any], timeline: Timeline, depsgraph: Any, scale: float
    ) -> None:
        self._watches: dict[Any, ShapeWatch] = {
            obj: timeline.watch_shape(partial(own_triangles, obj, depsgraph, scale), True)
            for obj in {_volume_object(holder) for holder in holders}
            if obj in timeline.animated and obj.type == "MESH"
        }

    def with_track(self, character: Character, holder: Any) -> Character:
        """Call once the timeline has played."""
        watch = self._watches.get(_volume_object(holder))
        if watch is None or character.volume is None:
            return character
        return replace(character, volume_track=watch.track())


def _volume_object(holder: Any) -> Any:
    """A crowd with no other stays inside its own mesh."""
    return holder.offbook.volume or holder
