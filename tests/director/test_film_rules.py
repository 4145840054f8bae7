"""Films of the hard scenes, held to the rules by the checker."""

import bpy
import film_sets
import pytest
from film_checking import check
from film_sets import ASPECTS, converse, person, shape, two_talking
from support.staging import bake, ground, key, wall

pytestmark = pytest.mark.sweep


def filmed(scene):
    """Heroes alone need no bake."""
    if any(obj.offbook.role in {"AGENT", "CROWD"} for obj in scene.objects):
        scene.offbook.use_director = True
        bake()
    else:
        bpy.ops.offbook.film()
    return list(scene.offbook.shots)


@pytest.mark.parametrize(
    "build", [film_sets.small_room, film_sets.pillar, film_sets.doorway_and_stairs]
)
def test_a_hard_set_is_filmed_within_the_rules_at_every_aspect(scene, build):
    build(scene)
    scene.frame_end = 260
    filmed(scene)
    for aspect in ASPECTS:
        shape(scene, aspect)
        bpy.ops.offbook.film()
        assert check(scene).failures == [], aspect
        assert not any(shot.broken for shot in scene.offbook.shots), aspect


def test_a_scene_with_only_heroes_bakes_when_the_director_is_on(scene):
    two_talking(scene, turns=(2.5, 1.5))
    scene.offbook.use_director = True
    assert bake() == []
    assert [shot.subject for shot in scene.offbook.shots] == ["Mia", "Tom"]


def test_three_who_talk_are_each_seen(scene):
    film_sets.three_talking(scene)
    scene.frame_end = 260
    assert {shot.subject for shot in filmed(scene)} == {"Mia", "Tom", "Ann"}
    assert check(scene).failures == []


def test_a_child_and_a_t_rex_each_get_close_ups_of_their_own_size(scene):
    film_sets.child_and_trex(scene)
    scene.frame_end = 220
    depths = {shot.subject: shot.camera.data.dof.focus_distance for shot in filmed(scene)[1:]}
    assert depths["Rex"] > 2 * depths["Kid"]
    assert check(scene).failures == []


def test_a_hero_is_kept_in_view_in_a_crowd_of_500(scene):
    film_sets.hero_in_a_crowd(scene)
    scene.frame_end = 132
    assert {shot.subject for shot in filmed(scene)} == {"Mia"}
    assert check(scene).failures == []


def test_the_room_beyond_a_doorway_is_established_as_it_is_entered(scene):
    film_sets.doorway_and_stairs(scene)
    scene.frame_end = 180
    first, second, *_ = (shot for shot in filmed(scene) if shot.placement == "ESTABLISHING")
    scene.frame_set(second.first)
    assert first.first == 1
    assert -0.7 < scene.objects["Mia"].matrix_world.translation.x < 1.5


def test_a_rule_that_cannot_be_kept_is_named_in_the_shot_list(scene):
    ground()
    person("Mia", (0, 0), (1, 0))
    wall(-0.35, -0.35, 0.35, 0.35, 0, 1.9, name="Crate")
    scene.frame_end = 60
    assert "UNHIDDEN" in filmed(scene)[0].broken
    assert "could not keep every rule in shot 1" in scene.offbook.messages[0].text


def test_glass_hides_nobody(scene):
    ground()
    person("Mia", (0, 0), (1, 0))
    glass = bpy.data.materials.new("Glass")
    glass.diffuse_color[3] = 0.2
    wall(-0.35, -0.35, 0.35, 0.35, 0, 1.9, name="Case").data.materials.append(glass)
    scene.frame_end = 60
    assert not any(shot.broken for shot in filmed(scene))


def test_a_screen_that_slides_across_the_view_is_avoided(scene):
    two_talking(scene, turns=(3, 3, 3))
    for side in (-1, 1):
        screen = wall(-1.5, -0.05, 1.5, 0.05, 0, 3, name="Screen", role="IGNORE")
        key(screen, "location", {1: (-9, 0.7 * side, 0), 216: (5, 0.7 * side, 0)})
    bpy.ops.offbook.film()
    assert check(scene).figures["head unhidden"] == 1


@pytest.mark.parametrize(("fps", "unit"), [(12, 1.0), (30, 0.5)])
def test_the_rules_hold_at_other_frame_rates_and_in_other_units(scene, fps, unit):
    scene.render.fps, scene.unit_settings.scale_length = fps, unit
    two_talking(scene, turns=(3, 2, 4))
    filmed(scene)
    assert check(scene).failures == []


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda camera: setattr(camera.location, "y", -camera.location.y), "crosses the line"),
        (lambda camera: setattr(camera.data, "shift_y", 0.12), "the eyes are at"),
        (lambda camera: setattr(camera, "location", (0.75, 0.4, 1.2)), "m from Tom"),
        (
            lambda camera: wall(*camera.location.xy - camera.matrix_world.col[2].xy * 0.3, 0, 0),
            "hidden",
        ),
    ],
)
def test_the_checker_catches_a_spoilt_film(scene, spoil, complaint):
    ground()
    person("Mia", (-0.75, 0), (1, 0))
    person("Tom", (0.75, 0), (-1, 0))
    converse(scene, ("Mia", "Tom"), (2.5, 2, 2))
    spoil(filmed(scene)[-1].camera)
    assert complaint in " ".join(check(scene).failures)
