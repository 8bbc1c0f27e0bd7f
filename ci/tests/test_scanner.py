# SPDX-License-Identifier: GPL-2.0-only
"""hilps-scan, on objects that the assembler makes from mnemonics, and vendor_calls.sh."""

import re
import subprocess

import pytest
import scanner
from scanner import ACCEPTED, REFUSED, UNREADABLE, scan

from harness import host
from harness.paths import NEW_FILES


def writes(registers):
    return [f"msr {name}, x1" for name in registers.split()]


def at_each_level(registers):
    return [f"msr {name}_{el}, x1" for name in registers.split() for el in ("el1", "el12", "el2")]


# Registers and instructions that older assemblers lack are given by number.
FORBIDDEN = {
    "mmu": at_each_level("sctlr ttbr0 ttbr1 tcr mair amair vbar"),
    "sctlr2, tcr2, pire0, pir, por, mair2": [
        f"msr s3_{op1}_{register}, x1"
        for register in ("c1_c0_3", "c2_c0_3", "c10_c2_2", "c10_c2_3", "c10_c2_4")
        for op1 in (0, 4, 5)
    ]
    + writes("s3_0_c10_c2_1"),
    "el2 and el3": writes("hcr_el2 vttbr_el2 vtcr_el2 elr_el2 spsr_el2 mdcr_el2 scr_el3"),
    "el2 operations": ["tlbi alle2", "at s1e2r, x0"],
    "firmware": ["smc #0", "smc #0xffff", "hvc #0", "hvc #0x4a48"],
    "debug state": ["hlt #0xf000", "dcps1", "dcps2", "dcps3"],
    "set and way": [f"dc {op}{tag}sw, x2" for op in ("i", "c", "ci") for tag in ("", "g", "gd")],
    "impdef": writes("actlr_el1 s3_0_c15_c2_0 s3_1_c11_c0_2 s3_3_c15_c0_0"),
    "impdef reads": ["mrs x0, s3_0_c15_c2_0", "mrs x0, s3_1_c11_c0_2"],
    "impdef operations": ["sys #0, c15, c4, #0, x0", "sysl x0, #0, c15, c0, #0"],
    "spe": writes("pmblimitr_el1 pmbptr_el1 pmbsr_el1 pmscr_el1"),
    "trbe": writes("trblimitr_el1 trbptr_el1 trbbaser_el1 trbmar_el1"),
    "msrr of ttbr0, ttbr1 and par": [".inst 0xd5582000", ".inst 0xd5582020", ".inst 0xd5587400"],
    "reset": writes("rmr_el1"),
}
ALLOWED = {
    "ordinary": ["add x0, x1, x2", "ldr x0, [x1]", "ret", "eret", "svc #0", "brk #0x800", "udf #0"],
    "hints": ["nop", "wfi", "paciasp", "bti c", "csdb", "dsb sy", "isb", "sb", "clrex", "wfet x0"],
    "pstate": [f"msr {field}, #1" for field in ("daifset", "daifclr", "pan", "ssbs", "tco", "dit")],
    "reads": [f"mrs x0, {name}" for name in ("ttbr1_el1", "sctlr_el1", "hcr_el2", "midr_el1")],
    "caches": [f"dc {op}, x0" for op in ("civac", "cvau", "cvap", "ivac", "zva", "gzva")]
    + ["ic ivau, x0", "ic ialluis"],
    "tlbs": ["tlbi vmalle1is", "tlbi vale1is, x0", "tlbi rvae1is, x0", "at s1e1r, x0"],
    "tasks": writes("tpidr_el0 tpidr_el1 tpidr_el2 sp_el0 elr_el1 spsr_el1 contextidr_el1 fpcr")
    + writes("cpacr_el1 zcr_el1 gcr_el1 apiakeylo_el1 apgakeyhi_el1"),
    "devices": writes("icc_pmr_el1 icc_eoir1_el1 icc_sgi1r_el1 cntv_ctl_el0 cntkctl_el1")
    + writes("pmcr_el0 pmintenset_el1 pmevtyper30_el0 mdscr_el1 dbgwvr15_el1 trcprgctlr"),
    "constants": [".word 0xd5a79147", ".word 0xd4d4d4d4", ".word 0xffffffff"],
}


