"""Makes the virtual environments in .venvs/, with nothing but the standard library to hand."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
VENVS = ROOT / ".venvs"
OLDEST_UV = (0, 8)


class Blender(NamedTuple):
    python: str
    numpy: str


BLENDERS = {
    "4.2": Blender("3.11", "numpy<2"),
    "4.5": Blender("3.11", "numpy<2"),
    "5.2": Blender("3.13", "numpy>=2"),
}
MAIN_BLENDER = "4.5"

# An editable install cannot give a folder another name, and Windows restricts symbolic links.
CHECKOUT_LOADER = '''"""Loads the checkout as the package `offbook`."""
import importlib.util
import sys

spec = importlib.util.spec_from_file_location("offbook", {path!r})
sys.modules["offbook"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["offbook"])
'''


def run(*command: object, cwd: Path = ROOT) -> None:
    subprocess.run([str(part) for part in command], cwd=cwd, check=True)


def program(venv: Path, name: str) -> Path:
    return venv / "Scripts" / f"{name}.exe" if os.name == "nt" else venv / "bin" / name


def with_blender(version: str = MAIN_BLENDER, group: str = "") -> Path:
    """A Python that has this Blender as `bpy`, and the checkout as `offbook`."""
    blender = BLENDERS[version]
    # pip downloads the wheels that the extension bundles, which uv cannot do.
    requirements = [
        f"bpy=={version}.*",
        blender.numpy,
        "pip",
        *(["--group", group] if group else []),
    ]
    python = program(_environment(version, blender.python, requirements), "python")
    packages = _output(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
    _add_checkout(Path(packages))
    return python


def with_windows_blender(version: str = MAIN_BLENDER) -> list[object]:
    """The same for Windows: the command that runs its Python under Wine."""
    if missing := [tool for tool in ("wine", "micromamba") if not shutil.which(tool)]:
        sys.exit(f"Install {' and '.join(missing)} first.")
    blender, folder = BLENDERS[version], VENVS / f"windows-{version}"
    python, packages = folder / "python.exe", folder / "Lib" / "site-packages"
    if not python.exists():
        print(f"Installing {folder.relative_to(ROOT)}", flush=True)
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", folder]
        channel = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
        run(*create, *channel, f"python={blender.python}", "ucrt")
    install = [uv(), "pip", "install", "--quiet", "--python", with_blender(version)]
    install += ["--python-platform", "windows", "--target", packages]
    run(*install, "--requirements", "pyproject.toml", f"bpy=={version}.*", blender.numpy)
    _add_checkout(packages)
    # Wine's own C runtime lacks functions that NumPy calls.
    settings = [f"WINEPREFIX={VENVS / 'wine'}", "WINEDLLOVERRIDES=ucrtbase=n,b", "WINEDEBUG=-all"]
    return ["env", *settings, "wine", python]


def _add_checkout(packages: Path) -> None:
    loader = CHECKOUT_LOADER.format(path=str(ROOT / "__init__.py"))
    (packages / "offbook.py").write_text(loader, encoding="utf-8")


def with_linters() -> Path:
    """An environment apart, since Blender's stubs take the name `bpy`."""
    return _environment("lint", BLENDERS[MAIN_BLENDER].python, ["--group", "lint"])


@functools.cache
def uv() -> Path:
    """The uv on the PATH if it is recent, or else one of our own."""
    found = shutil.which("uv")
    if found and _uv_version(found) >= OLDEST_UV:
        return Path(found)
    venv = VENVS / "uv"
    if not program(venv, "uv").exists():
        print("Installing uv", flush=True)
        run(sys.executable, "-m", "venv", venv)
        run(program(venv, "python"), "-m", "pip", "install", "--quiet", "uv")
    return program(venv, "uv")


def _uv_version(path: str) -> tuple[int, ...]:
    words = _output(path, "--version").split()
    return tuple(int(part) for part in words[1].split(".")[:2]) if words else ()


def _environment(name: str, python_version: str, requirements: list[str]) -> Path:
    venv = VENVS / name
    python = program(venv, "python")
    if not python.exists():
        print(f"Installing {venv.relative_to(ROOT)}", flush=True)
        base = _find_python(python_version)
        run(uv(), "venv", "--quiet", "--clear", "--no-project", "--python", base, venv)
    install = [uv(), "pip", "install", "--quiet", "--python", python]
    run(*install, "--requirements", "pyproject.toml", *requirements)
    return venv


def _find_python(version: str) -> str:
    """uv finds or downloads a Python by its version, but overlooks pyenv's inactive ones.

    The system's comes first, since pyenv builds with no optimisation, and is a fifth slower.
    """
    if system := shutil.which(f"python{version}", path=os.defpath):
        return system
    pyenv = shutil.which("pyenv")
    prefix = _output(pyenv, "prefix", version) if pyenv else ""
    return prefix if prefix and Path(prefix).is_dir() else version


def _output(*command: object) -> str:
    """What a command prints, or nothing if it fails."""
    words = [str(part) for part in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    return done.stdout.strip() if done.returncode == 0 else ""
