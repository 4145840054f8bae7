"""Each style's defining property, through the real simulation."""

from itertools import pairwise

import numpy as np
import pytest
from style_scenes import BEND, LOOP, SCENES, YARD, play, scene_of, stage_of

from offbook.core.motion.styles import STYLES
from offbook.core.world.arrays import angle_of, length, shortest_turn, unit_and_length
from offbook.core.world.triangles import TriangleTree

SECOND = 24
RADIUS = 0.22


def degrees_between(one, other):
    return np.degrees(np.abs(shortest_turn(one - other)))


def stands_still(run, rows=slice(None)):
    """Under a centimetre and two degrees in the last second."""
    moved = run.speed[-SECOND:, rows].sum(axis=0) / SECOND
    turned = np.degrees(np.ptp(run.take.heading[-SECOND:, rows], axis=0))
    return np.all(moved < 0.01) and np.all(turned < 2)


def nearest_others(points):
    apart = length(points[:, None] - points)
    np.fill_diagonal(apart, np.inf)
    return apart.min(axis=1)


def polarity(velocities):
    """1 when all go the same way, and near 0 when each goes its own."""
    return length(unit_and_length(velocities)[0].mean(axis=-2))


def off_line(points, line):
    dense = np.concatenate([np.linspace(a, b, 20) for a, b in pairwise(line)])
    return length(points[:, None, :2] - dense).min(axis=1)


def test_there_are_31_styles_and_each_has_a_scene():
    built_in = {name for name, style in STYLES.items() if style.built_in}
    assert built_in == set(SCENES)
    assert len(built_in) == 31


def test_seek_heads_for_where_the_target_is_now_at_full_pace():
    run = scene_of("seek")
    bearing = angle_of(run.take.position[:-1, 1] - run.path[:-1])
    middle = slice(SECOND, 3 * SECOND)
    assert degrees_between(angle_of(run.velocity[:, 0]), bearing)[middle].max() < 10
    assert run.speed[middle, 0].min() > 1.25


def test_pursuit_aims_ahead_and_so_closes_sooner_than_seek():
    run = scene_of("pursuit")
    bearing = angle_of(run.take.position[2 * SECOND, 1] - run.path[2 * SECOND])
    assert degrees_between(angle_of(run.velocity[2 * SECOND, 0]), bearing) > 30
    assert run.gap[-1] < scene_of("seek").gap[len(run.gap) - 1] - 0.5


def test_flee_runs_straight_away_and_stops_when_safe():
    run = scene_of("flee")
    start, end = run.take.position[[0, -1]]
    assert degrees_between(angle_of(start), angle_of(end)).max() < 35
    assert length(end) == pytest.approx(6, abs=0.4)
    assert stands_still(run)


def test_evasion_leaves_the_path_of_a_threat_that_it_could_not_outrun():
    run = scene_of("evasion")
    assert abs(run.path[-1, 1]) > 2 * abs(run.path[-1, 0])
    assert run.gap.min() > 3


def test_offset_pursuit_keeps_abreast():
    run = scene_of("offset pursuit")
    offsets = (run.path - run.take.position[:, 1])[5 * SECOND : 7 * SECOND]
    assert length(offsets - (0, -1.5, 0)).max() < 0.2


def test_arrival_goes_round_a_pillar_slows_down_and_stops():
    run = scene_of("arrival")
    left = length(run.path - (4, 0.3, 0))
    assert left[-1] < RADIUS / 2
    assert run.speed[np.argmax(left < 0.2), 0] < 0.7 * run.speed[:, 0].max()
    assert stands_still(run)


def test_wander_curves_both_ways_without_stopping_and_keeps_in_range():
    run = scene_of("wander")
    turning = np.diff(run.take.heading[:, 0]) * SECOND
    assert turning.min() < -0.2 < 0.2 < turning.max()
    assert np.abs(turning).max() < 2
    assert run.speed[SECOND:].min() > 1
    assert length(run.path).max() < 7


def test_explore_finds_the_second_room_and_seldom_goes_over_old_ground():
    path = scene_of("explore").path
    assert ((path[:, 0] > 1) & (path[:, 1] < 0)).any()
    squares = np.unique(np.floor(path[:, :2] / 2), axis=0)
    assert len(squares) >= 0.45 * length(np.diff(path, axis=0)).sum()


