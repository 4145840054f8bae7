"""Sorts members into companies, who share a model, a way of holding their arms, and so poses."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ....core.perform.acting.as_clips import with_action_clips
from ....core.perform.cadence import marching_phase
from ....core.perform.crowd.bending import Repertoire
from ....core.perform.crowd.cages import Cages, cages_of, glances, heads
from ....core.perform.crowd.carrying import Carrier, Hold
from ....core.perform.crowd.chunks import EXACT_IN_A_FLOAT
from ....core.perform.crowd.player import LAST_PHASE, true_to_soles
from ....core.perform.crowd.pose_cache import AT_REST, REST, RUNNING, WALKING, Library, PoseCache
from ....core.perform.crowd.skinning import Skin
from ....core.perform.crowd.troupe import Troupe
from ....core.world.arrays import Floats, Ints, length
from ....core.world.chance import draw
from ....core.world.clips import ClipSet
from ....core.world.messages import OffbookError
from ....core.world.stage import Crowd
from ....core.world.take import Take
from ....core.world.tracks import Locomotion
from ....core.world.work import Work
from ...baked.crowd_data import Store
from ...scene.crowds.actors import Actor
from .dressing import Dresser
from .outfits import Dressed
from .posing import Posing
from .snapshots import take_snapshots, tolerance_of

NO_LAST_PHASE = 1e9
OWN_GLANCE = np.radians(45)  # of a clip, the most that is taken back while it watches something
SAME_POSE = 0.1  # of its height: how near its joints must be to where its rig was measured


@dataclass(frozen=True, eq=False)
class Company:
    troupe: Troupe
    actor: Actor
    raised: frozenset[Hold]
    members: Ints
    """Their places in the crowd."""
    outfits: list[int]


class Poses(NamedTuple):
    """All that a company shows."""

    library: Library
    skin: Skin
    cages: Cages
    carrier: Carrier | None
    joints: Floats
    """By pose."""
    glances: Floats
    repertoire: Repertoire | None
    """If any of its members is followed closely."""


def companies_of(
    store: Store, crowd: Crowd, dressed: Dressed, take: Take, rows: Ints, spawns: Ints
) -> Work[list[Company]]:
    """The Take has the members' own motion."""
    alike: dict[tuple[Actor, frozenset[Hold]], list[int]] = {}
    for number, outfit in enumerate(dressed.outfits):
        alike.setdefault((outfit.actor, outfit.raised), []).append(number)
    sizes, beat = crowd.sizes(take.seed)[spawns], marching_phase(take, rows, crowd)
    chance = draw(take.seed, crowd.identities[spawns], "phase", 2)
    companies, trued = [], dict[ClipSet, ClipSet]()
    for (actor, raised), outfits in alike.items():
        own = actor.clip_set
        if Locomotion.WALK in crowd.character.locomotion and own.walk_speed and own not in trued:
            skin, walk = yield from take_snapshots(store, actor, PoseCache(own).walk())
            trued[own] = true_to_soles(own, skin.surfaces(walk))
        clip_set = with_action_clips(trued.get(own, own), take.purposes)
        character = replace(crowd.character, clip_set=clip_set)
        members = np.flatnonzero(np.isin(dressed.worn, outfits))
        troupe = Troupe(take, rows[members], character, sizes[members], chance[members], beat)
        companies.append(Company(troupe, actor, raised, members, outfits))
    return companies


def can_be_bent(store: Store, actor: Actor) -> Work[bool]:
    """Not if it has no legs that bend, or has been told to face another way than they do."""
    strides = actor.clip_set.strides
    if not (strides and len(strides.skeleton.legs) and actor.clip_set.walk_speed):
        return False
    skin, (rest,) = yield from take_snapshots(store, actor, [REST])
    gaps = length(skin.joints(rest.bones) - strides.joints[0, 0])
    return bool(gaps.max() < SAME_POSE * actor.body.height)


