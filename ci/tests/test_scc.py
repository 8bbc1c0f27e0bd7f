# SPDX-License-Identifier: GPL-2.0-only
"""Sealed modules in a guest: the kselftests, the library, the tutorial and the stored samples."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from sdk import make_module, make_program
from support import CONFIGS, assert_clean

from harness import host, scc
from harness.paths import ROOT

HERE = Path(__file__).parent
SAMPLES = HERE / "samples"
PROBE = (HERE / "scc/probe.c").read_text()
SAMPLE_KEYS = {
    "SCC_DEVICE": SAMPLES / "public-key-1.pub",
    "SCC_SIGNER": SAMPLES / "signer-key-1.key",
}


@pytest.mark.parametrize(
    ("switch", "cpu", "smp"),
    [
        ("asid", "max", 2),
        pytest.param("tlbi", "cortex-a53", 4, marks=pytest.mark.matrix),
        pytest.param("asid", "cortex-a76", 1, marks=pytest.mark.matrix),
    ],
)
def test_kselftests(run, check_tap, switch, cpu, smp):
    result = run("/usr/lib/kselftests/hilps/scc", cpu=cpu, smp=smp, append=f"hilps.switch={switch}")
    assert "pager.ten_times_its_share" in check_tap(result).passed
    assert "WARNING:" not in result.log


@pytest.mark.matrix
def test_without_the_pager(run, build, check_tap):
    images = build(fragment=CONFIGS / "no-pager.config")
    result = run("/usr/lib/kselftests/hilps/scc", images=images, smp=2)
    assert len(check_tap(result, may_skip=r"^pager\.|evicted|ordinary").skipped) == 11


@pytest.fixture
def share(sdk, tmp_path):
    make_program(sdk, HERE / "scc/user.c", tmp_path / "user")
    return tmp_path


def test_the_library_shared_and_static(run, sdk, share):
    make_module(sdk, share, "probe", PROBE)
    make_program(sdk, HERE / "scc/user.c", share / "static", static=True)
    script = "cd /share; ./user probe.scc && rm /usr/lib/libscc.so.1 && ./static probe.scc"
    assert_clean(run(script, share=share, smp=2))


def test_errors_say_what_is_wrong(run, sdk, share):
    make_module(sdk, share, "probe", PROBE)
    make_module(sdk, share, "foreign", PROBE, **SAMPLE_KEYS)
    script = """
        cd /share; : >empty; head -c 9000 probe.scc >short; head -c 9 probe.scc >tiny
        hilps-protect signer-key signer
        hilps-protect adapt -s signer -d /sys/kernel/hilps/public_key user protected
        for file in missing empty . user protected short tiny foreign.scc; do ./user $file; done
        ./protected probe.scc
        su nobody -c './user probe.scc'
        rm /dev/hilps-scc; ./user probe.scc
    """
    assert run(script, share=share, smp=1).output.splitlines() == [
        "No such file or directory",
        *["not a sealed module"] * 4,
        *["the module is truncated, or has been changed"] * 2,
        "the module is for another device key, or Hilps is not enforcing",
        "a protected process cannot use sealed modules",
        "this user may not open /dev/hilps-scc",
        "there is no /dev/hilps-scc; the kernel needs CONFIG_HILPS_SCC",
    ]


def test_nothing_registers_unless_enforcing(run):
    result = run("scc-crypt encrypt /init /tmp/out", append="hilps=audit", smp=1)
    assert (result.status, "Hilps is not enforcing" in result.output) == (1, True)


def test_stored_samples_open_for_an_upgrade_and_for_no_other(run, sdk, share):
    """They were sealed in another boot, by the module in the sample or by the examples."""
    shutil.copytree(SAMPLES, share, dirs_exist_ok=True)
    upgraded = PROBE + "SCC_ENTRY(added) { return 2; }"
    make_module(sdk, share, "upgrade", upgraded, SCC_ID="probe", **SAMPLE_KEYS)
    make_module(sdk, share, "sibling", PROBE, **SAMPLE_KEYS)
    make_module(sdk, share, "rival", PROBE, SCC_ID="probe", SCC_DEVICE=SAMPLE_KEYS["SCC_DEVICE"])
    for name in scc.EXAMPLES:
        scc.seal_example(name, share / f"{name}.scc", *SAMPLE_KEYS.values())
    script = """
        cd /share
        ./user module-1.scc
        for module in module-1 upgrade sibling rival; do
            ./user $module.scc unseal <sealed-1.data || echo closed
        done
        echo new | ./user upgrade.scc seal | ./user module-1.scc unseal
        scc-crypt -m crypt.scc decrypt crypt-1.data plain && cat plain
        scc-otp -m otp.scc code --time 59 otp-1.token
    """
    result = run(script, share=share, smp=1, key=SAMPLES / "key-1.key")
    assert_clean(result)
    assert result.output == "sealed\nsealed\nclosed\nclosed\nnew\nthree short chunks\n287082\n"


def test_sealed_data_is_closed_on_another_device(run, sdk, share):
    shutil.copy(SAMPLES / "sealed-1.data", share)
    make_module(sdk, share, "probe", PROBE, SCC_SIGNER=SAMPLE_KEYS["SCC_SIGNER"])
    result = run("/share/user /share/probe.scc unseal </share/sealed-1.data", share=share, smp=1)
    assert (result.status, result.output) == (1, "")


def test_the_tutorial(run, sdk, tmp_path):
    page = (ROOT / "docs/scc.md").read_text()
    files = re.findall(r"^`([\w.]+)`[^\n]*:\n\n```\w+\n(.*?)```", page, re.DOTALL | re.MULTILINE)
    assert [name for name, _ in files] == ["pin.c", "app.c", "Makefile"]
    for name, content in files:
        (tmp_path / name).write_text(content)
    host.need({"pkgconf": "pkg-config"})
    subprocess.run(["make", f"SDK={sdk}"], cwd=tmp_path, env=host.make_environment(), check=True)
    command, expected = re.search(r"CMD='(.*?)'\n```\n\n```\n(.*?)```", page, re.DOTALL).groups()
    result = run(command, share=tmp_path, smp=1)
    assert (result.ok, result.output) == (True, expected)
