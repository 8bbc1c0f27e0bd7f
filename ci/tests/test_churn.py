# SPDX-License-Identifier: GPL-2.0-only
"""Modules, static keys, ftrace, kprobes and BPF, all at once and during CPU hotplug."""

import pytest
from support import assert_clean

CASES = ("module", "tracer", "bpf", "hotplug", "no_leak", "no_refusal")


@pytest.mark.parametrize("rounds", [10, pytest.param(1000, marks=pytest.mark.matrix)])
def test_churn(run, check_tap, rounds):
    result = run(f"/usr/lib/kselftests/hilps/churn {rounds}", smp=4, timeout=300 + 3 * rounds)
    assert check_tap(result).passed == [f"churn.{case}" for case in CASES]
    assert f"# mode enforce, {rounds} rounds on 4 CPUs\n" in result.output
    assert_clean(result)
