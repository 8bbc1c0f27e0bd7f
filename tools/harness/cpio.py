# SPDX-License-Identifier: GPL-2.0-only
"""Write and read initramfs archives. The kernel unpacks any number of them laid end to end."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from .steps import Error

HEADER_SIZE = 110


class Archive:
    """A "newc" archive in which root owns everything."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[int, bytes]] = {}

    def add(self, name: str, mode: int, content: bytes = b"") -> None:
        for parent in reversed(PurePosixPath(name).parents[:-1]):
            self._entries.setdefault(str(parent), (stat.S_IFDIR | 0o755, b""))
        self._entries[name] = (mode, content)

    def add_file(self, name: str, content: bytes, permissions: int = 0o644) -> None:
        self.add(name, stat.S_IFREG | permissions, content)

    def add_link(self, name: str, target: str) -> None:
        self.add(name, stat.S_IFLNK | 0o777, os.fsencode(target))

    def add_folder(self, name: str) -> None:
        self.add(name, stat.S_IFDIR | 0o755)

    def add_tree(self, name: str, folder: Path) -> None:
        """Copy a folder. A link to a file outside it becomes that file."""
        self.add_folder(name)
        for path in sorted(folder.rglob("*")):
            inside = f"{name}/{path.relative_to(folder)}"
            leaves = path.is_file() and not path.resolve().is_relative_to(folder.resolve())
            if path.is_symlink() and not leaves:
                self.add_link(inside, os.readlink(path))
            elif path.is_dir():
                self.add_folder(inside)
            elif path.is_file():
                self.add_file(inside, path.read_bytes(), stat.S_IMODE(path.stat().st_mode))

    def __bytes__(self) -> bytes:
        entries = [*self._entries.items(), ("TRAILER!!!", (0, b""))]
        return b"".join(_record(name, mode, content) for name, (mode, content) in entries)


def unpack(archive: bytes, folder: Path) -> None:
    """Write an archive's regular files and links, and nothing outside the folder."""
    for name, mode, content in _entries(archive):
        path = folder / name
        if not (stat.S_ISREG(mode) or stat.S_ISLNK(mode)) or os.path.lexists(path):
            continue
        if not path.resolve().is_relative_to(folder.resolve()):
            raise Error(f"the root file system's {name} lies outside it")
        path.parent.mkdir(parents=True, exist_ok=True)
        if stat.S_ISLNK(mode):
            path.symlink_to(os.fsdecode(content))
        else:
            path.write_bytes(content)


def _entries(archive: bytes) -> Iterator[tuple[str, int, bytes]]:
    at = 0
    while archive.startswith(b"0707", at):
        fields = [int(archive[i : i + 8], 16) for i in range(at + 6, at + HEADER_SIZE, 8)]
        mode, size, name_end = fields[1], fields[6], at + HEADER_SIZE + fields[11]
        start = name_end + -name_end % 4
        name = os.fsdecode(archive[at + HEADER_SIZE : name_end - 1])
        yield name, mode, archive[start : start + size]
        at = start + size + -size % 4


def _record(name: str, mode: int, content: bytes) -> bytes:
    if len(content) >> 32:
        raise Error(f"/{name} is too large for an initramfs")
    path = os.fsencode(name) + b"\0"
    # inode, mode, uid, gid, links, time, size, four device numbers, name size, checksum
    fields = (0, mode, 0, 0, 1, 0, len(content), 0, 0, 0, 0, len(path), 0)
    header = b"070701" + b"".join(b"%08x" % field for field in fields)
    return _padded(header + path) + _padded(content)


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)
