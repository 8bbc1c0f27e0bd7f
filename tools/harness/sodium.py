# SPDX-License-Identifier: GPL-2.0-only
"""The few files of libsodium that we compile: from Debian's source package, or SODIUM_SRC."""

import tarfile
import tempfile
from pathlib import Path

from . import debian
from .files import digest, fingerprint, staged
from .paths import CACHE, INNER_DOMAIN
from .settings import path_variable, require
from .steps import capture, lock

PICKER = INNER_DOMAIN / "crypto/take-sodium.sh"


def folder() -> Path:
    """Return the folder that holds them, downloading if need be."""
    origin = path_variable("SODIUM_SRC")
    if origin:
        is_source = origin.is_dir() or (origin.is_file() and tarfile.is_tarfile(origin))
        require(is_source, "SODIUM_SRC", origin, "is not a tarball or a tree")
    identity = fingerprint(origin) if origin else debian.suite()
    result = CACHE / f"libsodium-{digest(identity, PICKER.read_bytes())}"
    with lock(result):
        if not result.exists():
            with staged(result) as partial, tempfile.TemporaryDirectory() as scratch:
                tree = origin or debian.upstream_source("libsodium", Path(scratch))
                capture(["sh", PICKER, _unpacked(tree, Path(scratch)), partial])
    return result


def _unpacked(origin: Path, scratch: Path) -> Path:
    if origin.is_dir():
        return origin
    tree = scratch / origin.name.partition(".tar")[0]
    tree.mkdir()
    capture(["tar", "-xf", origin, "-C", tree, "--strip-components=1", "--no-same-owner"])
    return tree