@pytest.fixture
def assemble(tmp_path):
    return lambda *lines, name="module.ko", flags=(): scanner.assemble(
        tmp_path / name, *lines, flags=flags
    )


@pytest.mark.parametrize("kind", FORBIDDEN)
def test_forbidden(assemble, kind):
    result = scan(assemble(*FORBIDDEN[kind]))
    hits = {int(offset, 16) // 4 for offset in re.findall(r"at \.text\+(\w+):", result.stdout)}
    assert [line for i, line in enumerate(FORBIDDEN[kind]) if i not in hits] == []
    assert result.returncode == REFUSED


@pytest.mark.parametrize("kind", ALLOWED)
def test_allowed(assemble, kind):
    module = assemble(*ALLOWED[kind])
    result = scan(module)
    assert (result.returncode, result.stdout) == (ACCEPTED, f"{module}: accepted\n")


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("smc #0", "d4000003 (smc)"),
        ("msr ttbr1_el1, x0", "d5182020 (msr ttbr1_el1)"),
        ("dc cisw, x0", "d5087e40 (dc cisw)"),
        ("mrs x0, s3_0_c15_c2_0", "d538f200 (mrs s3_0_c15_c2_0, IMPDEF)"),
        (".inst 0xd5582000", "d5582000 (msrr ttbr0_el1)"),
    ],
)
def test_hit_is_named(assemble, line, named):
    module = assemble("before: ret", "culprit: nop", line, "after: ret")
    assert scan(module).stdout.splitlines() == [
        f"{module}: forbidden instruction at .text+0x8: {named} in culprit+0x4",
        f"{module}: refused, with 1 forbidden instruction",
    ]


@pytest.mark.parametrize(
    ("section", "status"),
    [
        ('.rodata, "a"', ACCEPTED),
        ('.data, "aw"', ACCEPTED),
        ('.not_loaded, "x"', ACCEPTED),
        ('.init.text, "ax"', REFUSED),
        ('.exit.text, "ax"', REFUSED),
        ('.boot.text, "ax"', REFUSED),
        ('.vendor, "ax"', REFUSED),
    ],
)
def test_flags_of_the_section_decide(assemble, section, status):
    assert scan(assemble(f".section {section}", ".word 0xd4000003")).returncode == status


def test_symbols_exempt_nothing_in_a_module(assemble):
    start = "_stext: __inittext_begin: __boot_text_start: __hyp_idmap_text_start:"
    module = assemble(start, "smc #0", "_etext: __inittext_end: __hyp_text_end:")
    assert scan(module).returncode == REFUSED


def test_addresses_decide_in_vmlinux(assemble, tmp_path):
    lines = ["_stext: smc #1", "__hyp_idmap_text_start: smc #2", "__hyp_text_end: smc #3"]
    lines += ["_etext: smc #4", "__inittext_begin: smc #5", "__boot_text_start: smc #6"]
    link = [f"{host.CROSS_COMPILE}ld", "-e", "0", assemble(*lines, "__inittext_end: smc #7")]
    subprocess.run([*link, "-o", tmp_path / "vmlinux"], check=True)
    words = re.findall(r"(\w{8}) \(smc\)", scan(tmp_path / "vmlinux").stdout)
    assert [int(word, 16) >> 5 & 0xFFFF for word in words] == [1, 3, 5]


