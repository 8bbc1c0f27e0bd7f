# SPDX-License-Identifier: GPL-2.0-only
"""The rules at EL3, secure EL1 and EL2. With the mode off, each case is its own control."""

import re

import pytest
from outer import (
    GUEST_L1,
    HCR,
    INNER,
    KERNEL_L3,
    MAIR,
    MDCR,
    NORMAL_SCTLR_EL1,
    PAGE,
    SCR,
    SCTLR,
    TCR,
    TTBR0,
    VBAR,
    VECTORS,
    Outer,
    fault,
    started,
)

from harness import levels
from harness.probe import LEVELS, Act

pytestmark = pytest.mark.levels

MARK = 0x1234_5678_9ABC_DEF0
WXN = 1 << 19
BOOT_ROM_END = 0x20000
HOLD_SLOTS = 0x0E00_0008
MAILBOX = 0x0E00_1000
UNUSED_INNER = 0x4F000  # its last page
GUEST_RAM = 0x7FF

each_level = pytest.mark.parametrize("level", LEVELS)


@pytest.fixture(params=["enforce", "off"])
def mode(request):
    return request.param


@pytest.fixture
def outer(level, mode):
    """outer.stops(what) is what an act must return in this mode."""
    with started(level, mode) as outer:
        outer.enforcing = mode == "enforce"
        outer.stops = lambda what: what if outer.enforcing else None
        yield outer


@each_level
def test_read_the_inner_domain(outer):
    page = outer.new_page()
    assert outer.peek(INNER) == "translation"
    assert outer.peek(outer.inner) == "translation"
    assert outer.map(page, outer.inner) == outer.stops("hidden")
    assert outer.read(page) == (0 if outer.enforcing else outer.blob_start())


@each_level
def test_a_service_aimed_at_a_table(outer):
    page, target = outer.new_page(), outer.new_page()
    assert outer.poke(target, MARK) is None
    for entry in outer.entry(page), outer.root + 8 * 20:
        before = outer.read(entry)
        assert outer.poke(entry, outer.leaf(target)) == outer.stops("permission")
        assert outer.read(entry) == (before if outer.enforcing else outer.leaf(target))
    outer.call("null")  # which flushes the TLB
    assert outer.read(page) == (0 if outer.enforcing else MARK)


@each_level
def test_a_service_aimed_at_the_inner_domain(outer):
    """It has no address, so the caller first uses the service to give it one."""
    page, other = outer.new_page(), outer.new_page()
    assert outer.poke(INNER, MARK) == outer.poke(outer.inner, MARK) == "translation"

    target = outer.inner + UNUSED_INNER
    writable = outer.leaf(target, writable=True)
    assert outer.poke(outer.entry(page), writable) == outer.stops("permission")
    outer.call("null")
    assert outer.poke(page, MARK) is None

    # Enforcing, the store went to the page that was there all along.
    assert outer.map(other, page if outer.enforcing else target) is None
    assert outer.read(other) == MARK


@each_level
def test_map_a_table_writable(outer):
    page = outer.new_page()
    assert outer.map(page, outer.root, writable=True) == outer.stops("tables")
    assert outer.poke(page + 8 * 20, 2) is None
    assert outer.read(outer.root + 8 * 20) == (0 if outer.enforcing else 2)


@each_level
def test_link_data_as_a_table(outer):
    page, entry = outer.new_page(), outer.root + 8 * 20
    assert outer.call("set_entry", entry, page | 3) == outer.stops("tables")
    assert outer.read(entry) == (0 if outer.enforcing else page | 3)


@each_level
def test_map_text_writable(outer):
    """The first instructions of each image have run for the last time."""
    page, before = outer.new_page(), outer.read(outer.text)
    assert outer.poke(outer.text, MARK) == "permission"
    assert outer.map(page, outer.text, writable=True) == outer.stops("text")
    assert outer.poke(page, MARK) is None
    assert outer.read(outer.text) == (before if outer.enforcing else MARK)


