# SPDX-License-Identifier: GPL-2.0-only
"""Run programs one by one in a guest that may oops on the way."""

from typing import NamedTuple

from . import lkdtm

# Beside the default size, those that are made of contiguous entries
HUGE_PAGES = "hugepagesz=2M hugepages=160 hugepagesz=64K hugepages=16 hugepagesz=32M hugepages=4"
MACHINE = {"cpu": "max", "smp": 2, "mem": "2G", "append": HUGE_PAGES}
PROGRAM_SECONDS = 600


class Run(NamedTuple):
    status: int
    output: str
    log: str


def run_all(guest, programs):
    """Return a Run for each program. The guest's share is from building.install()."""
    prepared = _run(guest, "/share/prepare.sh")
    assert prepared.status == 0, prepared
    return {program: _run(guest, _command(program)) for program in programs}


def _command(program):
    if program.folder == "lkdtm":
        return lkdtm.command(program.file)
    line = f"./{program.file} {program.arguments}"
    if program.file == "on-fault-limit":
        line = f"su nobody -c {line}"  # root has no limit
    return f"cd /share/{program.folder} && {line}"


def _run(guest, command):
    console = guest.console
    output, log = len(console.output), len(console.log)
    # The output comes at the end, so that the console's pace changes no result.
    guest.send(f"({command}) </dev/null >/tmp/output 2>&1; s=$?; cat /tmp/output; echo '<end>'$s")
    status = int(guest.expect(r"<end>(\d+)$", PROGRAM_SECONDS)[1])
    text = console.output[output:].decode(errors="replace").rpartition("<end>")[0]
    return Run(status, text, "\n".join(console.log[log:]))
