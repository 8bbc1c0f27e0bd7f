# SPDX-License-Identifier: GPL-2.0-only
"""Build both kernels, run the guests, and write the report."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from harness import Error, Machine, Settings, build, qemu, source
from harness.files import write_atomically
from harness.paths import BUILD
from harness.settings import bench_groups, path_variable, variable
from harness.steps import capture, lock, say

from . import chart, guests, kit
from .report import MODES, Report
from .results import Results

# The core that the model's charge comes from
DEFAULT_CPU = "cortex-a53"
# Variables that change the figures
RECORDED = ("VA", "COMPILER", "CONFIG", "FRAGMENT", "MEM", "MACHINE", "APPEND", "QEMU_ARGS")


def measure(settings: Settings, machine: Machine, groups: list[str], out: Path) -> Report:
    setup = {"qemu": capture([machine.qemu, "--version"]).split()[3], "cpu": machine.cpu}
    setup |= {name: value for name in RECORDED if (value := variable(name))}
    results = {name: Results() for name in (*MODES, "unpatched")}
    if of_linux := [group for group in groups if group != "levels"]:
        setup = {"linux": measure_linux(settings, machine, of_linux, out, results)} | setup
    levels = {}
    if "levels" in groups:
        say("==> Measuring levels")
        levels = guests.null_calls(machine)
    return Report(setup, results.pop("unpatched"), results, levels)


def measure_linux(
    settings: Settings, machine: Machine, groups: list[str], out: Path, results: dict[str, Results]
) -> str:
    """Add to the results, and return the kernel's version."""
    patched, unpatched = settings, replace(settings, hilps=False)
    kits = {patched: out / "patched", unpatched: out / "unpatched"}
    images = {which: build(which) for which in kits}
    for which, folder in kits.items():
        kit.build(which, folder, workloads=bool({"workloads", "protect"} & set(groups)))

    def run(job: tuple[str, str]) -> None:
        group, name = job
        say(f"==> Measuring {group} ({name})")
        which = patched if name in MODES else unpatched
        append = f"{machine.append} hilps.switch={name}" if name in MODES else machine.append
        output = guests.measure(group, images[which], replace(machine, append=append), kits[which])
        if name in MODES and group != "boot" and f"mode enforce {name}\n" not in output:
            raise Error(f"the guest did not enforce in {name} mode:\n{output}")
        results[name].read(output)

    # A count of instructions does not depend on what else the host does. Contention does.
    counted = dict.fromkeys(
        ("lmbench" if (group, name) == ("watch", "unpatched") else group, name)
        for group in groups
        if group != "contention"
        for name in results
        if (group, name) != ("scc", "unpatched")
    )
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(run, counted))
    if "contention" in groups:
        run(("contention", "asid"))
    return source.version(images[patched].objects / "source", "VERSION|PATCHLEVEL|SUBLEVEL")


def main() -> None:
    settings, groups = Settings.from_make(), bench_groups()
    machine = replace(Machine.from_make(), cpu=variable("CPU", DEFAULT_CPU))
    qemu.check(machine)
    out = path_variable("OUT") or BUILD / "bench"
    out.mkdir(parents=True, exist_ok=True)

    with lock(BUILD / "bench-kits"):
        report = measure(settings, machine, groups, BUILD / "bench-kits")
    write_atomically(out / "results.json", report.as_json().encode())
    write_atomically(out / "results.md", report.as_table().encode())
    (out / "results.svg").unlink(missing_ok=True)
    if "lmbench" in groups:
        chart.draw(report, out / "results.svg")
    print(report.as_table(), end="")
    say(f"These are a model's figures, not silicon's. The files are in {out}")


if __name__ == "__main__":
    try:
        main()
    except (Error, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("interrupted")
