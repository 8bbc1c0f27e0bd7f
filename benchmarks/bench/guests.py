# SPDX-License-Identifier: GPL-2.0-only
"""Run each group of rows in a guest of its own."""

import time
from dataclasses import replace
from pathlib import Path

from harness import Error, Guest, Images, Machine, probe, run
from harness.cpio import Archive
from harness.steps import tail

# A nanosecond is one instruction, and an idle guest skips ahead.
COUNTING = ("-icount", "shift=0,sleep=off")
# Behind the SMMU, and with nothing behind it
DISK = (
    *("-blockdev", "null-co,node-name=disk,size=1073741824,read-zeroes=on"),
    *("-device", "virtio-blk-pci,drive=disk,disable-legacy=on,iommu_platform=on,ioeventfd=off"),
)
SECONDS = 1800
BOOT_SECONDS = 300
NULL_ROUNDS = 100_000
IDLE_ROUND = 7  # instructions, in probe_time()


def measure(group: str, images: Images, machine: Machine, kit: Path) -> str:
    """Return the lines of hilps-bench for a group."""
    if group == "contention":
        return _script(group, images, replace(machine, smp=4, share=kit))
    counted = replace(machine, smp=1, qemu_args=(*machine.qemu_args, *COUNTING))
    if group == "boot":
        return _boot(images, counted, kit)
    if group == "disk":
        options = ",".join(filter(None, [machine.machine, "iommu=smmuv3"]))
        counted = replace(counted, machine=options, qemu_args=(*counted.qemu_args, *DISK))
    memory = "2G" if group == "memory" else machine.mem
    return _script(group, images, replace(counted, mem=memory, share=kit))


def null_calls(machine: Machine) -> dict[str, int]:
    """Count the instructions of a null call at each level below Linux."""
    counts = {}
    with probe.start(replace(machine, smp=1, qemu_args=(*machine.qemu_args, *COUNTING))) as driver:
        for level in probe.LEVELS:
            idle, busy = (driver.ask(level, probe.Act.TIME, NULL_ROUNDS, n).value for n in (0, 1))
            counts[level] = round(IDLE_ROUND * (busy - idle) / idle)
    return counts


def _script(group: str, images: Images, machine: Machine) -> str:
    command = f"INSTRUCTIONS=y DISK=/dev/vda /share/hilps-bench {group}"
    result = run(images, machine, command, SECONDS)
    if not result.ok or "hilps: refused" in result.log:
        raise Error(f"the group {group} failed:\n{tail(result.log)}\n{tail(result.output)}")
    return result.output


def _boot(images: Images, machine: Machine, kit: Path) -> str:
    """Count from reset. A large initramfs or a verbose console would hide our share."""
    initramfs = Archive()
    initramfs.add_folder("etc")
    initramfs.add_file("init", (kit / "measure").read_bytes(), 0o755)
    options = (*machine.qemu_args, "-no-shutdown")
    machine = replace(machine, append=f"{machine.append} loglevel=0", qemu_args=options)

    with Guest(replace(images, initramfs=bytes(initramfs)), machine) as guest:
        counts = guest.expect(r"booted (\d+ \d+)$", BOOT_SECONDS)[1]
        deadline = time.monotonic() + BOOT_SECONDS
        while guest.qmp("query-status")["running"]:
            if time.monotonic() > deadline:
                raise Error("the guest did not power off after its boot")
            time.sleep(0.05)
        return f"row boot {guest.qmp('query-replay')['icount']} {counts}"
