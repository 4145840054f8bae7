"""Writes each crowd's members as one object beside it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ....core.perform.chunks import Chunker, Columns
from ....core.perform.members import true_to_soles
from ....core.perform.pose_cache import PoseCache
from ....core.sim.populating import crowd_rows
from ....core.sim.populating.mixing import shade_members
from ....core.world.chance import draw
from ....core.world.clips import ClipSet
from ....core.world.take import Take
from ....core.world.tracks import Locomotion
from ....core.world.work import Progress, Work
from ...baked.crowd_data import Store
from ...baked.crowds import (
    MODIFIER,
    RECORD,
    baked_crowds,
    hide_area,
    members_of,
    modifier_of,
    remove_members,
)
from ...ownership import Kind, Transaction
from ...scene.crowds.reading import CrowdSource
from ...scene.read import Reading
from .playback import TINT, Stored, playback_tree
from .posing import posed_model
from .snapshots import take_snapshots
from .tinting import Tints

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


def _name_for(area: Any) -> str:
    return f"{area.name} Members"


class _Writer:
    """Members are stored in order of model. Those who never appear are left out."""

    def __init__(
        self, source: CrowdSource, take: Take, reading: Reading, first_row: int, store: Store
    ) -> None:
        self._source, self._take, self._store, self._first_row = source, take, store, first_row
        self._seed, self._scale = reading.stage.seed, reading.scale
        rows = slice(first_row, first_row + source.crowd.rows)
        present = np.ones_like(take.heading, dtype=bool) if take.present is None else take.present
        self._starts_present = present[0, rows]
        models = np.where(present[:, rows].any(axis=0), take.model[rows], -1)
        self._spawns = {
            model: np.flatnonzero(models == model)
            for model in np.unique(models[models >= 0]).tolist()
        }
        self._sizes, self._identities = source.crowd.sizes(self._seed), source.crowd.identities
        self._tilts = source.crowd.character.locomotion != Locomotion.WALK and take.tilt is not None

    def write(self, scene: Any) -> Work[Any]:
        area, store, take = self._source.obj, self._store, self._take
        record = {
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
        members = members_of(scene, area) or self._new_members(scene)
        _play(members, tree, store.undo)
        if RECORD in members:
            store.undo.callback(members.__setitem__, RECORD, members[RECORD].to_dict())
        members[RECORD] = record
        return members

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
        chunkers = {model: self._chunker(model, clip_sets[model]) for model in self._spawns}
        chunk_steps = max(CHUNK_POINTS // sum(map(len, self._spawns.values())) - 1, 1)
        chunks = yield from self._chunks(list(chunkers.values()), chunk_steps)

        tints, models, members, cycles = Tints(store), {}, [], list[Columns]()
        for model, chunker in chunkers.items():
            library = chunker.player.pose_cache.library()
            mesh, points = yield from take_snapshots(store, source.actors[model], library.snapshots)
            mesh.vertices.foreach_set("co", points[0].ravel())
            if source.obj.offbook.colour_variation:
                tints.apply(mesh)
            models[model] = posed_model(store, mesh, points, library)
            members.append(self._members(model, sum(len(each["first"]) for each in cycles)))
            cycles.append({"first": library.first, "poses": library.poses})
        tables = store.table("Members", **_joined(members)), store.table("Reels", **_joined(cycles))
        return Stored(*tables, models, chunks, chunk_steps, self._tilts)

    def _clip_sets(self) -> Work[dict[int, ClipSet]]:
        """By model. Those that share their clips are measured once."""
        trued: dict[ClipSet, ClipSet] = {}
        actors = {model: self._source.actors[model] for model in self._spawns}
        walks = Locomotion.WALK in self._source.crowd.character.locomotion
        for actor in actors.values():
            own = actor.clip_set
            if walks and own.walk_speed and own not in trued:
                _, points = yield from take_snapshots(self._store, actor, PoseCache(own).walk())
                trued[own] = true_to_soles(own, points)
        return {model: trued.get(each.clip_set, each.clip_set) for model, each in actors.items()}

    def _chunker(self, model: int, clip_set: ClipSet) -> Chunker:
        spawns, crowd = self._spawns[model], self._source.crowd
        character = replace(crowd.character, clip_set=clip_set)
        chance = draw(self._seed, self._identities[spawns], "phase", 2)
        return Chunker(self._take, self._first_row + spawns, character, self._sizes[spawns], chance)

    def _members(self, model: int, first_cycle: int) -> Columns:
        spawns, crowd = self._spawns[model], self._source.crowd
        sizes = self._sizes[spawns] / self._scale
        # Those who are there at the start have the first spawn numbers.
        starts = self._take.position[0, self._first_row + spawns[self._starts_present[spawns]]]
        shades = shade_members(crowd, self._seed, self._identities[spawns], starts)
        return {
            "id": spawns,  # by which a renderer follows an instance, to blur it
            "model": np.full(len(spawns), model),
            "reels": np.full(len(spawns), first_cycle),
            "size": sizes,
            "radius": sizes * crowd.models[model].radius,
            "height": sizes * crowd.models[model].height,
            TINT: self._source.obj.offbook.colour_variation * shades,
        }

    def _chunks(self, chunkers: list[Chunker], chunk_steps: int) -> Work[list[Any]]:
        chunks, steps = [], self._take.clock.steps
        held: list[Columns] = []
        for step, parts in enumerate(zip(*(each.steps() for each in chunkers), strict=True)):
            yield Progress("Writing the crowd", step / steps)
            held.append(_joined(parts))
            if len(held) > chunk_steps or step == steps - 1:
                whole = _joined(held)
                whole["position"] /= self._scale
                if not whole["doing"].any():
                    del whole["doing"]
                chunks.append(self._store.table("Spool", **whole))
                held = held[-1:]
        return chunks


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
