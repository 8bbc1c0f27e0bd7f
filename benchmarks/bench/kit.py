# SPDX-License-Identifier: GPL-2.0-only
"""The folder that a guest or a board runs the benchmarks from."""

import shutil
from pathlib import Path

from harness import Settings, host, rootfs, scc
from harness.files import staged
from harness.kernel import COMPILER, Kernel
from harness.paths import BENCHMARKS
from harness.steps import capture, step

SOURCE = BENCHMARKS / "guest"
SCRIPTS = ("hilps-bench", "many-programs.sh", "nginx.conf")
PACKAGES = ["apache2-utils", "nginx", "redis-server"]
PROGRAMS = ("bin/ab", "sbin/nginx", "bin/redis-benchmark", "bin/redis-cli", "bin/redis-server")


def build(settings: Settings, folder: Path, workloads: bool = True) -> None:
    """Fill the folder, for a kernel that has been built."""
    with staged(folder) as kit:
        for name in SCRIPTS:
            shutil.copy(SOURCE / name, kit)
        _compile(kit / "measure", "-static", "measure.c", "meter.c")
        _compile(kit / "work", "work.c")
        _compile(kit / "clock.so", "-shared", "-fPIC", "clock.c")
        _build_module(Kernel(settings), kit)
        if settings.hilps:
            _add_sealed_modules(kit)
        if workloads:
            shutil.copytree(rootfs.extras(PACKAGES, PROGRAMS), kit, dirs_exist_ok=True)


def _compile(output: Path, *arguments: str) -> None:
    capture([COMPILER, "-O2", "-Wall", "-Werror", "-o", output, *arguments], cwd=SOURCE)


def _add_sealed_modules(kit: Path) -> None:
    """They stay ELF files, for the guest or the board to seal."""
    sdk, examples = scc.sdk(), scc.examples()
    for file in (
        sdk / "lib/libscc.so.1",
        examples / "bin/scc-crypt",
        examples / "lib/scc/crypt.elf",
    ):
        shutil.copy(file, kit)
    library = (f"-I{sdk}/include", f"{sdk}/lib/libscc.a")
    _compile(kit / "scc_measure", "-static", "scc_measure.c", "meter.c", *library)
    command = ["make", "-f", f"{sdk}/lib/scc/scc.mk", f"VPATH={SOURCE}", "scc_work.elf"]
    step("Building the benchmark's module", [*command, "-C", kit], host.make_environment())


def _build_module(kernel: Kernel, kit: Path) -> None:
    """Build in a copy, since Kbuild writes its output beside a module's source."""
    copy = kernel.objects / "bench"
    with kernel.locked():
        shutil.copytree(SOURCE / "module", copy, dirs_exist_ok=True)
        kernel.build_module(copy)
        shutil.copy(copy / "hilps_bench.ko", kit)