def test_forage_darts_and_pauses_within_a_patch():
    run = scene_of("forage")
    moving = run.speed[:, 0] > 0.05
    assert (moving[1:] & ~moving[:-1]).sum() >= 6
    assert 0.15 < (~moving).mean() < 0.7
    assert length(run.path).max() < 14 * RADIUS


def test_obstacle_avoidance_turns_early_and_never_slows():
    run = scene_of("obstacle avoidance")
    assert abs(run.path[np.argmax(run.path[:, 0] > -2), 1]) > 0.4
    assert run.path[-1, 0] > 2
    assert run.speed[SECOND:].min() > 1.2


def test_path_following_keeps_to_a_figure_of_eight_through_its_crossing():
    path = scene_of("path following").path[3 * SECOND :]
    assert off_line(path, np.array(LOOP)).max() < 0.4
    assert length(np.array(LOOP)[:, None] - path[:, :2]).min(axis=1).max() < 0.4


def test_wall_following_goes_round_the_room_at_an_even_gap():
    path = scene_of("wall following").path[4 * SECOND :]
    outline = np.array([(-5, -4), (5, -4), (5, 1), (1, 1), (1, 4), (-5, 4), (-5, -4)])
    gap = off_line(
        path,
        np.concatenate([np.linspace(a, b, 9) for a, b in pairwise(outline)]),
    )
    assert 0.35 < gap.min() < gap.max() < 1.4
    assert np.ptp(np.unwrap(angle_of(path - (-1, -1, 0)))) > 1.7 * np.pi


def test_containment_keeps_going_inside_an_l_shaped_place():
    run = scene_of("containment")
    assert TriangleTree(YARD).covers(run.path).all()
    assert run.speed.mean() > 1.1


def test_flow_field_carries_everyone_alongside_a_curve_and_not_onto_it():
    run = scene_of("flow field")
    for path in run.take.position.transpose(1, 0, 2):
        gap = off_line(path, np.array(BEND))
        assert abs(gap[-1] - gap[0]) < 0.8
        assert np.ptp(path[:, 1]) > 1.5
        assert path[-1, 0] > 2


def test_unaligned_collision_avoidance_passes_with_room_and_resumes_its_course():
    run = scene_of("unaligned collision avoidance")
    assert min(nearest_others(points).min() for points in run.take.position) > 3 * RADIUS
    assert degrees_between(run.take.heading[0], run.take.heading[-1]).max() < 5
    assert run.speed[SECOND:].min() > 1


def test_separation_spreads_a_huddle_and_then_stands():
    run = scene_of("separation")
    assert nearest_others(run.take.position[0]).max() < 0.7
    assert nearest_others(run.take.position[-1]).min() > 0.85
    assert stands_still(run)


def test_cohesion_gathers_and_then_stands():
    run = scene_of("cohesion")
    first, last = (length(p - p.mean(axis=0)).max() for p in run.take.position[[0, -1]])
    assert last < 1.6 < 4 < first
    assert stands_still(run)


def test_alignment_brings_all_to_one_heading():
    run = scene_of("alignment")
    assert polarity(run.velocity[2]) < 0.4
    assert polarity(run.velocity[-1]) > 0.9


def test_flocking_makes_one_school_that_is_aligned_evenly_spaced_and_on_the_move():
    run = scene_of("flocking")
    late = slice(-3 * SECOND, None)
    assert polarity(run.velocity[late]).min() > 0.9
    assert run.speed[late].min() > 0.6
    for points in run.take.position[late][::12]:
        assert 0.25 < nearest_others(points).min() < nearest_others(points).max() < 0.9
        assert length(points - points.mean(axis=0)).max() < 2.5


def test_leader_following_makes_way_falls_in_behind_and_stops_with_the_leader():
    run = scene_of("leader following")
    offsets = run.take.position[:, :3] - run.take.position[:, 3:]
    assert length(offsets).min() > 3 * RADIUS
    assert (offsets[5 * SECOND, :, 0] < -0.5).all()
    assert (offsets[-1, :, 1] < -0.5).all()
    assert length(offsets[-1]).max() < 2.6
    assert stands_still(run)


