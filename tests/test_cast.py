"""The built-in cast, built and played in real Blender."""

import math

import bpy
import numpy as np
import pytest

from offbook.addon import actions
from offbook.addon.cast import KINDS, build_character

PERSON_CLIPS = "Idle,Walk,Run,Talk,Listen,Wave,Point,Sit Down,Sit,Stand Up,Reach,Carry,Eat,Phone"
CLIPS = {
    "HUMAN": PERSON_CLIPS,
    "CHILD": PERSON_CLIPS,
    "DOG": "Idle,Walk,Run,Sit,Sniff,Bark,Eat",
    "BIRD": "Idle,Walk,Run,Eat,Preen,Look,Coo,Hop,Take Off,Fly,Glide,Land",
    "FISH": "Idle,Swim,Swim Fast",
    "SHARK": "Idle,Swim,Swim Fast,Bite",
    "MERMAN": "Idle,Swim,Swim Fast,Wave,Hide",
    "RAPTOR": "Idle,Walk,Run,Roar,Bite,Look",
    "TREX": "Idle,Walk,Run,Roar,Bite,Look",
    "HORSE": "Idle,Walk,Run,Eat",
    "CAR": "",
}
TRANSITIONS = {"Sit Down", "Stand Up", "Take Off", "Land"}
FEET_LEAVE_THEIR_MARKS = {"Walk", "Run", "Hop", "Take Off", "Glide", "Land"}
LONGEST_SIDE = {
    "HUMAN": 1.75,
    "CHILD": 1.2,
    "DOG": 1.1,
    "BIRD": 0.34,
    "FISH": 0.3,
    "SHARK": 3.5,
    "MERMAN": 2.2,
    "RAPTOR": 3.4,
    "TREX": 11.5,
    "HORSE": 2.5,
    "CAR": 4.2,
}
EVERY_KIND = [kind.identifier for kind in KINDS]
WALKERS = [kind.identifier for kind in KINDS if "WALK" in kind.locomotion]


def clips_of(rig):
    strips = [track.strips[0] for track in rig.animation_data.nla_tracks]
    return {strip.action.name.partition(" ")[2]: strip.action for strip in strips}


def play(rig, action, samples):
    """Show evenly spaced moments of an action, first to last, and yield their seconds."""
    actions.assign(rig.animation_data, action)
    scene = bpy.context.scene
    for frame in np.linspace(0, action.frame_range[1], samples):
        scene.frame_set(math.floor(frame), subframe=frame % 1)
        yield frame / scene.render.fps


def skin_points(rig):
    mesh = rig.children[0].evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    points = np.empty(3 * len(mesh.vertices), np.float32)
    mesh.vertices.foreach_get("co", points)
    return points.reshape(-1, 3)


def skin_at_ends(rig, action):
    return [skin_points(rig) for _ in play(rig, action, 2)]


def toes_of(rig):
    return [bone for bone in rig.pose.bones if bone.name.startswith(("Toe", "Finger"))]


def stances(rig, action):
    """For each toe, the seconds and places of its longest spell flat on the floor."""
    toes = toes_of(rig)
    # A prime number of steps puts the samples between the keys.
    rows = [[(time, *toe.head) for toe in toes] for time in play(rig, action, 132)]
    for toe, track in zip(toes, np.array(rows).swapaxes(0, 1), strict=True):
        down = np.flatnonzero(track[:, 3] < toe.bone.head_local.z + toe.bone.length / 200)
        spell = max(np.split(down, np.flatnonzero(np.diff(down) > 1) + 1), key=len)
        yield track[spell, 0], track[spell, 1:]


def speed_and_slip(rig, action):
    spells = list(stances(rig, action))
    speed = np.median(np.concatenate([np.diff(at[:, 1]) / np.diff(time) for time, at in spells]))
    slips = [np.ptp(at - np.outer(time, (0, speed, 0)), axis=0).max() for time, at in spells]
    return speed, max(slips)


def test_kinds_keep_their_numbers():
    assert [(kind.number, kind.identifier) for kind in KINDS] == list(enumerate(CLIPS))


def test_an_unknown_kind_is_refused_with_the_choices(scene):
    with pytest.raises(ValueError, match=r"'CAT'.*DOG"):
        build_character("CAT", scene.collection)
    assert not bpy.data.objects


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_a_character_is_a_life_size_rig_with_stashed_clips(scene, kind):
    rig = build_character(kind, scene.collection)
    (skin,) = rig.children
    points = skin_points(rig)
    assert rig.type == "ARMATURE"
    assert rig.matrix_world.is_identity
    assert not skin.data.validate()
    assert all(sum(g.weight for g in v.groups) == pytest.approx(1) for v in skin.data.vertices)
    assert np.ptp(points, axis=0).max() == pytest.approx(LONGEST_SIDE[kind], rel=0.08)
    assert points[:, 2].min() == pytest.approx(0, abs=0.002)
    assert rig.animation_data.action is None
    assert all(track.mute for track in rig.animation_data.nla_tracks)
    assert set(clips_of(rig)) == set(filter(None, CLIPS[kind].split(",")))


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_clips_move_only_bones_and_close_their_loops(scene, kind):
    for name, action in clips_of(build_character(kind, scene.collection)).items():
        start, end = action.frame_range
        curves = actions.fcurves(action)
        assert start == 0
        assert all(curve.data_path.startswith("pose.bones") for curve in curves)
        assert any(len(curve.keyframe_points) > 2 for curve in curves), name
        gap = max(abs(curve.evaluate(start) - curve.evaluate(end)) for curve in curves)
        assert (gap < 1e-5) == (name not in TRANSITIONS), name