def poses_of(store: Store, company: Company, carries: bool) -> Work[Poses]:
    """Once its troupe has played to the end."""
    troupe, actor, skeleton = company.troupe, company.actor, company.actor.skeleton
    cache, gaits = troupe.player.pose_cache, None
    if len(troupe.traced):
        moods = np.arange(troupe.trace.mood.max() + 1)
        gaits = np.column_stack(
            [cache.number_of_loop(k, moods) for k in (AT_REST, WALKING, RUNNING)]
        )
    library, carrier = cache.library(), None
    skin, (rest, *posed) = yield from take_snapshots(store, actor, [REST, *library.snapshots])
    if carries and skeleton:
        carrier = Carrier(skin, skeleton, rest, company.raised)
        purposes = (each.purpose for each in library.snapshots)
        posed = list(map(carrier.holding, posed, purposes))
    cages = cages_of(skin, skeleton, posed, tolerance_of(actor))
    joints, repertoire = library.mixed(cages.joints), None
    if gaits is not None:
        stiff = carrier.arms if carrier else np.zeros(0, dtype=int)
        repertoire = Repertoire(troupe.clip_set, library, joints, gaits, stiff)
    aside = (glances(skin, skeleton, rest, posed)[library.terms] * library.weights).sum(axis=1)
    return Poses(library, skin, cages, carrier, joints, aside, repertoire)


def posing_of(
    store: Store, dresser: Dresser, dressed: Dressed, cast: dict[Company, Poses], turns_heads: bool
) -> Work[Posing]:
    """The companies' poses are numbered on from one another."""
    looks: dict[int, Any] = {}
    size = max(len(own.cages.traits) for own in cast.values())
    points, traits, corrections, mixes = list[Floats](), list[Floats](), list[Floats](), []
    for company, (library, skin, cages, carrier, joints, aside, _) in cast.items():
        for outfit in company.outfits:
            yield None
            mesh = yield from dresser.mesh(dressed.outfits[outfit], skin, cages, carrier)
            looks[outfit] = store.holder(mesh)
        starts = sum(map(len, points)), sum(map(len, corrections)), sum(map(len, traits))
        spare = size - len(cages.traits)
        points.append(np.pad(cages.points, ((0, 0), (0, spare), (0, 0))).reshape(-1, 3))
        traits.append(np.pad(cages.traits, ((0, spare), (0, 0))))
        corrections.append(cages.corrections.reshape(-1, 3))
        _check_size(
            company.actor, max(starts[0] + len(points[-1]), starts[1] + len(corrections[-1]))
        )
        about = heads(company.actor.skeleton, joints)
        mixes.append(
            {
                "position": starts[0] + library.terms * float(size),
                "corrections": starts[1] + library.terms * float(cages.corrections.shape[1]),
                "weights": library.weights,
                "rises": library.rises,
                "glance": aside.clip(-OWN_GLANCE, OWN_GLANCE),
                "about": np.column_stack([about, np.full(len(about), starts[2])]),
            }
        )
    is_corrected = any(own.cages.slots.any() for own in cast.values())
    return Posing(
        store,
        [looks[outfit] for outfit in sorted(looks)],
        store.table("Cages", position=np.concatenate(points)),
        store.table("Traits", position=np.concatenate(traits)),
        store.table("Corrections", position=np.concatenate(corrections)) if is_corrected else None,
        store.table(
            "Mixes", **{name: np.concatenate([m[name] for m in mixes]) for name in mixes[0]}
        ),
        size,
        max(own.skin.weights.shares.shape[1] for own in cast.values()),
        turns_heads,
    )


def cycle_rows(library: Library, first_pose: int) -> Floats:
    """As `Stored.cycles` has them, with the absent's first."""
    last = np.where(library.loops, NO_LAST_PHASE, LAST_PHASE)
    rows = np.column_stack([first_pose + library.first, library.poses, last])
    return np.vstack([(0, 0, LAST_PHASE), rows])


def _check_size(actor: Actor, points: int) -> None:
    if points > EXACT_IN_A_FLOAT:
        raise OffbookError(
            f'With "{actor.name}", the poses of this cast need {points:,} points, and a crowd can '
            f"hold {EXACT_IN_A_FLOAT:,}. Use fewer or lighter models, or apply their shape keys.",
            actor.name,
        )
