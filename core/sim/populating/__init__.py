"""Gives crowds' members their bodies and their places before the first step."""

from collections.abc import Iterator

import numpy as np

from ...minds.goals.kinds import PATROL, kind_of
from ...motion.bodies import Bodies, Control
from ...nav.profile import Profile
from ...nav.router import Router
from ...nav.surface import Surface
from ...navigation.driving.lining_up import line_up
from ...orders.verb import Gaze
from ...world.arrays import Floats, Ints, angle_of
from ...world.chance import draw
from ...world.clock import STEP
from ...world.groups import Pattern
from ...world.messages import Level, Message
from ...world.stage import Crowd, Stage
from ...world.work import Work
from .forming import form_up
from .grouping import arrange
from .mixing import cast_members
from .room import Room
from .scattering import scatter
from .seating import places_of
from .sizes import share_sizes


def crowd_rows(stage: Stage) -> Iterator[tuple[Crowd, slice]]:
    first = len(stage.characters)
    for crowd in stage.crowds:
        yield crowd, slice(first, first + crowd.rows)
        first += crowd.rows


SOUNDED = 500  # seats, at most, to learn whether an audience has a floor


def populate(stage: Stage, bodies: Bodies, router: Router) -> Work[list[Message]]:
    """Spare rows, and those for whom there is no room, get bodies but stay absent."""
    replay_locked(stage, bodies, 0)
    messages, surface = [], router.surface
    for crowd, span in crowd_rows(stage):
        rows = np.arange(span.start, span.stop)
        if crowd.kept is not None:
            _embody(stage, crowd, bodies, rows, crowd.kept.model, surface, None)
            continue
        if crowd.plan.audience and crowd.plan.audience.starts_seated:
            _seat(stage, crowd, bodies, rows, surface)
            continue
        if crowd.character.chassis:
            messages += _park(stage, crowd, bodies, rows, surface)
            continue
        wanted, facing = crowd.rows - crowd.spare, None
        if wanted and crowd.plan.formation.pattern != Pattern.NONE:
            room, places, facing = yield from form_up(stage, crowd, bodies, router)
        else:
            room = Room(stage, crowd, surface)
            places = yield from scatter(room, wanted, bodies)
            places = arrange(stage, crowd, room, places, bodies, surface)
        models = cast_members(crowd, stage.seed, places)
        _embody(stage, crowd, bodies, rows, models, surface, room.plane)
        bodies.aloft[rows] = room.is_aloft
        bodies.position[rows] = places[0] if len(places) else crowd.character.position
        placed = rows[: len(places)]
        bodies.position[placed], bodies.present[placed] = places, True
        bodies.heading[rows] = _headings(stage, crowd, bodies.position[rows], facing)
        if len(places) < wanted:
            messages.append(_too_few(stage, crowd, len(places), room))
    share_sizes(bodies, surface)
    return messages


def replay_locked(stage: Stage, bodies: Bodies, step: int) -> None:
    """Put the members of locked crowds where their last bake has them."""
    for crowd, span in crowd_rows(stage):
        if (kept := crowd.kept) is not None:
            last = len(kept.position) - 1  # a preview runs on past it
            now = min(step, last)
            velocity = (kept.position[min(step + 1, last)] - kept.position[now])[:, :2] / STEP
            rows = np.arange(span.start, span.stop)
            bodies.take_control(rows, Control.TRACK)
            bodies.impose(
                rows, position=kept.position[now], heading=kept.heading[now], velocity=velocity
            )
            bodies.impose(rows, present=True if kept.present is None else kept.present[now])
            bodies.impose(rows, aloft=False if kept.aloft is None else kept.aloft[now])


def _seat(stage: Stage, crowd: Crowd, bodies: Bodies, rows: Ints, surface: Surface) -> None:
    """It needs no walkable surface, and no route to any seat."""
    seats = crowd.plan.seats
    assert seats is not None
    some = places_of(crowd, surface, every=len(seats) // SOUNDED + 1)
    plane = None if some.has_a_floor.any() else round(float(some.feet[:, 2].min()), 3)
    hips = seats.hips[: len(rows)]
    _embody(stage, crowd, bodies, rows, cast_members(crowd, stage.seed, hips), surface, plane)
    bodies.position[rows], bodies.present[rows] = hips, True


def _park(
    stage: Stage, crowd: Crowd, bodies: Bodies, rows: Ints, surface: Surface
) -> list[Message]:
    places, headings = line_up(stage, crowd, bodies)
    _embody(stage, crowd, bodies, rows, cast_members(crowd, stage.seed, places), surface, None)
    bodies.position[rows], placed = crowd.character.position, rows[: len(places)]
    bodies.impose(placed, position=places, heading=headings, present=True)
    if len(places) == crowd.rows - crowd.spare:
        return []
    name = crowd.character.name
    text = (
        f'"{name}" has room on the lanes for only {len(places)} of its vehicles. Have its area '
        "cover more of them, or lower its Count."
    )
    return [Message(Level.WARNING, text, name, stage.clock.first_frame)]


def _embody(
    stage: Stage,
    crowd: Crowd,
    bodies: Bodies,
    rows: Ints,
    models: Ints,
    surface: Surface,
    plane: float | None,
) -> None:
    own, sizes, paces = crowd.character, crowd.sizes(stage.seed), crowd.paces(stage.seed)
    largest = 1 + crowd.size_variation
    bodies.model[rows] = models
    for number, model in enumerate(crowd.models):
        chosen = models == number
        these = rows[chosen]
        bodies.radius[these] = crowd.radius or model.radius * sizes[chosen]
        bodies.height[these] = crowd.height or model.height * sizes[chosen]
        if model.clip_set:
            bodies.is_person[these] = model.clip_set.is_person
        bodies.speed[these] = model.speed * paces[chosen]
        bodies.top_speed[these] = max(model.top_speed, model.speed) * paces[chosen]
        # Those of one model share their routes, so each is planned for the largest.
        radius, height = crowd.radius or model.radius * largest, model.height * largest
        profile = Profile.of(radius, crowd.height or height, own.step_height, own.max_slope, plane)
        bodies.profile[these] = surface.number_of(profile)
        bodies.route_radius[these] = profile.route_radius(radius)


def _headings(stage: Stage, crowd: Crowd, places: Floats, facing: float | None) -> Floats:
    """`facing` is a formation's."""
    if facing is not None:
        is_a_guard = crowd.plan.formation.pattern == Pattern.CIRCLE and not crowd.character.goals
        return (
            angle_of(places - places.mean(axis=0)) if is_a_guard else np.full(len(places), facing)
        )
    first = next(iter(crowd.character.goals), None)
    verb = first and first.start is None and kind_of(first) is not PATROL and kind_of(first).verb
    if first and verb and verb.gaze in (Gaze.WHEN_NEAR, Gaze.ALWAYS) and first.targets:
        return angle_of(stage.targets[first.targets[0]].position - places)
    return 2 * np.pi * draw(stage.seed, crowd.identities, "heading")[:, 0]


def _too_few(stage: Stage, crowd: Crowd, placed: int, room: Room) -> Message:
    name, shape = crowd.character.name, "volume" if room.is_aloft else "area"
    is_formed = crowd.plan.formation.pattern != Pattern.NONE
    remedy = "Close up its Formation" if is_formed else f"Enlarge its {shape}"
    text = (
        f'"{name}" has room for only {placed} of its {crowd.rows - crowd.spare} members, so '
        f"{placed} were placed. {remedy}, move it clear of scenery, or lower its Count."
    )
    return Message(Level.WARNING, text, name, stage.clock.first_frame)
