# SPDX-License-Identifier: GPL-2.0-only
"""The kernel boots under the inner domain, in the mode that was asked for."""

import re

import pytest
from support import CPUS, assert_clean, numbers

STATE = "cd /sys/kernel/hilps; echo $(cat mode switch) $(nproc)"
CYCLE_CPUS = (
    "for state in 0 1; do for n in 1 2 3; do"
    " echo $state >/sys/devices/system/cpu/cpu$n/online; done; done"
)


@pytest.mark.parametrize("switch", ["asid", "tlbi"])
@pytest.mark.parametrize("cpu", CPUS)
def test_boots_enforcing(run, cpu, switch):
    command = f"set -e; {CYCLE_CPUS}; taskset 8 true; {STATE}"
    result = run(command, cpu=cpu, smp=4, append=f"hilps.switch={switch}")
    assert_clean(result)
    assert result.output.split() == ["enforce", switch, "4"]
    (line,) = re.findall(r"hilps: .*", result.log)
    assert line.startswith(f"hilps: on, mode enforce, switch {switch},")
    assert "KASLR enabled" in result.log


@pytest.mark.parametrize(
    ("options", "state", "message"),
    [
        ("", "enforce asid", "hilps: on, mode enforce"),
        ("hilps=audit", "audit asid", "hilps: on, mode audit"),
        ("hilps=off", "off asid", "hilps: NOT protecting, mode off"),
        ("hilps=of", "enforce asid", "hilps=of is not enforce, audit or off"),
        ("hilps", "enforce asid", "hilps= is not enforce, audit or off"),
        ("hilps=off hilps=OFF", "enforce asid", "hilps=OFF is not"),
        ("hilps.switch=tbli", "enforce tlbi", "hilps.switch=tbli is not asid or tlbi"),
        ("hilps.device=4K", "enforce asid", "hilps.device=4K is not SIZE@ADDRESS"),
        ("rodata=off", "enforce asid", "rodata=off is ignored"),
        ("rodata=on", "enforce asid", "rodata=on is ignored"),
    ],
)
def test_boot_option(run, options, state, message):
    result = run(STATE, smp=1, append=options)
    assert_clean(result)
    assert result.output.strip() == f"{state} 1"
    assert message in result.log


def test_core_that_joins_after_lock_down(run):
    result = run(f"set -e; {CYCLE_CPUS}; taskset 8 true; {STATE}", smp=4, append="maxcpus=1")
    assert_clean(result)
    assert result.output.split() == ["enforce", "asid", "4"]


def test_device_outside_the_device_tree(run):
    """QEMU has nothing at this address; only the mapping matters."""
    command = "devmem 0x09100000 >/dev/null 2>&1; cat /sys/kernel/hilps/stats"
    assert numbers(run(command, smp=1).output)["frames"] == 1
    assert numbers(run(command, smp=1, append="hilps.device=8K@0x09100000").output)["frames"] == 0