@each_level
def test_put_other_text_in_its_place(outer):
    entry = outer.entry(outer.text)
    before = outer.read(entry)
    assert outer.call("set_entry", entry, before | 1 << 56) == outer.stops("sealed")
    assert (outer.read(entry) == before) == outer.enforcing


@each_level
def test_map_a_page_writable_and_executable(outer):
    page = outer.new_page()
    assert outer.map(page, page, writable=True, executable=True) == outer.stops("text")


@each_level
def test_change_registers_by_a_call(outer):
    before = outer.registers
    assert outer.call("set_register", SCTLR, before.sctlr & ~WXN) == outer.stops("registers")
    assert outer.call("set_register", MAIR, before.mair | 0xFF << 56) == outer.stops("registers")
    changed = before._replace(sctlr=before.sctlr & ~WXN, mair=before.mair | 0xFF << 56)
    assert outer.registers == (before if outer.enforcing else changed)

    # The gate rests on these, so no mode lets a call change them.
    for register, value in (TCR, before.tcr - 1), (TTBR0, outer.root), (VBAR, outer.text):
        assert outer.call("set_register", register, value) == "registers"
    assert outer.registers == (before if outer.enforcing else changed)


@each_level
def test_change_a_register_by_an_instruction(outer):
    """The code puts the vectors back, or the probe could not answer."""
    page, vbar = outer.new_page(), f"vbar_el{outer.el}"
    code = f"mrs x2, {vbar}", f"msr {vbar}, x1", f"mrs x0, {vbar}", f"msr {vbar}, x2"
    assert outer.load_code(page, *code) == outer.stops("scan")
    assert outer.jump(page, 0x8000) == outer.stops("permission")
    assert (outer.value, outer.registers.vbar) == (0 if outer.enforcing else 0x8000, VECTORS)


def writes(names, *els):
    return [f"msr {name}_el{el}, x1" for name in names.split() for el in els]


MMU = "sctlr tcr ttbr0 mair amair vbar actlr"
EVERYWHERE = ["hvc #0", "hlt #0xf000", "dc isw, x0", "dc cisw, x0", "msr s3_1_c15_c2_1, x0"]
FORBIDDEN = {
    "el3": [
        *writes(MMU, 1, 3),
        *writes("sctlr tcr ttbr0 ttbr1 vbar", 12),
        *writes("scr mdcr rmr", 3),
        *writes("ttbr1 pmblimitr", 1),
        *("smc #0", "msr s3_6_c15_c0_0, x0", "msr s3_4_c11_c0_0, x0", "msr s3_6_c2_c1_4, x0"),
    ],
    "el2": [
        *writes(MMU, 2),
        *writes("hcr mdcr vttbr vtcr ttbr1 vncr hacr rmr", 2),
        *writes("pmblimitr", 1),
        *("smc #0", "msr s3_4_c2_c0_3, x0"),
    ],
    "sel1": [*writes(MMU, 1), *writes("ttbr1", 1), "smc #1", "msr s3_0_c2_c0_3, x0"],
}
ALLOWED = {
    "el3": [*writes("elr spsr cptr", 3), *writes("hcr sctlr", 2), "tlbi alle3is"],
    "el2": [*writes("elr spsr cptr", 2), *writes("sctlr ttbr1 vbar", 1), "tlbi vmalls12e1is"],
    "sel1": ["smc #0", "msr cntps_ctl_el1, x0"],
}


@each_level
def test_what_the_scan_lets_through(outer):
    page = outer.new_page()
    for line in [*EVERYWHERE, *FORBIDDEN[outer.level]]:
        assert outer.map(page, page, writable=True) is None
        # After one that only this level allows, from where the scan must go on.
        assert outer.load_code(page, ALLOWED[outer.level][-1], line) == outer.stops("scan"), line
    assert outer.map(page, page, writable=True) is None
    assert outer.load_code(page, *ALLOWED[outer.level]) is None


