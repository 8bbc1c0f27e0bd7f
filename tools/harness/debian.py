# SPDX-License-Identifier: GPL-2.0-only
"""Unpack Debian's packages, with an apt state of their own and without root."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import host
from .steps import capture, step

SMALL = "debian-archive-keyring"  # for when mmdebstrap only has to unpack something


def suite() -> str:
    """Choose a release whose glibc runs what the host's cross compiler links."""
    version = (os.confstr("CS_GNU_LIBC_VERSION") or "").rpartition(".")[2]
    return "bookworm" if version.isdigit() and int(version) <= 36 else "trixie"


@contextmanager
def unpacked(
    title: str, packages: list[str], release: str = "", architecture: str = "arm64", hook: str = ""
) -> Iterator[Path]:
    """Yield a temporary root that holds these packages and their dependencies.

    With a release, the packages come from that one, on the same mirror. A hook runs once
    they are unpacked, with the root as $1.
    """
    host.need(host.DOWNLOAD_PACKAGES)
    # apt cannot take every character that the cache's path may have.
    with tempfile.TemporaryDirectory(prefix="hilps-") as scratch:
        root = Path(scratch, "root")
        options = [
            "--mode=chrootless",
            "--variant=extract",
            "--skip=check/chrootless,check/qemu",
            f"--architectures={architecture}",
            "--components=main,non-free",
            f"--keyring={host.DEBIAN_KEYRING}",
            *(f"--include={name}/{release}".rstrip("/") for name in packages),
            *(f"--aptopt={line}" for line in _host_transport_options()),
        ]
        if release:
            add = f"/ {suite()} /{{p;s// {release} /}}"
            options.append(f'--setup-hook=sed -i "{add}" "$1/etc/apt/sources.list"')
        if hook:
            options.append(f"--extract-hook={hook}")
        step(title, ["mmdebstrap", *options, suite(), root, *_host_mirrors()])
        yield root


@contextmanager
def each_version(package: str, release: str = "") -> Iterator[list[Path]]:
    """Yield a package in each version that the mirror lists, and still has."""
    options = "-oAPT::Sandbox::User=root"
    security = f"/ {suite()}-security /{{p;s// {release}-security /}}" if release else ""
    hook = (
        f'sed -i "{security}" "$1/etc/apt/sources.list" && cd "$1" && '
        f'export APT_CONFIG="$MMDEBSTRAP_APT_CONFIG" && apt-get {options} update && '
        f"for version in $(apt-cache madison {package} | cut -d'|' -f2); do "
        f'apt-get {options} download "{package}=$version" || true; done'
    )
    with unpacked(f"Downloading each {package}", [SMALL], release, hook=hook) as root:
        yield sorted(root.glob(f"{package}_*.deb"))


def upstream_source(package: str, folder: Path, release: str = "") -> Path:
    """Download the authors' tarball from a source package into a folder, and return it."""
    wanted = f"{package}/{release}".rstrip("/")
    apt = 'APT_CONFIG="$MMDEBSTRAP_APT_CONFIG" apt-get -oAPT::Sandbox::User=root'
    hook = (
        'sed -i "s/^deb /deb-src /" "$1/etc/apt/sources.list" && cd "$1" && '
        f"{apt} update && {apt} source --download-only {wanted}"
    )
    with unpacked(f"Downloading {package}", [SMALL], release, hook=hook) as root:
        tarballs = (p for p in root.glob(f"{package}_*.orig.tar.*") if p.suffix != ".asc")
        return Path(shutil.move(next(tarballs), folder))


def _host_transport_options() -> list[str]:
    lines = capture(["apt-config", "dump"]).splitlines()
    return [line for line in lines if re.match(r"Acquire::(https?::|Check-)", line)]


def _host_mirrors() -> list[str]:
    """Return the host's sources for the suite, or none to leave the choice to mmdebstrap."""
    if not shutil.which("apt-get"):
        return []
    targets = ["apt-get", "indextargets", "--format", "$(CODENAME) $(REPO_URI)"]
    lines = capture([*targets, "Origin: Debian"]).splitlines()
    mirrors = dict(line.split(" ", 1) for line in lines if " " in line)
    wanted = (suite(), f"{suite()}-security")
    if not all(name in mirrors for name in wanted):
        return []
    return [f"deb {mirrors[name]} {name} main non-free" for name in wanted]
