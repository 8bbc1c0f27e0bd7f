# SPDX-License-Identifier: GPL-2.0-only
"""What the tests of a whole system share."""

import re
from dataclasses import replace
from pathlib import Path

from harness import Settings
from harness.kernel import Kernel

CONFIGS = Path(__file__).parent / "configs"
# Settings for the matrix's other kernels
RT = {"va": 48, "compiler": "gcc", "fragment": CONFIGS / "rt.config"}
CLANG = {"va": 48, "compiler": "clang", "fragment": CONFIGS / "clang.config"}
CPUS = ("cortex-a53", "cortex-a76", "max")
TROUBLE = re.compile(
    r"^.*(WARNING:|BUG:|Oops|Call trace:|Unable to handle|hilps: (refused|audited|stopped)).*",
    re.MULTILINE,
)


def assert_clean(result):
    """The command succeeded, and the kernel had nothing to complain about."""
    assert result.ok, f"{result}\n{result.log}"
    assert [match[0] for match in TROUBLE.finditer(result.log)] == [], result.log


def build_module(folder, **settings):
    """Build against the kernel that the `build` fixture has made with the same settings."""
    kernel = Kernel(replace(Settings.from_make(), **settings))
    with kernel.locked():
        kernel.build_module(folder)


def numbers(text):
    """Read the "name number" and "name: number" lines of /proc and /sys."""
    pairs = re.findall(r"^([\w()]+):? +(\d+)\b", text, re.MULTILINE)
    return {name: int(value) for name, value in pairs}