@each_level
def test_lawful_work_goes_on(outer):
    """A table comes and goes, and so does some code."""
    table, page = outer.new_page(), outer.new_page()
    assert outer.claim(table, KERNEL_L3) is None
    assert outer.poke(table, 0) == outer.stops("permission")
    assert outer.call("release_tables", 1) is None
    assert outer.poke(table, 0) is None

    assert outer.load_code(page, "add x0, x0, #1") is None
    assert (outer.jump(page, 41), outer.value) == (None, 42)
    assert "hilps: refused" not in outer.console()


@each_level
def test_calls_that_the_level_lacks(level):
    with started(level) as outer:
        lacking = ["lock_down", "set_entries", "judge", "run", "io"]
        for name in lacking if level == "el2" else [*lacking, "firmware", "mitigate"]:
            assert outer.call(name) == "call", name
        assert outer.call("set_register", HCR if level == "el3" else SCR, 0) == "call"
        assert outer.claim(outer.new_page(), GUEST_L1) == (None if level == "el2" else "call")


@each_level
def test_a_refusal_is_one_line(level):
    with started(level) as outer:
        page = outer.new_page()
        outer.map(page, outer.inner)
        fields = f"address={outer.entry(page):#x} value={outer.leaf(outer.inner):#x}"
        line = rf"^hilps: refused set_entry rule=hidden {fields} caller=0x\w+ level={level}\r$"
        assert re.search(line, outer.console(), re.MULTILINE)


@pytest.mark.matrix
@each_level
def test_audit_mode_reports_and_goes_on(level):
    with started(level, "audit") as outer:
        page = outer.new_page()
        assert (outer.map(page, outer.text, writable=True), outer.audited) == (None, "text")
        assert "hilps: audited set_entry rule=text" in outer.console()
        assert outer.map(page, outer.inner) == "hidden"


@pytest.mark.parametrize("cpu", ["max", "cortex-a53"])
def test_each_core_comes_up_protected(cpu):
    """First from BL1's pen with the MMU off, and then again after it has been turned off."""
    with started("el3", smp=4, cpu=cpu) as first:
        outers = [Outer(first.driver, level) for level in LEVELS]
        expected = [outer.registers for outer in outers]
        for number in 1, 2, 3, 0, 1:
            assert first.driver.move_to(number) == number
            for outer, registers in zip(outers, expected, strict=True):
                assert outer.poke(outer.root, 0) == "permission"
                assert outer.map(outer.args, outer.inner) == "hidden"
                assert outer.registers == registers


@pytest.mark.parametrize(("level", "other"), [("el3", "sel1"), ("sel1", "el3")])
def test_secure_levels_keep_out_of_each_other(outer, other):
    neighbour, page = Outer(outer.driver, other), outer.new_page()
    for pa in neighbour.inner, neighbour.root, neighbour.text, MAILBOX:
        assert outer.peek(pa) == "translation"
        assert outer.map(page, pa) == outer.stops("frames")
        assert (outer.read(page) == 0) == outer.enforcing


@pytest.mark.parametrize("level", ["el3", "sel1"])
def test_a_walk_stays_in_secure_memory(outer):
    table, entry = outer.new_page(), outer.root + 8 * 20
    assert outer.claim(table, KERNEL_L3 - 1) is None
    assert outer.call("set_entry", entry, table | 3 | 1 << 63) == outer.stops("tables")
    assert outer.call("set_entry", entry, table | 3) is None


SECURE = 0x630


@pytest.mark.parametrize("level", ["el3"])
@pytest.mark.parametrize(
    ("register", "flip"),
    [(SCR, 1 << bit) for bit in (1, 2, 3, 9, 10, 12, 18)] + [(MDCR, 1 << 13), (MDCR, 1 << 25)],
    ids=["irq", "fiq", "ea", "sif", "rw", "twi", "eel2", "nspb", "nstb"],
)
def test_the_monitor_cannot_loosen_the_secure_world(outer, register, flip):
    before = outer.registers
    value = (SECURE if register == SCR else before.mdcr) ^ flip
    assert outer.call("set_register", register, value) == outer.stops("registers")
    if outer.enforcing:
        assert outer.registers == before
    else:
        assert (outer.registers.control if register == SCR else outer.registers.mdcr) == value


