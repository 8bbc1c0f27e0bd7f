# SPDX-License-Identifier: GPL-2.0-only
"""The fuzzers build, and a short run of each finds nothing."""

import re
import subprocess

import pytest

from harness import host
from harness.paths import BUILD, INNER_DOMAIN
from harness.steps import lock

PACKAGES = {
    "binutils-aarch64-linux-gnu": f"{host.CROSS_COMPILE}as",
    "clang-14": "clang-14",
    "libclang-rt-14-dev": "/usr/lib/llvm-14/lib/clang/*/lib/linux/libclang_rt.fuzzer-*.a",
}


@pytest.mark.matrix
@pytest.mark.parametrize("target", ["fuzz-scanner", "fuzz-calls", "fuzz-container", "fuzz-adapter"])
def test_fuzzer_finds_nothing(target):
    host.need(PACKAGES)
    output = BUILD / "host-tests"
    output.mkdir(parents=True, exist_ok=True)
    command = ["make", "-s", "-C", INNER_DOMAIN / "tests", f"O={output}", "SECONDS=10", target]
    with lock(output):
        make = subprocess.run(
            command, env=host.make_environment(), capture_output=True, text=True, errors="replace"
        )

    assert make.returncode == 0, make.stderr[-5000:]
    assert re.search(r"^#\d+\s+DONE +cov: [1-9]", make.stderr, re.MULTILINE), make.stderr[-5000:]
