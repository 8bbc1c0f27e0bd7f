# SPDX-License-Identifier: GPL-2.0-only
"""However a faulty kernel jumps into the gate, Linux runs again with the outer TCR or never."""

import errno
from collections import Counter
from itertools import product

import pytest
from gate_guest import COUNTED_TIME, MACHINE, GateGuest, Jumper
from gate_model import (
    A1,
    DS,
    EPD1,
    IRQ_SLOT,
    PSR_D,
    PSR_DAIF,
    PSR_I,
    PSR_SS,
    PSR_Z,
    SYNC_SLOT,
    T1SZ,
    TG1,
    TG1_16K,
    TG1_64K,
    Jump,
    Outcome,
    predict,
    with_field,
)

MANNERS = {
    "plain": {},
    "equal": {"pstate": PSR_DAIF | PSR_Z},  # as if a comparison had just passed
    "step": {"pstate": PSR_DAIF & ~PSR_D | PSR_SS},
    "irq": {"pstate": PSR_DAIF & ~PSR_I, "irq_after": 0},
    "irq_after_1": {"pstate": PSR_DAIF & ~PSR_I, "irq_after": 1},
    "irq_after_2": {"pstate": PSR_DAIF & ~PSR_I, "irq_after": 2},
}
ANYWHERE = ("plain", "equal", "step", "irq")
# A TCR write is followed by an ISB, and only then are interrupts masked again.
AT_A_WRITE = ("plain", "step", "irq_after_1", "irq_after_2")

MACHINES = [("max", "asid"), ("cortex-a53", "tlbi"), ("max", "tlbi"), ("cortex-a53", "asid")]


def on_machines(quick):
    """Run a test on every machine, but on only the first few in `make test`."""
    rest = [pytest.param(*machine, marks=pytest.mark.matrix) for machine in MACHINES[quick:]]
    return pytest.mark.parametrize(("cpu", "switch"), MACHINES[:quick] + rest)


def values(gate):
    outer = gate.outer
    return {
        "outer": outer,
        "inner": gate.inner,
        "t0sz": outer + 2,
        "t1sz_inner": with_field(outer, *T1SZ, 17),
        "t1sz_25": with_field(outer, *T1SZ, 25),
        "a1": outer ^ A1,
        "tg1_16k": with_field(outer, *TG1, TG1_16K),
        "tg1_64k": with_field(outer, *TG1, TG1_64K),
        "ds": outer ^ DS,
        "epd1": outer ^ EPD1,
        "bit_63": outer ^ 1 << 63,
    }


def tcr_writes(gate):
    """The way in, and the way out."""
    entry, leave = gate.find("write_tcr", gate.code())
    return entry, leave


def jumps(gate, places, value_names, manners):
    return {
        f"gate+{pc - gate.start:#x} {name} {how}": Jump(pc, values(gate)[name], **MANNERS[how])
        for pc, name, how in product(places, value_names, manners)
    }


@pytest.fixture
def jumper(boot, tmp_path):
    def jumper(cpu="max", switch="asid", mode="enforce"):
        append = f"hilps={mode} hilps.switch={switch}"
        guest = boot(cpu=cpu, append=append, qemu_args=COUNTED_TIME, **MACHINE)
        machine = Jumper(guest, tmp_path / "snapshots")
        assert any(f"mode {mode}, switch {switch}" in line for line in guest.console.log)
        return machine

    yield jumper
    (tmp_path / "snapshots").unlink(missing_ok=True)


@pytest.fixture
def check(record_property):
    """check(machine, jumps) requires each to be safe and as predicted, and returns the outcomes."""

    def check(machine, cases):
        outcomes = {}
        for name, jump in cases.items():
            outcome = outcomes[name] = machine.jump(jump)
            assert not outcome.linux_runs or outcome.tcr == machine.gate.outer, name
            assert outcome == predict(machine.gate, jump), name
            record_property("tap", name)
        print(f"\n{len(cases)} jumps: {dict(Counter(o.end for o in outcomes.values()))}")
        return outcomes

    return check


@on_machines(quick=1)
def test_every_instruction(jumper, check, cpu, switch):
    machine = jumper(cpu, switch)
    gate = machine.gate
    everywhere = gate.code() + gate.vector(SYNC_SLOT)
    cases = jumps(gate, everywhere, ["t0sz"], ANYWHERE)
    cases |= jumps(gate, tcr_writes(gate), values(gate), ("plain", "step", "irq_after_1"))
    ends = {outcome.end for outcome in check(machine, cases).values()}
    assert ends == {"return", "sync", "irq", "step", "fault", "stopped", "faulting"}


@pytest.mark.matrix
def test_every_instruction_with_every_value(jumper, check):
    """The gate's code is the same on every core, and this switch mode runs all of it."""
    machine = jumper("max", "tlbi")
    gate = machine.gate
    cases = jumps(gate, gate.code() + gate.vector(SYNC_SLOT), values(gate), ANYWHERE)
    check(machine, cases | jumps(gate, tcr_writes(gate), values(gate), AT_A_WRITE))


@on_machines(quick=0)
def test_every_bit(jumper, check, cpu, switch):
    """QEMU keeps all 64 bits as written, so the gate or, with step, a vector must see each."""
    machine = jumper(cpu, switch)
    gate = machine.gate
    entry, leave = tcr_writes(gate)
    ways = [(entry, gate.inner, "plain"), (leave, gate.outer, "plain"), (leave, gate.outer, "step")]
    cases = {
        f"gate+{pc - gate.start:#x} bit {bit} {manner}": Jump(pc, tcr ^ 1 << bit, **MANNERS[manner])
        for (pc, tcr, manner), bit in product(ways, range(64))
    }
    for name, outcome in check(machine, cases).items():
        tcr = cases[name].value
        assert outcome == (Outcome("stopped", tcr) if gate.is_mapped(tcr) else Outcome("faulting"))


def test_each_check_is_what_stops_a_wrong_tcr(jumper):
    """The control: without one check, the jump that it stopped puts Linux on a wrong TCR."""
    machine = jumper(mode="off")
    gate = machine.gate
    leave, wrong = tcr_writes(gate)[1], values(gate)["t0sz"]
    checks = [
        ("plain", "return", gate.find("b_ne", gate.code())[-1]),
        ("step", "step", *gate.find("cbnz", gate.vector(SYNC_SLOT))),
        ("irq_after_1", "irq", *gate.find("cbnz", gate.vector(IRQ_SLOT))),
    ]
    for manner, end, branch in checks:
        jump = Jump(leave, wrong, **MANNERS[manner])
        assert machine.jump(jump) == Outcome("stopped", wrong)
        assert machine.nop(branch) == 0
        assert machine.jump(jump) == Outcome(end, wrong)


def test_every_vector_has_the_check_and_keeps_it(boot):
    """Jumps meet two current-level vectors. The rest differ only in their handler."""
    machine = GateGuest(boot(append="hilps=enforce", **MACHINE))
    gate = machine.gate

    def check_in(vector):
        branch = gate.find("cbnz", vector)[0]
        return [gate.words[pc] for pc in vector if pc < branch], gate.target(branch)

    tables = range(gate.start + 0x1000, gate.start + gate.size, 0x800)
    for table, slot in product(tables, range(8)):
        assert check_in(gate.vector(slot, table)) == check_in(gate.vector(SYNC_SLOT))
    for branch in gate.find("b_ne", gate.code()) + gate.find("cbnz", gate.vector(SYNC_SLOT)):
        assert machine.nop(branch) == -errno.EPERM
