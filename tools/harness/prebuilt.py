# SPDX-License-Identifier: GPL-2.0-only
"""IMAGES=DIR: a kernel and a root file system that were built elsewhere, as by Buildroot."""

import gzip
import zlib
from dataclasses import fields
from pathlib import Path

from .settings import Settings, require, variable
from .steps import Error

# All that such a guest needs on the host.
PACKAGES = {"qemu-system-arm": "qemu-system-aarch64"}

KERNELS = ("Image", "Image.gz")
ROOTFS = "rootfs.cpio"
ARM64_MAGIC, ARM64_MAGIC_OFFSET = b"ARM\x64", 0x38
CPIO_MAGICS, CPIO_TRAILER = (b"070701", b"070702"), b"TRAILER!!!"


def check(settings: Settings) -> None:
    """Refuse each variable that says how to build, rather than ignore it."""
    for field in fields(settings):
        name, value = field.name.upper(), getattr(settings, field.name)
        if name != "IMAGES" and (variable(name) or value != field.default):
            raise Error(f"{name}={variable(name) or value}: cannot change the kernel in IMAGES")


def kernel(folder: Path) -> bytes:
    """Take the newer format, since Buildroot does not remove the one that it made before."""
    found = [folder / name for name in KERNELS if (folder / name).is_file()]
    if not found:
        hint = f"; did you mean {folder}/images?" if (folder / "images").is_dir() else ""
        raise Error(f"IMAGES={folder}: has no {' or '.join(KERNELS)}{hint}")
    file = max(found, key=lambda path: path.stat().st_mtime_ns)
    try:
        image = gzip.decompress(file.read_bytes()) if file.suffix else file.read_bytes()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Error(f"IMAGES={folder}: {file.name} cannot be decompressed: {error}") from None
    is_arm64 = image.startswith(ARM64_MAGIC, ARM64_MAGIC_OFFSET)
    require(is_arm64, "IMAGES", folder, f"{file.name} is not an arm64 kernel")
    return image


def rootfs(folder: Path) -> bytes:
    """Return the archive, padded so that another can follow it."""
    file = folder / ROOTFS
    require(file.is_file(), "IMAGES", folder, f"has no {ROOTFS}; set BR2_TARGET_ROOTFS_CPIO")
    archive = file.read_bytes()
    is_whole = archive.startswith(CPIO_MAGICS) and archive.rstrip(b"\0").endswith(CPIO_TRAILER)
    require(is_whole, "IMAGES", folder, f"{ROOTFS} is not a whole, uncompressed cpio archive")
    return archive + bytes(-len(archive) % 4)
