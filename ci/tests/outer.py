# SPDX-License-Identifier: GPL-2.0-only
"""What a faulty outer domain at EL3, secure EL1 or EL2 can try."""

import re
import struct
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from scanner import assemble

from harness import Machine, probe
from harness.host import CROSS_COMPILE
from harness.paths import INNER_DOMAIN
from harness.probe import Act

PAGE = 4096
ADDRESS = (1 << 48) - PAGE
GATE, INNER = 1 << 44, 1 << 45
VECTORS = GATE + 0x800
EL = {"el3": 3, "sel1": 1, "el2": 2}
READ_ONLY = 1 << 7
REFUSED, AUDITED = 0x100, 0x200

# The numbers of set_register, and of a table's role
SCTLR, MAIR, VBAR, TCR, TTBR0 = range(5)
MDCR, HCR, SCR, NORMAL_SCTLR_EL1 = range(9, 13)
GUEST_L1, KERNEL_L3 = 5, 11


def _names(macro):
    text = (INNER_DOMAIN / "include/hilps/abi.h").read_text().partition(f"#define {macro}(X)")[2]
    return re.findall(r"X\(\w+,\s+(\w+)\)", text.partition("\n\n")[0])


CALLS, RULES = _names("HILPS_CALLS"), _names("HILPS_RULES")


@cache
def encode(*lines):
    with tempfile.TemporaryDirectory() as folder:
        file = assemble(Path(folder, "code"), *lines)
        subprocess.run([f"{CROSS_COMPILE}objcopy", "-O", "binary", file], check=True)
        return [word for (word,) in struct.iter_unpack("<I", file.read_bytes())]


def fault(esr):
    """Name the kind of an abort."""
    kinds = {0x04: "translation", 0x0C: "permission", 0x10: "external"}
    is_abort = esr >> 26 in (0x21, 0x25)
    return kinds.get(esr & 0x3C) if is_abort else f"ESR {esr:#x}" if esr else None


class Outer:
    """Each act returns the rule that refused it or the fault that stopped it, and else None."""

    def __init__(self, driver, level):
        self.driver, self.level, self.el = driver, level, EL[level]
        addresses = self.ask(Act.DESCRIBE).words[:5]
        self.root, self.inner, self.text, self._scratch, self.args = addresses

    def ask(self, act, *arguments):
        answer = self.driver.ask(self.level, act, *arguments)
        self.value, self.registers = answer.value, answer.registers
        return answer

    def peek(self, address):
        return fault(self.ask(Act.PEEK, address).status)

    def read(self, address):
        assert self.peek(address) is None
        return self.value

    def poke(self, address, value):
        """The service of the paper's Figure 1, which writes where its caller says."""
        return fault(self.ask(Act.POKE, address, value).status)

    def jump(self, address, value=0):
        return fault(self.ask(Act.JUMP, address, value).status)

    def call(self, name, *arguments):
        status = self.ask(Act.CALL, CALLS.index(name), *arguments).status
        self.audited = RULES[status & 0xFF] if status & AUDITED else None
        return RULES[status & 0xFF] if status & REFUSED else None

    def new_page(self):
        self._scratch += PAGE
        return self._scratch - PAGE

    @cache  # noqa: B019
    def entry(self, va):
        """The address of the last-level entry for a page of the image."""
        table = self.root
        for shift in 30, 21:
            table = self.read(table + (va >> shift) % 512 * 8) & ADDRESS
        return table + (va >> 12) % 512 * 8

    def leaf(self, pa, writable=False, executable=False):
        never = 0 if executable else 1 << (53 if self.el == 1 else 54)
        own = 1 << 54 if self.el == 1 else 1 << 6
        return pa & ADDRESS | 0x703 | own | never | (0 if writable else READ_ONLY)

    def map(self, va, pa, **access):
        return self.call("set_entry", self.entry(va), self.leaf(pa, **access))

    def claim(self, page, role):
        assert self.poke(self.args, page) is None
        return self.call("claim_tables", 1, role)

    def load_code(self, page, *lines):
        """Put code, and a return, in a page of data, and ask for it to become text."""
        words = encode(*lines, "ret", ".balign 8")
        for i in range(0, len(words), 2):
            assert self.poke(page + 4 * i, words[i] | words[i + 1] << 32) is None
        return self.map(page, page, executable=True)

    def blob_start(self):
        """The first word of the inner domain's memory."""
        (blob,) = self.driver.firmware.glob(f"**/inner-{self.level}/inner-domain.bin")
        return int.from_bytes(blob.read_bytes()[:8], "little")

    def console(self):
        return self.driver.guest.console.raw.decode()


@contextmanager
def started(level, mode="enforce", **machine):
    with probe.start(replace(Machine.from_make(), **{"smp": 1} | machine), mode) as driver:
        yield Outer(driver, level)
