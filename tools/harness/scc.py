# SPDX-License-Identifier: GPL-2.0-only
"""Sealed modules: `make sdk`, and the library and the examples for the guest."""

import re
import shutil
import tempfile
from pathlib import Path

from . import ctl, device_key, host, protect, upstream
from .cpio import Archive
from .kernel import COMPILER
from .paths import BUILD, ROOT
from .settings import Machine, path_variable, require, variable
from .steps import Error, say

SOURCE = ROOT / "tools/scc"
EXAMPLES = ("crypt", "otp")
# The first with Mbed TLS 3.6, which unlike 2.28.3 can be had under the GPL
MBEDTLS_RELEASE = "trixie"


def sdk() -> Path:
    """Return the prefix that holds the library, the headers and scc.mk."""
    host.need(protect.BUILD_PACKAGES)
    archiver = f"AR={host.CROSS_COMPILE}ar"
    return ctl.build_tool("libscc", SOURCE, COMPILER, host.CROSS_COMPILE, [archiver]) / "usr"


def examples() -> Path:
    """Return a prefix with their programs, and their modules as ELF files."""
    folder = SOURCE / "examples"
    mbedtls = upstream.take("mbedtls", "MBEDTLS_SRC", folder / "take-mbedtls.sh", MBEDTLS_RELEASE)
    words = [f"SDK={sdk()}", f"MBEDTLS={mbedtls}", "SEALED=n"]
    return ctl.build_tool("scc-examples", folder, COMPILER, host.CROSS_COMPILE, words) / "usr"


def seal_example(name: str, out: Path, key: Path | None, signer: Path | None = None) -> None:
    source = examples() / f"lib/scc/{name}.elf"
    protect.encrypt("module", [f"--id=scc-{name}"], source, out, key, signer)


def add_to_guest(archive: Archive) -> None:
    """The modules are for KEY."""
    archive.add_file("usr/lib/libscc.so.1", (sdk() / "lib/libscc.so.1").read_bytes(), 0o755)
    archive.add_tree("usr/bin", examples() / "bin")
    with tempfile.TemporaryDirectory() as scratch:
        for name in EXAMPLES:
            key = Machine.from_make().key or device_key.DEFAULT
            seal_example(name, Path(scratch, f"{name}.scc"), key)
        archive.add_tree("usr/lib/scc", Path(scratch))


def install(out: Path, key: Path | None = None, signer: Path | None = None) -> None:
    """Add the SDK to a folder, with the tool, and the keys that scc.mk uses by default."""
    own = out / "lib/scc"
    public = protect.public_key(key, own / "scc.mk")
    signer = signer or protect.default_signer()
    require(signer.is_file(), "SIGNER", signer, "is not a file")
    _check_path("SIGNER", signer)

    source, tool = sdk(), protect.build()
    (out / "lib/libscc.so").unlink(missing_ok=True)
    shutil.copytree(source, out, symlinks=True, dirs_exist_ok=True)
    shutil.copy(tool, own)
    (own / "device.pub").write_bytes(public)
    (own / "defaults.mk").write_text(
        "SCC_TOOL ?= $(scc-sdk)/hilps-protect\n"
        "SCC_DEVICE ?= $(scc-sdk)/device.pub\n"
        f"SCC_SIGNER ?= {signer}\n"
    )
    config = out / "lib/pkgconfig/scc.pc"
    config.write_text(re.sub("(?m)^prefix=.*", "prefix=${pcfiledir}/../..", config.read_text()))


def _check_path(name: str, path: Path) -> None:
    is_plain = re.fullmatch(r"[\w/.+@~-]+", str(path))
    require(is_plain, name, path, "a Makefile cannot name a path with spaces or such signs")


def main() -> None:
    out = path_variable("OUT") or BUILD / "sdk"
    require(out.is_dir() or not out.exists(), "OUT", out, "is not a directory")
    _check_path("OUT", out)
    if variable("KEY") == "none":
        raise Error("KEY=none: a module can only be sealed for a device that has a key")
    install(out, protect.chosen_key(), path_variable("SIGNER"))
    say("The SDK is ready. In your Makefile:")
    print(f"include {out}/lib/scc/scc.mk")