def test_interpose_keeps_halfway_between_the_target_and_its_post():
    run = scene_of("interpose")
    halfway = (run.take.position[:, 1] + run.path[0]) / 2
    assert length(run.path - halfway)[4 * SECOND :].max() < 0.3
    assert stands_still(run)


def test_shadow_keeps_its_distance_and_stops_when_the_target_does():
    run = scene_of("shadow")
    assert run.gap[3 * SECOND :] == pytest.approx(3, abs=0.3)
    assert stands_still(run)


def test_docking_comes_round_to_the_front_and_stops_square_on():
    run = scene_of("docking")
    last_stretch = run.path[np.argmax(length(run.path) < 0.5) :]
    assert np.abs(last_stretch[:, 0]).max() < 0.15
    assert last_stretch[0, 1] < -0.4
    assert length(run.path[-1]) < RADIUS / 2
    assert degrees_between(run.take.heading[-1, 0], np.pi / 2) < 2
    assert stands_still(run)


def test_hide_keeps_a_pillar_between_itself_and_the_target():
    run = scene_of("hide")
    chests = run.take.position[[0, 4 * SECOND, -1]] + (0, 0, 1.3)
    hit, _ = TriangleTree(run.stage.scenery.triangles).first_hits(chests[:, 0], chests[:, 1])
    assert (hit >= 0).tolist() == [False, True, True]
    assert stands_still(run)


def test_queuing_forms_a_straight_even_line_that_faces_the_counter():
    run = scene_of("queuing")
    offsets = (3.9, 0, 0) - run.take.position[-1]
    assert degrees_between(angle_of(offsets), angle_of(offsets)[0]).max() < 8
    assert np.diff(np.sort(length(offsets))) == pytest.approx(0.8, abs=0.2)
    assert degrees_between(run.take.heading[-1], angle_of(offsets)).max() < 10
    assert stands_still(run)


def test_still_stays_put_and_turns_to_the_target():
    run = scene_of("still")
    assert run.speed.max() == 0
    assert degrees_between(run.take.heading[-1, 0], np.arctan2(1, 2)) < 2


def test_orbit_circles_at_its_distance():
    path = scene_of("orbit").path[5 * SECOND :]
    assert length(path) == pytest.approx(3, abs=0.15)
    assert np.ptp(np.unwrap(angle_of(path))) > 1.6 * np.pi


def test_orbit_comes_back_to_a_target_that_is_coming_its_way():
    hero = {0: (-9, 0), 6: (-1, 0)}
    run = play(stage_of("orbit", [((6, 0), 180)], seconds=6, hero=hero, distance=2.0))
    assert length(run.path[-1] - run.take.position[-1, 1]) < 4


def test_take_off_climbs_and_levels_off_at_its_distance():
    height = scene_of("take off").path[:, 2]
    assert height[SECOND] > 0.7
    assert height[-SECOND // 2 :] == pytest.approx(4, abs=0.3)


def test_land_comes_down_level_on_a_ledge_and_stands():
    run = scene_of("land")
    assert run.path[-1] == pytest.approx((13, 0, 1.5), abs=0.9)
    assert run.path[-1, 2] == pytest.approx(1.5, abs=0.03)
    sinking = run.velocity[:, 0, 2] < -0.5
    assert sinking.sum() > SECOND
    assert np.degrees(np.abs(run.take.tilt[1:, 0, 0][sinking])).max() < 3
    assert stands_still(run)


def test_glide_sinks_gently_and_steadily_to_the_ground():
    run = scene_of("glide")
    velocity = run.velocity[3 * SECOND : 5 * SECOND, 0]
    assert length(velocity[:, :2]) / -velocity[:, 2] == pytest.approx(7, abs=1)
    assert run.path[-1, 2] == pytest.approx(0, abs=0.03)
    assert stands_still(run)


def test_hop_leaves_the_ground_again_and_again():
    path = scene_of("hop").path
    aloft = path[:, 2] > 0.02
    assert (aloft[1:] & ~aloft[:-1]).sum() >= 4
    assert 0.05 < path[:, 2].max() < 0.3
    assert path[-1, 0] > 1
