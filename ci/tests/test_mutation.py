# SPDX-License-Identifier: GPL-2.0-only
"""Disabling any one check in the inner domain's core makes a host test fail."""

import subprocess

import pytest

from harness import host, tap
from harness.paths import BUILD, INNER_DOMAIN
from harness.steps import lock


@pytest.mark.matrix
def test_no_mutant_survives(record_property):
    output = BUILD / "host-tests"
    output.mkdir(parents=True, exist_ok=True)
    command = ["make", "-s", "-C", str(INNER_DOMAIN / "tests"), f"O={output}", "mutation"]
    with lock(output):
        make = subprocess.run(command, env=host.make_environment(), capture_output=True, text=True)

    print(f"\n{make.stdout}")
    report = tap.parse(make.stdout)
    assert report.failed == [], make.stderr
    assert make.returncode == 0, make.stderr
    for name in report.passed:
        record_property("tap", name)
