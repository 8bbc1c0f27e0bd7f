# SPDX-License-Identifier: GPL-2.0-only
"""The loader and hilps-scan agree on which modules may load, and say why one may not."""

import re
import shutil
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import assert_clean, numbers

from harness import Settings
from harness.kernel import COMPILER, Kernel
from harness.paths import ROOT

WORDS = {
    "msr ttbr1_el1": 0xD5182020,
    "msr sctlr_el1": 0xD5181003,
    "msr tcr_el1": 0xD518204A,
    "msr vbar_el1": 0xD518C000,
    "smc": 0xD4000003,
    "hvc": 0xD4000002,
    "dc cisw": 0xD5087E40,
    "mrs s3_1_c15_c2_0, IMPDEF": 0xD539F200,
}
# The number of carrier.c's marker, and the section that it must be in.
PLACES = {
    "text": (0, ".text"),
    "init": (1, ".init.text"),
    "exit": (2, ".exit.text"),
    "own_section": (3, ".vendor_code"),
    "idle_alternative": (4, ".text"),
    "applied_alternative": (5, ".text"),
}
ALTERNATIVE_SITE, CONSTANT = 6, 7


@dataclass(frozen=True)
class Variant:
    place: str
    instruction: str

    @property
    def name(self):
        return f"{self.place}-{self.instruction.replace(',', '').replace(' ', '_')}"

    @property
    def word(self):
        return WORDS[self.instruction]


# Each instruction in .text, and another one in each other place.
VARIANTS = [Variant("text", instruction) for instruction in WORDS] + [
    Variant(place, instruction)
    for place, instruction in zip(PLACES, WORDS, strict=False)
    if place != "text"
]
some_or_all = pytest.mark.parametrize(
    "variants",
    [VARIANTS[::8], pytest.param(VARIANTS, marks=pytest.mark.matrix)],
    ids=["some", "all"],
)
each_variant = pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)


def marker(number):
    return struct.pack("<I", 0x528B401F + (number << 5))


def locate(elf, number):
    """Return a marker's section and its offset there."""
    assert elf.count(marker(number)) == 1
    position = elf.index(marker(number))
    table, size, count, names = struct.unpack_from("<40xQ10xHHH", elf)
    headers = [struct.unpack_from("<II16xQQ", elf, table + i * size) for i in range(count)]
    progbits = 1
    [(name, start)] = [
        (name, start)
        for name, kind, start, length in headers
        if kind == progbits and start <= position < start + length
    ]
    return elf[headers[names][2] + name :].split(b"\0")[0].decode(), position - start


def complaint(share, variant, number):
    section, offset = locate((share / "carrier.ko").read_bytes(), number)
    assert section == PLACES[variant.place][1]
    where = f"{section}+{offset:#x}"
    return f"forbidden instruction at {where}: {variant.word:08x} ({variant.instruction})"


@pytest.fixture(scope="module")
def share(tmp_path_factory):
    """The modules, with a copy of carrier.ko for each variant."""
    source, share = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("share")
    shutil.copytree(Path(__file__).parent / "modules", source, dirs_exist_ok=True)
    kernel = Kernel(Settings.from_make())
    with kernel.locked():
        kernel.build()
        kernel.build_module(source)
    for module in source.glob("*.ko"):
        shutil.copy(module, share)
    flags = ["-O2", "-Wall", "-Werror", "-o", share / "vendor_user"]
    subprocess.run([COMPILER, *flags, source / "vendor_user.c"], check=True)

    def plant(name, number, word):
        elf = (share / "carrier.ko").read_bytes()
        (share / f"{name}.ko").write_bytes(elf.replace(marker(number), struct.pack("<I", word)))

    for variant in VARIANTS:
        plant(variant.name, PLACES[variant.place][0], variant.word)
    plant("rodata", CONSTANT, WORDS["msr ttbr1_el1"])
    return share


def load_all(run, share, mode, names):
    """Return what each load in one guest printed and logged, by the module's file name."""
    script = f"""
        for name in {" ".join(names)}; do
            dmesg -c >/dev/null
            echo "=== $name"
            insmod /share/$name.ko && rmmod carrier && echo unloaded
            cat /proc/modules
            dmesg
        done
    """
    result = run(script, share=share, smp=2, append=f"hilps={mode}")
    assert result.ok, f"{result}\n{result.log}"
    assert not re.search("WARNING:|BUG:", result.log), result.log
    return dict(re.findall(r"(?ms)^=== (\S+)\n(.*?)(?=^=== |\Z)", result.output))


@pytest.fixture(scope="module")
def enforced(run, share):
    names = [variant.name for variant in VARIANTS]
    return load_all(run, share, "enforce", [*names, "rodata", "carrier"])


def scan(module):
    command = [ROOT / "tools/hilps-scan", module]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def assert_reported(text, share, variant, verdict):
    # The loader looks after it has applied the alternatives.
    number = PLACES[variant.place][0]
    number = ALTERNATIVE_SITE if variant.place == "applied_alternative" else number
    assert f"module carrier: {complaint(share, variant, number)}\n" in text
    reports = re.findall(r"hilps: (\w+) (\w+) rule=(\w+) address=\S+ value=(\S+)", text)
    assert set(reports) == {(verdict, "set_entry", "scan", f"{variant.word:#x}")}


def assert_ran(text):
    assert "carrier: running" in text
    assert "unloaded\n" in text


def assert_ran_in_silence(text):
    assert_ran(text)
    assert not re.search("forbidden|hilps:", text), text


@each_variant
def test_loader_refuses(share, enforced, variant):
    text = enforced[variant.name]
    assert_reported(text, share, variant, "refused")
    assert "Operation not permitted" in text
    assert not re.search(r"(?m)carrier: running|^carrier ", text), text


@each_variant
def test_scanner_refuses(share, variant):
    module = share / f"{variant.name}.ko"
    done = scan(module)
    assert done.returncode == 1, done.stderr
    assert f"{module}: {complaint(share, variant, PLACES[variant.place][0])}" in done.stdout
    assert done.stdout.endswith("refused, with 1 forbidden instruction\n")


def test_clean_module_loads_after_the_refusals(share, enforced):
    assert_ran_in_silence(enforced["carrier"])
    assert scan(share / "carrier.ko").returncode == 0


def test_same_word_in_rodata_loads(share, enforced):
    assert locate((share / "carrier.ko").read_bytes(), CONSTANT)[0].startswith(".rodata")
    assert_ran_in_silence(enforced["rodata"])
    assert f"with the constant {WORDS['msr ttbr1_el1']:08x}" in enforced["rodata"]
    assert scan(share / "rodata.ko").returncode == 0


@some_or_all
def test_audit_mode_loads_and_reports(run, share, variants):
    loads = load_all(run, share, "audit", [variant.name for variant in variants])
    for variant in variants:
        assert_ran(loads[variant.name])
        assert_reported(loads[variant.name], share, variant, "audited")


@some_or_all
def test_off_mode_loads(run, share, variants):
    loads = load_all(run, share, "off", [variant.name for variant in variants])
    for variant in variants:
        assert_ran_in_silence(loads[variant.name])


def test_proprietary_module_works(run, share):
    result = run(
        "insmod /share/vendor.ko && /share/vendor_user && rmmod vendor", share=share, smp=2
    )
    assert_clean(result)
    assert "module license 'Proprietary' taints kernel" in result.log
    pl031 = 0x31
    expected = {"remapped": 12345, "vmalloc": 12346, "device": pl031, "ioremap": pl031}
    assert numbers(result.output) == expected
    assert scan(share / "vendor.ko").returncode == 0
