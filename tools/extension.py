"""Builds the extension's zip with Blender's own builder, and validates it. Needs `bpy`."""

import argparse
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import bpy

ROOT = Path(__file__).resolve().parents[1]


def blender_extension(*arguments: object) -> None:
    """What `blender --command extension` runs."""
    scripts = Path(bpy.utils.resource_path("LOCAL")) / "scripts"
    tool = scripts / "addons_core" / "bl_pkg" / "cli" / "blender_ext.py"
    subprocess.run([sys.executable, tool, *map(str, arguments)], check=True)


def fetch_wheel(wheel: Path) -> None:
    name, version = wheel.name.split("-")[:2]
    download = ["download", "--quiet", "--no-deps", "--only-binary", ":all:"]
    download += ["--platform", "any", "--dest"]  # the pure wheel, where there are compiled ones too
    wheel.parent.mkdir(exist_ok=True)
    # Another build may be under way, and must not find half a wheel.
    with tempfile.TemporaryDirectory(prefix=".", dir=wheel.parent) as folder:
        command = [sys.executable, "-m", "pip", *download, folder, f"{name}=={version}"]
        subprocess.run(command, check=True)
        Path(folder, wheel.name).replace(wheel)


def build(folder: Path) -> Path:
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text("utf-8"))
    archive = folder / f"{manifest['id']}-{manifest['version']}.zip"
    for wheel in manifest["wheels"]:
        if not (ROOT / wheel).exists():
            fetch_wheel(ROOT / wheel)
    folder.mkdir(parents=True, exist_ok=True)
    blender_extension("build", "--source-dir", ROOT, "--output-filepath", archive)
    blender_extension("validate", archive)
    return archive


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist")
    print(f"Extension: {build(parser.parse_args().folder)}")
