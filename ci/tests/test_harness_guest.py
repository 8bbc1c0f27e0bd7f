# SPDX-License-Identifier: GPL-2.0-only
"""The API that the other tests stand on."""

import subprocess

import pytest

from harness import Error, kconfig, tap
from harness.console import Console
from harness.kernel import COMPILER, environment


def test_the_guest_has_its_programs_and_the_log_is_whole(run):
    result = run("stress-ng --version && lmdd if=internal count=1 && ip address show lo")
    assert result.ok, result
    assert "127.0.0.1" in result.output
    assert "Booting Linux" in result.log
    assert "reboot: Power down" in result.log


def test_a_running_guest_takes_lines_and_monitor_commands(boot):
    guest = boot(smp=2, qemu_args=("-name", "sample"))
    guest.send("echo cores $(nproc)")
    assert guest.expect(r"cores (\d+)$")[1] == "2"
    assert guest.qmp("query-name") == {"name": "sample"}
    assert "PC=" in guest.hmp("info registers")
    with pytest.raises(Error, match="timed out"):
        guest.expect("cores", timeout=0.1)
    guest.send("exit 3")
    assert guest.wait().status == 3


def test_a_kernel_line_inside_a_line_of_output_is_taken_out():
    console = Console()
    for byte in b"<harness>ready\r\nok<3>[    1.000000] hi\r\n 1\nend<harness>exit 0\r\n":
        console.feed(bytes([byte]))
    assert console.output == b"ok 1\nend"
    assert console.log == ["[    1.000000] hi"]
    assert console.status == 0


@pytest.mark.parametrize(
    ("text", "passed", "failed", "skipped"),
    [
        ("1..2\nok 1 a\nnot ok 2 b\n", ["a"], ["b"], []),
        ("1..1\n# 1..2\n# ok 1 - a\n# ok 2 b # SKIP why\nok 1 c\n", ["a", "c"], [], ["b"]),
        ("1..2\nok 1 a\n", ["a"], ["2 tests were planned, 1 ran"], []),
        ("", [], ["no test ran"], []),
    ],
    ids=["failure", "nested", "cut short", "empty"],
)
def test_tap(text, passed, failed, skipped):
    assert tap.parse(text) == tap.Report(passed, failed, skipped)


def test_a_fragment_may_have_a_bom_and_crlf(tmp_path):
    (tmp_path / "f").write_bytes(b"\xef\xbb\xbfCONFIG_A=y\r\n# CONFIG_B is not set\r\n# note\r\n")
    assert kconfig.read(tmp_path / "f") == {"CONFIG_A": "y", "CONFIG_B": "n"}


def test_each_option_that_did_not_hold_is_named(tmp_path):
    (tmp_path / "config").write_text("CONFIG_A=y\nCONFIG_B=y\n")
    wanted = {"CONFIG_A": "y", "CONFIG_B": "n", "CONFIG_C": "y", "CONFIG_D": "n"}
    with pytest.raises(Error, match=r":\n  CONFIG_B: .*\n  CONFIG_C: .*$"):
        kconfig.verify(wanted, tmp_path / "config")


def test_the_compiler_cache_notices_a_new_included_binary(tmp_path):
    (tmp_path / "wrap.S").write_text('.incbin "data"\n')
    command = ["ccache", COMPILER, "-Wp,-MMD,wrap.d", "-c", "wrap.S"]
    for content in (b"the first blob", b"the second blob"):
        (tmp_path / "data").write_bytes(content)
        subprocess.run(command, cwd=tmp_path, env=environment(), check=True)
        assert content in (tmp_path / "wrap.o").read_bytes()


def test_the_image_has_the_blob_that_was_built(build):
    images = build()
    blob = images.objects / "arch/arm64/hilps/inner-domain.out/inner-domain.bin"
    assert blob.read_bytes() in images.kernel
