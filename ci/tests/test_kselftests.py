# SPDX-License-Identifier: GPL-2.0-only
"""The kselftests, in each mode. With hilps=off they are the controls."""

import re

import older
import pytest

KSELFTESTS = "/usr/lib/kselftests"

# The cases that must be skipped, and no others.
NEED_PAC_OR_BTI = {"pac.toggle_ia", "pac.toggle_da", "register.sctlr_clear_bt"}
LACKS_FEATURE = {
    "cortex-a53": NEED_PAC_OR_BTI | {"register.sctlr_set_span"},
    "cortex-a76": NEED_PAC_OR_BTI,
    "max": older.ISOLATION_SKIPS,
}
WOULD_CRASH = (
    {f"register.sctlr_{field}" for field in ("a", "i", "wxn")}
    | {f"sealed.{act}" for act in ("move_at_l1", "unmap", "unmap_text", "neighbour_hint")}
    | {"firmware.system_suspend"}
)
NO_CONTROL = {
    "enforce": set(),
    "audit": WOULD_CRASH,
    "off": WOULD_CRASH
    | {f"register.sctlr_{field}" for field in ("m", "c", "ee", "eis")}
    | {"register.mair_normal", "claim.gate", "claim.kernel_text", "entry.in_gate", "root.gate"}
    | {"tlb.unflushed_to_table", "tlb.unflushed_to_text"},
}


def matrix(*values):
    return pytest.param(*values, marks=pytest.mark.matrix)


@pytest.mark.parametrize(
    ("mode", "switch", "cpu", "smp"),
    [
        ("enforce", "asid", "max", 4),
        ("enforce", "tlbi", "max", 2),
        ("enforce", "asid", "cortex-a53", 2),
        ("enforce", "tlbi", "cortex-a53", 2),
        ("audit", "asid", "max", 2),
        ("off", "asid", "max", 2),
        matrix("enforce", "asid", "cortex-a76", 4),
        matrix("enforce", "tlbi", "cortex-a76", 4),
    ],
)
def test_kselftests(run, check_tap, mode, switch, cpu, smp):
    command = f"{KSELFTESTS}/run_kselftest.sh -t hilps:isolation"
    result = run(command, cpu=cpu, smp=smp, append=f"hilps={mode} hilps.switch={switch}")
    skips = LACKS_FEATURE[cpu] | NO_CONTROL[mode]
    report = check_tap(result, may_skip="")
    assert set(report.skipped) == skips
    assert f"# mode {mode}\n" in result.output
    assert "WARNING:" not in result.log


def test_the_runner_finds_its_time_limit(run):
    assert run(f"cat {KSELFTESTS}/hilps/settings").output == "timeout=600\n"


@pytest.mark.parametrize(
    ("mode", "cpu"),
    [("enforce", "cortex-a53"), matrix("off", "cortex-a53"), matrix("enforce", "max")],
)
def test_firmware_calls_when_entered_at_el2(run, check_tap, mode, cpu):
    """Cortex-A53 has no VHE, so there the kernel drops to EL1 and leaves EL2 behind."""
    command = f"{KSELFTESTS}/hilps/isolation firmware."
    result = run(command, cpu=cpu, smp=2, machine="virtualization=on", append=f"hilps={mode}")
    assert "All CPU(s) started at EL2" in result.log
    report = check_tap(result, may_skip="")
    assert set(report.skipped) == {name for name in NO_CONTROL[mode] if "firmware." in name}
    assert "firmware.stub_set_vectors" in report.passed


@pytest.mark.parametrize(
    ("case", "level"),
    [("execute_inner", 0), matrix("execute_linear_root", 3), matrix("execute_linear_gate", 3)],
)
def test_jump_into_inner_memory_faults(run, case, level):
    result = run(f"{KSELFTESTS}/hilps/isolation oops.{case}", smp=1)
    assert result.failure == "oops"
    address = re.search(r"hilps_test: jumping to (\w+)", result.log)[1]
    assert f"Unable to handle kernel paging request at virtual address {address}" in result.log
    assert "IABT (current EL)" in result.log
    translation_fault = 0x86000004 + level
    assert int(re.search(r"ESR = (\w+)", result.log)[1], 16) == translation_fault
