# SPDX-License-Identifier: GPL-2.0-only
"""Build Hilps for Linux and run it in QEMU. docs/building.md describes this API."""

from .guest import Guest, Result, run
from .images import Images, build
from .settings import Machine, Settings
from .steps import Error

__all__ = ["Error", "Guest", "Images", "Machine", "Result", "Settings", "build", "run"]
