# SPDX-License-Identifier: GPL-2.0-only
"""The QEMU machine's device key, and the boot loader's part in handing it over."""

import os
import struct
from pathlib import Path

from .paths import CACHE
from .steps import Error, lock

DEFAULT = CACHE / "qemu.key"
# The last page below the kernel, which is free however the virt machine is booted
ADDRESS = 0x401FF000
HEADER = b"HILPSKEY" + struct.pack("<II", 1, 0)
KEY_SIZE = SEED_SIZE = 32


def read(path: Path) -> bytes:
    """Return a key file's contents. The default one is made on first use."""
    if path == DEFAULT:
        with lock(path):
            if not path.exists():
                partial = path.with_suffix(".partial")
                partial.touch(0o600)
                partial.write_bytes(HEADER + os.urandom(KEY_SIZE))
                partial.replace(path)
    content = path.read_bytes() if path.is_file() else b""
    if not content.startswith(HEADER) or len(content) != len(HEADER) + KEY_SIZE:
        raise Error(f"KEY={path}: is not a device key; make one with 'tools/hilpsctl keygen FILE'")
    return content


def hand_over(path: Path, folder: Path) -> list[str]:
    """Return the options with which QEMU puts the key, and a new seed, at ADDRESS."""
    file = folder / "handover"
    file.write_bytes(read(path) + os.urandom(SEED_SIZE))
    return preload(file, ADDRESS)


def preload(file: Path, address: int) -> list[str]:
    name = str(file).replace(",", ",,")
    return ["-device", f"loader,file={name},addr={address:#x},force-raw=on"]
