"""Match day: the stands follow the ball, a wave goes round, one end cheers, and all file out."""

from typing import Any

from ..addon.models.model import Model, about
from .kit import stands, town, wilds
from .kit.events import add_event
from .kit.filming import Shoot, frames
from .kit.layout import Layout

ROWS, ABREAST = 5, 10
PITCH = (22.0, 14.0)  # from stand to stand, less the way round
WAY_ROUND, BALL = 2.5, 0.14
HOME, AWAY = (0.55, 0.02, 0.02), (0.03, 0.12, 0.6)
KICKS = {0: (0, 0), 2: (-6, 4), 4: (5, -4), 6.5: (-3, -2), 9: (4, 4), 10: (7, 0), 10.6: (11.3, 0.5)}
"""Where the ball is at each second."""


def build(scene: Any) -> None:
    shoot = Shoot(scene, seconds=26)
    shoot.daylight(towards=(0.3, 0.5, -0.8), sun=3.5, sky=0.9)
    shoot.camera(at=(6, -2, 4.5), looking_at=(2, 10, 1.0), lens=32)
    ground, seats, marks = (Layout(scene, name) for name in ("Ground", "Seats", "Marks"))
    _build_ground(ground, seats)
    exits = Layout(scene, "Exits")
    for x in about(PITCH[0] + 4 * WAY_ROUND):
        for y in about(PITCH[1] + 4 * WAY_ROUND):
            town.area(exits, "Exit", "PLACE", about(3, x), about(3, y))

    fans = town.area(marks, "Fans", "CROWD", about(2), about(2)).offbook
    fans.audience, fans.seats, fans.empty_seats = "OBJECTS", seats.collection, 12
    fans.watches, fans.team_share = _ball(marks), 70
    for name, colour, across in (("Home", HOME, (-20, 3)), ("Away", AWAY, (3, 20))):
        section = fans.groups.add()
        section.name, section.use_team_colour, section.team_colour = name, True, colour
        section.area = town.area(marks, f"{name} End", "IGNORE", across, about(32))

    add_event(scene, "Kick-off", frames(0.3), frames(2.2)).then("PLAY", clip="clap")
    add_event(scene, "Wave", frames(3)).then("WAVE")
    add_event(scene, "Goal", frames(10.6), frames(5), "Home").then("STAND").then(
        "PLAY", clip="cheer"
    )
    add_event(scene, "Conceded", frames(10.6), frames(4), "Away").then("PLAY", clip="cover face")
    add_event(scene, "Full Time", frames(16)).then("GO_TO", places=exits.collection, leaves=True)


def _build_ground(ground: Layout, seats: Layout) -> None:
    ground.put(wilds.ground("Pitch", "Lawn", about(PITCH[0] + 18), about(PITCH[1] + 18)))
    x, y = (side / 2 + WAY_ROUND for side in PITCH)
    for at, turn, blocks in (((0, y), 0, 3), ((-x, 0), 90, 2), ((x, 0), -90, 2)):
        ground.put(stands.terraces(ROWS, blocks, ABREAST), at, turn)
        seats.put(stands.seats(ROWS, blocks, ABREAST, "Pine"), at, turn)
    goal = Model("Goalposts")
    goal.rod("Ivory", [(0, -2, 0), (0, -2, 2), (0, 2, 2), (0, 2, 0)], 0.05)
    ground.put_each(goal.mesh(), *((side, 0) for side in about(PITCH[0] - 1)))


def _ball(marks: Layout) -> Any:
    model = Model("Ball")
    model.ball("Ivory", (0, 0, BALL), BALL)
    ball = marks.put(model.mesh())
    ball.offbook.role = "IGNORE"
    for seconds, at in KICKS.items():
        ball.location = (*at, 0)
        ball.keyframe_insert("location", frame=1 + frames(seconds))
    return ball
