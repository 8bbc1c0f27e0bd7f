# SPDX-License-Identifier: GPL-2.0-only
"""The files that we compile of another project: from Debian's source package, or the user's."""

import tarfile
import tempfile
from pathlib import Path

from . import debian
from .files import digest, fingerprint, staged
from .paths import CACHE
from .settings import path_variable, require
from .steps import capture, lock


def take(package: str, variable: str, picker: Path, release: str = "") -> Path:
    """Return the folder into which a script has copied them, downloading if need be."""
    origin = path_variable(variable)
    if origin:
        is_source = origin.is_dir() or (origin.is_file() and tarfile.is_tarfile(origin))
        require(is_source, variable, origin, "is not a tarball or a tree")
    identity = fingerprint(origin) if origin else release or debian.suite()
    result = CACHE / f"{package}-{digest(identity, picker.read_bytes())}"
    with lock(result):
        if not result.exists():
            with staged(result) as partial, tempfile.TemporaryDirectory() as scratch:
                other = "" if release == debian.suite() else release
                tree = origin or debian.upstream_source(package, Path(scratch), other)
                capture(["sh", picker, _unpacked(tree, Path(scratch)), partial])
    return result


def _unpacked(origin: Path, scratch: Path) -> Path:
    if origin.is_dir():
        return origin
    tree = scratch / origin.name.partition(".tar")[0]
    tree.mkdir()
    capture(["tar", "-xf", origin, "-C", tree, "--strip-components=1", "--no-same-owner"])
    return tree
