# SPDX-License-Identifier: GPL-2.0-only
"""Cores idle, suspend, go off and come back, and always by way of inner memory."""

import older
import pytest
from dialogue import PATIENCE, ask, finish, inner_memory
from firmware import shim

CORES = 2
ALARM = "/sys/class/rtc/rtc0/wakealarm"
CYCLE_CPU = "for state in 0 1; do echo $state >/sys/devices/system/cpu/cpu1/online; done"
# QEMU's idle states cost nothing. These figures have the governor use both.
IDLE_STATES = """
    cpus {
        idle-states {
            entry-method = "psci";
            standby: standby {
                compatible = "arm,idle-state"; arm,psci-suspend-param = <1>;
                entry-latency-us = <1>; exit-latency-us = <1>; min-residency-us = <2>;
            };
            off: off {
                compatible = "arm,idle-state"; arm,psci-suspend-param = <0x10000>;
                entry-latency-us = <10>; exit-latency-us = <10>; min-residency-us = <100>;
            };
        };
        cpu@0 { cpu-idle-states = <&standby &off>; };
        cpu@1 { cpu-idle-states = <&standby &off>; };
    };"""


def suspend(kind):
    """A slow host may let the alarm go off too soon, which aborts the suspend."""
    return (
        f"echo {kind} >/sys/power/mem_sleep && /share/survivor 'for wait in 2 5 20; do"
        f" echo 0 >{ALARM}; echo +$wait >{ALARM}; echo mem >/sys/power/state && exit; done; false'"
    )


def allow_power_down(allowed):
    files = "/sys/devices/system/cpu/cpu*/cpuidle/state2/disable"
    return f"echo {int(not allowed)} | tee {files}"


@pytest.mark.parametrize(
    ("cpu", "options"),
    [
        ("max", ""),
        pytest.param("max", "irqchip.gicv3_pseudo_nmi=1", marks=pytest.mark.matrix),
        pytest.param("cortex-a53", "hilps.switch=tlbi", marks=pytest.mark.matrix),
        pytest.param("cortex-a76", "", marks=pytest.mark.matrix),
    ],
)
def test_resume_with_the_mmu_off(run, boot, programs, tmp_path, cpu, options):
    machine = shim.machine(run, tmp_path, cpu=cpu, smp=CORES, nodes=IDLE_STATES, mte=cpu == "max")
    guest = boot(share=programs, append=options, **machine)
    inner = inner_memory(guest)

    before = shim.records(guest)
    ask(guest, "/share/survivor 'sleep 0.5'")
    for old, new in zip(before, shim.records(guest), strict=True):
        assert new.idle_resumes > old.idle_resumes

    ask(guest, f"{allow_power_down(False)}; /share/survivor 'sleep 0.2'; {allow_power_down(True)}")
    ask(guest, suspend("deep"))
    if cpu == "max":  # these rest on the SCTLR and MAIR that the inner domain restored
        for program in (older.PAC_KEYS, "bti", "mte"):
            ask(guest, f"taskset 1 /share/{program}")

    first, second = records = shim.records(guest)
    print("resumes from idle:", *(record.idle_resumes for record in records))
    assert (first.system_resumes, second.system_resumes) == (1, 0)
    assert second.starts >= 2
    for record in records:
        assert record.standbys
        assert record.lowest_entry in inner
        assert record.highest_entry in inner
    finish(guest)


def test_suspend_to_idle_and_reboot(boot, programs):
    guest = boot(smp=CORES, share=programs)
    ask(guest, suspend("s2idle"))
    assert ask(guest, "cat /sys/power/suspend_stats/success") == "1\n"

    guest.qmp("set-action", {"reboot": "reset"})
    guest.send("reboot -f")
    guest.expect("<harness>ready", PATIENCE)
    ask(guest, CYCLE_CPU)
    assert ask(guest, "cat /sys/power/suspend_stats/success; nproc") == f"0\n{CORES}\n"
    assert finish(guest).count("hilps: on, mode enforce") == 2
