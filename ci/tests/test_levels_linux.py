# SPDX-License-Identifier: GPL-2.0-only
"""Linux as the guest of the hypervisor, over Trusted Firmware-A: four inner domains at once."""

import re
import shutil
import subprocess

import older
import pytest
from other_qemu import qemu_10
from support import assert_clean
from test_dma import EDU, FW_CFG, SMMU
from test_kselftests import KSELFTESTS, LACKS_FEATURE
from trees import make

from harness import Error, levels
from harness.host import CROSS_COMPILE, make_environment
from harness.paths import LEVELS

pytestmark = pytest.mark.levels

MACHINE = {"boot": "levels", "smp": 4}
# Linux comes in at EL1, and calls the firmware by SMC.
NO_STUB = {
    f"firmware.stub_{call}"
    for call in ("finalise_el2", "reset_vectors", "set_vectors", "soft_restart")
}
HOTPLUG = """
    set -e
    cd /sys/devices/system/cpu
    for round in 1 2 3; do
        for cpu in 0 1 2 3; do
            echo 0 >cpu$cpu/online; cat online; echo 1 >cpu$cpu/online
            taskset $((1 << cpu)) sleep 0.2
        done
    done
"""


def assert_all_enforce(log):
    found = re.findall(r"^hilps: locked down mode=enforce level=(\w+)$", log, re.MULTILINE)
    assert found == ["sel1", "el3", "el2"]
    assert "hilps: on, mode enforce" in log
    assert "All CPU(s) started at EL1" in log
    assert not re.search(
        r"hilps: (refused|audited|stopped) .* level=(el|sel)\d$", log, re.MULTILINE
    )


@pytest.mark.parametrize("cpu", ["max", "cortex-a53"])
def test_cpu_hotplug(run, cpu):
    """It takes long enough for the secure timer to interrupt each core many times."""
    result = run(HOTPLUG, cpu=cpu, **MACHINE)
    assert_clean(result)
    assert_all_enforce(result.log)
    assert result.output.split() == ["1-3", "0,2-3", "0-1,3", "0-2"] * 3


def test_secure_ram_is_not_offered_as_memory(run):
    """Linux 5.10 would use it, though its node is disabled."""
    result = run("cd /sys/firmware/devicetree/base && grep -l memory */device_type", **MACHINE)
    assert result.output == "memory@40000000/device_type\n"


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("cpu", "machine", "newer"),
    [("cortex-a57", "", False), ("cortex-a72", "", False), ("max", "mte=on", True)],
)
def test_other_machines(run, programs, cpu, machine, newer):
    features = "&& /share/mte && /share/pac_keys fixed && /share/bti" if newer else ""
    options = {"qemu": qemu_10()} if newer else {}
    script = f"({HOTPLUG}) && /share/perf_count {features}"
    result = run(script, cpu=cpu, machine=machine, share=programs, **options, **MACHINE)
    assert_clean(result)
    assert_all_enforce(result.log)


@pytest.mark.matrix
@pytest.mark.alone
@pytest.mark.parametrize("cpu", ["max", "cortex-a53"])
def test_kselftests(run, check_tap, cpu):
    result = run(f"{KSELFTESTS}/run_kselftest.sh", cpu=cpu, timeout=1200, **MACHINE)
    report = check_tap(result, may_skip="")
    assert set(report.skipped) == LACKS_FEATURE[cpu] | older.WATCH_SKIPS | NO_STUB
    assert_all_enforce(result.log)
    assert not re.search("WARNING:|BUG:", result.log), result.log


@pytest.mark.matrix
def test_kselftests_with_an_smmu(run, check_tap):
    devices = {"machine": SMMU, "qemu_args": EDU, "append": FW_CFG}
    result = run(f"{KSELFTESTS}/hilps/dma", **devices, **MACHINE)
    assert "transfer.inner" in check_tap(result).passed
    assert_all_enforce(result.log)


