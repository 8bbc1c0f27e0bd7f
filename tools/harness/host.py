# SPDX-License-Identifier: GPL-2.0-only
"""The host's packages: find the missing ones and install them."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from glob import glob

from .steps import Error, lock, say

CROSS_COMPILE = "aarch64-linux-gnu-"
LLVM_SUFFIX = "-19"
CLANG = f"clang{LLVM_SUFFIX}"
DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"

# Each Debian package, with a program or file that shows that it is there.
BUILD_PACKAGES = {
    "bc": "bc",
    "bison": "bison",
    "ccache": "ccache",
    "flex": "flex",
    "gcc": "gcc",
    "gcc-aarch64-linux-gnu": f"{CROSS_COMPILE}gcc",
    "libc6-dev": "/usr/include/stdio.h",
    "libc6-dev-arm64-cross": "/usr/aarch64-linux-gnu/include/stdio.h",
    "patch": "patch",
    "perl": "perl",
    "qemu-system-arm": "qemu-system-aarch64",
    "quilt": "quilt",
    "rsync": "rsync",
    "xz-utils": "xz",
}
CLANG_PACKAGES = {
    CLANG: CLANG,
    f"lld{LLVM_SUFFIX}": f"ld.lld{LLVM_SUFFIX}",
    f"llvm{LLVM_SUFFIX}": f"llvm-objcopy{LLVM_SUFFIX}",
}
# For module signatures, BTF and the headers archive, which distributions turn on.
VENDOR_CONFIG_PACKAGES = {
    "cpio": "cpio",
    "libelf-dev": "/usr/include/libelf.h",
    "libssl-dev": "/usr/include/openssl/opensslv.h",
    "openssl": "openssl",
    "pahole": "pahole",
}
DOWNLOAD_PACKAGES = {
    "debian-archive-keyring": DEBIAN_KEYRING,
    "gpg": "gpg",
    "mmdebstrap": "mmdebstrap",
}
VENV_PACKAGES = {
    "ca-certificates": "/etc/ssl/cert*",
    "python3-venv": f"{os.path.dirname(os.__file__)}/ensurepip/__main__.py",
}
LINT_PACKAGES = {"shellcheck": "shellcheck", "sparse": "sparse"}


def need(packages: Mapping[str, str]) -> None:
    """Make sure that these packages are installed."""
    missing = [name for name, sign in packages.items() if not _is_present(sign)]
    if not missing:
        return
    names = " ".join(missing)
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if not shutil.which("apt-get"):
        raise Error(f"install your system's equivalents of these Debian packages: {names}")
    if sudo and not shutil.which("sudo"):
        raise Error(f"packages are missing; as root, run: apt-get install {names}")

    say(f"==> Installing {names}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qy"]
    apt.append("-oDPkg::Lock::Timeout=600")  # a new machine may still be upgrading itself
    with lock("apt"):
        # One broken third-party source fails the update, yet not the installation.
        subprocess.call([*apt, "update"], stdout=sys.stderr)
        install = [*apt, "install", "--no-install-recommends", *missing]
        if subprocess.call(install, stdout=sys.stderr):
            raise Error(f"could not install {names}")


def _is_present(sign: str) -> bool:
    return bool(glob(sign) if sign.startswith("/") else shutil.which(sign))


def jobs() -> str:
    return f"-j{len(os.sched_getaffinity(0))}"


def make_environment() -> dict[str, str]:
    """Return the environment without what our make or the user's shell would tell Kbuild."""
    prefixes = ("MAKE", "MFLAGS", "KBUILD_", "KCONFIG_", "HARNESS_", "LLVM", "ARCH")
    return {name: value for name, value in os.environ.items() if not name.startswith(prefixes)}
