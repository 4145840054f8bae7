"""Bakes some actions and feelings, and renders a moment of each for the page on acting.

python docs/pictures/acting.py
"""

import math
from typing import Any, NamedTuple

import bpy  # isort: skip  (bmesh can be imported only after it)
import bmesh
from cast import IMAGES, MANUAL_PIXELS, TILT_DEGREES, empty_scene, render_rows
from mathutils import Matrix

import offbook
from offbook.addon.baked.store import stored_take
from offbook.core.world.feelings import FEELINGS
from offbook.sample_scenes.kit.company import Company

APART, FRAMES = 10.0, 220


class Moment(NamedTuple):
    action: str
    second: float
    turn: float = 25
    partner: str = ""
    feeling: str = "CALM"


ALONE = {
    "Shrug, beckon, clap, cheer, cry, laugh, yawn, cross arms, phone, think and bow": (
        *(Moment("SHRUG", 0.8), Moment("BECKON", 0.8, 50), Moment("CLAP", 1.0)),
        *(Moment("CHEER", 1.0), Moment("CRY", 1.2, 40), Moment("LAUGH", 1.0)),
        *(Moment("YAWN", 1.3), Moment("CROSS_ARMS", 1.2), Moment("PHONE", 1.2)),
        *(Moment("THINK", 1.2), Moment("BOW", 1.2, 60)),
    ),
    "Jump, dance, kneel, crouch, sit on floor, fall and lie down": (
        *(Moment("JUMP", 0.75, 50), Moment("DANCE", 1.2), Moment("KNEEL", 2.5, 60)),
        *(Moment("CROUCH", 2.5, 50), Moment("SIT_ON_FLOOR", 3, 55)),
        *(Moment("FALL", 0.6, 80), Moment("LIE_DOWN", 4, 70)),
    ),
}
TOGETHER = {
    "Shake hands, hug, kiss, take arm, shove, slap and punch": (
        *(Moment("SHAKE_HANDS", 1.0, 80, "CHILD"), Moment("HUG", 2, 80, "CHILD")),
        *(Moment("KISS", 1.8, 85, "HUMAN"), Moment("TAKE_ARM", 1.5, 75, "HUMAN")),
        *(Moment(blow, 1.0, 80, "HUMAN") for blow in ("SHOVE", "SLAP", "PUNCH")),
    )
}
FELT = {", ".join(FEELINGS).capitalize(): [Moment("", 1, 15, "", f.upper()) for f in FEELINGS]}
ROWS = ALONE | TOGETHER | FELT


def staged(company: Company, moment: Moment, number: int) -> list[Any]:
    x = APART * number
    doer = company.agent("Doer", (x, 0), variant=number % 10)
    doer.rig.offbook.feeling, doer.rig.offbook.feeling_strength = moment.feeling, 1
    others = []
    if moment.partner:
        others.append(company.agent("Partner", (x, -1.2), 180, moment.partner, (number + 3) % 6))
    if moment.action:
        doer.then("ACT", *others).rig.offbook.goals[0].action = moment.action
    else:
        doer.then("WAIT")
    return [each.rig for each in (doer, *others)]


def snapshot(rigs: list[Any], moment: Moment) -> Any:
    """One still mesh of them all, turned to the camera."""
    scene = bpy.context.scene
    take = stored_take(scene)
    row = take.identities.index(rigs[0].offbook.identity)
    start = next((act.start for act in take.acts if act.character == row), 0)
    scene.frame_set(1 + start + round(moment.second * scene.render.fps))
    whole, mesh = bmesh.new(), bpy.data.meshes.new("Moment")
    for rig in rigs:
        skin = rig.children[0]
        posed = skin.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.copy()
        posed.transform(skin.matrix_world)
        for face in posed.polygons:
            face.material_index += len(mesh.materials)
        for material in skin.data.materials:
            mesh.materials.append(material)
        whole.from_mesh(posed)
        skin.hide_render = True
    whole.transform(Matrix.Translation(-rigs[0].matrix_world.translation))
    whole.transform(Matrix.Rotation(math.radians(moment.turn), 4, "Z"))
    whole.transform(Matrix.Rotation(math.radians(TILT_DEGREES), 4, "X"))
    whole.to_mesh(mesh)
    whole.free()
    return mesh


def main() -> None:
    offbook.register()
    scene = empty_scene()
    company, moments = Company(scene), [moment for row in ROWS.values() for moment in row]
    casts = {moment: staged(company, moment, number) for number, moment in enumerate(moments)}
    scene.frame_end = FRAMES
    bpy.ops.offbook.bake()
    rows = {words: [snapshot(casts[each], each) for each in row] for words, row in ROWS.items()}
    render_rows(rows, IMAGES / "acting.jpg", MANUAL_PIXELS)


if __name__ == "__main__":
    main()