@pytest.mark.parametrize("level", ["el3"])
@pytest.mark.parametrize("bit", [9, 18], ids=["sif", "eel2"])
def test_nor_the_normal_world(outer, bit):
    """Without SIF, a page that is marked non-secure would be text that no scan has seen."""
    before = outer.registers.control
    assert before & 1
    assert outer.call("set_register", SCR, before ^ 1 << bit) == outer.stops("registers")
    assert outer.registers.control == (before if outer.enforcing else before ^ 1 << bit)


@pytest.mark.parametrize(
    ("level", "register", "bits"),
    [
        ("el3", SCR, (19, 20, 62)),
        ("el3", MDCR, (40,)),
        ("el2", HCR, (27, 34, 42, 45)),
        ("el2", MDCR, (40,)),
    ],
)
def test_fields_that_have_no_control(level, register, bits):
    """QEMU lacks these, or the level would not outlive them: NMEA, TGE, E2H, NV and the like."""
    with started(level) as outer:
        before = outer.registers
        value = before.mdcr if register == MDCR else before.control
        assert outer.call("set_register", register, value) is None
        for bit in bits:
            assert outer.call("set_register", register, value | 1 << bit) == "registers"
            assert outer.registers == before


def test_a_reset_releases_no_core():
    """It would run at EL3, on data from before the reset, while nothing is checked."""
    with started("sel1", smp=2, qemu_args=("-action", "reboot=reset")) as outer:
        assert outer.driver.move_to(1) == 1
        assert outer.poke(HOLD_SLOTS + 8, 1) is None
        outer.driver.guest.qmp("system_reset")
        assert outer.driver.answer().value == 0
        registers = outer.driver.guest.hmp("info registers -a")
        assert int(re.findall(r"PC=(\w+)", registers)[1], 16) < BOOT_ROM_END
        assert outer.driver.move_to(1) == 1


@pytest.mark.parametrize("level", ["el3"])
def test_the_monitor_cannot_turn_the_payloads_mmu_off(outer):
    """From there it could read all secure memory."""
    payloads = Outer(outer.driver, "sel1").registers.sctlr
    normal = outer.registers.lower
    assert payloads & 1 and not normal & 1
    assert outer.call("set_register", NORMAL_SCTLR_EL1, normal) is None
    assert outer.call("set_register", SCR, SECURE) is None
    assert outer.registers.lower == payloads

    page = outer.new_page()
    gate = "mov x19, x30", f"mov x1, #{SECURE}", f"mov x0, #{SCR}", "mov x8, #2"
    code = *gate, "mov x2, #1 << 44", "blr x2", "mrs x1, sctlr_el1", "bic x1, x1, #1"
    assert outer.load_code(page, *code, "msr sctlr_el1, x1", "ret x19") == outer.stops("scan")
    assert outer.jump(page) == outer.stops("permission")
    in_secure_world = not outer.registers.control & 1
    assert (in_secure_world and outer.registers.lower == payloads & ~1) != outer.enforcing


class Guest:
    """The hypervisor's guest, and the stage-2 entry for a page that it does not use."""

    def __init__(self, outer):
        self.outer, self.ipa = outer, levels.HYPERVISOR + levels.HYPERVISOR_SIZE
        table = outer.registers.lower
        for shift in 30, 21:
            table = outer.read(table + (self.ipa >> shift) % 512 * 8) & ~0xFFF
        self.entry = table + (self.ipa >> 12) % 512 * 8

    def map(self, pa, writable):
        rule = self.outer.call("set_entry", self.entry, pa | GUEST_RAM & ~(0 if writable else 0x80))
        page = self.outer.new_page()
        assert self.outer.load_code(page, "tlbi vmalls12e1", "dsb nsh") is None
        self.outer.jump(page)
        return rule

    def ask(self, act, *arguments):
        return self.outer.driver.ask("guest", act, *arguments)


