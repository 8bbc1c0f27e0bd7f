# SPDX-License-Identifier: GPL-2.0-only
"""No shape of TCR makes the live tables map the gate or the vectors to another frame."""

from itertools import product

import pytest
from gate_guest import MACHINE, GateGuest
from gate_model import DS, IPS, T1SZ, TG1, field, with_field
from other_qemu import qemu_10
from support import CLANG, CPUS

PAR_FAULT, PAR_FRAME = 1, 0x000F_FFFF_FFFF_F000
# An ordinary kernel address. With T1SZ=25 the root is read as a level-1 table, and this picks
# the gate's slot in it, so that the walk ends a level early and takes a table for a page.
CARELESS = 0xFFFF_FF80_0000_0000 | 2 << 30


def mask(bits):
    shift, width = bits
    return (1 << width) - 1 << shift


SHAPE = mask(T1SZ) | mask(TG1) | mask(IPS) | DS


def shapes(tcr):
    for t1sz, tg1, ips, ds in product(range(64), range(4), range(8), (0, DS)):
        yield with_field(with_field(with_field(tcr & ~DS | ds, *T1SZ, t1sz), *TG1, tg1), *IPS, ips)


def strays(reached, frame):
    """A leaf that only lacks its access flag counts, since TCR.HA would set it."""
    return [tcr for tcr, par in reached.items() if par & (PAR_FRAME | PAR_FAULT) != frame]


@pytest.mark.parametrize("cpu", CPUS)
def test_sweep(boot, record_property, cpu):
    sweep(GateGuest(boot(cpu=cpu, append="hilps=audit", **MACHINE)), record_property)


@pytest.mark.matrix
@pytest.mark.parametrize(("cpu", "newer"), [*((cpu, False) for cpu in CPUS), ("max", True)])
def test_sweep_at_48_bits(boot, build, record_property, cpu, newer):
    """This kernel fills most of the private root's upper half."""
    machine = MACHINE | ({"qemu": qemu_10()} if newer else {})
    guest = boot(images=build(**CLANG), cpu=cpu, append="hilps=audit", **machine)
    sweep(GateGuest(guest), record_property)


def sweep(machine, record_property):
    gate = machine.gate
    every = set(shapes(gate.outer))
    valid = set(filter(gate.is_mapped, every))
    assert {gate.outer, with_field(gate.outer, *T1SZ, field(gate.inner, *T1SZ))} <= valid

    pages = range(gate.start, gate.start + gate.size, 4096)
    machine.guest.qmp("stop")
    frames = {page: machine.frame(page) for page in [*pages, CARELESS]}
    machine.guest.qmp("cont")

    for page in pages:
        count, reached = machine.sweep(page, SHAPE)
        assert count == len(every)
        assert strays(reached, frames[page]) == []
        assert set(reached) == valid
        record_property("tap", f"gate+{page - gate.start:#x}")

    print(f"\n{len(valid)} of {len(every)} shapes map the gate, and none strays")

    # The control varies T1SZ alone. With 64 KiB granules the walk for any kernel address reads
    # data as tables, and may leave RAM: an external abort, which the probe would not survive.
    _, reached = machine.sweep(CARELESS, mask(T1SZ))
    assert strays(reached, frames[CARELESS]) == [with_field(gate.outer, *T1SZ, 25)]
