# SPDX-License-Identifier: GPL-2.0-only
"""Fixtures for tests that boot a guest. docs/building.md has examples."""

import functools
import re
import subprocess
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest

import harness
from harness import scc, tap
from harness.kernel import COMPILER
from harness.settings import DEFAULT_TIMEOUT, number_variable


@pytest.fixture(scope="session")
def build():
    """build(**settings) returns Images, made once. Make's variables are the defaults."""
    once = functools.cache(harness.build)
    return lambda **settings: once(replace(harness.Settings.from_make(), **settings))


def machine_with(append="", **changes):
    machine = harness.Machine.from_make()
    return replace(machine, append=f"{machine.append} {append}".strip(), **changes)


@pytest.fixture(scope="session")
def run(build):
    """run(command, images=, timeout=, **machine) returns the Result from a fresh guest."""

    def run(command, *, images=None, timeout=None, **machine):
        timeout = timeout or number_variable("TIMEOUT", DEFAULT_TIMEOUT)
        return harness.run(images or build(), machine_with(**machine), command, timeout)

    return run


@pytest.fixture
def boot(build):
    """boot(images=, **machine) returns a Guest that lives until the test ends."""
    with ExitStack() as guests:
        yield lambda *, images=None, **machine: guests.enter_context(
            harness.Guest(images or build(), machine_with(**machine))
        )


@pytest.fixture
def check_tap(record_property):
    """check_tap(result, may_skip=regex) shows a guest's TAP and requires every case to pass."""

    def check_tap(result, may_skip="(?!)"):
        print(f"\n{result.output}")
        assert not result.failure, result.log
        report = tap.parse(result.output)
        assert report.failed == []
        assert [name for name in report.skipped if not re.search(may_skip, name)] == []
        assert result.status == 0
        for name in report.passed:
            record_property("tap", name)
        return report

    return check_tap


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and not item.get_closest_marker("may_skip"):
        report.outcome = "failed"
        report.longrepr = f"unexpected skip: {report.longrepr}"
        vars(report).pop("wasxfail", None)
    return report


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    """A folder to share, with the programs of guest/ built for any kernel."""
    folder = tmp_path_factory.mktemp("programs")
    for source in Path(__file__).parent.glob("guest/*.c"):
        flags = ["-O2", "-Wall", "-Werror", "-o", folder / source.stem]
        subprocess.run([COMPILER, *flags, source], check=True)
    return folder


@pytest.fixture(scope="session")
def sdk(tmp_path_factory):
    """The folder that `make sdk` fills."""
    folder = tmp_path_factory.mktemp("sdk")
    scc.install(folder)
    return folder
