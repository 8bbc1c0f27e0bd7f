# SPDX-License-Identifier: GPL-2.0-only
"""`make dist`: the source tarball, and a self-contained series for each kernel version."""

import gzip
import io
import os
import subprocess
import tarfile
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from fnmatch import fnmatch
from pathlib import Path

from . import export, hooks, links, quilt
from .files import plain_mode, read_or_empty, staged, walk, write_atomically
from .paths import BUILD, PATCHES, ROOT
from .settings import path_variable, require
from .steps import Error, lock

NAME = "hilps"
TARBALL = f"{NAME}.tar.gz"
SERIES = f"{NAME}-series-"
# Left out, besides what .gitignore lists: our own output, tools' caches and editors' leavings.
UNWANTED = (".git", TARBALL, f"{SERIES}*", ".*_cache", "*~", "*.swp", "*.orig", "*.rej")


def main() -> None:
    out = path_variable("OUT") or BUILD / "dist"
    require(out.is_dir() or not out.exists(), "OUT", out, "is not a directory")
    files = links.shipped_files()
    folders = {
        out / f"{SERIES}{linux}": export.series(PATCHES / linux, files)
        for linux in hooks.versions(PATCHES)
    }
    with lock(out):
        for folder in folders:
            _refuse_to_lose_files(folder)
        write_atomically(out / TARBALL, tarball(ROOT, _time()))
        for folder, contents in folders.items():
            with staged(folder) as partial:
                for name, content in contents.items():
                    (partial / name).write_bytes(content)
    print(out / TARBALL, *folders, sep="\n")


def _refuse_to_lose_files(folder: Path) -> None:
    if others := sorted(set(walk(folder)) - {"series", export.RECIPE, *quilt.series(folder)}):
        raise Error(f"replacing {folder} would lose {others[0]}; move it, or choose another OUT")


def _time() -> int:
    """Date the tarball by its contents, which are the same with and without git."""
    if epoch := os.environ.get("SOURCE_DATE_EPOCH"):
        require(epoch.isdecimal(), "SOURCE_DATE_EPOCH", epoch, "must be a number of seconds")
        return int(epoch)
    dates = [h.date for v in hooks.versions(PATCHES) for h in hooks.read_series(PATCHES / v)]
    try:
        return int(max(parsedate_to_datetime(date).timestamp() for date in dates))
    except ValueError as error:
        raise Error(f"a patch has a bad Date header: {error}") from None


def tarball(root: Path, time: int) -> bytes:
    archive = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=archive, mode="wb", mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w", format=tarfile.GNU_FORMAT) as tar,
    ):
        for path in _sources(root):
            entry, content = tarfile.TarInfo(f"{NAME}/{path.relative_to(root)}"), b""
            if path.is_symlink():
                entry.type, entry.linkname = tarfile.SYMTYPE, os.readlink(path)
            else:
                entry.mode, content = plain_mode(path), path.read_bytes()
            entry.size, entry.mtime = len(content), time
            tar.addfile(entry, io.BytesIO(content))
    return archive.getvalue()


def _sources(root: Path) -> Iterator[Path]:
    lines = read_or_empty(root / ".gitignore").decode().splitlines()
    ignored = [*UNWANTED, *(line.rstrip("/") for line in lines if not line.startswith("#"))]

    def visit(path: Path) -> Iterator[Path]:
        names = path.name, f"/{path.relative_to(root)}"
        if any(fnmatch(name, pattern) for name in names for pattern in ignored):
            return
        if path.is_dir() and not path.is_symlink():
            for child in sorted(path.iterdir()):
                yield from visit(child)
        else:
            yield path

    tracked = _tracked_top_level(root)
    for path in sorted(root.iterdir()):
        if not tracked or path.name in tracked:
            yield from visit(path)


def _tracked_top_level(root: Path) -> set[str]:
    """Ask git, if it can tell, so that a tree or config that lies in a checkout stays private."""
    try:
        command = ["git", "--git-dir=.git", "ls-files", "-z"]
        names = subprocess.run(command, cwd=root, capture_output=True).stdout.split(b"\0")
    except FileNotFoundError:
        return set()
    return {os.fsdecode(name).partition("/")[0] for name in names if name}
