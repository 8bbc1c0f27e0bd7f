# SPDX-License-Identifier: GPL-2.0-only
"""The architecture's features and mitigations work under the inner domain."""

import shutil
import subprocess
from pathlib import Path

import older
import pytest
from dialogue import ask, finish, read_register
from firmware import shim
from support import assert_clean, numbers

from harness import Settings, host

GATE = range(0xFFFFE10000000000, 0xFFFFE10000003000)
LOOP_VECTORS, FIRMWARE_VECTORS = GATE.start + 0x1800, GATE.start + 0x2000
VA = Settings.from_make().va
KERNEL_START = {39: 0xFFFFFF8000000000, 48: 0xFFFFF00000000000}[VA]
USER_END = 1 << VA
CORTEX_A73 = 0x410FD092
CALLS = 2000  # as many as compat/tls.S makes
STATS = "cat /sys/kernel/hilps/stats"
SPECTRE_V2 = "cat /sys/devices/system/cpu/vulnerabilities/spectre_v2"


@pytest.fixture(scope="module")
def share(programs, tmp_path_factory):
    """The usual programs, and the 32-bit one."""
    host.need({"binutils-arm-linux-gnueabihf": "arm-linux-gnueabihf-as"})
    folder = shutil.copytree(programs, tmp_path_factory.mktemp("features") / "share")
    source, compiled = Path(__file__).parent / "guest/compat/tls.S", folder / "tls.o"
    subprocess.run(["arm-linux-gnueabihf-as", "-o", compiled, source], check=True)
    subprocess.run(["arm-linux-gnueabihf-ld", "-o", folder / "tls32", compiled], check=True)
    return folder


@pytest.mark.parametrize(
    "machine", ["mte=on", pytest.param("mte=on,virtualization=on", marks=pytest.mark.matrix)]
)
def test_features_of_processes(boot, share, machine):
    """The second core comes late, so it turns each feature on after lock-down."""
    guest = boot(cpu="max", smp=2, machine=machine, append="maxcpus=1", share=share)
    ask(guest, "echo 1 >/sys/devices/system/cpu/cpu1/online")
    for mask in (1, 2):
        for program in (older.PAC_KEYS, "bti", "mte", "tls32", "perf_count"):
            ask(guest, f"taskset {mask} /share/{program}")
    finish(guest)


@pytest.mark.parametrize(
    ("nmi", "machine"),
    [
        (True, ""),
        pytest.param(False, "", marks=pytest.mark.matrix),
        pytest.param(True, "virtualization=on", marks=pytest.mark.matrix),
    ],
)
def test_sampling_under_page_faults(run, share, nmi, machine):
    options = f"irqchip.gicv3_pseudo_nmi={int(nmi)}"
    result = run("/share/perf_sample", smp=1, machine=machine, append=options, share=share)
    assert_clean(result)
    assert ("using NMIs" in result.log) == nmi
    samples = [int(word, 16) for word in result.output.split()]
    assert any(address >= KERNEL_START for address in samples)
    # What comes due during an inner call is taken on the way out, and never inside.
    elsewhere = [address for address in samples if USER_END <= address < KERNEL_START]
    print(f"{len(elsewhere)} of {len(samples)} samples are in the gate")
    assert [hex(address) for address in elsewhere if address not in GATE] == []
    assert elsewhere or not nmi


def test_branch_history_loop(boot, share, tmp_path):
    guest = boot(cpu="cortex-a76", smp=2, share=share)
    assert ask(guest, SPECTRE_V2) == "Mitigation: CSV2, BHB\n"
    ask(guest, f"/share/tls32 && /share/syscalls {CALLS}")
    assert read_register(guest, tmp_path, "VBAR") == [LOOP_VECTORS] * 2

    move_24_to_x30 = f"{0xD2800000 | 24 << 5 | 30:#x}"
    for slot in range(8, 16):
        assert move_24_to_x30 in guest.hmp(f"x /2wx {LOOP_VECTORS + 128 * slot:#x}")
    finish(guest)


@pytest.fixture
def boot_a73(run, boot, share, tmp_path):
    """Boot a core that leaves every Spectre mitigation to the firmware."""

    def boot_a73(append="", **firmware):
        machine = shim.machine(run, tmp_path, cpu="cortex-a72", smp=1, midr=CORTEX_A73, **firmware)
        return boot(share=share, append=append, **machine)

    return boot_a73


def calls_during(guest, command):
    """Return by how much a command raises the firmware's counts."""
    ask(guest, "true")  # wait for the boot to end
    (before,) = shim.records(guest)
    ask(guest, command)
    (after,) = shim.records(guest)
    return shim.Record(*(new - old for old, new in zip(before, after, strict=True)))


def test_spectre_workarounds_in_firmware(boot_a73, tmp_path):
    guest = boot_a73()
    assert ask(guest, SPECTRE_V2) == "Mitigation: Branch predictor hardening, BHB\n"
    assert read_register(guest, tmp_path, "VBAR") == [FIRMWARE_VECTORS]

    native = calls_during(guest, f"/share/syscalls {CALLS}")
    assert min(native.workaround_3_a64, native.ssbd_on, native.ssbd_off) >= CALLS
    assert native.workaround_3_a32 == 0

    compat = calls_during(guest, "/share/tls32")
    assert min(compat.workaround_3_a32, compat.ssbd_on, compat.ssbd_off) >= CALLS

    # This task keeps the store bypass mitigation on, so nothing toggles it.
    guarded = calls_during(guest, f"/share/syscalls {CALLS} ssbd")
    assert guarded.ssbd_off < CALLS <= guarded.workaround_3_a64

    assert numbers(ask(guest, STATS))["mitigate"] >= 7 * CALLS
    finish(guest)


def test_an_unprivileged_filter_ends_with_the_workaround(boot_a73, build):
    """Where the JIT adds it at all, which early point releases do not."""
    guest = boot_a73()
    assert ask(guest, "cat /proc/sys/net/core/bpf_jit_enable") == "1\n"
    root, nobody = (calls_during(guest, f"/share/filter {uid} {CALLS}") for uid in (0, 65534))
    added = (nobody.workaround_3_a64 - root.workaround_3_a64) / CALLS
    adds_it = "is_spectre_bhb_fw_mitigated" in (build().objects / "System.map").read_text()
    assert round(added) == adds_it
    finish(guest)


@pytest.mark.parametrize(
    ("ssbd", "on", "off"),
    [("force-on", 1, 0), pytest.param("force-off", 0, 1, marks=pytest.mark.matrix)],
)
def test_older_firmware_and_fixed_ssbd(boot_a73, ssbd, on, off):
    """With no third workaround, the first runs at each switch between processes."""
    guest = boot_a73(f"ssbd={ssbd}", workaround_3=False)
    assert calls_during(guest, "for n in $(seq 20); do /bin/true; done").workaround_1 >= 20
    (total,) = shim.records(guest)
    assert (total.ssbd_on, total.ssbd_off, total.workaround_3_a64) == (on, off, 0)
    finish(guest)
