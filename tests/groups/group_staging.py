"""Sets crowds up through the panels' settings, and watches what they do."""

import bpy
import numpy as np
from crowds.crowd_staging import crowd, move_to, prism_cast
from support.cleanness import Motion, walking
from support.playback import is_down
from support.staging import mesh_object

from offbook.addon.scene.read import read_scene
from offbook.core.nav.router import Router
from offbook.core.sim.run import simulate
from offbook.core.sim.state import begin
from offbook.core.world.clock import STEP
from offbook.core.world.work import finish

CROWD_SCRIPT = """CROWD_SCRIPT ...
GR_0 GROUP_NATURE AUTONOMOUS NB_AGENTS 13
PATH_DEFINITION FROM RESTAURANT TO PARK
GROUP_BEHAVIOR 2 ADAPTABILITY COLLISION_AVOIDANCE END_GROUP
...
panic WHO GROUPS 1 GR_0 WHEN FRAMES 310 1000 reaction1 panic
GOTO 2 ESCAPE_AREAS CHANGE_EMOTION FEAR end_reaction
"""
PLACES = """RESTAURANT
POS ( -1609.88 0.00 0.66 ) ROT ( 0.87 0.00 -0.48 ) PARK
POS ( -727.00 0.00 -284.87 ) ROT ( 0.68 0.00 0.72 ) OBJ_0
BOUDING_BOX <Dimension>
LIST_OF_VERTEX <List>
LIST_OF_FACES <List>
END_OBJECTS_INFO
"""


def patch(x0, y0, x1, y1):
    corners = np.array([(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0)], dtype=float)
    return corners[np.array([(0, 1, 2), (0, 2, 3)])]


def people(count, area=(-5, -5, 5, 5), **settings):
    return crowd(count, patch(*area), prism_cast(), **{"speed": 1.3, **settings})


def place(name, *area):
    return mesh_object(name, patch(*area), "PLACE")


def mark(name, x, y, **keys):
    """Keys are given as `at_25=(x, y)`."""
    empty = bpy.data.objects.new(name, None)
    bpy.context.scene.collection.objects.link(empty)
    for frame, at in ({"at_1": (x, y)} | keys).items() if keys else ():
        empty.location = (*at, 0)
        empty.keyframe_insert("location", frame=int(frame[3:]))
    empty.location = x, y, 0
    return empty


def collected(*objects):
    collection = bpy.data.collections.new("Collected")
    bpy.context.scene.collection.children.link(collection)
    move_to(collection, objects)
    return collection


def added(items, **settings):
    item = items.add()
    for name, value in settings.items():
        setattr(item, name, value)
    return item


def group(area, name, size, *stops, **settings):
    made = added(area.offbook.groups, name=name, size=size, **settings)
    for stop in stops:
        added(made.stops, target=stop)
    return made


def event(scene, *reactions, name="Alarm", **settings):
    made = added(scene.offbook.events, name=name, **settings)
    for kind, own in reactions:
        added(made.reactions, kind=kind, **own)
    return made


class Watched:
    def __init__(self, scene, seconds):
        scene.frame_end = 1 + round(seconds / STEP)
        self.stage = finish(read_scene(scene)).stage
        self.take = take = finish(simulate(self.stage, Router(self.stage.scenery)))
        self.at, self.present = take.position[..., :2], take.present
        self.speed = np.linalg.norm(np.diff(self.at, axis=0), axis=2) / STEP
        self.speed *= self.present[1:] & self.present[:-1]
        self.said = " ".join(message.text for message in take.messages)

    def of(self, name):
        return self.at[:, self.stage.group_rows(name)]

    def playing(self, purpose):
        return self.take.clip == self.take.purposes.index(purpose)

    def motion(self, without="-"):
        """For `assert_clean`. The parts of the set whose names begin so are exempt."""
        stage, take, scenery = self.stage, self.take, self.stage.scenery
        bodies = finish(begin(stage, Router(scenery))).view.bodies
        sizes = zip(bodies.radius, bodies.height, bodies.crowd >= 0, strict=True)
        counts = np.array([not part.name.startswith(without) for part in scenery.parts])
        still = scenery.triangles[counts[scenery.part_of]]
        motion = Motion.of_take(take, [walking(*each) for each in sizes], still)
        motion.seated = np.isin(take.clip, np.flatnonzero(list(map(is_down, take.purposes))))
        return motion


def apart(points, point):
    return np.linalg.norm(points - np.asarray(point), axis=-1)


def extent(points):
    """How far the furthest is from the middle, at each step."""
    return apart(points, points.mean(axis=-2, keepdims=True)).max(axis=-1)
