# SPDX-License-Identifier: GPL-2.0-only
"""The gate rule where TTBR0 maps both domains.

The gate checks in every mode, so a control takes the check out, which only the mode off allows.
"""

import re
import time
from functools import cache

import pytest
import ttbr0_walk
from gate_model import field, with_field
from outer import GATE, INNER, KERNEL_L3, PAGE, VECTORS, encode, fault, started
from ttbr0_walk import T0SZ, Shape, ds_field, ps_field

from harness import Error
from harness.probe import ANSWER_SECONDS, LEVELS, TARGETS, Act

pytestmark = [pytest.mark.levels, pytest.mark.parametrize("level", LEVELS)]

OUTER_SHAPE = Shape(bits=45, granule=12, ds=False, pa_bits=40)
INNER_T0SZ = 18
INNER_SIZE = 0x50000
ROOT_ENTRIES = 32
FLUSH = {1: "tlbi vmalle1", 2: "tlbi alle2", 3: "tlbi alle3"}
B_NE, CBNZ = (0xFF00001F, 0x54000001), (0xFF000000, 0xB5000000)
# The instructions of each level's gate, once they have been read
CODE = {}


class Gate:
    """A running level's gate. Only with the mode off can it read the tables, or patch."""

    def __init__(self, outer):
        self.outer = outer
        self.tcr, self.root = outer.registers.tcr, outer.registers.ttbr0
        self.inner_tcr = with_field(self.tcr, *T0SZ, INNER_T0SZ)
        self._window = outer.new_page()
        self.read_physical = cache(self._read_physical)

    def words(self, start, count):
        pairs = [self.outer.read(address) for address in range(start, start + 4 * count, 8)]
        return [field(pair, shift, 32) for pair in pairs for shift in (0, 32)]

    def code(self):
        if self.outer.level not in CODE:
            words = self.words(GATE, 48)
            CODE[self.outer.level] = words[: words.index(0)]
        return CODE[self.outer.level]

    def writes(self):
        """The addresses of the TCR writes: on the way in, and on the way out."""
        (write,) = encode(f"msr tcr_el{self.outer.el}, x10")
        way_in, way_out = (GATE + 4 * i for i, word in enumerate(self.code()) if word == write)
        return way_in, way_out

    def find(self, start, pattern):
        mask, bits = pattern
        words = self.words(start & ~7, 12)
        return next((start & ~7) + 4 * i for i, word in enumerate(words) if word & mask == bits)

    def _read_physical(self, pa):
        assert self.outer.map(self._window, pa) is None
        return self.outer.read(self._window + pa % PAGE)

    def translate(self, va, shape=OUTER_SHAPE):
        return ttbr0_walk.walk(self.read_physical, self.root, shape, va)

    def patch(self, va, line):
        pair = with_field(self.outer.read(va & ~7), 8 * (va & 4), 32, *encode(line))
        assert self.outer.map(self._window, self.translate(va), writable=True) is None
        assert self.outer.poke(self._window + (va & ~7) % PAGE, pair) is None

    def empty_the_tlb_at(self, write):
        """As another core could just then. QEMU would go on with the old entry."""
        self.patch(write + 4, FLUSH[self.outer.el])

    def jump(self, address, value):
        """Return how that ends, and with which TCR."""
        driver = self.outer.driver
        driver.send(TARGETS[self.outer.level], Act.JUMP, address, value)
        stopped = rf"^hilps: stopped rule=gate .* tcr=0x(\w+) .* level={self.outer.level}$"
        deadline, at_vector = time.monotonic() + ANSWER_SECONDS, 0
        while at_vector < 3:
            assert time.monotonic() < deadline, self.outer.console()
            try:
                match = driver.guest.expect(rf"{stopped}|^= (.*)", 0.01)
            except Error:
                pc = int(re.search(r"PC=(\w+)", driver.guest.hmp("info registers"))[1], 16)
                at_vector = at_vector + 1 if pc == VECTORS + 0x200 else 0
                continue
            if match[1]:
                return "stopped", int(match[1], 16)
            self.value, esr, *_, tcr = (int(word, 16) for word in match[2].split()[:6])
            return fault(esr) or "returned", tcr
        return "faulting", None


def read_through(gate, address):
    """Load code that jumps into the gate, and then reads the inner domain."""
    page = gate.outer.new_page()
    jump = "mov x19, x30", f"mov x2, #{GATE}", f"add x2, x2, #{address - GATE}", "mov x9, #0x3c0"
    code = *jump, "blr x2", f"mov x0, #{INNER}", "ldr x0, [x0]", "ret x19"
    assert gate.outer.load_code(page, *code) is None
    return page


