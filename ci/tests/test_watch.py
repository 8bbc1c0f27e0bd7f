# SPDX-License-Identifier: GPL-2.0-only
"""The watch service in a guest. The kselftests cover the rules; this covers what is around them."""

import json
import re
import subprocess
from pathlib import Path

import older
import pytest
from dialogue import ask, finish
from support import CONFIGS, assert_clean, numbers
from test_hilpsctl import KEY, POLICY
from test_kselftests import KSELFTESTS, matrix

from harness import ctl, device_key, links
from harness.paths import ROOT

LOGS_NOTHING = {
    f"log.{name}"
    for name in (
        *("edited_field", "edited_record", "gap", "reordered"),
        *("cut_short", "overflow", "plain_names"),
    )
}


@pytest.mark.parametrize(
    ("mode", "smp"), [("enforce", 2), ("off", 2), matrix("audit", 2), matrix("enforce", 1)]
)
def test_kselftests(run, check_tap, mode, smp):
    command = f"{KSELFTESTS}/hilps/watch && {KSELFTESTS}/hilps/watch lock."
    result = run(command, smp=smp, append=f"hilps={mode}")
    assert_clean(result)
    report = check_tap(result, may_skip="")
    assert set(report.skipped) == older.WATCH_SKIPS | (LOGS_NOTHING if mode == "off" else set())
    assert "lock.holds" in report.passed


def test_a_rule_stops_wget(run):
    """The commands are those of the walk-through."""
    page = (ROOT / "docs/watch.md").read_text().partition("## Policy")[0]
    result = run("\n".join(re.findall(r"^~ # (.*)", page, re.MULTILINE)), smp=2)
    assert_clean(result)
    assert "(127.0.0.1): Operation not permitted" in result.output
    assert "hello\n" in result.output
    assert re.search('denied +connect address=127.0.0.1 port=8080 .*comm="wget"', result.output)
    assert re.search('allowed connect address=127.0.0.1 port=8081 .*comm="wget"', result.output)
    assert "is locked until the next boot" in result.output
    assert re.search("^intact: ", result.output, re.MULTILINE)
    assert "gap: record 2 is missing" in result.output


def test_however_a_policy_is_typed(run, tmp_path):
    forms = {
        "plain": POLICY.encode(),
        "windows": POLICY.replace("\n", "\r\n").encode("utf-8-sig"),
        "utf-16": POLICY.encode("utf-16"),
        "spaced": POLICY.replace(" ", " \t").replace("\n", "  # na\u00efve\n\n\t").encode(),
        "upper": POLICY.upper().rstrip().encode(),
        "lower": POLICY.lower().replace("\n", "\r").encode(),
    }
    for name, content in forms.items():
        (tmp_path / name).write_bytes(content)
    script = """
        set -e
        hilpsctl policy load /share/plain && hilpsctl policy show | tee /share/shown
        for file in /share/*; do
            hilpsctl policy load - </dev/null
            hilpsctl policy load $file && hilpsctl policy show | cmp - /share/shown
        done
    """
    result = run(script, share=tmp_path, smp=1)
    assert_clean(result)
    assert [line.partition("#")[0].strip() for line in result.output.splitlines()] == [
        "version 1",
        *(f"deny syscall {name}" for name in ("ptrace", "userfaultfd", "463")),
        "log syscall all",
        "allow ioctl BINDER_VERSION",
        *(f"deny ioctl {r}" for r in ("TIOCSTI", "0x6200-0x62ff", "0x5400-0x5403", "0xc0106407")),
        "allow connect 192.0.2.0/24 port 443",
        *(f"deny connect 2001:db8::/32 port {ports}" for ports in ("1-1023", "8080")),
        "deny connect 198.51.100.7",
        "log connect any",
        "allow write core_pattern",
        "deny write all",
    ]


def verify_on_host(log, key):
    command = [ctl.build("cc") / "usr/bin/hilpsctl", "log", "verify", "--key", key, "-"]
    return subprocess.run(command, input=log, capture_output=True, text=True)


