# SPDX-License-Identifier: GPL-2.0-only
"""File operations that are all or nothing, and ways to notice a change."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def digest(*parts: str | bytes) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(hashlib.sha256(os.fsencode(part)).digest())
    return total.hexdigest()[:16]


def walk(root: Path) -> Iterator[str]:
    """Yield the files and links below root, in order, leaving out git's own."""
    for entry in sorted(os.scandir(root), key=lambda e: e.name) if root.is_dir() else ():
        if entry.name == ".git":
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from (f"{entry.name}/{name}" for name in walk(root / entry.name))
        else:
            yield entry.name


def fingerprint(path: Path) -> str:
    """Digest the names, sizes and times of a file or a tree, without reading any."""
    names = [f"{path}/{name}" for name in walk(path)] if path.is_dir() else [str(path)]
    return digest("\n".join(f"{name} {_size_and_time(name)}" for name in names))


def _size_and_time(name: str) -> tuple[int, int] | None:
    try:
        status = os.stat(name)
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns


def read_or_empty(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def plain_mode(path: Path) -> int:
    """Return a file's mode as git keeps it, whatever the umask of the checkout was."""
    return 0o755 if path.stat().st_mode & 0o100 else 0o644


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file. One that already has this content keeps its time, for make."""
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    if path.exists():
        shutil.copymode(path, partial)
    partial.replace(path)


def remove(folder: Path) -> None:
    """Remove a folder so that it never exists in part under its name."""
    doomed = folder.with_name(f".{folder.name}.doomed")
    shutil.rmtree(doomed, ignore_errors=True)
    if folder.exists():
        shutil.rmtree(folder.rename(doomed))


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that replaces the given one if the block completes."""
    partial = folder.with_name(f".{folder.name}.partial")
    remove(partial)
    partial.mkdir(parents=True)
    try:
        yield partial
        remove(folder)
        partial.rename(folder)
    finally:
        remove(partial)
