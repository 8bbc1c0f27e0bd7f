# SPDX-License-Identifier: GPL-2.0-only
"""Our own files, linked into a kernel tree so that an edit shows there at once."""

import os
from collections.abc import Mapping
from pathlib import Path

from . import sodium
from .files import read_or_empty, walk, write_atomically
from .paths import INNER_DOMAIN, NEW_FILES
from .settings import variable
from .steps import Error, say

GLUE = "arch/arm64/hilps"


def project_files() -> dict[str, Path]:
    """Map each path in the kernel tree to the file in the repository."""
    files = {name: NEW_FILES / name for name in walk(NEW_FILES)}
    for name in walk(INNER_DOMAIN):
        if not name.startswith(("tests/", "host/", "ttbr0/")):
            files[f"{GLUE}/inner-domain/{name}"] = INNER_DOMAIN / name
    return files


def library_files() -> dict[str, Path]:
    """The same for libsodium's files, which are in the cache."""
    folder = sodium.folder()
    return {f"{GLUE}/inner-domain/libsodium/{name}": folder / name for name in walk(folder)}


def shipped_files() -> dict[str, Path]:
    """All that goes into a vendor's tree. Without a network, that lacks libsodium."""
    try:
        return project_files() | library_files()
    except Error as error:
        if variable("SODIUM_SRC"):
            raise
        say(f"{error}\nwarning: going on without libsodium, so CONFIG_HILPS_WATCH,")
        say("CONFIG_HILPS_PROTECT and CONFIG_HILPS_SCC will be off.")
        say("To have them, set SODIUM_SRC to libsodium's tarball or tree.")
        return project_files()


def update(tree: Path, files: Mapping[str, Path], record: Path) -> None:
    """Link these files, and drop the links in the record that are no longer wanted."""
    for name in set(read_or_empty(record).decode().splitlines()) - set(files):
        if (tree / name).is_symlink():
            (tree / name).unlink()
    write_atomically(record, "\n".join(files).encode())
    for name, file in files.items():
        _link(tree / name, file)


def _link(link: Path, file: Path) -> None:
    target = os.path.relpath(file, link.parent)
    if link.is_symlink():
        if os.readlink(link) == target:
            return
    elif link.exists() and link.read_bytes() != file.read_bytes():
        raise Error(f"{link} should be a link to {file}; move its changes there and remove it")
    link.unlink(missing_ok=True)
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(target)
