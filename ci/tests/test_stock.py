# SPDX-License-Identifier: GPL-2.0-only
"""Comparisons with the unpatched kernel, which takes a build of its own."""

import re
import subprocess

import pytest
from support import CONFIGS, assert_clean, numbers

from harness import Settings
from harness.host import CROSS_COMPILE

pytestmark = pytest.mark.matrix


@pytest.fixture
def stock(build):
    return build(hilps=False)


def test_user_space_keeps_every_address(run, stock, programs):
    ours, theirs = (run("/share/top_address", images=i, share=programs) for i in (None, stock))
    assert_clean(ours)
    assert ours.output == theirs.output == f"{(1 << Settings.from_make().va) - 4096:#x}\n"


@pytest.mark.parametrize("mem", ["512M", "8G"])
def test_memory_cost(run, stock, mem):
    results = [run("cat /proc/meminfo", images=images, mem=mem) for images in (None, stock)]
    assert_clean(results[0])
    ours, theirs = (numbers(result.output)["MemTotal"] for result in results)
    print(f"\nMemTotal at {mem}: {ours} KiB, unpatched {theirs} KiB")
    assert theirs - ours <= theirs / 100 + 4096


def functions(images):
    symbols = subprocess.check_output([f"{CROSS_COMPILE}nm", "-S", images.objects / "vmlinux"])
    return sorted(re.findall(rb"^\w+ (\w+) [tT] ([a-zA-Z_]+)", symbols, re.MULTILINE))


def test_configured_out_is_stock(run, build, stock):
    disabled = build(fragment=CONFIGS / "disabled.config")
    assert len(functions(stock)) > 10000
    assert functions(disabled) == functions(stock)

    result = run("test ! -e /sys/kernel/hilps && stress-ng --fork 2 --verify -t 3", images=disabled)
    assert_clean(result)
    assert "hilps:" not in result.log
