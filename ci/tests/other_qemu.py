# SPDX-License-Identifier: GPL-2.0-only
"""QEMU 10, unpacked into the cache with its own libraries, beside the host's QEMU."""

import shlex
import shutil
import subprocess

from harness import debian
from harness.files import staged
from harness.paths import CACHE
from harness.steps import capture, lock

HOME = CACHE / "qemu-10"
PACKAGES = ["qemu-system-arm", "qemu-system-common", "qemu-system-data"]


def _unpack():
    release = "bookworm-backports" if debian.suite() == "bookworm" else ""
    architecture = capture(["dpkg", "--print-architecture"]).strip()
    download = debian.unpacked("Downloading QEMU 10", PACKAGES, release, architecture)
    with download as root, staged(HOME) as partial:
        shutil.move(root, partial / "root")
        libraries = next(partial.glob("root/**/libc.so.6")).parent
        loader = next(libraries.glob("ld-linux*")).relative_to(partial)
        folders = [HOME / "root" / lib / libraries.name for lib in ("lib", "usr/lib")]
        program = HOME / "root/usr/bin/qemu-system-aarch64"
        command = [HOME / loader, "--library-path", ":".join(map(str, folders)), program]
        (partial / "qemu").write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
        (partial / "qemu").chmod(0o755)


def qemu_10():
    """Return a value for QEMU=."""
    with lock(HOME):
        if not HOME.exists():
            _unpack()
    assert "version 10." in subprocess.check_output([HOME / "qemu", "--version"], text=True)
    return str(HOME / "qemu")
