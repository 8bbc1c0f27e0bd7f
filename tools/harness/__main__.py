# SPDX-License-Identifier: GPL-2.0-only
"""The Makefile's targets."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import BinaryIO

from . import (
    apply,
    check_config,
    checks,
    ctl,
    dist,
    guest,
    host,
    images,
    prebuilt,
    protect,
    qemu,
    scc,
    sodium,
)
from .console import Console, Sink
from .files import remove
from .kernel import Kernel, check_path
from .paths import BUILD
from .settings import (
    DEFAULT_TIMEOUT,
    Machine,
    Settings,
    flag_variable,
    number_variable,
    path_variable,
    require,
    variable,
)
from .steps import Error, lock, say, tail
from .tree import Tree

FAILURES = {
    "panic": "the kernel panicked",
    "oops": "the kernel oopsed",
    "stopped": "the inner domain stopped a core",
    "halted": "the hypervisor halted",
    "timeout": "the guest was still running after TIMEOUT={timeout} seconds",
    "exited": "the guest went down before the command ended",
}


def _settings_to_build() -> Settings:
    settings = Settings.from_make()
    require(not settings.images, "IMAGES", settings.images, "can only be run or tested")
    return settings


def build() -> None:
    say(f"The kernel is in {images.build(_settings_to_build()).objects}")


def run() -> None:
    settings, machine = Settings.from_make(), Machine.from_make()
    timeout = number_variable("TIMEOUT", DEFAULT_TIMEOUT)
    host.need(prebuilt.PACKAGES if settings.images else host.BUILD_PACKAGES)
    qemu.check(machine)
    built = images.build(settings)
    if not variable("CMD"):
        sys.exit(guest.interact(built, machine))

    console = Console(_unbuffered(sys.stdout.buffer), _unbuffered(sys.stderr.buffer))
    with guest.Guest(built, machine, variable("CMD"), console) as running:
        result = running.wait(timeout)
    if result.failure:
        log = BUILD / "logs/console.log"
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text(result.log + "\n")
        cause = FAILURES[result.failure].format(timeout=timeout)
        raise Error(f"{cause}:\n{tail(result.log)}\nThe whole log is {log}")
    if result.status:
        raise Error(f"the command exited with status {result.status}")


def _unbuffered(stream: BinaryIO) -> Sink:
    def write(data: bytes) -> None:
        stream.write(data)
        stream.flush()

    return write


def modules() -> None:
    kernel, folder = Kernel(_settings_to_build()), path_variable("M")
    if not folder:
        raise Error("name the module's directory: make modules M=DIR")
    has_rules = (folder / "Kbuild").is_file() or (folder / "Makefile").is_file()
    require(has_rules, "M", folder, "is not a directory with a Kbuild or Makefile")
    check_path(folder)
    with kernel.locked():
        kernel.build()
        kernel.build_module(folder)
    for module in sorted(folder.rglob("*.ko")):
        print(module)


def _patched_kernel() -> Kernel:
    settings = _settings_to_build()
    require(settings.hilps, "HILPS", "n", "the unpatched kernel has no series")
    return Kernel(settings)


def edit() -> None:
    kernel, force = _patched_kernel(), flag_variable("FORCE", "n")
    with kernel.locked():
        kernel.update_tree(discard_edits=force)
    say("Use quilt in this tree; 'make run' boots it and 'make refresh' saves it:")
    print(kernel.tree.src)


def refresh() -> None:
    kernel, force = _patched_kernel(), flag_variable("FORCE", "n")
    with kernel.locked():
        if not kernel.tree.is_edited():
            kernel.update_tree()
        changed = kernel.tree.write_back(overwrite=force)
    say(f"Updated {', '.join(changed)}" if changed else "No patch changed")


def clean() -> None:
    force = flag_variable("FORCE", "n")
    with ExitStack() as locks:
        for home in sorted(BUILD.glob("linux-*/[!.]*")):
            locks.enter_context(lock(home))
            if not force:
                Tree(home).refuse_to_lose_edits()
        remove(BUILD)


TARGETS: dict[str, Callable[[], None]] = {
    "build": build,
    "run": run,
    "modules": modules,
    "protect": protect.main,
    "sdk": scc.main,
    "apply": apply.apply,
    "unapply": apply.unapply,
    "check-config": check_config.main,
    "dist": dist.main,
    "test": checks.test,
    "test-matrix": lambda: checks.test("--matrix"),
    "test-levels": lambda: checks.test("--levels"),
    "bench": checks.bench,
    "lint": checks.lint,
    "edit": edit,
    "refresh": refresh,
    "clean": clean,
    # For tools/hilpsctl, tools/hilps-protect and the host tests' Makefile
    "host-ctl": lambda: print(ctl.build(os.environ.get("HOSTCC") or "cc")),
    "host-protect": lambda: print(protect.build()),
    "sodium": lambda: print(sodium.folder()),
}


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"usage: harness {'|'.join(TARGETS)}")
    # Unwind on these too, so that no compiler or QEMU outlives us.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        TARGETS[sys.argv[1]]()
    except (Error, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("interrupted")


if __name__ == "__main__":
    main()
