# SPDX-License-Identifier: GPL-2.0-only
"""Cross-build selftests in a copy of their source, and lay them out for the guest."""

import shutil
from pathlib import Path

import older

from harness import Settings, debian, host, source
from harness.files import digest, fingerprint, staged
from harness.kernel import COMPILER, Kernel, environment
from harness.paths import BUILD, CACHE
from harness.selftests import SELFTESTS
from harness.steps import Stamp, capture, lock, step

WORK = BUILD / f"upstream-{older.LINUX}"
TESTS = WORK / SELFTESTS
SUITES = ("mm", "exec", "futex", "cpu-hotplug", "lkdtm", "arm64")
MM = "mm" if older.has("selftests/mm") else "vm"
COPIED = (
    "include/uapi",
    "mm/gup_test.h",
    "scripts/subarch.include",
    "tools/include",
    *(f"{SELFTESTS}/{name}" for name in (*SUITES, "vm", "lib.mk", "*.h")),
)
# What a folder's programs need beside them
COMPANIONS = {
    "exec": ["execveat.symlink", "execveat.denatured", "script", "subdir", "Makefile"],
    "arm64/pauth": ["exec_target"],
}
READY_MADE = (".sh", "Makefile")
# In older kernels each target of these copies all the programs, so two at once collide.
ONE_JOB = ("arm64/bti", "arm64/signal")

PACKAGES = ["bash", "coreutils", "libcap-dev"]
FROM_PACKAGES = {
    "bin": ["bin/bash", "bin/true"],
    "lib": ["lib/*/libcap.so*", "lib/*/libtinfo.so*"],
    "include/sys": ["include/sys/capability.h"],
}


def copy_source():
    """Take the files that the selftests need, once for each kernel source."""
    kernel = Kernel(Settings.from_make())
    stamp = Stamp(WORK / "stamp", fingerprint(source.locate(kernel.settings)), *COPIED)
    with lock(WORK):
        if stamp.is_current():
            return
        with kernel.locked(), stamp.renew(), staged(WORK) as copy:
            kernel.make("Exporting the kernel's headers", "headers")
            _copy(kernel, copy)


def _copy(kernel, copy):
    src = kernel.tree.src
    names = [path.relative_to(src) for pattern in COPIED for path in src.glob(pattern)]
    capture(["cp", "-RL", "--parents", *names, copy], cwd=src)
    capture(["cp", "-RL", "--parents", "usr/include", copy], cwd=kernel.objects)


def _from_debian():
    folder = CACHE / f"upstream-{debian.suite()}-{digest(repr((PACKAGES, FROM_PACKAGES)))}"
    with lock(folder):
        if not folder.exists():
            title = "Downloading what the kernel's selftests need"
            with debian.unpacked(title, PACKAGES) as root, staged(folder) as partial:
                _pick(root, partial)
    return folder


def _pick(root, folder):
    for name, patterns in FROM_PACKAGES.items():
        (folder / name).mkdir(parents=True)
        for pattern in patterns:
            for path in (*root.glob(pattern), *root.glob(f"usr/{pattern}")):
                if path.resolve().is_relative_to(root):
                    shutil.copy(path, folder / name)
                else:  # an absolute link
                    shutil.copy(root / path.readlink().relative_to("/"), folder / name / path.name)


def install(programs, share):
    """Fill a folder with these programs and all that they need."""
    extras = _from_debian()
    for name in ("bin", "lib"):
        shutil.copytree(extras / name, share / name)
    shutil.copy(Path(__file__).with_name("prepare.sh"), share)
    with lock(WORK):
        for folder in sorted({program.folder for program in programs} - {"lkdtm"}):
            files = {program.file for program in programs if program.folder == folder}
            files = sorted({*files, *COMPANIONS.get(folder, ())})
            if targets := [name for name in files if not name.endswith(READY_MADE)]:
                _make(folder, targets, extras)
            (share / folder).mkdir(parents=True)
            capture(["cp", "-a", *files, share / folder], cwd=TESTS / folder)


def _make(folder, files, extras):
    output = TESTS / folder
    env = environment() | {
        # arm64/Makefile would export these to its folders.
        "CFLAGS": f"-O2 -I{TESTS} -I{WORK}/tools/include -isystem {WORK}/usr/include",
        "USERCFLAGS": f"-idirafter {extras}/include",
        "USERLDFLAGS": f"-L{extras}/lib",
    }
    variables = [f"CC={COMPILER}", f"OUTPUT={output}", f"KHDR_INCLUDES=-isystem {WORK}/usr/include"]
    variables.append("KSFT_KHDR_INSTALL=")  # older ones would export the headers again
    if folder == "vm":  # it has no USERCFLAGS
        variables.append(f"EXTRA_CFLAGS={env['USERCFLAGS']} {env['USERLDFLAGS']}")
    if not folder.startswith("arm64/"):
        del env["CFLAGS"]
    headers = ["local_config.h"] if folder == "mm" else []
    targets = [*headers, *(output / name for name in files)]
    jobs = "-j1" if folder in ONE_JOB else host.jobs()
    command = ["make", "-C", output, jobs, *variables, *targets]
    step(f"Building the selftests in {folder}", command, env)
