"""Writes each crowd's members as one object beside it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.camera import Shot
from ....core.nav.solids import Solids
from ....core.perform.carried import Carriage, own_motion
from ....core.perform.crowd.storing import Columns, doings_of
from ....core.perform.memo import digest_of
from ....core.sim.populating import crowd_rows
from ....core.sim.populating.mixing import shade_members
from ....core.world.arrays import Floats
from ....core.world.feelings import Feeling
from ....core.world.interactions import Sitting
from ....core.world.messages import Message
from ....core.world.packing import blocks
from ....core.world.take import COLUMNS, Take
from ....core.world.work import Work, share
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
from ...scene.crowds.props import handless, read_props
from ...scene.crowds.reading import CrowdSource
from ...scene.crowds.riders import read_riders
from ...scene.read import Reading
from .cut import Cut
from .dressing import Dresser
from .outfits import dress
from .planning import Members, plan
from .playback import playback_tree
from .tables import Job, fill_tables
from .tinting import is_up_to_date

CHUNK_POINTS = 1 << 20


class _Shared(NamedTuple):
    scene: Any
    take: Take
    own: Take
    carriage: Carriage
    solids: Callable[[], Solids]
    scale: float


class Crowds:
    """The director needs their objects and their sizes, and the rest is written after the cut."""

    def __init__(
        self,
        scene: Any,
        reading: Reading,
        take: Take,
        undo: Transaction,
        solids: Solids | None = None,
        is_as_baked: bool = False,
    ) -> None:
        """`solids` are the set's, if at hand. If all `is_as_baked`, only the cut may differ."""
        stage = reading.stage
        self._writers, self.objects = [], []
        self._scene = scene
        self._take = take = replace(take, seed=stage.seed)
        found = cache(lambda: solids or Solids(stage.scenery))
        own = own_motion(stage, take) if reading.crowds else take
        shared = _Shared(scene, take, own, Carriage(stage, take), found, reading.scale)
        for source, (crowd, rows) in zip(reading.crowds, crowd_rows(stage), strict=True):
            members = members_of(scene, source.obj)
            if crowd.kept is None:
                writer = _Writer(shared, source, rows, Store(source.obj.name, undo))
                members = writer.begin(members, is_as_baked)
                self._writers.append(writer)
            self.objects.append(members)
        self.messages = [message for writer in self._writers for message in writer.messages]

    def write(self, shots: Sequence[tuple[Shot, Any]]) -> Work[None]:
        """With the director's shots and their cameras, if there are any."""
        cut, writers = cache(partial(Cut, self._scene, self._take, shots)), self._writers
        for done, writer in enumerate(writers):
            yield from share(writer.write(cut), done / len(writers), (done + 1) / len(writers))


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
    """Those who never appear are left out."""

    def __init__(self, shared: _Shared, source: CrowdSource, rows: slice, store: Store) -> None:
        scene, take, own, carriage, solids, self._scale = shared
        self._scene, self._source, self._take, self._span = scene, source, take, rows
        self._store, self._scenery = store, carriage.stage.scenery
        crowd, self._models = source.crowd, take.model[rows]
        appears = np.ones(crowd.rows) if take.present is None else take.present[:, rows].any(axis=0)
        self._spawns = spawns = np.flatnonzero(appears)
        self._members: Members | None = None
        self.messages: list[Message] = []
        if len(spawns):
            props = read_props(scene, source.obj)
            riders = read_riders(scene, source.obj, source.actors, self._scale, self.messages)
            self.messages += handless(source.obj, riders or source.actors) if props else []
            dressed = dress(source, props, riders, self._models, spawns, take.seed)
            who = spawns, rows.start + spawns, self._measures("height"), dressed
            self._members = Members(crowd, take, own, *who, carriage, solids)
        self._inputs = self._digest()

    @property
    def _has_close_ups(self) -> bool:
        has_bones = any(actor.skeleton for actor in self._source.actors)
        return has_bones and bool(self._source.obj.offbook.close_ups)

    def begin(self, obj: Any, is_as_baked: bool) -> Any:
        """The object that shows the members, with a record that says who they are."""
        self._is_fresh = not (
            is_as_baked or (self._inputs and obj and _is_as_written(obj, self._inputs))
        )
        self._obj = obj or self._new_object()
        if RECORD in self._obj:
            self._store.undo.callback(self._obj.__setitem__, RECORD, self._obj[RECORD].to_dict())
        if self._is_fresh:
            self._obj[RECORD] = self._record()
        return self._obj

    def write(self, cut: Callable[[], Cut]) -> Work[None]:
        store, members, obj, area = self._store, self._members, self._obj, self._source.obj
        if members is None:
            _play(obj, None, store.undo)
            return

        shown = [np.zeros(0, dtype=int) for _ in blocks(self._take.clock.steps)]
        if self._has_close_ups:
            shown = cut().large_among(obj, self._span.start)
        planned = yield from plan(store, members, shown, area.offbook.close_ups)
        near = digest_of(planned.bent, planned.is_near)
        is_written = not self._is_fresh and obj[RECORD].get("near") == near
        if not (is_written or self._is_fresh):
            obj[RECORD] = self._record()
        obj[RECORD]["large"] = digest_of(shown) if self._has_close_ups else ""
        if is_written:
            return
        dresser = Dresser(store, bool(area.offbook.colour_variation), self._scale)
        job = Job(
            store, members, planned, dresser, obj[RECORD]["members"], self._tints(), self._scale
        )
        stored = yield from fill_tables(job, CHUNK_POINTS)
        firsts = list(map(str, stored.firsts))
        obj[RECORD] = obj[RECORD].to_dict() | {
            "near": near,
            "spools": dict(zip(firsts, stored.keys.tables, strict=True)),
            "indexes": dict(zip(firsts, stored.indexes, strict=True)),
            "doings": store.table(
                "Doings", position=doings_of(self._take, members.rows, members.dressed.places)
            ),
        }
        _play(obj, playback_tree(store, stored, self._take.clock), store.undo)

    def _record(self) -> dict[str, Any]:
        take, crowd = self._take, self._source.crowd
        record = {
            "inputs": self._inputs,
            "crowd": self._source.obj,
            "identity": crowd.character.identity,
            "rows": crowd.rows,
            "clock": vars(take.clock),
            "scale": self._scale,
            "tilts": bool(self._members and self._members.tilts),
            "purposes": "\n".join(take.purposes),
        }
        if self._members:
            dressed = self._members.dressed
            columns: Columns = {
                "id": self._spawns,
                "model": self._models[self._spawns],
                "look": np.array([each.body.look for each in dressed.outfits])[dressed.worn],
                "outfit": dressed.worn,
                **{name: self._measures(name) / self._scale for name in ("radius", "height")},
            }
            in_order = {name: each[dressed.order] for name, each in columns.items()}
            record["members"] = self._store.table("Members", **in_order)
        return record

    def _digest(self) -> str:
        """Of all that it is written from, but for the cut. Only built-in models can be known."""
        source, take, span = self._source, self._take, self._span
        settings = source.obj.offbook
        if settings.cast or settings.props or settings.use_riders:
            return ""
        rows, columns = range(span.start, span.stop), (getattr(take, name) for name in COLUMNS)
        own = [None if each is None else list(each[:, span]) for each in columns]
        listed: list[Sitting | Feeling] = [*take.sittings, *take.feelings]
        records = [(e.character - span.start, e[1:]) for e in listed if e.character in rows]
        cast = [(a.study and a.study.identity, a.body, a.scale) for a in source.actors]
        named = source.obj.name, settings.colour_variation, take.seed, self._scale, CHUNK_POINTS
        about = take.clock, take.purposes, self._models, take.gazes, take.sights, take.rides
        return digest_of(own, records, cast, named, about, source.crowd, self._scenery.triangles)

    def _new_object(self) -> Any:
        area, store = self._source.obj, self._store
        members = bpy.data.objects.new(_name_for(area), store.mesh("Stand"))
        store.undo.add(members, Kind.MEMBERS).offbook.role = "IGNORE"
        members.lock_location = members.lock_rotation = members.lock_scale = (True, True, True)
        _home_for(self._scene, area).objects.link(members)
        return members

    def _measures(self, name: str) -> Floats:
        crowd, spawns = self._source.crowd, self._spawns
        own = np.array([getattr(model, name) for model in crowd.models])
        return np.asarray(crowd.sizes(self._take.seed)[spawns] * own[self._models[spawns]])

    def _tints(self) -> Floats:
        take, crowd, spawns = self._take, self._source.crowd, self._spawns
        models, shades = self._models[spawns], np.zeros((len(spawns), 3))
        for model in np.unique(models):
            alike = spawns[models == model]
            rows = self._span.start + alike
            # Those who are there at the start have the first spawn numbers.
            starts = take.position[0, rows if take.present is None else rows[take.present[0, rows]]]
            shades[models == model] = shade_members(
                crowd, take.seed, crowd.identities[alike], starts
            )
        return np.asarray(self._source.obj.offbook.colour_variation * shades)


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
