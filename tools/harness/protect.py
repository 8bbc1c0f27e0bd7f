# SPDX-License-Identifier: GPL-2.0-only
"""`make protect`: build the adapter, and run it with the QEMU machine's key and libraries."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import cpio, ctl, device_key, host, prebuilt, rootfs
from .files import digest, staged
from .paths import CACHE
from .settings import Machine, Settings, path_variable, require, variable
from .steps import Error, lock, say

DEFAULT_SIGNER = CACHE / "signer.key"
BUILD_PACKAGES = {
    name: host.BUILD_PACKAGES[name]
    for name in ("gcc", "gcc-aarch64-linux-gnu", "libc6-dev", "libc6-dev-arm64-cross")
}
PACKAGES = ["busybox", "nginx", "redis-server"]
PROGRAMS = ("bin/busybox", "sbin/nginx", "bin/redis-benchmark", "bin/redis-cli", "bin/redis-server")


def build() -> Path:
    """Return the adapter, built for the host."""
    host.need(BUILD_PACKAGES)
    return ctl.build_adapter(os.environ.get("HOSTCC") or "cc") / "usr/bin/hilps-protect"


def debian_programs() -> Path:
    """Return a folder with Debian's dynamically linked BusyBox, nginx and Redis."""
    return rootfs.extras(PACKAGES, PROGRAMS) / "bin"


def default_sysroot(settings: Settings) -> Path:
    """Return the guest's root file system, unpacked. Ours also has those programs in /usr/local."""
    archive = prebuilt.rootfs(settings.images) if settings.images else rootfs.archive()
    extras = None if settings.images else debian_programs().parent
    folder = CACHE / f"sysroot-{digest(archive, str(extras))}"
    with lock(folder):
        if not folder.exists():
            with staged(folder) as partial:
                cpio.unpack(archive, partial)
                if extras:
                    shutil.copytree(extras, partial / "usr/local")
    return folder


def adapt(
    settings: Settings,
    source: Path,
    out: Path,
    *,
    key: Path | None = None,
    signer: Path | None = None,
    sysroot: Path | None = None,
    dlopen: Sequence[str | Path] = (),
) -> None:
    """Protect a program. The key is a device's, secret or public; by default, KEY's."""
    options = [f"--sysroot={sysroot or default_sysroot(settings)}"]
    options += [f"--dlopen={library}" for library in dlopen]
    encrypt("adapt", options, source, out, key, signer)


def encrypt(
    command: str,
    options: Sequence[str],
    source: Path,
    out: Path,
    key: Path | None = None,
    signer: Path | None = None,
) -> None:
    """Run a command of the tool that makes a container."""
    with tempfile.TemporaryDirectory() as scratch:
        public = Path(scratch, "device.pub")
        public.write_bytes(public_key(key, out))
        keys = [f"--device={public}", f"--signer={signer or default_signer()}"]
        _run(build(), command, *keys, *options, "--", source, out)


def chosen_key() -> Path | None:
    """Return KEY if it is given. It may be a public key, which no machine could boot with."""
    return None if variable("KEY") == "none" else path_variable("KEY")


def main() -> None:
    if not variable("IN") or not variable("OUT"):
        raise Error("name the program and the result: make protect IN=PROGRAM OUT=FILE")
    settings = Settings.from_make()
    sysroot = path_variable("SYSROOT") or default_sysroot(settings)
    out = Path(os.path.expanduser(variable("OUT")))
    adapt(
        settings,
        _program(variable("IN"), sysroot),
        out,
        key=chosen_key(),
        signer=path_variable("SIGNER"),
        sysroot=sysroot,
        dlopen=variable("DLOPEN").split(),
    )
    say(f"The protected program is {out}")


def _program(name: str, sysroot: Path) -> Path:
    """Take a bare name that is no file here for one of the sysroot's programs."""
    candidates = [Path(os.path.expanduser(name))]
    if "/" not in name:
        folders = ("usr/local/bin", "usr/bin", "usr/sbin", "bin", "sbin")
        candidates += [sysroot / folder / name for folder in folders]
    return next((path for path in candidates if os.path.lexists(path)), candidates[0])


def public_key(key: Path | None, out: Path) -> bytes:
    """Return the public half of a device's key, which the file `out` is going to be made with."""
    key = key or Machine.from_make().key
    if not key:
        raise Error("KEY=none: a program can only be protected for a device that has a key")
    is_public = key.is_file() and key.read_bytes().startswith(b"HILPSPUB")
    content = key.read_bytes() if is_public else device_key.read(key)
    # The adapter guards only the files that it reads itself.
    require(not (out.exists() and out.samefile(key)), "OUT", out, "is the device key")
    if is_public:
        return content
    with tempfile.TemporaryDirectory() as scratch:
        _run(build(), "public-key", "--", key, Path(scratch, "public"))
        return Path(scratch, "public").read_bytes()


def default_signer() -> Path:
    with lock(DEFAULT_SIGNER):
        if not DEFAULT_SIGNER.exists():
            _run(build(), "signer-key", DEFAULT_SIGNER)
    return DEFAULT_SIGNER


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        complaint = done.stderr.strip().removeprefix("hilps-protect: ")
        raise Error(complaint or f"hilps-protect ended with status {done.returncode}")
