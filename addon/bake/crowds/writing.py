"""Writes each crowd's members as one object beside it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ....core.perform.acting.as_clips import with_action_clips
from ....core.perform.chunks import Chunker, Columns
from ....core.perform.members import true_to_soles
from ....core.perform.memo import digest_of
from ....core.perform.pose_cache import Library, PoseCache
from ....core.sim.populating import crowd_rows
from ....core.sim.populating.mixing import shade_members
from ....core.world.arrays import Floats, Ints, Mask
from ....core.world.chance import draw
from ....core.world.clips import ClipSet
from ....core.world.feelings import Feeling
from ....core.world.interactions import Sitting
from ....core.world.stretches import as_slice
from ....core.world.take import COLUMNS, Take
from ....core.world.tracks import Locomotion
from ....core.world.work import Progress, Work
from ...baked.crowd_data import Store
from ...baked.crowds import (
    MODIFIER,
    RECORD,
    baked_crowds,
    hide_area,
    is_intact,
    members_of,
    modifier_of,
    played_data,
    remove_members,
)
from ...ownership import Kind, Transaction
from ...scene.crowds.actors import Actor
from ...scene.crowds.reading import CrowdSource
from ...scene.read import Reading
from .playback import TINT, Stored, playback_tree
from .posing import Look, posed_looks
from .snapshots import snapshot_points, take_snapshots
from .tinting import Tints, is_up_to_date

CHUNK_POINTS = 1 << 22


def write_crowds(scene: Any, reading: Reading, take: Take, undo: Transaction) -> Work[list[Any]]:
    """The objects that now show the scene's crowds."""
    written = []
    for source, (crowd, rows) in zip(reading.crowds, crowd_rows(reading.stage), strict=True):
        if crowd.kept is None:
            writer = _Writer(source, take, reading, rows.start, Store(source.obj.name, undo))
            written.append((yield from writer.write(scene)))
        else:
            written.append(members_of(scene, source.obj))
    return written


def finish_crowds(reading: Reading, written: list[Any], undo: Transaction) -> None:
    remove_members([each for each in baked_crowds(undo.scene) if each not in written], undo)
    for source, members in zip(reading.crowds, written, strict=True):
        undo.name(members, _name_for(source.obj))
        # The duplicate of a locked crowd keeps its members, under a new identity.
        members[RECORD]["identity"] = source.crowd.character.identity
        hide_area(source.obj)


def _is_as_written(members: Any, inputs: str) -> bool:
    """One whose nodes or points were edited is kept, and so never comes here."""
    modifier = modifier_of(members)
    if members[RECORD].get("inputs") != inputs or modifier is None or not is_intact(members):
        return False
    meshes = (each for each in played_data(members) if each.id_type == "MESH")
    materials = {material for mesh in meshes for material in mesh.materials}
    return None not in materials and all(map(is_up_to_date, materials))


def _name_for(area: Any) -> str:
    return f"{area.name} Members"