@pytest.mark.parametrize("clip", ["Walk", "Run"])
@pytest.mark.parametrize("kind", WALKERS)
def test_planted_feet_move_back_at_one_speed(scene, kind, clip):
    rig = build_character(kind, scene.collection)
    speed, slip = speed_and_slip(rig, clips_of(rig)[clip])
    assert speed > 0.1
    assert slip < min(0.01, LONGEST_SIDE[kind] / 200)


@pytest.mark.parametrize("kind", WALKERS)
def test_nothing_sinks_and_standing_feet_stay_put(scene, kind):
    rig = build_character(kind, scene.collection)
    tolerance = min(0.01, LONGEST_SIDE[kind] / 200)
    on_the_ground = {name: clip for name, clip in clips_of(rig).items() if name != "Fly"}
    for name, action in on_the_ground.items():
        toe_places = []
        for _ in play(rig, action, 38):
            assert skin_points(rig)[:, 2].min() > -tolerance, name
            toe_places.append([toe.head.copy() for toe in toes_of(rig)])
        climbs_onto_seat = kind == "CHILD" and name.startswith(("Sit", "Stand"))
        if name not in FEET_LEAVE_THEIR_MARKS and not climbs_onto_seat:
            assert np.ptp(toe_places, axis=0).max() < tolerance, name


@pytest.mark.parametrize("fps", [12, 24, 60])
def test_a_person_goes_at_human_speeds_at_any_frame_rate(scene, fps):
    build_character("HUMAN", scene.collection)
    scene.render.fps = fps
    rig = build_character("HUMAN", scene.collection)
    walk, run = (track.strips[0].action for track in rig.animation_data.nla_tracks[1:3])
    assert speed_and_slip(rig, walk)[0] == pytest.approx(1.3, abs=0.01)
    assert speed_and_slip(rig, run)[0] == pytest.approx(3.5, abs=0.02)


@pytest.mark.parametrize("clip", ["Walk", "Run"])
@pytest.mark.parametrize("kind", WALKERS)
def test_gaits_begin_as_the_left_foot_lands(scene, kind, clip):
    rig = build_character(kind, scene.collection)
    next(play(rig, clips_of(rig)[clip], 2))
    points = skin_points(rig)
    left, right = rig.pose.bones["Toe.L"], rig.pose.bones["Toe.R"]
    assert left.head.y < right.head.y
    assert points[points[:, 0] > 0, 2].min() < 0.005


@pytest.mark.parametrize("kind", ["HUMAN", "CHILD"])
def test_sitting_clips_join_on_a_chair_behind_the_feet(scene, kind):
    rig = build_character(kind, scene.collection)
    clips = clips_of(rig)
    standing, sat_down = skin_at_ends(rig, clips["Sit Down"])
    rising, stood_up = skin_at_ends(rig, clips["Stand Up"])
    seated, _ = skin_at_ends(rig, clips["Sit"])
    assert np.allclose(sat_down, seated, atol=1e-4)
    assert np.allclose(rising, seated, atol=1e-4)
    assert np.allclose(standing, stood_up, atol=1e-4)
    over_the_seat = seated[seated[:, 1] > 0.2]
    assert over_the_seat[:, 2].min() == pytest.approx(0.45, abs=0.02)


def test_take_off_and_landing_join_the_wingbeat(scene):
    rig = build_character("BIRD", scene.collection)
    clips = clips_of(rig)
    flying, _ = skin_at_ends(rig, clips["Fly"])
    assert np.allclose(skin_at_ends(rig, clips["Take Off"])[1], flying, atol=1e-5)
    assert np.allclose(skin_at_ends(rig, clips["Land"])[0], flying, atol=1e-5)


def test_a_bird_spreads_its_wings_only_in_the_air(scene):
    rig = build_character("BIRD", scene.collection)
    spans = {name: np.ptp(skin_at_ends(rig, clip)[0][:, 0]) for name, clip in clips_of(rig).items()}
    assert spans["Idle"] < 0.14
    assert spans["Glide"] > 0.55


def appearance(rig):
    mesh = rig.children[0].data
    colours = [mesh.materials[face.material_index].name for face in mesh.polygons]
    return tuple(colours), skin_points(rig).tobytes()


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_variants_differ_repeatably_and_share_their_data(scene, kind):
    rigs = [build_character(kind, scene.collection, variant) for variant in (0, 1, 2, 3, 99, 99)]
    looks = [appearance(rig) for rig in rigs]
    assert len(set(looks[:4])) == 4
    assert looks[4] == looks[5]
    assert len(bpy.data.actions) == len(list(filter(None, CLIPS[kind].split(","))))
    assert not any("." in material.name for material in bpy.data.materials)


def test_renamed_clips_are_reused_and_namesakes_are_not(scene):
    own = actions.new_action("Person Run")
    first = build_character("HUMAN", scene.collection)
    clips_of(first)["Walk"].name = "My Stroll"
    second = build_character("HUMAN", scene.collection)
    assert clips_of(second) == clips_of(first)
    assert own not in clips_of(second).values()


def test_materials_look_the_same_in_the_viewport_and_in_a_render(scene):
    for material in build_character("HUMAN", scene.collection).children[0].data.materials:
        rendered = material.node_tree.nodes["Principled BSDF"].inputs["Base Color"]
        assert tuple(rendered.default_value) == pytest.approx(tuple(material.diffuse_color))


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT", "SCULPT"])
def test_building_leaves_mode_and_selection_alone(scene, mode):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    bpy.ops.object.mode_set(mode=mode)
    rig = build_character("HUMAN", bpy.data.collections.new("Not In The Scene"))
    assert (bpy.context.object, cube.mode, rig.mode) == (cube, mode, "OBJECT")
    assert bpy.context.selected_objects == [cube]
    assert list(bpy.data.scenes) == [scene]
    assert "Hips" in rig.pose.bones
