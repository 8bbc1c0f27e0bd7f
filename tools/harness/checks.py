# SPDX-License-Identifier: GPL-2.0-only
"""Start the tests and the linters in ci/, with the pinned Python tools that they need."""

import os
import sys
from pathlib import Path

from . import host, images, prebuilt
from .files import digest
from .paths import CACHE, ROOT
from .settings import Machine, Settings
from .steps import Stamp, lock, step

REQUIREMENTS = ROOT / "ci/requirements.txt"


def test(matrix: bool) -> None:
    settings = Settings.from_make()
    Machine.from_make()
    if settings.images:
        images.build(settings)  # only reads them, so that a mistake shows before any step
    host.need(prebuilt.PACKAGES if settings.images else host.BUILD_PACKAGES)
    _become("run_tests.py", *(["--matrix"] if matrix else []))


def lint() -> None:
    Settings.from_make()
    host.need(host.LINT_PACKAGES | host.BUILD_PACKAGES)
    _become("lint.py")


def _become(script: str, *arguments: str) -> None:
    python = str(_virtual_environment() / "bin/python")
    os.chdir(ROOT)
    os.execv(python, [python, f"ci/{script}", *arguments])


def _virtual_environment() -> Path:
    folder = CACHE / f"venv-{digest(REQUIREMENTS.read_bytes(), sys.version, sys.base_prefix)}"
    stamp = Stamp(folder / "complete")
    with lock(folder):
        if not stamp.is_current():
            host.need(host.VENV_PACKAGES)
            step("Making a Python environment", [sys.executable, "-m", "venv", "--clear", folder])
            pip = [str(folder / "bin/python"), "-m", "pip"]
            step("Installing the Python tools", [*pip, "install", "-r", REQUIREMENTS])
            stamp.record()
    return folder