class _Writer:
    """Members are stored in order of look. Those who never appear are left out."""

    def __init__(
        self, source: CrowdSource, take: Take, reading: Reading, first_row: int, store: Store
    ) -> None:
        self._source, self._take, self._store, self._first_row = source, take, store, first_row
        self._seed, self._scale = reading.stage.seed, reading.scale
        rows = slice(first_row, first_row + source.crowd.rows)
        present = np.ones_like(take.heading, dtype=bool) if take.present is None else take.present
        self._starts_present = present[0, rows]
        self._models, wardrobe = take.model[rows], source.actors[0].wardrobe
        self._looks = wardrobe.deal(self._models) if wardrobe else self._models
        self._spawns = _by_actor(source, self._looks, np.flatnonzero(present[:, rows].any(axis=0)))
        self._sizes, self._identities = source.crowd.sizes(self._seed), source.crowd.identities
        self._tilts = source.crowd.character.locomotion != Locomotion.WALK and take.tilt is not None

    def write(self, scene: Any) -> Work[Any]:
        area, store, take = self._source.obj, self._store, self._take
        members, inputs = members_of(scene, area), self._inputs()
        if inputs and members and _is_as_written(members, inputs):
            return members
        record = {
            "inputs": inputs,
            "crowd": area,
            "identity": self._source.crowd.character.identity,
            "rows": self._source.crowd.rows,
            "clock": vars(take.clock),
            "scale": self._scale,
            "tilts": self._tilts,
            "purposes": "\n".join(take.purposes),
        }
        tree = None
        if self._spawns:
            stored = yield from self._stored()
            tree = playback_tree(store, stored, take.clock)
            chunks = {str(k * stored.chunk_steps): each for k, each in enumerate(stored.chunks)}
            record |= {"members": stored.members, "spools": chunks}
        members = members or self._new_members(scene)
        _play(members, tree, store.undo)
        if RECORD in members:
            store.undo.callback(members.__setitem__, RECORD, members[RECORD].to_dict())
        members[RECORD] = record
        return members

    def _inputs(self) -> str:
        """A digest of all that it is written from. Only a built-in cast's can be known."""
        source, take, first = self._source, self._take, self._first_row
        if source.obj.offbook.cast is not None:
            return ""
        rows = range(first, first + source.crowd.rows)
        columns = [getattr(take, name) for name in COLUMNS]
        own = [None if each is None else each[:, as_slice(rows)] for each in columns]
        listed: list[Sitting | Feeling] = [*take.sittings, *take.feelings]
        records = [(each.character - first, each[1:]) for each in listed if each.character in rows]
        cast = [
            (actor.study and actor.study.identity, actor.body, actor.scale)
            for actor in source.actors
        ]
        settings = source.obj.name, source.obj.offbook.colour_variation, self._seed, self._scale
        about = take.clock, take.purposes, self._models, self._looks, self._tilts, CHUNK_POINTS
        return digest_of(own, records, cast, settings, about, source.crowd)

    def _new_members(self, scene: Any) -> Any:
        area, store = self._source.obj, self._store
        members = bpy.data.objects.new(_name_for(area), store.mesh("Stand"))
        store.undo.add(members, Kind.MEMBERS).offbook.role = "IGNORE"
        members.lock_location = members.lock_rotation = members.lock_scale = (True, True, True)
        _home_for(scene, area).objects.link(members)
        return members

    def _stored(self) -> Work[Stored]:
        store, source = self._store, self._source
        clip_sets = yield from self._clip_sets()
        chunkers = {actor: self._chunker(actor, clip_sets[actor]) for actor in self._spawns}
        chunk_steps = max(CHUNK_POINTS // sum(map(len, self._spawns.values())) - 1, 1)
        chunks, seen = yield from self._chunks(list(chunkers.values()), chunk_steps)

        tints, holders, members, cycles = Tints(store), list[Any](), [], list[Columns]()
        for actor, chunker in chunkers.items():
            library, spawns = chunker.player.pose_cache.library(), self._spawns[actor]
            numbers, own = np.unique(self._looks[spawns], return_inverse=True)
            first_cycles = sum(len(each["first"]) for each in cycles) + own * len(library.poses)
            members.append(
                self._members(spawns) | {"reels": first_cycles, "holder": len(holders) + own}
            )
            meshes, points = yield from self._meshes(actor, numbers.tolist(), library)
            looks = []
            for (mesh, vertices), is_seen in zip(
                meshes, seen[numbers, : len(library.poses)], strict=True
            ):
                poses = library.poses * is_seen
                cycles.append({"first": np.cumsum(poses) - poses, "poses": poses})
                looks.append(Look(mesh, vertices, np.flatnonzero(is_seen.repeat(library.poses))))
                if source.obj.offbook.colour_variation:
                    tints.apply(mesh)
            holders += posed_looks(store, looks, points, library)
        tables = store.table("Members", **_joined(members)), store.table("Reels", **_joined(cycles))
        return Stored(*tables, holders, chunks, chunk_steps, self._tilts)

    def _meshes(
        self, actor: Actor, looks: list[int], library: Library
    ) -> Work[tuple[list[tuple[Any, Ints]], Floats]]:
        """Each look's mesh with the vertices that it has of the snapshots, and those."""
        store, wardrobe = self._store, self._source.actors[0].wardrobe
        if wardrobe is None:
            mesh, points = yield from take_snapshots(store, actor, library.snapshots)
            return [(mesh, np.arange(len(mesh.vertices)))], points
        points = yield from snapshot_points(store, actor, library.snapshots)
        meshes = [store.mesh("Model") for _ in looks]
        with store.undo.adding():
            vertices = list(map(wardrobe.dress, meshes, looks))
        return list(zip(meshes, vertices, strict=True)), points

    def _clip_sets(self) -> Work[dict[Actor, ClipSet]]:
        """Those that share their clips are measured once."""
        trued: dict[ClipSet, ClipSet] = {}
        walks = Locomotion.WALK in self._source.crowd.character.locomotion
        for actor in self._spawns:
            own = actor.clip_set
            if walks and own.walk_speed and own not in trued:
                points = yield from snapshot_points(self._store, actor, PoseCache(own).walk())
                trued[own] = true_to_soles(own, points)
        return {actor: trued.get(actor.clip_set, actor.clip_set) for actor in self._spawns}

    def _chunker(self, actor: Actor, clip_set: ClipSet) -> Chunker:
        spawns, crowd = self._spawns[actor], self._source.crowd
        character = replace(
            crowd.character, clip_set=with_action_clips(clip_set, self._take.purposes)
        )
        chance = draw(self._seed, self._identities[spawns], "phase", 2)
        return Chunker(self._take, self._first_row + spawns, character, self._sizes[spawns], chance)

    def _members(self, spawns: Ints) -> Columns:
        crowd, models = self._source.crowd, self._models[spawns]
        sizes, shades = self._sizes[spawns] / self._scale, np.zeros((len(spawns), 3))
        for model in np.unique(models):
            places = np.flatnonzero(models == model)
            places = places[np.argsort(spawns[places])]
            alike = spawns[places]
            # Those who are there at the start have the first spawn numbers.
            starts = self._take.position[0, self._first_row + alike[self._starts_present[alike]]]
            shades[places] = shade_members(crowd, self._seed, self._identities[alike], starts)
        return {
            "id": spawns,  # by which a renderer follows an instance, to blur it
            "model": models,
            "look": self._looks[spawns],
            "size": sizes,
            "radius": sizes * np.array([model.radius for model in crowd.models])[models],
            "height": sizes * np.array([model.height for model in crowd.models])[models],
            TINT: self._source.obj.offbook.colour_variation * shades,
        }

    def _chunks(self, chunkers: list[Chunker], chunk_steps: int) -> Work[tuple[list[Any], Mask]]:
        """With whether each look is seen in each cycle."""
        chunks, steps = [], self._take.clock.steps
        looks = self._looks[np.concatenate(list(self._spawns.values()))]
        most = max(each.player.pose_cache.most_cycles for each in chunkers)
        seen = np.zeros((looks.max() + 1, most + 1), dtype=bool)  # the absent mark the last
        held: list[Columns] = []
        for step, parts in enumerate(zip(*(each.steps() for each in chunkers), strict=True)):
            yield Progress("Writing the crowd", step / steps)
            held.append(_joined(parts))
            seen[looks, held[-1]["reel"]] = True
            if len(held) > chunk_steps or step == steps - 1:
                whole = _joined(held)
                whole["position"] /= self._scale
                if not whole["doing"].any():
                    del whole["doing"]
                chunks.append(self._store.table("Spool", **whole))
                held = held[-1:]
        return chunks, seen


def _by_actor(source: CrowdSource, looks: Ints, spawns: Ints) -> dict[Actor, Ints]:
    """The spawn numbers of those who are posed from each actor's snapshots."""
    if (wardrobe := source.actors[0].wardrobe) and len(spawns):
        return {wardrobe.whole: spawns[np.argsort(looks[spawns], kind="stable")]}
    models = looks[spawns]
    return {source.actors[model]: spawns[models == model] for model in np.unique(models).tolist()}


def _joined(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([each[name] for each in parts]) for name in parts[0]}


def _play(members: Any, tree: Any, undo: Transaction) -> None:
    undo.amend(members)
    modifier = modifier_of(members)
    if modifier is None:
        modifier = members.modifiers.new(MODIFIER, "NODES")
        undo.callback(members.modifiers.remove, modifier)
        members.modifiers.move(len(members.modifiers) - 1, 0)
    undo.change(modifier, "node_group", tree)


def _home_for(scene: Any, area: Any) -> Any:
    """Beside the crowd, unless that would hide them."""
    homes = area.users_collection
    usable = {scene.collection, *scene.collection.children_recursive}
    local = [
        each for each in homes if each in usable and not (each.library or each.override_library)
    ]
    return next((each for each in local if not each.hide_render), scene.collection)
