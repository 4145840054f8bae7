"""What each `make` target does. Any Python from 3.9 on can run it, on any system."""

import argparse
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from environments import (
    BLENDERS,
    MAIN_BLENDER,
    ROOT,
    VENVS,
    program,
    run,
    uv,
    with_blender,
    with_linters,
    with_windows_blender,
)

NO_TESTS_SELECTED = 5  # pytest's exit code


def demo(blender: str, extra: list[str]) -> None:
    """Bake the sample into out/, render its video, and build the zip."""
    build_zip(blender, [])
    run(with_blender(blender or MAIN_BLENDER), "tools/demo.py", *extra)


def build_zip(blender: str, extra: list[str]) -> None:
    """Build and validate dist/offbook-<version>.zip."""
    run(with_blender(blender or MAIN_BLENDER), "tools/extension.py", *extra)


def test(blender: str, extra: list[str]) -> None:
    """Run the tests on every Blender. Further arguments go to pytest."""
    # The tests of installing use uv too.
    os.environ["UV"] = str(uv())
    # Many tests start a Python, which would otherwise compile Blender's scripts and ours again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(VENVS / "bytecode")
    # Each core has a test of its own, so NumPy's spare threads would only spin.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    main = blender or MAIN_BLENDER
    others = [] if blender else [version for version in BLENDERS if version != main]
    # Side by side, so that no core waits while a Blender installs or a last test ends.
    with ThreadPoolExecutor() as pool:
        repeats = {version: pool.submit(_repeat_tests, version, extra) for version in others}
        print(f"Testing on Blender {main}", flush=True)
        command = [*_pytest(main), "-n", "auto", "--dist=worksteal", *extra]
        failed = [main] if subprocess.run(command, cwd=ROOT, check=False).returncode else []
    for version, repeat in repeats.items():
        done = repeat.result()
        print(f"On Blender {version}\n{done.stdout}{done.stderr}", flush=True)
        failed += [] if done.returncode in (0, NO_TESTS_SELECTED) else [version]
    if failed:
        sys.exit(f"Tests failed on Blender {', '.join(failed)}.")


def _pytest(version: str) -> list[str]:
    return [str(with_blender(version, "test")), "-m", "pytest", "-q"]


def _repeat_tests(version: str, extra: list[str]) -> "subprocess.CompletedProcess[str]":
    # In a worker, since the 4.2 wheel can crash as it exits, after every test has passed.
    command = [*_pytest(version), "-n", "1", "-m", "every_blender", *extra]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def lint(blender: str, extra: list[str]) -> None:
    """Run ruff on all code, and mypy and import-linter on the source."""
    venv, settings = with_linters(), ROOT / "pyproject.toml"
    source = _source_under_its_own_name(program(venv, "python"))
    checks = [
        (ROOT, "ruff", "check"),
        (ROOT, "ruff", "format", "--check"),
        (source, "mypy", "--config-file", settings, "--package", "offbook"),
        (source, "lint-imports", settings, "--no-cache", "--no-logo"),
    ]
    failed = []
    for folder, tool, *arguments in checks:
        try:
            run(program(venv, tool), *arguments, cwd=folder)
        except subprocess.CalledProcessError:
            failed.append(tool)
    if failed:
        sys.exit(f"Checks failed: {', '.join(dict.fromkeys(failed))}.")


def _source_under_its_own_name(python: Path) -> Path:
    """A folder that holds what the wheel ships as `offbook`, whatever the checkout is called."""
    folder = ROOT / "build" / "lint"
    shutil.rmtree(folder / "offbook", ignore_errors=True)
    install = [uv(), "pip", "install", "--quiet", "--python", python, "--target", folder]
    run(*install, "--no-deps", "--reinstall", ROOT)
    return folder


def bench(blender: str, extra: list[str]) -> None:
    """Run every script in benchmarks/, one at a time."""
    python = with_blender(blender or MAIN_BLENDER, "peers")
    for script in sorted(ROOT.glob("benchmarks/[!_]*.py")):
        print(script.relative_to(ROOT), flush=True)
        run(python, script, *extra)


def windows(blender: str, extra: list[str]) -> None:
    """Bake the samples here and, under Wine, on Windows, and compare the takes."""
    version, takes = blender or MAIN_BLENDER, Path("build", "takes")
    here, under_wine = with_blender(version), with_windows_blender(version)
    shutil.rmtree(ROOT / takes, ignore_errors=True)
    run(here, "tools/platforms.py", "bake", takes / "here", *extra)
    run(*under_wine, "tools/platforms.py", "bake", takes / "windows", *extra)
    run(here, "tools/platforms.py", "compare", takes / "here", takes / "windows")


TASKS = {
    "demo": demo,
    "zip": build_zip,
    "test": test,
    "lint": lint,
    "bench": bench,
    "windows": windows,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Each task first installs what it needs into .venvs/.",
        epilog="\n".join(f"{name:9}{task.__doc__}" for name, task in TASKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("--blender", choices=BLENDERS, help="use this Blender only")
    options, extra = parser.parse_known_args()
    try:
        TASKS[options.task](options.blender or "", extra)
    except subprocess.CalledProcessError as error:
        sys.exit(f"Failed with exit code {error.returncode}: {' '.join(error.cmd)}")


if __name__ == "__main__":
    main()
