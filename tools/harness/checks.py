# SPDX-License-Identifier: GPL-2.0-only
"""Start the tests, the linters and the benchmarks, with the pinned Python tools that they need."""

import os
import re
import sys
from pathlib import Path

from . import host, images, prebuilt
from .files import digest
from .paths import BENCHMARKS, CACHE, ROOT
from .settings import Machine, Settings, bench_groups, path_variable, require
from .steps import Stamp, lock, step

REQUIREMENTS = ROOT / "ci/requirements.txt"


def test(*options: str) -> None:
    settings = Settings.from_make()
    Machine.from_make()
    if settings.images:
        images.build(settings)  # only reads them, so that a mistake shows before any step
    host.need(prebuilt.PACKAGES if settings.images else host.BUILD_PACKAGES)
    _become(REQUIREMENTS, "ci/run_tests.py", *options)


def lint() -> None:
    Settings.from_make()
    host.need(host.LINT_PACKAGES | host.BUILD_PACKAGES)
    _become(REQUIREMENTS, "ci/lint.py")


def bench() -> None:
    settings = Settings.from_make()
    append = Machine.from_make().append
    sets_mode = re.search(r"\bhilps(\.switch)?=", append)
    require(not sets_mode, "APPEND", append, "the benchmarks enforce, in both switch modes")
    require(not settings.images, "IMAGES", settings.images, "has no unpatched kernel to compare")
    require(settings.hilps, "HILPS", "n", "the benchmarks build both kernels themselves")
    bench_groups()
    if out := path_variable("OUT"):
        require(out.is_dir() or not out.exists(), "OUT", out, "is not a directory")
    host.need(host.BUILD_PACKAGES)
    os.environ["PYTHONPATH"] += f"{os.pathsep}{BENCHMARKS}"
    _become(BENCHMARKS / "requirements.txt", "-m", "bench")


def _become(requirements: Path, *arguments: str) -> None:
    python = str(_virtual_environment(requirements) / "bin/python")
    os.chdir(ROOT)
    os.execv(python, [python, *arguments])


def _virtual_environment(requirements: Path) -> Path:
    folder = CACHE / f"venv-{digest(requirements.read_bytes(), sys.version, sys.base_prefix)}"
    stamp = Stamp(folder / "complete")
    with lock(folder):
        if not stamp.is_current():
            host.need(host.VENV_PACKAGES)
            step("Making a Python environment", [sys.executable, "-m", "venv", "--clear", folder])
            pip = [str(folder / "bin/python"), "-m", "pip"]
            step("Installing the Python tools", [*pip, "install", "-r", requirements])
            stamp.record()
    return folder
