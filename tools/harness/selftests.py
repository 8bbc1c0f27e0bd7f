# SPDX-License-Identifier: GPL-2.0-only
"""Cross-build our kselftests and their module."""

import shutil
from pathlib import Path

from . import host
from .files import fingerprint, remove
from .kernel import COMPILER, Kernel, environment
from .paths import NEW_FILES
from .steps import Stamp, capture, step

SELFTESTS = "tools/testing/selftests"
SOURCE = NEW_FILES / SELFTESTS / "hilps"


def build(kernel: Kernel) -> Path | None:
    """Return the installed kselftests, or None if this kernel has none."""
    if kernel.options.get("CONFIG_HILPS") != "y":
        return None
    work = kernel.objects / "selftests"
    installed = work / "installed"
    stamp = Stamp(work / "stamp", kernel.stamp.read_bytes(), fingerprint(SOURCE))
    if not stamp.is_current():
        with stamp.renew():
            remove(installed)
            _build_programs(kernel, work / "programs", installed)
            if (SOURCE / "module").is_dir():
                _build_module(kernel, work / "hilps", installed / "hilps")
    return installed


def _build_programs(kernel: Kernel, output: Path, installed: Path) -> None:
    kernel.make("Exporting the kernel's headers", "headers")
    remove(output)  # lib.mk knows too few of a program's dependencies
    output.mkdir(parents=True)
    variables = [
        "TARGETS=hilps",
        "FORCE_TARGETS=1",
        f"CC=ccache {COMPILER}",
        f"O={output}",
        f"KHDR_INCLUDES=-isystem {kernel.objects}/usr/include",
        f"INSTALL_PATH={installed}",
    ]
    make = ["make", "-C", str(kernel.tree.src / SELFTESTS), host.jobs()]
    step("Building the kselftests", [*make, *variables, "install"], environment())
    # Our files are links in the tree, and Linux 5.10 copies a link as a link.
    for link in filter(Path.is_symlink, installed.glob("hilps/*")):
        link.unlink()
        shutil.copy(SOURCE / link.name, link)


def _build_module(kernel: Kernel, copy: Path, installed: Path) -> None:
    """Build in a copy, since Kbuild writes its output beside a module's source."""
    remove(copy)
    capture(["cp", "-RL", SOURCE, copy])
    kernel.build_module(copy / "module")
    installed.mkdir(exist_ok=True)
    for module in copy.glob("module/*.ko"):
        module.rename(installed / module.name)
