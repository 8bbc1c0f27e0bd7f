# SPDX-License-Identifier: GPL-2.0-only
"""A walk from TTBR0 under any TCR, written from the architecture and apart from the loader."""

from dataclasses import dataclass

from gate_model import EPD0, field, with_field

T0SZ, TG0 = (0, 6), (14, 2)
GRANULES = {0: 12, 1: 16, 2: 14}
PA_BITS = (32, 36, 40, 42, 44, 48, 52, 52)


@dataclass(frozen=True)
class Shape:
    bits: int
    granule: int
    ds: bool
    pa_bits: int


def ds_field(el):
    return (59 if el == 1 else 32), 1


def ps_field(el):
    return (32 if el == 1 else 16), 3


def each_tcr(el, base, sizes):
    """Vary the fields that decide which descriptors a walk reads."""
    for t0sz in range(64):
        for tg0 in range(4):
            for ds in range(2):
                for ps in sizes:
                    tcr = with_field(with_field(base, *T0SZ, t0sz), *TG0, tg0)
                    yield with_field(with_field(tcr, *ds_field(el), ds), *ps_field(el), ps)


def shapes(el, tcr):
    """Every way in which some core may take a TCR. None is a fault with no walk."""
    if el == 1 and tcr & EPD0:
        yield None
        return
    # A core takes a granule that is reserved, or that it lacks, for any that it has.
    for granule in GRANULES.values():
        for ds in {False, bool(field(tcr, *ds_field(el))) and granule != 16}:
            bits = 64 - field(tcr, *T0SZ)
            for most in (48, 52) if ds or granule == 16 else (48,):
                if not 25 <= bits <= most:
                    yield None
                yield Shape(
                    max(16, min(bits, most)), granule, ds, PA_BITS[field(tcr, *ps_field(el))]
                )


def as_written(el, tcr):
    """The shapes on a core that has every feature: one, or none if the choice is the core's."""
    if el == 1 and tcr & EPD0:
        return [None]
    granule, bits = GRANULES.get(field(tcr, *TG0)), 64 - field(tcr, *T0SZ)
    ds = bool(field(tcr, *ds_field(el))) and granule != 16
    if not granule or not 25 <= bits <= (52 if ds or granule == 16 else 48):
        return []
    return [Shape(bits, granule, ds, PA_BITS[field(tcr, *ps_field(el))])]


def _address(shape, desc):
    address = desc & (1 << 48) - (1 << shape.granule)
    if shape.ds:
        return address | field(desc, 48, 2) << 48 | field(desc, 8, 2) << 50
    if shape.granule == 16 and shape.pa_bits == 52:
        return address | field(desc, 12, 4) << 48
    return address


def walk(read, root, shape, va):
    """Return the physical address, or None at a fault. read() sees each descriptor's address."""
    if not shape or va >> shape.bits:
        return None
    stride, table = shape.granule - 3, root
    for shift in reversed(range(shape.granule, shape.bits, stride)):
        desc = read(table + 8 * field(va, shift, stride))
        table = _address(shape, desc)
        if not desc & 1 or table >> shape.pa_bits:
            return None
        if not desc & 2 or shift == shape.granule:
            return table >> shift << shift | field(va, 0, shift)
    raise AssertionError("a walk ends at a page")