@pytest.mark.parametrize(
    ("package", "program", "suffix"),
    [("xz-utils", "xz", ".xz"), ("gzip", "gzip", ".gz"), ("zstd", "zstd", ".zst")],
)
def test_compressed(assemble, package, program, suffix):
    host.need({package: program})
    for line, status in (("nop", ACCEPTED), ("hvc #0", REFUSED)):
        module = assemble(line)
        subprocess.run([program, "-qf", module], check=True)
        packed = module.with_name(module.name + suffix)
        assert scan(packed).returncode == status

    packed.write_bytes(packed.read_bytes()[:-4])
    assert_unreadable(packed, "cannot be decompressed")


def assert_unreadable(path, reason):
    result = scan(path)
    assert (result.returncode, result.stdout) == (UNREADABLE, "")
    assert f"hilps-scan: {path}: {reason}" in result.stderr


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda elf: b"", "not an ELF file"),
        (lambda elf: elf[:63], "not an ELF file"),
        (lambda elf: b"MZ" + elf[2:], "not an ELF file"),
        (lambda elf: elf[:-1], "its section table is missing or cut short"),
        (lambda elf: elf[:-32] + b"\xff" * 8 + elf[-24:], "a section is cut short"),
        (lambda elf: elf[:18] + b"\x3e\0" + elf[20:], "not built for little-endian arm64"),
    ],
    ids=["empty", "half a header", "no magic", "truncated", "huge section", "x86"],
)
def test_bad_file(assemble, spoil, reason):
    module = assemble("nop")
    module.write_bytes(spoil(module.read_bytes()))
    assert_unreadable(module, reason)


@pytest.mark.parametrize("flag", ["-EB", "-mabi=ilp32"])
def test_other_abi(assemble, flag):
    assert_unreadable(assemble("nop", flags=[flag]), "not built for little-endian arm64")


def test_no_file(tmp_path):
    assert_unreadable(tmp_path, "Is a directory")
    assert_unreadable(tmp_path / "missing.ko", "No such file")


def test_worst_verdict_wins(assemble, tmp_path):
    good, bad = assemble("nop", name="good.ko"), assemble("smc #0", name="bad.ko")
    assert scan(bad, good).returncode == REFUSED
    result = scan("-q", tmp_path / "missing.ko", bad, good)
    assert result.returncode == UNREADABLE
    assert f"{bad}: refused" in result.stdout
    assert str(good) not in result.stdout


@pytest.mark.parametrize("arguments", [(), ("-q",), ("--what", "file")])
def test_usage(arguments):
    result = scan(*arguments)
    assert (result.returncode, result.stderr) == (UNREADABLE, scan("--help").stdout)
    assert result.stderr.startswith("usage:")


def test_built_kernel_is_accepted(build):
    vmlinux = build(hilps=True).objects / "vmlinux"
    assert scan(vmlinux).stdout == f"{vmlinux}: accepted\n"


def vendor_calls(words):
    command = ["sh", NEW_FILES / "arch/arm64/hilps/vendor_calls.sh", words]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("words", "rows"),
    [
        ("", []),
        ("0x82000001", ["0x82000001, 0x82000001"]),
        (" 0x1,0xC2000100-0xc20001FF  0x2", ["0x1, 0x1", "0xc2000100, 0xc20001ff", "0x2, 0x2"]),
        ("0x83ffffff 0x84000040-0xc3ffffff", ["0x83ffffff, 0x83ffffff", "0x84000040, 0xc3ffffff"]),
    ],
)
def test_good_vendor_calls(words, rows):
    result = vendor_calls(words)
    assert (result.returncode, result.stdout.splitlines()) == (0, [f"{{ {r} }}," for r in rows])


@pytest.mark.parametrize(
    ("word", "reason"),
    [
        *[(word, "is not a 32-bit ID") for word in ("12", "0x", "0x1-", "0x182000001", "*", "0xg")],
        ("0x2-0x1", "runs backwards"),
        *[(word, "overlaps PSCI") for word in ("0xc4000003", "0x8400003f", "0x0-0xffffffff")],
    ],
)
def test_bad_vendor_calls(word, reason):
    result = vendor_calls(f"0x82000001 {word}")
    assert result.returncode == 1
    assert f"'{word}' {reason}" in result.stderr
