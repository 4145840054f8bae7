"""Times the import of a feature of 120 pages, which is made up here, or of the scripts named.

python benchmarks/scripts.py [SCRIPT...]
"""

import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy

import offbook
from offbook.addon.cast import build_character

PAGES, LINES_A_PAGE = 120, 55
CAST = ("Mia", "Tom", "Ana", "Ben", "Olga", "Raj", "Mrs. Grey", "Dr. Okafor", "Cop #1", "Waiter")
PLACES = ("INT. HOUSE - KITCHEN", "INT. OFFICE", "EXT. GARDEN", "INT. CAFE", "EXT. STREET")
THINGS = ("cup", "letter", "phone", "book", "key", "bottle", "newspaper", "thimble", "bag")
SPOTS = ("table", "window", "door", "sofa", "counter", "desk")
MANNERS = ("slowly", "at once", "without a word", "after a moment", "at last", "uneasily")
ACTIONS = (
    "{who} crosses to the {spot} {manner}, picks up the {thing} and hands it to {other}.",
    "{who} enters, carrying a {thing}. {other} looks up from the {spot} {manner}.",
    "A long silence. {who} sits down by the {spot}, and {manner} puts the {thing} away.",
    "Rain beats on the {spot}. {who} watches {other}, turning the {thing} over {manner}.",
)
WORDS = "I thought you knew that it was never going to be so simple as they told us last night"


def feature() -> str:
    """Hardly any two of its directions are the same, so each has to be parsed."""
    chance, lines = random.Random(0), list[str]()
    while len(lines) < PAGES * LINES_A_PAGE:
        lines += [f"{chance.choice(PLACES)} - DAY", ""]
        present = chance.sample(CAST, 3)
        for _ in range(chance.randint(4, 16)):
            who, other = chance.sample(present, 2)
            if chance.random() < 0.45:
                lists = {"thing": THINGS, "spot": SPOTS, "manner": MANNERS}
                words = {key: chance.choice(each) for key, each in lists.items()}
                lines += [chance.choice(ACTIONS).format(who=who, other=other, **words), ""]
            else:
                said = " ".join(chance.choices(WORDS.split(), k=chance.randint(3, 20)))
                lines += [who.upper(), f"{said.capitalize()}.", ""]
    return "\n".join(lines)


def measure(path: Path, own_cast: int = 0) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    for number, name in enumerate(CAST[:own_cast]):
        rig = build_character("HUMAN", bpy.context.scene.collection, number)
        rig.name, rig.offbook.role = name, "AGENT"
    start = time.process_time()
    bpy.ops.offbook.import_script(filepath=str(path))
    seconds, words = time.process_time() - start, len(path.read_text(errors="replace").split())
    print(
        f"{path.name}: {words:,} words, {len(bpy.data.scenes) - 1} scenes and {own_cast} "
        f"characters of the animator's, in {seconds:.1f} s"
    )


def main() -> None:
    offbook.register()
    for name in sys.argv[1:]:
        measure(Path(name))
    with TemporaryDirectory() as folder:
        for own_cast in () if sys.argv[1:] else (0, 4):
            path = Path(folder, f"feature {own_cast}.fountain")  # another name, or it is remembered
            path.write_text(feature())
            measure(path, own_cast)


if __name__ == "__main__":
    main()
