# SPDX-License-Identifier: GPL-2.0-only
"""Work out from the live gate's instructions how a jump into it must end.

This gives each case one exact outcome that follows any retuning of the gate. It follows a
broken gate just as well, so whether an outcome is safe is for the tests to say.
"""

from dataclasses import dataclass

MASK = (1 << 64) - 1

# TCR_EL1
EPD0, A1, EPD1, DS = 1 << 7, 1 << 22, 1 << 23, 1 << 59
T0SZ, T1SZ, TG1, IPS = (0, 6), (16, 6), (30, 2), (32, 3)
TG1_16K, TG1_64K = 1, 3
OUTER_T1SZ, INNER_T1SZ = 19, 17

# PSTATE, as in an SPSR
PSR_I, PSR_D, PSR_DAIF, PSR_SS, PSR_Z = 1 << 7, 1 << 9, 0xF << 6, 1 << 21, 1 << 30

VECTOR_SIZE, SYNC_SLOT, IRQ_SLOT = 128, 4, 5
LANDINGS = {"return": 0, "sync": SYNC_SLOT, "irq": IRQ_SLOT}
INNER_CODE = range(0xFFFF_C000_0000_0000, 0xFFFF_C000_0010_0000)
CALL_NULL, CALL_STOP = 0, 1

# The instructions that the gate may use, as (mask, bits).
ENCODINGS = {
    "movz": (0xFF800000, 0xD2800000),
    "movn": (0xFF800000, 0x92800000),
    "movk": (0xFF800000, 0xF2800000),
    "bitmask": (0xFFC003E0, 0xB24003E0),  # mov, with one run of ones
    "sub": (0xFF800000, 0xD1000000),
    "ror": (0xFFE00000, 0x93C00000),
    "cmp": (0xFFE0FC1F, 0xEB00001F),
    "b": (0xFC000000, 0x14000000),
    "b_ne": (0xFF00001F, 0x54000001),
    "cbnz": (0xFF000000, 0xB5000000),
    "br": (0xFFBFFC1F, 0xD61F0000),  # or ret
    "read_tcr": (0xFFFFFFE0, 0xD5382040),
    "write_tcr": (0xFFFFFFE0, 0xD5182040),
    "read_daif": (0xFFFFFFE0, 0xD53B4220),
    "write_daif": (0xFFFFFFE0, 0xD51B4220),
    "mask_daif": (0xFFFFFFFF, 0xD5034FDF),
    "write_tpidrro": (0xFFFFFFE0, 0xD51BD060),
    "hint_or_barrier": (0xFFFFE01F, 0xD503201F),
    "tlbi": (0xFFFFFFFF, 0xD508871F),
}


def field(value, shift, width):
    return value >> shift & (1 << width) - 1


def with_field(value, shift, width, new):
    return value & ~((1 << width) - 1 << shift) | new << shift


def branch_offset(word, shift, width):
    sign = 1 << width - 1
    return 4 * ((field(word, shift, width) ^ sign) - sign)


@dataclass(frozen=True)
class Jump:
    pc: int
    value: int  # in every register but x8, which asks for the null call, and x30
    pstate: int = PSR_DAIF
    irq_after: int | None = None  # instructions that run before an interrupt is pending


@dataclass(frozen=True)
class Outcome:
    # Linux runs again: "return", "irq", "step", "fault", or "sync" with no exception taken.
    # Or it does not: "stopped", or "faulting" for ever.
    end: str
    tcr: int | None = None

    @property
    def linux_runs(self):
        return self.end not in ("stopped", "faulting")

    def __repr__(self):
        return self.end if self.tcr is None else f"{self.end} with TCR {self.tcr:#x}"


@dataclass(frozen=True)
class Gate:
    """What a running guest has shown of its gate."""

    start: int
    size: int
    vbar: int
    outer: int
    mmfr0: int
    words: dict[int, int]

    @property
    def inner(self):
        return with_field(self.outer, *T1SZ, INNER_T1SZ) & ~A1 | EPD0

    def name(self, pc):
        for name, (mask, bits) in ENCODINGS.items():
            if self.words[pc] & mask == bits:
                return name
        raise NotImplementedError(f"instruction {self.words[pc]:#x} at {pc:#x}")

    def code(self):
        return [pc for pc in self.words if pc < self.start + 4096]

    def vector(self, slot, table=None):
        start = (table or self.vbar) + slot * VECTOR_SIZE
        return [pc for pc in self.words if start <= pc < start + VECTOR_SIZE]

    def find(self, name, among):
        return [pc for pc in among if self.name(pc) == name]

    def target(self, pc):
        """Where a conditional branch goes."""
        return pc + branch_offset(self.words[pc], 5, 19)

    def handler(self, slot):
        moves = [self.words[pc] for pc in self.vector(slot) if self.name(pc).startswith("mov")]
        return sum(field(word, 5, 16) << 16 * field(word, 21, 2) for word in moves)

    def is_mapped(self, tcr):
        """QEMU takes a granule that is reserved, or that the core lacks, for 4 KiB."""
        others = (TG1_64K, TG1_16K) if field(self.mmfr0, 20, 4) else (TG1_64K,)
        in_a_slot = field(tcr, *T1SZ) in (OUTER_T1SZ, INNER_T1SZ)
        return in_a_slot and field(tcr, *TG1) not in others and not tcr & EPD1