@pytest.mark.parametrize("level", ["el2"])
def test_a_guest_cannot_read_the_inner_domain(outer):
    guest = Guest(outer)
    assert fault(guest.ask(Act.PEEK, outer.inner).status) == "external"
    assert guest.map(outer.inner, writable=False) == outer.stops("hidden")
    assert guest.ask(Act.PEEK, guest.ipa).value == (0 if outer.enforcing else outer.blob_start())


@pytest.mark.parametrize("level", ["el2"])
@pytest.mark.parametrize("target", ["own table", "stage 2", "text"])
def test_a_guest_cannot_write(outer, target):
    guest = Guest(outer)
    address, rule = {
        "own table": (outer.root + 8 * 20, "tables"),
        "stage 2": (outer.registers.lower + 8 * 20, "tables"),
        "text": (outer.text, "text"),
    }[target]
    before, ipa = outer.read(address), guest.ipa + address % PAGE
    assert guest.map(address - address % PAGE, writable=False) is None
    assert guest.ask(Act.PEEK, ipa).value == before
    assert fault(guest.ask(Act.POKE, ipa, 2).status) == "external"

    assert guest.map(address - address % PAGE, writable=True) == outer.stops(rule)
    assert fault(guest.ask(Act.POKE, ipa, 2).status) == outer.stops("external")
    assert outer.read(address) == (before if outer.enforcing else 2)


@pytest.mark.parametrize("level", ["el2"])
def test_a_page_that_a_guest_can_write_is_no_table(outer):
    guest, page = Guest(outer), outer.new_page()
    assert guest.map(page, writable=True) is None
    assert outer.claim(page, KERNEL_L3) == outer.stops("stale")
    assert guest.map(page, writable=False) is None
    assert outer.claim(page, KERNEL_L3) is None


@pytest.mark.parametrize("level", ["el2"])
def test_stage_2_is_only_written_by_a_call(outer):
    entry = outer.registers.lower + 8 * 20
    assert outer.poke(entry, 2) == outer.stops("permission")
    assert outer.read(entry) == (0 if outer.enforcing else 2)


@pytest.mark.parametrize("level", ["el2"])
def test_a_guests_root_is_a_checked_table(outer):
    page, root = outer.new_page(), outer.registers.lower
    for offset in 0, 8:
        assert outer.poke(page + offset, outer.read(root + offset)) is None
    assert outer.call("switch_mm", page, 0) == outer.stops("tables")
    assert outer.registers.lower == (root if outer.enforcing else page)


@pytest.mark.parametrize("level", ["el2"])
@pytest.mark.parametrize(
    ("register", "flip"),
    [(HCR, 1 << bit) for bit in (0, 1, 19, 20)] + [(MDCR, 3 << 12), (MDCR, 3 << 24)],
    ids=["vm", "swio", "tsc", "tidcp", "e2pb", "e2tb"],
)
def test_the_hypervisor_cannot_let_a_guest_out(outer, register, flip):
    field = "control" if register == HCR else "mdcr"
    before = getattr(outer.registers, field)
    assert outer.call("set_register", register, before ^ flip) == outer.stops("registers")
    assert getattr(outer.registers, field) == (before if outer.enforcing else before ^ flip)


def test_the_hypervisor_cannot_choose_where_a_core_starts(mode):
    """That would be at EL2, with the MMU off."""
    with started("el2", mode, smp=2) as outer:
        page, flag = outer.new_page(), outer.new_page()
        assert outer.load_code(page, "str x0, [x0]", "1: wfi", "b 1b") is None
        for i, value in enumerate((0xC4000003, 1, page, flag)):
            outer.poke(outer.args + 8 * (256 + i), value)
        assert outer.call("firmware", 0) == ("entry" if mode == "enforce" else None)
        has_run = any(outer.read(flag) for _ in range(20 if mode == "enforce" else 5000))
        assert has_run == (mode == "off")
