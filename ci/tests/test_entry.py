# SPDX-License-Identifier: GPL-2.0-only
"""However the kernel is entered, its cores start, EL2 is shut, and a failure says why."""

import re
import time

import older
import pytest
from dialogue import PATIENCE, ask, finish, inner_memory, read_register
from firmware import shim
from firmware.tree import Tree
from image import with_instruction

HVC = 0xD4000002
EC_HVC = 0x16
LOWER_EL_SYNC = 0x400
OVERRIDES = older.needs("feature overrides")
WITHOUT_VHE = {"cpu": "cortex-a53", "machine": "virtualization=on"}
# With no earlycon. Of two command lines, QEMU takes the later.
QUIET = "console=ttyAMA0 quiet panic=-1"
PSCI_0_1 = f"""
    /delete-node/ psci;
    old-psci {{ compatible = "arm,psci"; method = "hvc"; cpu_on = <0x95c1ba60>; }};
    chosen {{
        bootargs = "{QUIET}";
        /delete-property/ linux,initrd-start;
        /delete-property/ linux,initrd-end;
    }};"""


def set_online(state, *cores):
    return " && ".join(f"echo {state} >/sys/devices/system/cpu/cpu{n}/online" for n in cores)


def exercise_cores(guest):
    """Of three cores, the last has yet to start."""
    ask(guest, set_online(1, 2))
    for cores in ((1, 2), (0,)):
        ask(guest, f"{set_online(0, *cores)} && {set_online(1, *cores)}")
    for core in range(3):
        # Field 39 is the core that the process runs on.
        assert ask(guest, f"taskset {1 << core} cut -d' ' -f39 /proc/self/stat") == f"{core}\n"


def matrix(*values, marks=()):
    return pytest.param(*values, marks=[pytest.mark.matrix, *marks])


@pytest.mark.parametrize(
    ("cpu", "machine", "options", "level", "vhe"),
    [
        ("cortex-a53", "gic-version=2", "", 1, False),
        ("max", "virtualization=on", "", 2, True),
        matrix("max", "", "", 1, False),
        matrix("cortex-a53", "virtualization=on,gic-version=2", "", 2, False),
        matrix("cortex-a76", "virtualization=on,gic-version=2", "", 2, True),
        matrix("max", "virtualization=on", "kvm-arm.mode=nvhe", 2, False, marks=OVERRIDES),
        matrix("max", "virtualization=on", "arm64_sw.hvhe=1", 2, False, marks=older.needs("hVHE")),
    ],
)
def test_hotplug_and_late_cores(boot, cpu, machine, options, level, vhe):
    guest = boot(cpu=cpu, machine=machine, smp=3, append=f"maxcpus=2 {options}")
    exercise_cores(guest)
    assert ("GICv3" in ask(guest, "cat /proc/interrupts")) != ("gic-version=2" in machine)
    log = finish(guest)
    assert f"All CPU(s) started at EL{level}" in log
    assert ("Virtualization Host Extensions" in log) == vhe


def test_el2_vectors_are_in_inner_memory(boot, tmp_path):
    guest = boot(smp=3, append="maxcpus=2", **WITHOUT_VHE)
    inner = inner_memory(guest)
    assert read_register(guest, tmp_path, "VBAR_EL2")[0] in inner  # before it ever restarts
    exercise_cores(guest)
    assert [vbar in inner for vbar in read_register(guest, tmp_path, "VBAR_EL2")] == [True] * 3
    assert "All CPU(s) started at EL2" in finish(guest)


@pytest.mark.parametrize("core", [0, matrix(1)])
def test_trap_to_el2_parks(build, boot, tmp_path, core):
    """The hyp stub would return from this HVC. Only with the scan off can there be one."""
    images = with_instruction(build(), "__arm64_sys_sync", HVC)
    guest = boot(images=images, smp=2, append="hilps=off", **WITHOUT_VHE)
    inner = inner_memory(guest)
    guest.send(f"taskset {1 << core} sync")

    deadline = time.monotonic() + PATIENCE
    while "EL2h" not in guest.hmp(f"info registers {core}"):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    esr, vbar, pc = (read_register(guest, tmp_path, n)[core] for n in ("ESR_EL2", "VBAR_EL2", "pc"))
    assert esr >> 26 == EC_HVC
    assert pc in inner
    assert pc - vbar in (LOWER_EL_SYNC, LOWER_EL_SYNC + 4)


def test_refusal_before_the_console(run, boot, tmp_path):
    """The function IDs of PSCI 0.1 are on no list."""
    tree = Tree(run, tmp_path, smp=2).with_nodes(PSCI_0_1)
    guest = boot(smp=2, qemu_args=shim.start_in(tmp_path, "own_tree.S", TREE=f'"{tree}"'))
    first_line = guest.expect(r"\A.*\n", PATIENCE)[0]
    assert re.match("hilps: refused firmware rule=entry .* value=0x95c1ba60 caller=", first_line)
    guest.expect("failed to boot CPU1", PATIENCE)


@pytest.mark.parametrize("console", [False, True])
def test_failed_lock_down_says_why(build, run, console):
    images = with_instruction(build(), "__arm64_sys_sync", HVC)
    result = run("true", images=images, smp=2, qemu_args=() if console else ("-append", QUIET))
    assert result.status is None
    (line,) = re.findall("hilps: refused .*", result.log)
    assert re.match(f"hilps: refused lock_down rule=scan .* value={HVC:#x} ", line)
    if console:
        assert "Kernel panic - not syncing: hilps: cannot lock down" in result.log
