# SPDX-License-Identifier: GPL-2.0-only
"""Build the test firmware, boot a guest on it, and read what it has recorded."""

import re
import subprocess
from collections import namedtuple
from pathlib import Path

from harness.kernel import COMPILER

from .tree import Tree

# QEMU leaves this megabyte free, between its boot stub and the kernel.
BASE, SIZE = 0x40100000, 0x100000
RECORDS = BASE + SIZE // 2
MAX_CORES = 8

Record = namedtuple(
    "Record",
    "starts idle_resumes system_resumes standbys lowest_entry highest_entry"
    " workaround_1 ssbd_off ssbd_on workaround_3_a64 workaround_3_a32",
)

RESERVATION = f"""
    reserved-memory {{
        #address-cells = <2>; #size-cells = <2>; ranges;
        firmware@{BASE:x} {{ reg = <0 {BASE} 0 {SIZE}>; no-map; }};
    }};"""


def start_in(folder, *sources, **macros):
    """Build a bare program, and return the QEMU arguments that start the first core in it."""
    program = folder / "firmware.elf"
    flags = [
        *("-O2", "-Wall", "-Werror", "-march=armv8.3-a", "-mbranch-protection=none"),
        *("-ffreestanding", "-fno-pie", "-mgeneral-regs-only", "-mstrict-align"),
        *("-nostdlib", "-static", f"-Wl,-Ttext-segment={BASE:#x}"),
        *(f"-D{name}={value}" for name, value in macros.items()),
    ]
    files = [Path(__file__).with_name(name) for name in sources]
    subprocess.run([COMPILER, *flags, "-o", program, *files], check=True)
    return ("-device", f"loader,file={program},cpu-num=0")


def machine(run, folder, *, cpu, smp, nodes="", midr=0, workaround_3=True, mte=False):
    """Return the arguments of `boot` for a guest on the shim."""
    board = {"cpu": cpu, "smp": smp, "machine": "virtualization=on" + ",mte=on" * mte}
    tree = Tree(run, folder, **board).with_nodes(RESERVATION + nodes)
    macros = {"MIDR": midr, "HAS_WORKAROUND_3": int(workaround_3)}
    start = start_in(folder, "start.S", "shim.c", RECORDS=RECORDS, MAX_CORES=MAX_CORES, **macros)
    return {**board, "key": None, "qemu_args": ("-dtb", str(tree), *start)}


def records(guest):
    """Return a Record for each core."""
    cores, size = len(guest.qmp("query-cpus-fast")), len(Record._fields)
    dump = guest.hmp(f"xp /{cores * size}gx {RECORDS:#x}")
    words = [int(word, 16) for word in re.findall(r"0x(\w+)", dump)]
    return [Record(*words[core * size : (core + 1) * size]) for core in range(cores)]
