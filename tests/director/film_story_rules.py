"""The checker's rules for whether a film tells its story. They use none of the director's code."""

from itertools import product

import numpy as np
from bpy_extras.object_utils import world_to_camera_view
from film_watching import Members, Rays, bodies_in
from mathutils import Vector

from offbook.addon.baked.crowds import baked_crowds, whole_take

CLOSE = {"EXTREME_CLOSE_UP", "CLOSE_UP", "MEDIUM_CLOSE_UP"}
HANDLED = {"picked up": 0, "put down": 0, "gave": 0, "poured": 1.2}
"""Seconds before its event at which each deed is at its height."""
UP = Vector((0, 0, 1))
ALL_ROUND = [Vector((np.cos(a), np.sin(a), 0)) for a in np.linspace(0, 2 * np.pi, 12, False)]
GRID = list(product((-0.9, -0.45, 0, 0.45, 0.9), (-0.9, -0.3, 0.3, 0.9)))
HEADS_TALL = 7.5


def middles(film):
    """Each shot that is of a character, with its middle frame and its subject there."""
    for shot in film.shots:
        frames = [(frame, subject) for frame, subject in film.of(shot) if subject]
        if frames:
            yield shot, *frames[len(frames) // 2]


def rays_on(film, number):
    film.scene.frame_set(number)
    return Rays(film.scene, bodies_in(film.scene))


def is_in_frame(film, point):
    x, y, depth = world_to_camera_view(film.scene, film.scene.camera, Vector(point))
    return depth > 0 and 0 <= x <= 1 and 0 <= y <= 1


def things_acted_on(film, verdict):
    shown = []
    for event in film.take.events if film.take else ():
        thing = film.scene.objects.get(event.target)
        number = round(film.take.clock.frame(event.seconds - HANDLED.get(event.kind, 0)))
        shot = film.shot_on(number)
        if event.kind not in HANDLED or not (thing and shot):
            continue
        if shot.subject in (film.name(event.character), thing.name):
            film.scene.frame_set(number)
            centre = sum(map(Vector, thing.bound_box), Vector()) / 8
            shown.append(is_in_frame(film, thing.matrix_world @ centre))
    verdict.at_least("things acted on in frame", shown, 0.9)


def subjects_can_be_read(film, verdict):
    render = film.scene.render
    for shot, frame, _ in middles(film):
        named = (film.scene.objects.get(name) for name in (shot.subject, shot.other))
        named = [obj for obj in named if obj and obj.name in frame.people]
        is_of_many = not named or sum(each.in_frame for each in frame.people.values()) >= 4
        if shot.placement == "ESTABLISHING" or is_of_many:
            continue
        side = frame.slope * min(render.resolution_x / render.resolution_y, 1)
        seen = [frame.people[obj.name] for obj in named]
        fills = max(each.span / (side * (each.head - frame.position).length) for each in seen)
        if fills < 0.1:
            verdict.failures.append(f"frame {shot.first}: the subject fills {fills:.0%}")


def faces_are_whole(film, verdict):
    render = film.scene.render
    aspect = render.resolution_x / render.resolution_y

    def is_sliced(frame, each):
        x, y, depth = each.eyes_on_screen
        head = each.height / HEADS_TALL / (max(depth, 1e-3) * frame.slope)
        past = max((abs(x - 0.5) - 0.5) * aspect, abs(y - 0.5) - 0.5)
        faces_us = each.gaze.dot(frame.position - each.eyes) > 0
        return depth > 0 and head > 0.1 and abs(past) < 0.3 * head and faces_us and not each.hidden

    for shot in film.shots:
        seer = shot.other if shot.placement == "POINT_OF_VIEW" else None
        others = [
            [is_sliced(frame, e) for n, e in frame.people.items() if n not in (shot.subject, seer)]
            for frame, _ in film.of(shot)
        ]
        if others and np.mean(list(map(any, others))) > 0.5:
            verdict.failures.append(f"frame {shot.first}: the edge slices a face")


def the_set_has_no_end(film, verdict):
    render = film.scene.render
    for shot, frame, subject in middles(film):
        rays, up = rays_on(film, frame.number), frame.right.cross(frame.forward)
        if not rays.meets_set(subject.head, subject.head - 30 * UP):
            continue
        low, high = (
            sum(rays.meets_set(eye, eye + 15 * way) for way in ALL_ROUND)
            for eye in (subject.feet + 1.9 * UP, subject.feet + 4.5 * UP)
        )
        is_walled = low > 7 and not high and subject.height < 2.5
        is_walled &= not rays.is_roofed(subject.head)
        right = frame.right * render.resolution_x / render.resolution_y
        ways = [(frame.forward + (x * right + y * up) * frame.slope / 2) for x, y in GRID]
        void = [
            (is_walled or way.normalized().z < -np.sin(np.radians(10)))
            and not rays.meets_set(frame.position, frame.position + 80 * way.normalized())
            for way in ways
        ]
        if np.mean(void) > 0.1:
            verdict.failures.append(f"frame {shot.first}: the end of the set shows")


def close_shots_are_level_and_long(film, verdict):
    long_enough = []
    for shot, frame, subject in middles(film):
        if shot.size not in CLOSE:
            continue
        back, lens = frame.position - subject.eyes, shot.camera.data.lens
        if (angle := np.degrees(np.arcsin(abs(back.normalized().z)))) > 15:
            verdict.failures.append(f"frame {shot.first}: {angle:.0f} degrees off the eyeline")
        wanted = min(50, film.scene.offbook.longest_lens)
        if lens < wanted:
            further = frame.position + back * (wanted / lens - 1) + 0.3 * back.normalized()
            hits = rays_on(film, frame.number).hits(frame.position, further)
            long_enough.append(any(True for _ in hits))
        else:
            long_enough.append(True)
    verdict.at_least("close shots on 50 mm, or with no room", long_enough, 0.8)


def the_crowd_is_seen(film, verdict):
    if not baked_crowds(film.scene):
        return
    members, shown, since = Members(film.scene, whole_take(film.scene)), [], film.scene.frame_start
    for shot, frame, subject in middles(film):
        feet, _, present = members.at(frame.number)
        chests = (feet + np.outer(0.7 * members.height, UP))[present]
        near = chests[np.linalg.norm(chests - subject.head, axis=1) < 10 * subject.height]
        if len(near) >= 3:
            film.scene.frame_set(frame.number)
            shown.append(any(is_in_frame(film, each) for each in near))
        if len(near) < 3 or shown[-1]:
            since = shot.last
        elif shot.last - since > 10 * film.fps:
            verdict.failures.append(f"frame {shot.first}: the crowd has not been seen for 10 s")
    verdict.at_least("shots that show the crowd", shown, 0.5)


def sides_are_kept(film, verdict):
    """Two who have talked, and are still on their marks, are seen from the same side."""
    talkers, last = {frozenset(line[:2]) for line in film.lines}, {}
    for shot, frame, _ in middles(film):
        pair = frozenset((shot.subject, shot.other))
        if pair not in talkers or not pair <= frame.people.keys():
            continue
        one, other = (frame.people[name].feet.xy for name in sorted(pair))
        side = (other - one).normalized().cross((frame.position.xy - one).normalized())
        if abs(side) < 0.15:
            continue
        was, *marks = last.get(pair, (side, one, other))
        if was * side < 0 and max((one - marks[0]).length, (other - marks[1]).length) < 0.4:
            verdict.failures.append(
                f"frame {shot.first}: {' and '.join(sorted(pair))} change sides"
            )
        last[pair] = side, one, other


def focus_follows(film, verdict):
    is_sharp = []
    for shot, frame, subject in middles(film):
        film.scene.frame_set(frame.number)
        depth, focus = subject.eyes_on_screen.z, shot.camera.data.dof.focus_distance
        is_sharp.append(abs(focus - depth) < 0.05 * depth + 0.1 * subject.height)
    verdict.at_least("subject in focus", is_sharp, 0.9)


STORY_RULES = (
    things_acted_on,
    subjects_can_be_read,
    faces_are_whole,
    the_set_has_no_end,
    close_shots_are_level_and_long,
    the_crowd_is_seen,
    sides_are_kept,
    focus_follows,
)
