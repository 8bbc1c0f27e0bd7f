# SPDX-License-Identifier: GPL-2.0-only
"""Everything that a guest boots from."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from . import ctl, prebuilt, rootfs, scc, selftests
from .cpio import Archive
from .kernel import COMPILER, Kernel
from .paths import HARNESS
from .settings import Settings


@dataclass(frozen=True)
class Images:
    """A finished build. The images are held in memory, where no rebuild can change them."""

    kernel: bytes = field(repr=False)
    initramfs: bytes = field(repr=False)
    objects: Path  # Kbuild's output: vmlinux, System.map, .config. With IMAGES, that folder.

    def write(self, folder: Path, command: str | None, share: Path | None) -> None:
        """Write the files Image and initramfs for one boot."""
        extra = Archive()
        if command is not None:
            extra.add_file("etc/command", os.fsencode(command))
        if share:
            extra.add_tree("share", share)
        (folder / "Image").write_bytes(self.kernel)
        (folder / "initramfs").write_bytes(self.initramfs + bytes(extra))


def build(settings: Settings) -> Images:
    """Install, download and build whatever is missing or out of date."""
    ours = Archive()
    ours.add_file("init", (HARNESS / "init").read_bytes(), 0o755)
    if folder := settings.images:
        prebuilt.check(settings)
        return Images(prebuilt.kernel(folder), prebuilt.rootfs(folder) + bytes(ours), folder)

    kernel = Kernel(settings)
    with kernel.locked():
        kernel.build()
        if installed := selftests.build(kernel):
            ours.add_tree("usr/lib/kselftests", installed)
        image = kernel.image.read_bytes()
    if settings.hilps:
        for tool in ctl.build(COMPILER), ctl.build_adapter(COMPILER):
            ours.add_tree("usr", tool / "usr")
        scc.add_to_guest(ours)
    return Images(image, rootfs.archive() + bytes(ours), kernel.objects)
