"""A street goes about its day until a statue comes alive, and everyone runs for the exits."""

from typing import Any

from ..addon.models.palette import material
from .kit import building, plants, square, town
from .kit.company import Company
from .kit.filming import Shoot, frames
from .kit.layout import Layout

ENDS, NEAR, FAR = 19.0, -5.0, 6.0
ALLEY = (-8.0, -5.0)
STATUE, PLINTH_HEIGHT = (2.5, 2.2), 1.0
COMES_ALIVE = 310
HOUSES = (
    ((-24, -15), 3, "Sage", "Clay"),
    ((-15, ALLEY[0]), 2, "Ochre", "Pine"),
    ((ALLEY[1], 3), 3, "Plaster", "Clay"),
    ((3, 11), 2, "Clay", "Linen"),
    ((11, 24), 3, "Linen", "Pine"),
)


def build(scene: Any) -> None:
    shoot = Shoot(scene, seconds=24)
    shoot.daylight(towards=(0.5, 0.6, -0.75), sun=4.0, sky=0.8)
    shoot.camera(at=(0, -13, 5.0), looking_at=(0, 2, 1.4), lens=30)
    benches, plinth = _build_street(scene)
    company = Company(scene)
    statue = _raise_the_statue(company)
    exits = _fill_the_street(scene, company, benches, plinth)
    _start_a_panic(scene, statue, exits)
    scene.offbook.crowd_camera, scene.offbook.pre_roll = scene.camera, frames(2)


def _build_street(scene: Any) -> tuple[Any, Any]:
    """Returns the benches and the plinth."""
    ground, furniture = Layout(scene, "Street"), Layout(scene, "Furniture", role="OBSTACLE")
    ground.put(building.slab("Paving", "Paving", (-26, 26), (-12, FAR + 14)))
    for (left, right), storeys, paint, awning in HOUSES:
        furniture.put(town.house(right - left, storeys, paint, awning), ((left + right) / 2, FAR))
    furniture.put(town.house(14, 3, "Sage", "Ochre"), (-9, FAR + 9))
    plinth = furniture.put(town.plinth(1.2, PLINTH_HEIGHT), STATUE)
    furniture.put_each(square.street_lamp(), (-9.2, 5.0), (-3.8, 5.0), (8.0, 5.0))
    furniture.put_each(plants.tree(), (-13, 4.2), (12.5, 4.2))
    benches = Layout(scene, "Benches", role="OBSTACLE")
    benches.put_each(square.bench(), (-10.8, 5.2), (-2.2, 5.2), (6.3, 5.2), (9.7, 5.2))
    return benches.collection, plinth


def _raise_the_statue(company: Company) -> Any:
    """It is a hero, animated by hand: it holds the first pose of its roar until that begins."""
    statue = company.agent("Statue", (*STATUE, PLINTH_HEIGHT), -65, "RAPTOR").rig
    statue.offbook.role = "HERO"
    for slot in statue.children[0].material_slots:
        slot.link, slot.material = "OBJECT", material("Sage")
    animation = statue.animation_data
    clips = {track.name.lower(): track.strips[0].action for track in animation.nla_tracks}
    track, start = animation.nla_tracks.new(), COMES_ALIVE
    for name in ("roar", "look", "bite", "roar"):
        action = next(action for label, action in clips.items() if label.endswith(name))
        start = round(track.strips.new(name, start, action).frame_end) + 1
    return statue


def _fill_the_street(scene: Any, company: Company, benches: Any, plinth: Any) -> Any:
    doors = Layout(scene, "Exits")
    for name, x in (("West End", (-ENDS, 2 - ENDS)), ("East End", (ENDS - 2, ENDS))):
        town.area(doors, name, "PLACE", x, (NEAR, FAR - 1))
    town.area(doors, "Back Lane", "PLACE", (-3, 0), (FAR + 5.5, FAR + 8.5))
    people = town.area(Layout(scene, "People"), "People", "CROWD", (-ENDS, ENDS), (NEAR, FAR - 1.5))
    crowd = people.offbook
    crowd.count, crowd.accompanied = 110, 45
    crowd.chatting, crowd.phoning, crowd.sitting, crowd.seats = 13, 5, 7, benches
    crowd.entrances = crowd.exits = doors.collection

    tourists = crowd.groups.add()
    tourists.name, tourists.size, tourists.stay = "Tourists", 13, frames(8)
    tourists.origin, tourists.attraction = company.mark("Restaurant", (-9, 0)), plinth
    tourists.stops.add().target = company.mark("Park", (ENDS, 0))
    return doors.collection


def _start_a_panic(scene: Any, statue: Any, exits: Any) -> None:
    panic = scene.offbook.events.add()
    panic.name, panic.frame, panic.source = "Panic", COMES_ALIVE, statue
    for _ in range(3):
        panic.reactions.add()
    look, run, fear = panic.reactions
    look.kind, look.duration = "LOOK", 18
    run.kind, run.places, run.leaves = "GO_TO", exits, True
    fear.kind, fear.emotion = "FEEL", "FEAR"
