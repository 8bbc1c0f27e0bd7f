# SPDX-License-Identifier: GPL-2.0-only
"""Run hilps-scan, and make objects for it."""

import subprocess

from harness import host
from harness.paths import ROOT

ACCEPTED, REFUSED, UNREADABLE = 0, 1, 2


def scan(*arguments):
    command = [ROOT / "tools/hilps-scan", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def assemble(output, *lines, flags=()):
    host.need({"gcc": "gcc", "binutils-aarch64-linux-gnu": f"{host.CROSS_COMPILE}as"})
    command = [f"{host.CROSS_COMPILE}as", "-march=armv8.7-a+memtag+profile+sve", *flags]
    subprocess.run([*command, "-o", output], input="\n".join(lines) + "\n", text=True, check=True)
    return output
