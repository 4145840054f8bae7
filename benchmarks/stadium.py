"""Bakes 30 s of a stadium of 80,000, who follow the ball, clap, make a wave and stand to cheer."""

import argparse
from functools import partial

import bpy
import numpy as np
from _whole_bakes import baked, file_bytes, frame_cost, peak_gigabytes

from offbook.addon.baked.crowds import RECORD, baked_crowds
from offbook.addon.models.things import ball
from offbook.sample_scenes.kit import stands, town, wilds
from offbook.sample_scenes.kit.events import add_event
from offbook.sample_scenes.kit.filming import frames
from offbook.sample_scenes.kit.layout import Layout

STANDS, BLOCKS, ABREAST, SEATS = 8, 4, 25, 80_000
RADIUS, PLAY = 76.0, 40.0  # metres from the middle: to the stands, and as far as the ball goes
SECONDS, MOST_TIMES, MOST_GIGABYTES = 30, 2, 2


def build(seats: int, has_events: bool) -> None:
    scene, rows = bpy.context.scene, seats // (STANDS * BLOCKS * ABREAST)
    ground, seating, marks = (Layout(scene, name) for name in ("Ground", "Seats", "Marks"))
    ground.put(wilds.ground("Pitch", "Lawn", (-RADIUS, RADIUS), (-RADIUS, RADIUS)))
    terraces, chairs = (
        stands.terraces(rows, BLOCKS, ABREAST),
        stands.seats(rows, BLOCKS, ABREAST, "Pine"),
    )
    for turn in np.arange(STANDS) * 2 * np.pi / STANDS:
        at = -RADIUS * np.sin(turn), RADIUS * np.cos(turn)
        ground.put(terraces, at, np.degrees(turn))
        seating.put(chairs, at, np.degrees(turn))
    fans = town.area(marks, "Fans", "CROWD", (-1, 1), (-1, 1)).offbook
    fans.audience, fans.seats, fans.empty_seats = "OBJECTS", seating.collection, 0
    fans.watches = marks.put(ball("Ball", "Ivory", 0.11))
    fans.watches.offbook.role = "IGNORE"
    for second, place in enumerate(
        np.random.default_rng(0).uniform(-PLAY, PLAY, (SECONDS // 2, 2))
    ):
        fans.watches.location = *place, 0
        fans.watches.keyframe_insert("location", frame=1 + frames(2 * second))
    for name, colour, side in (("Home", (0.5, 0, 0), (-999, 0)), ("Away", (0, 0.1, 0.6), (0, 999))):
        section = fans.groups.add()
        section.name, section.use_team_colour, section.team_colour = name, True, colour
        section.area = town.area(marks, f"{name} End", "IGNORE", side, (-999, 999))
    if has_events:
        add_event(scene, "Kick-off", frames(1), frames(3)).then("PLAY", clip="clap")
        add_event(scene, "Wave", frames(6)).then("WAVE")
        add_event(scene, "Goal", frames(22), frames(5), "Home").then("STAND").then(
            "PLAY", clip="cheer"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seats", type=int, default=SEATS)
    parser.add_argument("--quiet", action="store_true", help="they only sit and watch")
    options, _ = parser.parse_known_args()
    cost = baked(partial(build, options.seats, not options.quiet), SECONDS)
    memory, members = peak_gigabytes(), baked_crowds(bpy.context.scene)[0][RECORD]["rows"]
    print(
        f"{members:,} spectators for {SECONDS} s bake in {cost:.1f} processor seconds and "
        f"{memory:.2f} GB. The targets are {MOST_TIMES * SECONDS} s and {MOST_GIGABYTES} GB."
    )
    frame, size = frame_cost(), file_bytes(compress=True) / 1e6
    print(f"A frame plays in {frame:.0f} ms. Compressed, the file has {size:.0f} MB.")


if __name__ == "__main__":
    main()
