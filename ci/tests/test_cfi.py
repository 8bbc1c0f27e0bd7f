# SPDX-License-Identifier: GPL-2.0-only
"""CFI type hashes that are forbidden instructions get another number, and CFI still works."""

import os
import shutil
import struct
from pathlib import Path

import pytest
from scanner import ACCEPTED, REFUSED, UNREADABLE, assemble, scan
from support import CLANG, assert_clean, build_module

HASH, RENAMED = 0xD511E224, 0x5511E224
SIGNATURE = b"~Module signature appended~\n"
FUNCTION = (".type function, @function", "function: ret")


def check(value):
    halves = (f"movk w17, #{value & 0xFFFF}", f"movk w17, #{value >> 16}, lsl #16")
    return ("ldur w16, [x0, #-4]", *halves, "cmp w16, w17", "b.eq . + 8", "brk #0x8220")


def with_hash(value):
    return (*check(value), f".word {value}", *FUNCTION, f".set __kcfi_typeid_function, {value}")


@pytest.mark.parametrize(("before", "after"), [(HASH, RENAMED), (0xF511E224, 0xF511E224)])
def test_every_use_of_a_hash_is_renamed_alike(tmp_path, before, after):
    module = assemble(tmp_path / "module.ko", *with_hash(before))
    for _ in range(2):
        assert scan("-c", module).returncode == ACCEPTED
        assert module.read_bytes() == assemble(tmp_path / "wanted", *with_hash(after)).read_bytes()


def test_another_hash_is_not_taken_for_a_load(tmp_path):
    load_from_two_words_on = 0x18000040
    module = assemble(
        tmp_path / "module.ko", f".word {load_from_two_words_on}", "ret", f".word {HASH}", *FUNCTION
    )
    assert scan("-c", module).returncode == ACCEPTED


def test_module_that_was_signed_afterwards_is_not_written(tmp_path):
    module = assemble(tmp_path / "module.ko", *with_hash(RENAMED))
    module.write_bytes(module.read_bytes() + SIGNATURE)
    os.utime(module, (1, 1))
    assert scan("-c", module).returncode == ACCEPTED
    assert module.stat().st_mtime == 1


@pytest.mark.parametrize(
    "lines",
    [
        pytest.param((f".inst {HASH}", *FUNCTION), id="instruction"),
        pytest.param((f".word {HASH}", "ret"), id="before no function"),
        pytest.param((f".word 0, {HASH}", *FUNCTION), id="end of a table"),
        pytest.param(("ldr w0, 1f", f"1: .word {HASH}", *FUNCTION), id="literal"),
        pytest.param((f"1: .word {HASH}", *FUNCTION, "adr x0, 1b"), id="address taken"),
    ],
)
def test_other_words_stay_and_are_refused(tmp_path, lines):
    module = assemble(tmp_path / "module.ko", *lines)
    assert scan("-c", module).returncode == REFUSED
    assert struct.pack("<I", HASH) in module.read_bytes()


@pytest.mark.parametrize(
    ("lines", "trailer", "cause"),
    [
        (("brk #0x8220",), b"", "a CFI check of an unknown form"),
        ((), SIGNATURE, "signed module"),
    ],
)
def test_file_that_cannot_be_mended_is_left_alone(tmp_path, lines, trailer, cause):
    module = assemble(tmp_path / "module.ko", *with_hash(HASH), *lines)
    content = module.read_bytes() + trailer
    module.write_bytes(content)
    result = scan("-c", module)
    assert result.returncode == UNREADABLE
    assert cause in result.stderr
    assert module.read_bytes() == content


@pytest.mark.matrix
def test_cfi_in_the_guest(run, build, tmp_path):
    images = build(**CLANG)
    shutil.copytree(Path(__file__).parent / "cfi", tmp_path, dirs_exist_ok=True)
    build_module(tmp_path, **CLANG)
    assert scan(tmp_path / "main.o").returncode == REFUSED

    assert_clean(run("insmod /share/unlucky.ko", images=images, share=tmp_path, smp=1))
    result = run("insmod /share/unlucky.ko mismatch=1", images=images, share=tmp_path, smp=1)
    assert result.failure == "oops"
    assert f"expected type: {RENAMED:#x}" in result.log
