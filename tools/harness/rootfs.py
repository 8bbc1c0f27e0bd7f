# SPDX-License-Identifier: GPL-2.0-only
"""The guest's programs: a few from Debian, with only the libraries that they load."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from . import debian, host
from .cpio import Archive
from .files import digest, staged, write_atomically
from .paths import CACHE
from .steps import Error, capture, lock

PACKAGES = ["busybox-static", "coreutils", "libc6", "lmbench", "stress-ng"]
# The kselftest runner needs a timeout with more options than BusyBox's.
PROGRAMS = ("bin/busybox", "bin/stress-ng", "bin/timeout", "lib/lmbench/bin/*")
# For programs that the user brings. glibc loads libgcc_s without naming it.
LIBRARIES = (
    "libc.so.6",
    "libm.so.6",
    "libdl.so.2",
    "libpthread.so.0",
    "librt.so.1",
    "libgcc_s.so.1",
)
LIBRARY_FOLDER = "lib/aarch64-linux-gnu"
FOLDERS = ("dev", "mnt", "proc", "root", "run", "sys", "tmp", "usr/sbin", "var/tmp")


def archive() -> bytes:
    """Return the base initramfs, which is made once for each version of this file."""
    file = CACHE / f"rootfs-{debian.suite()}-{digest(Path(__file__).read_bytes())}.cpio"
    with lock(file):
        if not file.exists():
            with debian.unpacked("Downloading the guest's programs", PACKAGES) as root:
                write_atomically(file, bytes(_assemble(root)))
    return file.read_bytes()


def extras(packages: list[str], patterns: Sequence[str]) -> Path:
    """Return a folder with more programs in bin/, and the libraries that they load in lib/."""
    folder = CACHE / f"programs-{debian.suite()}-{digest(*packages, *patterns)}"
    with lock(folder):
        if not folder.exists():
            title = f"Downloading {', '.join(packages)}"
            with debian.unpacked(title, packages) as root, staged(folder) as partial:
                programs = [path for pattern in patterns for path in _find(root, pattern)]
                files = {f"bin/{path.name}": path for path in programs}
                libraries = _libraries(root, programs).items()
                files |= {f"lib/{name}": path for name, path in libraries if name not in LIBRARIES}
                for name, path in files.items():
                    (partial / name).parent.mkdir(exist_ok=True)
                    shutil.copy(path, partial / name)
    return folder


def _assemble(root: Path) -> Archive:
    result = Archive()
    for folder in FOLDERS:
        result.add_folder(folder)
    for folder in ("bin", "sbin", "lib"):
        result.add_link(folder, f"usr/{folder}")
    result.add_file("etc/passwd", b"root:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/:/bin/sh\n")
    result.add_file("etc/group", b"root:x:0:\nnogroup:x:65534:\n")
    result.add_file("etc/hosts", b"127.0.0.1 localhost hilps\n")

    programs = [path for pattern in PROGRAMS for path in _find(root, pattern) if _is_program(path)]
    for path in programs:
        name = str(path.relative_to(root)).removeprefix("usr/")
        result.add_file(f"usr/{name}", path.read_bytes(), 0o755)
    for name, path in _libraries(root, programs).items():
        result.add_file(f"usr/lib/{name}", path.read_bytes(), 0o755)
    result.add_link("usr/bin/sh", "busybox")
    return result


def _find(root: Path, pattern: str) -> list[Path]:
    """Look in / and /usr, since releases differ in which they use."""
    found = sorted(root.glob(f"usr/{pattern}")) or sorted(root.glob(pattern))
    if not found:
        raise Error(f"Debian's packages have no {pattern}")
    return found


def _is_program(path: Path) -> bool:
    return path.is_file() and path.suffix != ".o" and path.read_bytes().startswith(b"\x7fELF")


def _libraries(root: Path, programs: list[Path]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    wanted = set(LIBRARIES) | _needed_by(programs)
    while wanted:
        new = {name: _find(root, f"{LIBRARY_FOLDER}/{name}")[0] for name in sorted(wanted)}
        found |= new
        wanted = _needed_by(list(new.values())) - set(found)
    return found


def _needed_by(files: list[Path]) -> set[str]:
    dynamic = capture([f"{host.CROSS_COMPILE}readelf", "--dynamic", *files])
    return set(re.findall(r"\(NEEDED\).*\[(.+)\]", dynamic))
