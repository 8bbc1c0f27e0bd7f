# SPDX-License-Identifier: GPL-2.0-only
"""Pristine kernel source: Debian's tarball, or the user's tarball or tree."""

import re
import shutil
import tarfile
from pathlib import Path

from . import debian
from .files import read_or_empty, staged
from .paths import CACHE
from .settings import Settings, require
from .steps import lock, step

# The Debian release that has each older kernel
HOMES = {"6.1": "bookworm", "5.10": "bullseye"}


def locate(settings: Settings) -> Path:
    """Return the tarball or tree to build from, downloading it if need be."""
    origin = settings.kernel_src
    if not origin:
        return download(settings.linux)
    if origin.is_dir():
        check_version(origin, origin, settings.linux)
    else:
        require(tarfile.is_tarfile(origin), "KERNEL_SRC", origin, "is not a tarball or a tree")
    return origin


def home(linux: str) -> str:
    """Return the release to take a kernel's packages from, or nothing for the usual one."""
    release = HOMES.get(linux, "")
    return "" if release == debian.suite() else release


def download(linux: str, release: str = "") -> Path:
    """Return Debian's newest tarball, or the one in a release such as bookworm-backports."""
    package = f"linux-source-{linux}"
    folder, name = CACHE / f"{package}-{release}".rstrip("-"), f"{package}.tar.xz"
    with lock(folder):
        if not folder.exists():
            title = f"Downloading {package}"
            release = release or home(linux)
            with debian.unpacked(title, [package], release) as root, staged(folder) as partial:
                shutil.move(root / "usr/src" / name, partial / name)
    return folder / name


def version(tree: Path, fields: str = "VERSION|PATCHLEVEL") -> str:
    """Return a tree's version, such as 6.12, or nothing if its Makefile has none."""
    makefile = read_or_empty(tree / "Makefile").decode(errors="replace")
    return ".".join(re.findall(rf"^(?:{fields})[ \t]*:?=[ \t]*(\d+)", makefile, re.MULTILINE))


def numbers(linux: str) -> tuple[int, ...]:
    """Return a version in a form that sorts."""
    return tuple(map(int, linux.split(".")))


def check_version(tree: Path, origin: Path, linux: str) -> None:
    found = version(tree)
    require(found, "KERNEL_SRC", origin, "holds no kernel source")
    require(found == linux, "KERNEL_SRC", origin, f"is Linux {found}, not {linux}")


def unpack(origin: Path, tree: Path) -> None:
    """Make a new, private and writable copy of the source."""
    tree.mkdir()
    if not origin.is_dir():
        options = ["--strip-components=1", "--no-same-owner"]
        step("Unpacking the kernel source", ["tar", "-xf", origin, "-C", tree, *options])
        return
    # Without these, Kbuild accepts a tree that was built in, and quilt starts afresh.
    unwanted = (".git", ".pc", "patches", ".config", "include/config", "include/generated")
    options = [f"--exclude=/{name}" for name in (*unwanted, "arch/*/include/generated")]
    options += ["--exclude=*.o", "--exclude=.*.cmd", "--chmod=u+w"]
    step("Copying the kernel source", ["rsync", "-rlpt", *options, f"{origin}/", tree])
