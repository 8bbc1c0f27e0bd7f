# SPDX-License-Identifier: GPL-2.0-only
"""Provoke the crashes in lkdtm/tests.txt, and judge them by the rules of lkdtm/run.sh.

That script starts some thirty processes for each crash, which takes minutes in all under QEMU.
"""

import re

from .building import TESTS

DEBUGFS = "/sys/kernel/debug"
# A line that starts with "#" would end the machine.
_LINE = re.compile(r"^(\w+)(?: repeat:(\d+))?(?: (.+))?$", re.MULTILINE)


def crashes():
    """Return {name: (repeats, what the log must show)}."""
    lines = _LINE.findall((TESTS / "lkdtm/tests.txt").read_text())
    return {name: (int(count or 1), sign or "call trace:") for name, count, sign in lines}


def command(name):
    provoke = f"(echo {name} >{DEBUGFS}/provoke-crash/DIRECT); " * crashes()[name][0]
    return f"echo 1 >{DEBUGFS}/clear_warn_once; {provoke}dmesg -c"


def outcome(name, log):
    if f"Performing direct entry {name}\n" not in log:
        return "skip"
    if re.search(crashes()[name][1], log, re.IGNORECASE):
        return "pass"
    return "skip" if "XFAIL:" in log else "fail"
