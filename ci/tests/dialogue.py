# SPDX-License-Identifier: GPL-2.0-only
"""Ask a running guest things: through its shell, and through QEMU's gdb stub."""

import re
import subprocess

from support import assert_clean

from harness import host

PATIENCE = 120


def ask(guest, command):
    """Run a command, which must succeed, and return its output."""
    start = len(guest.console.output)
    guest.send(f"{command}; echo answered $?", PATIENCE)
    status = guest.expect(r"answered (\d+)", PATIENCE)[1]
    output = guest.console.output[start:].decode().rpartition("answered")[0]
    assert status == "0", "\n".join([command, output, *guest.console.log[-40:]])
    return output


def finish(guest):
    """Power off, require a clean log, and return it."""
    guest.send("exit 0")
    result = guest.wait(PATIENCE)
    assert_clean(result)
    return result.log


def inner_memory(guest):
    """Return the inner domain's physical addresses."""
    start, last = re.findall(r"\w+", ask(guest, "grep 'Hilps inner domain' /proc/iomem"))[:2]
    return range(int(start, 16), int(last, 16) + 1)


def read_register(guest, folder, name):
    """Return a register's value on each core. The monitor does not show system registers."""
    host.need({"gdb-multiarch": "gdb-multiarch"})
    guest.hmp(f"gdbserver unix:{folder}/gdb,server=on,wait=off")
    script = [f"target remote {folder}/gdb", f"thread apply all -ascending p/x ${name}", "detach"]
    command = ["gdb-multiarch", "-nx", "-batch", *(f"-ex={line}" for line in script)]
    text = subprocess.check_output(command, text=True, stderr=subprocess.STDOUT, timeout=PATIENCE)
    guest.hmp("gdbserver none")
    return [int(value, 16) for value in re.findall(r"^\$\d+ = (0x\w+)", text, re.MULTILINE)]