@pytest.mark.matrix
@pytest.mark.parametrize("option", ["DEBUG=1", "SPD=none"])
def test_other_builds_of_the_firmware(run, option):
    result = run(HOTPLUG, firmware=levels.build(options=(option,)), **MACHINE)
    assert_clean(result)
    assert "locked down mode=enforce level=el3" in result.log
    assert ("level=sel1" in result.log) == (option != "SPD=none")


@pytest.mark.matrix
def test_the_series_changes_nothing_until_asked(run):
    result = run(HOTPLUG, firmware=levels.build(options=("HILPS_DIR=",)), **MACHINE)
    assert_clean(result)
    assert "TSP: v2.8" in result.log
    assert re.findall(r"locked down .* level=(\w+)", result.log) == ["el2"]


@pytest.mark.parametrize("option", ["ENABLE_PIE=1", "HILPS_MODE=of"])
def test_a_build_that_cannot_work_names_the_option(option):
    with pytest.raises(Error, match=rf"\*\*\* .*{option.partition('=')[0]} (to|must) be"):
        levels.build(options=(option,))


# Each runs between hilps_enable() and lock-down.
FILL_ROOT = "adr x1, hilps_root; add x2, x1, #3; str x2, [x1, #8 * 32]"
FAULTY_PORTS = {
    "small": ("SIZE=0x60000", "", "stopped before loading: the inner domain's memory overlaps"),
    "unaligned": ("SIZE=0xc0800", "", "stopped before loading: an address is not page aligned"),
    "scan": ("", "b 1f; msr sctlr_el2, x0", "lock_down rule=scan .*=0xd51c1000"),
    "root": ("", FILL_ROOT, "refused lock_down rule=gate"),
    "crash": ("", "udf #0", "hypervisor: halted esr=0x2000000"),
}


@pytest.mark.parametrize("fault", FAULTY_PORTS)
def test_a_faulty_port_is_stopped_with_the_cause(run, tmp_path, fault):
    option, code, message = FAULTY_PORTS[fault]
    wrapper = f".global __wrap_hilps_lock_down\n__wrap_hilps_lock_down: {code}\n"
    (tmp_path / "more.S").write_text(f"{wrapper}1: b __real_hilps_lock_down\n")
    rules = f"sources += {tmp_path}/more.S\nlink-flags += -Wl,--wrap=hilps_lock_down\n"
    (tmp_path / "more.mk").write_text(rules)
    command = "make", "-C", LEVELS / "hypervisor", f"O={tmp_path}", f"CROSS_COMPILE={CROSS_COMPILE}"
    variables = *levels.HYPERVISOR_OPTIONS, *option.split(), f"EXTRA_MAKEFILE={tmp_path}/more.mk"
    subprocess.run([*command, *variables], env=make_environment(), check=True)
    shutil.copy(levels.build() / "flash.bin", tmp_path)
    result = run("true", firmware=tmp_path, **MACHINE)
    assert result.failure == ("halted" if fault == "crash" else "stopped")
    assert re.search(message, result.log), result.log


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("SMP", "5", "has 4 CPUs"),
        ("CPU", "cortex-a76", "knows max, cortex-a53"),
        ("MACHINE", "mte=on,gic-version=2", "needs gic-version=3"),
        ("MACHINE", "secure=off", "needs secure=on"),
        ("MACHINE", "highmem", "needs highmem=off"),
    ],
)
def test_a_machine_that_the_firmware_does_not_know(name, value, cause):
    done = make("run", BOOT="levels", CMD="true", **{name: value})
    assert done.stderr.startswith(f"error: {name}={value}: BOOT=levels {cause}")


@pytest.mark.parametrize("probe", [False, True])
def test_only_a_test_build_has_the_probe(probe):
    folder = levels.build(probe=probe)
    files = [folder / "hypervisor.elf", *folder.glob("qemu/*/bl3?/bl3?.elf")]
    symbols = [subprocess.check_output([f"{CROSS_COMPILE}nm", file]) for file in files]
    assert [b"probe_poke" in text for text in symbols] == [probe] * 3