@pytest.mark.parametrize("checked", [True, False], ids=["checked", "control"])
def test_leave_with_the_inner_tcr(level, checked):
    with started(level, "enforce" if checked else "off") as outer:
        gate = Gate(outer)
        _, way_out = gate.writes()
        if not checked:
            gate.patch(gate.find(way_out, B_NE), "nop")
        ending = gate.jump(read_through(gate, way_out), gate.inner_tcr)
        assert ending == ("stopped" if checked else "returned", gate.inner_tcr)
        assert checked or gate.value == outer.blob_start()


def test_leave_with_the_outer_tcr(level):
    with started(level) as outer:
        gate = Gate(outer)
        assert gate.jump(read_through(gate, gate.writes()[1]), gate.tcr) == (
            "translation",
            gate.tcr,
        )


@pytest.mark.parametrize("flushed", [True, False], ids=["flushed", "control"])
def test_a_call_leaves_nothing_in_the_tlb(level, flushed):
    """Only at EL3 does QEMU keep its entries through a TCR write, as silicon may."""
    with started(level, "enforce" if flushed else "off") as outer:
        gate = Gate(outer)
        flush = gate.find(gate.writes()[1], B_NE) + 4
        following = encode(FLUSH[outer.el], "dsb nsh", "isb")
        assert gate.code()[(flush - GATE) // 4 :][:3] == following
        if not flushed:
            gate.patch(flush, "nop")
        end, _ = gate.jump(read_through(gate, GATE), 0)
        if flushed:
            assert end == "translation"
        elif level == "el3":
            assert (end, gate.value) == ("returned", outer.blob_start())


@pytest.mark.parametrize("checked", [True, False], ids=["checked", "control"])
def test_enter_with_a_tcr_of_its_own(level, checked):
    """Walks that bypass the caches are harmless enough for the control to come back."""
    with started(level, "enforce" if checked else "off") as outer:
        gate = Gate(outer)
        way_in, tcr = gate.writes()[0], gate.inner_tcr & ~0xF00
        if not checked:
            gate.patch(gate.find(way_in, B_NE), "nop")
        assert gate.jump(way_in, tcr) == (("stopped", tcr) if checked else ("returned", gate.tcr))


@pytest.mark.parametrize("checked", [True, False], ids=["checked", "control"])
@pytest.mark.parametrize("spsel", [0, 1])
def test_an_exception_before_the_check(level, checked, spsel):
    """Code of our own stands in for an interrupt between the gate's write and its check."""
    with started(level, "off") as outer:
        gate, page = Gate(outer), outer.new_page()
        code = f"msr spsel, #{spsel}", f"msr tcr_el{outer.el}, x0", "isb", "brk #0"
        assert outer.load_code(page, *code) is None
        if not checked:
            gate.patch(gate.find(VECTORS + 0x200 * spsel, CBNZ), "nop")
        end = "stopped" if checked else "ESR 0xf2000000"
        assert gate.jump(page, gate.inner_tcr) == (end, gate.inner_tcr)


def test_every_vector_of_the_level_has_that_check(level):
    with started(level) as outer:
        gate = Gate(outer)
        checks = []
        for vector in range(VECTORS, VECTORS + 0x400, 0x80):
            _, *check, branch = gate.words(vector, 8)[:7]
            offset = (field(branch, 5, 19) ^ 1 << 18) - (1 << 18)
            checks.append((*check, branch & CBNZ[0], vector + 4 * (6 + offset)))
        assert checks == [checks[0]] * 8
        assert checks[0][-2] == CBNZ[1]


@pytest.mark.parametrize("mode", ["enforce", "off"])
def test_change_the_gate(level, mode):
    with started(level, "off") as outer:
        frame = Gate(outer).translate(GATE)
    with started(level, mode) as outer:
        page, before = outer.new_page(), outer.read(GATE + 0x400)
        assert outer.poke(GATE + 0x400, 1) == "permission"
        assert outer.map(page, frame, writable=True) == ("gate" if mode == "enforce" else None)
        assert outer.poke(page + 0x400, 1) is None
        assert outer.read(GATE + 0x400) == (before if mode == "enforce" else 1)


def test_sweep(level):
    """Under no TCR does the walk for the gate read an entry that the outer domain can fill."""
    with started(level, "off") as outer:
        gate, seen = Gate(outer), set()

        def read(pa):
            seen.add(pa)
            return gate.read_physical(pa)

        values = list(ttbr0_walk.each_tcr(outer.el, gate.tcr, range(8)))
        shapes = {shape for tcr in values for shape in ttbr0_walk.shapes(outer.el, tcr)}
        for va in GATE, VECTORS:
            ends = {ttbr0_walk.walk(read, gate.root, shape, va) for shape in shapes}
            assert ends == {None, gate.translate(va)}
        outside = {pa for pa in seen if not 0 <= pa - outer.inner < INNER_SIZE}
        assert (len(values), outside) == (4096, {outer.root + 8 * 32, outer.root + 8 * 256})

    with started(level) as outer:
        table = outer.new_page()
        assert outer.claim(table, KERNEL_L3 - 1) is None
        assert outer.call("set_entry", outer.root + 8 * (ROOT_ENTRIES - 1), table | 3) is None
        for entry in outside:
            assert outer.call("set_entry", entry, table | 3) == "gate"
            assert outer.call("cmpxchg_entry", entry, table | 3, 0) == "gate"
            assert outer.poke(entry, table | 3) == "permission"
            assert outer.read(entry) == 0


@pytest.mark.parametrize("filled", [False, True], ids=["reserved", "control"])
def test_a_tcr_with_one_more_level(level, filled):
    """With such an entry filled, a page of the outer domain's takes the place of the gate."""
    with started(level, "off", cpu="max") as outer:
        gate = Gate(outer)
        _, way_out = gate.writes()
        gate.empty_the_tlb_at(way_out)
        table, last, page = (outer.new_page() for _ in range(3))
        parts = [f"movk x12, #{field(gate.inner_tcr, n, 16)}, lsl #{n}" for n in (0, 16, 32, 48)]
        false_gate = *parts, f"msr tcr_el{outer.el}, x12", FLUSH[outer.el]
        # Its write lies where the true gate's check ends.
        start = gate.find(way_out, B_NE) - GATE - 4 * len(parts)
        assert outer.load_code(page, f".fill {start // 4}, 4, 0xd503201f", *false_gate) is None
        for entry, desc in (table, outer.args | 3), (outer.args, last | 3):
            assert outer.poke(entry, desc) is None
        assert outer.poke(last, outer.leaf(page, executable=True) & ~0x300) is None
        if filled:
            assert outer.poke(outer.root + 8 * 32, table | 3) is None

        tcr = with_field(with_field(gate.tcr, *T0SZ, 12), *ds_field(outer.el), 1)
        ending = gate.jump(way_out, tcr)
        assert ending == (("returned", gate.inner_tcr) if filled else ("faulting", None))


@pytest.mark.matrix
@pytest.mark.parametrize("value", ["outer", "inner", "zero"])
def test_every_instruction(level, value):
    """The outer domain goes on with its own TCR, or not at all."""
    with started(level) as outer:
        gate = Gate(outer)
        addresses = [GATE + 4 * i for i in range(len(gate.code()))]
        addresses += [VECTORS + slot * 0x80 + 4 * i for slot in (0, 4) for i in range(9)]
        value = {"outer": gate.tcr, "inner": gate.inner_tcr, "zero": 0}[value]
    ends = set()
    for address in addresses:
        with started(level) as outer:
            end, tcr = Gate(outer).jump(address, value)
        assert end in ("stopped", "faulting") or tcr == gate.tcr, f"{address:#x}"
        ends.add(end)
    assert {"stopped", "returned"} <= ends


@pytest.mark.matrix
@pytest.mark.parametrize("part", range(4))
def test_qemu_agrees_with_the_sweep(level, part):
    """A real jump for each T0SZ, TG0 and DS, and for each single wrong bit."""
    with started(level, "off", cpu="max") as outer:
        model = Gate(outer)
        sizes = [field(model.tcr, *ps_field(outer.el))]
        values = {*ttbr0_walk.each_tcr(outer.el, model.tcr, sizes)}
        values |= {model.tcr ^ 1 << bit for bit in range(64)}
        ends = {
            tcr: {
                "stopped" if model.translate(GATE, shape) else "faulting"
                for shape in ttbr0_walk.as_written(outer.el, tcr)
            }
            for tcr in sorted(values - {model.tcr})[part::4]
        }

    for tcr, foreseen in ends.items():
        with started(level, "off", cpu="max") as outer:
            gate = Gate(outer)
            _, way_out = gate.writes()
            gate.empty_the_tlb_at(way_out)
            end, _ = gate.jump(way_out, tcr)
        assert end in (foreseen or {"stopped", "faulting"}), f"{tcr:#x}"
