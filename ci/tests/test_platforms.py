# SPDX-License-Identifier: GPL-2.0-only
"""The kselftests on other kernels, boot loaders and machines than the default ones."""

import re

import older
import pytest
from other_qemu import qemu_10
from support import CLANG, RT, assert_clean
from test_kselftests import KSELFTESTS, LACKS_FEATURE

pytestmark = pytest.mark.matrix

KERNELS = {"gcc-39": {}, "gcc-48-rt": RT, "clang-48-cfi": CLANG}
ENTRIES = {
    "el1": {"cpu": "max"},
    "el2-gicv2": {"cpu": "cortex-a53", "machine": "virtualization=on,gic-version=2"},
    "vhe": {"cpu": "max", "machine": "virtualization=on"},
}


@pytest.fixture
def kselftests(run, build, check_tap):
    """Run them all on one of KERNELS, and return the kernel's log."""

    def kselftests(kernel, cpu="max", smp=2, skips=frozenset(), **machine):
        command, images = f"{KSELFTESTS}/run_kselftest.sh", build(**KERNELS[kernel])
        result = run(command, images=images, cpu=cpu, smp=smp, timeout=900, **machine)
        report = check_tap(result, may_skip="")
        assert set(report.skipped) == LACKS_FEATURE[cpu] | older.WATCH_SKIPS | skips
        assert "hilps: on, mode enforce" in result.log
        assert not re.search("WARNING:|BUG:", result.log), result.log
        return result.log

    return kselftests


@pytest.mark.parametrize("entry", ENTRIES)
@pytest.mark.parametrize("kernel", KERNELS)
def test_entry_levels(kselftests, kernel, entry):
    log = kselftests(kernel, **ENTRIES[entry])
    assert f"All CPU(s) started at EL{1 if entry == 'el1' else 2}" in log
    assert ("Virtualization Host Extensions" in log) == (entry == "vhe")
    assert ("PREEMPT_RT" in log) == ("rt" in kernel)
    assert ("clang version" in log) == ("clang" in kernel)


def test_u_boot(kselftests):
    assert "hilps: on" in kselftests("gcc-39", boot="u-boot").partition("U-Boot 20")[2]


def test_uefi(kselftests):
    """EDK II keeps the PL031 for itself, and two cases need it."""
    skips = {"device.execute_by_mmap", "device.execute_by_mprotect"}
    log = kselftests("clang-48-cfi", skips=skips, boot="uefi", append="efi=runtime")
    assert re.search("efi: EFI v.* by EDK II", log)
    assert "EFI runtime services will be disabled" in log
    assert "hilps: EFI runtime services stay off" in log


def test_two_clusters(kselftests):
    assert "8 CPUs" in kselftests("gcc-39", smp=8, qemu_args=("-smp", "clusters=2,cores=4"))


def test_second_affinity_level(run, build):
    """Whatever the topology, QEMU starts a new MPIDR cluster only at the 17th core."""
    command = f"taskset {1 << 17:x} {KSELFTESTS}/hilps/isolation root."
    result = run(command, images=build(**RT), smp=18, cpu="cortex-a53")
    assert result.ok, result
    assert "CPU17: Booted secondary processor 0x0000000101" in result.log


@pytest.mark.parametrize("kernel", ["gcc-39", "clang-48-cfi"])
def test_qemu_10(kselftests, kernel):
    kselftests(kernel, qemu=qemu_10())


@pytest.mark.parametrize("kernel", ["gcc-48-rt", "clang-48-cfi"])
def test_user_space_keeps_48_bits(run, build, programs, kernel):
    command = "/share/top_address && stress-ng -q --fork 1 --mmap 1 --mmapaddr 1 --verify -t 5"
    result = run(command, images=build(**KERNELS[kernel]), share=programs, smp=2)
    assert_clean(result)
    assert result.output == f"{(1 << 48) - 4096:#x}\n"