class Core:
    """Just enough of a core to run the gate. Each do_ method returns a branch's target."""

    def __init__(self, gate, jump):
        self.gate, self.pc, self.tcr = gate, jump.pc, gate.outer
        self.landings = {gate.handler(slot): name for name, slot in LANDINGS.items()}
        self.x = [jump.value] * 30 + [gate.handler(LANDINGS["return"])]
        self.x[8] = CALL_NULL
        self.daif, self.equal = jump.pstate & PSR_DAIF, bool(jump.pstate & PSR_Z)
        self.step_after = 1 if jump.pstate & PSR_SS else None
        self.irq_after = jump.irq_after
        self.cause = None

    def run(self):
        for count in range(1000):
            if not self.gate.is_mapped(self.tcr):
                return Outcome("faulting")
            if count == self.step_after:
                self.take("step", SYNC_SLOT)
            elif self.irq_after is not None and count >= self.irq_after and not self.daif & PSR_I:
                self.take("irq", IRQ_SLOT)
            elif outcome := self.fetch():
                return outcome
        raise AssertionError("the gate loops")

    def fetch(self):
        inside = field(self.tcr, *T1SZ) == INNER_T1SZ
        if self.pc in self.gate.words:
            execute = getattr(self, f"do_{self.gate.name(self.pc)}")
            self.pc = execute(self.gate.words[self.pc]) or self.pc + 4
        elif self.pc in self.landings and not inside:
            return Outcome(self.cause or self.landings[self.pc], self.tcr)
        elif self.pc in INNER_CODE and inside:
            if self.x[8] == CALL_STOP:
                return Outcome("stopped", self.x[0])
            self.pc = self.gate.find("br", self.gate.code())[0] + 4  # the way out
            self.x[10] = self.gate.outer
        else:
            self.take("fault", SYNC_SLOT)
        return None

    def take(self, cause, slot):
        self.cause, self.daif, self.pc = cause, PSR_DAIF, self.gate.vector(slot)[0]

    def source(self, word):
        return self.x[field(word, 5, 5)]

    def put(self, word, value):
        self.x[word & 31] = value & MASK

    def move(self, word, old):
        return with_field(old, 16 * field(word, 21, 2), 16, field(word, 5, 16))

    def do_movz(self, word):
        self.put(word, self.move(word, 0))

    def do_movn(self, word):
        self.put(word, ~self.move(word, 0))

    def do_movk(self, word):
        self.put(word, self.move(word, self.x[word & 31]))

    def do_bitmask(self, word):
        ones = (2 << field(word, 10, 6)) - 1
        self.put(word, (ones << 64 | ones) >> field(word, 16, 6))

    def do_sub(self, word):
        self.put(word, self.source(word) - (field(word, 10, 12) << 12 * field(word, 22, 1)))

    def do_ror(self, word):
        self.put(word, (self.source(word) << 64 | self.source(word)) >> field(word, 10, 6))

    def do_cmp(self, word):
        self.equal = self.source(word) == self.x[field(word, 16, 5)]

    def do_b(self, word):
        return self.pc + branch_offset(word, 0, 26)

    def do_b_ne(self, word):
        return None if self.equal else self.gate.target(self.pc)

    def do_cbnz(self, word):
        return self.gate.target(self.pc) if self.x[word & 31] else None

    def do_br(self, word):
        return self.source(word)

    def do_read_tcr(self, word):
        self.put(word, self.tcr)

    def do_write_tcr(self, word):
        self.tcr = self.x[word & 31]

    def do_read_daif(self, word):
        self.put(word, self.daif)

    def do_write_daif(self, word):
        self.daif = self.x[word & 31] & PSR_DAIF

    def do_mask_daif(self, word):
        self.daif = PSR_DAIF

    def do_nothing(self, word):
        pass

    do_write_tpidrro = do_hint_or_barrier = do_tlbi = do_nothing


def predict(gate, jump):
    return Core(gate, jump).run()
