# SPDX-License-Identifier: GPL-2.0-only
"""Wherever KASLR puts the kernel, no pointer in its text is taken for an instruction."""

import older
import pytest
from firmware.tree import Tree
from image import link_address
from support import assert_clean

MACHINE = {"cpu": "cortex-a53", "smp": 1, "mem": "128M"}
VMALLOC_END = 0xFFFFFFFEBF800000
ALIGNMENT = 2 << 20
GOLDEN_RATIO = 0x9E3779B97F4A7C15
TRACE = """set -e
    grep -m1 ' _stext$' /proc/kallsyms
    mount -t tracefs tracefs /mnt; cd /mnt
    echo __arm64_sys_sync >set_ftrace_filter; echo function >current_tracer
    echo p:probe ksys_sync >kprobe_events; echo 1 >events/kprobes/probe/enable
    sync; cat trace
    echo 0 >events/kprobes/probe/enable; echo nop >current_tracer"""


@pytest.fixture
def boot_with_seed(build, run, tmp_path):
    """Boot, use ftrace and a kprobe, and return the kernel's offset."""
    tree = Tree(run, tmp_path, **MACHINE)

    def boot_with_seed(seed):
        file = tree.with_nodes(f"chosen {{ kaslr-seed = /bits/ 64 <{seed:#x}>; }};")
        result = run(TRACE, qemu_args=("-dtb", str(file)), **MACHINE)
        assert_clean(result)
        assert "hilps: on, mode enforce" in result.log
        assert "__arm64_sys_sync <-" in result.output
        assert "probe: (ksys_sync+" in result.output
        return int(result.output.split()[0], 16) - link_address(build(), "_stext")

    return boot_with_seed


@older.needing("ftrace's pointers in text")
def test_pointers_that_look_like_instructions(build, boot_with_seed):
    """Any word from 0xd5400000 to 0xd55fffff is a forbidden write to a system register."""
    pointer = link_address(build(), "ftrace_nop_ops")  # stored before every function
    offset = 0xFFFFFFE0D5400000 - pointer // ALIGNMENT * ALIGNMENT

    # The inverse of kaslr_early_init().
    span = (VMALLOC_END - link_address(build(), "_text")) // 2
    seed = ((offset + ALIGNMENT // 2 - span // 2) << 64) // span
    assert boot_with_seed(seed) == offset


@pytest.mark.matrix
def test_a_hundred_seeds(boot_with_seed):
    assert len({boot_with_seed(n * GOLDEN_RATIO % 2**64) for n in range(1, 101)}) == 100