def test_a_followed_log_verifies_on_the_host_and_after_a_reboot(boot, run, tmp_path):
    guest = boot(key=KEY, smp=2)
    ask(guest, "hilpsctl log --follow --json >/tmp/log & follower=$!")
    ask(guest, "echo 1 >/proc/sys/kernel/modules_disabled")
    ask(guest, "until grep -q modules_disabled /tmp/log; do sleep 0.1; done")
    ask(guest, "kill $follower && wait $follower")
    log = ask(guest, "cat /tmp/log")
    assert "only root" in ask(guest, "! su nobody -c 'hilpsctl status'")

    # No frame of Linux's still holds the key.
    guest.qmp("pmemsave", {"val": device_key.ADDRESS, "size": 4096, "filename": f"{tmp_path}/page"})
    assert (tmp_path / "page").read_bytes()[:80] == bytes(80)
    finish(guest)

    start, write, mark = map(json.loads, log.splitlines())
    assert (start["key"], write["value"], mark["event"]) == ("device", "0x1", "mark")
    (tmp_path / "log").write_text(log)
    later = run(
        "hilpsctl log verify /share/log >/dev/null && hilpsctl log -j", key=KEY, share=tmp_path
    )
    assert_clean(later)
    assert "from 2 boots" in verify_on_host(log + later.output, KEY).stdout
    assert "earlier boot" in verify_on_host(log + later.output + log, KEY).stderr


@pytest.mark.parametrize(
    ("machine", "state", "message"),
    [
        ({"key": KEY, "append": "hilps=audit"}, "wiped", "the device key is wiped"),
        ({"key": None, "append": "hilps.key=0x40100000"}, "absent", "there is no device key"),
        matrix({"key": None, "append": "hilps.key=1 hilps.log=1"}, "absent", "hilps.log=1 is not"),
    ],
)
def test_without_the_device_key(run, machine, state, message):
    result = run("hilpsctl log verify >/dev/null && hilpsctl log --json", smp=1, **machine)
    assert_clean(result)
    assert f"hilps: {message}" in result.log
    assert json.loads(result.output.splitlines()[0])["key"] == state
    assert "another key" in verify_on_host(result.output, KEY).stderr


def test_only_wanted_calls_reach_the_inner_domain(run, programs):
    script = """
        count() { /share/syscalls 1000; echo $1 $(hilpsctl stats | sed -n 's/^judge //p'); }
        count none
        printf 'deny syscall ptrace\\ndeny connect any' | hilpsctl policy load -
        count others
        echo log syscall all | hilpsctl policy load -
        count all
    """
    result = run(script, share=programs, smp=1)
    assert_clean(result)
    counts = numbers(result.output)
    assert counts["none"] == counts["others"] == 0
    assert counts["all"] > 1000


@pytest.mark.matrix
def test_configured_out(run, build):
    script = """
        echo /sbin/other >/proc/sys/kernel/modprobe && cat /proc/sys/kernel/modprobe
        ! hilpsctl status && /usr/lib/kselftests/hilps/isolation call.
    """
    result = run(script, images=build(fragment=CONFIGS / "no-watch.config"), smp=2)
    assert result.ok, result
    assert result.output.startswith("/sbin/other\n")
    assert "this kernel lacks CONFIG_HILPS_WATCH" in result.output


@older.needing("generated system call tables")
def test_the_tables_of_calls_are_whole(build):
    """hilpsctl names each 64-bit call, and each 32-bit call that does anything has a twin."""
    generated = build().objects / "arch/arm64/include/generated"

    def defined(header):
        pairs = re.findall(
            r"#define __NR_(?!syscalls)(\w+) (\d+)", (generated / header).read_text()
        )
        return {name: int(number) for name, number in pairs}

    native, ours, number = defined("uapi/asm/unistd_64.h"), {}, 0
    for index, name in re.findall(
        r'(?:\[(\d+)\] = )?"(\w+)",', (ctl.SOURCE / "syscalls.h").read_text()
    ):
        number = int(index or number)
        ours[name], number = number, number + 1
    assert native.items() <= ours.items()

    twins = Path(build().objects, links.GLUE, "watch/compat_calls.h").read_text()
    assert {name for name in re.findall(r"#ifdef __NR_(\w+)", twins) if name not in native} == {
        *("_sysctl", "bdflush", "sysfs", "vserver"),
        *("pciconfig_iobase", "pciconfig_read", "pciconfig_write"),
    }
    assert twins.count("TWIN") == len(defined("asm/unistd_32.h"))
