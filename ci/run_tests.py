# SPDX-License-Identifier: GPL-2.0-only
"""`make test`: the host tests, then pytest, then one line with the totals."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace

import pytest

from harness import Error, Images, Machine, Settings, build, host, run, tap
from harness.paths import BUILD, INNER_DOMAIN
from harness.settings import DEFAULT_TIMEOUT, number_variable, require
from harness.steps import lock, say, tail

# What IMAGES can be tested with: these need no build folder, no compiler and no other kernel.
PREBUILT_TESTS = (
    "test_boot.py::test_boots_enforcing",
    "test_boot.py::test_core_that_joins_after_lock_down",
    "test_churn.py::test_churn",
    "test_dma.py::test_kselftests",
    "test_gate_entry.py::test_every_instruction",
    "test_gate_entry.py::test_every_vector_has_the_check_and_keeps_it",
    "test_kselftests.py::test_firmware_calls_when_entered_at_el2",
    "test_kselftests.py::test_jump_into_inner_memory_faults",
    "test_kselftests.py::test_kselftests",
    "test_protect.py::test_kselftests",
    "test_scc.py::test_kselftests",
    "test_scc_examples.py::test_a_damaged_file_leaves_no_output",
    "test_scc_examples.py::test_any_size_goes_round",
    "test_scc_examples.py::test_the_generator_matches_rfc_6238",
    "test_watch.py::test_kselftests",
)
SURVEY = """
    cat /sys/kernel/hilps/mode
    which /usr/lib/kselftests/hilps/isolation taskset
    [ ! -e /sys/bus/platform/drivers/hilps-smmu ] || which /usr/lib/kselftests/hilps/dma
    [ ! -e /dev/hilps ] || which hilpsctl
    [ ! -e /sys/kernel/hilps/public_key ] || which /usr/lib/kselftests/hilps/protect
    [ ! -e /dev/hilps-scc ] || which /usr/lib/kselftests/hilps/scc scc-crypt
"""
# What that must find for a service's tests to run
NEEDS = {
    "test_dma.py": "dma",
    "test_protect.py": "protect",
    "test_scc.py": "scc",
    "test_scc_examples.py": "scc-crypt",
    "test_watch.py": "hilpsctl",
}
# Each worker runs a guest, and more than a few would starve one another.
SIDE_BY_SIDE = ("--numprocesses=logical", "--maxprocesses=4", "--dist=worksteal")
# Uncaptured, so that the guests' TAP and the progress of further builds show.
ONE_BY_ONE = ("--capture=no",)


@dataclass(eq=False)
class Totals:
    """Counts TAP cases and, as a plugin, pytest's tests."""

    passed: int = 0
    failed: int = 0

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self.failed += 1
        elif report.passed and report.when == "call":
            self.passed += max(1, sum(key == "tap" for key, _ in report.user_properties))
            print(report.capstdout, end="", flush=True)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            say(f"{report.nodeid} was not collected")
            self.failed += 1


class Prebuilt:
    """A plugin that deselects what cannot run on IMAGES, so that none of it is counted."""

    def __init__(self, images: Images) -> None:
        machine = Machine.from_make()
        machine = replace(machine, append=f"{machine.append} hilps=off")
        result = run(images, machine, SURVEY, number_variable("TIMEOUT", DEFAULT_TIMEOUT))
        found = {line.rpartition("/")[2] for line in result.output.splitlines()}
        for condition, complaint in (
            (not result.failure, f"does not boot ({result.failure}):\n{tail(result.log)}"),
            (found & {"enforce", "off"}, "the kernel has no CONFIG_HILPS"),
            ("isolation" in found, "has no kselftests; set BR2_PACKAGE_HILPS_SELFTESTS"),
            ("taskset" in found, "has no taskset; set CONFIG_TASKSET in BusyBox"),
        ):
            require(condition, "IMAGES", images.objects, complaint)
        self.enforce_only = "enforce" in found
        self.lacking = {file for file, program in NEEDS.items() if program not in found}

    def can_run(self, item: pytest.Item) -> bool:
        name = f"{item.path.name}::{item.name.partition('[')[0]}"
        mode = item.callspec.params.get("mode") if hasattr(item, "callspec") else None
        if item.path.name in self.lacking:
            return False
        return name in PREBUILT_TESTS and not (self.enforce_only and mode in ("audit", "off"))

    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        config.hook.pytest_deselected(items=[item for item in items if not self.can_run(item)])
        items[:] = filter(self.can_run, items)


@contextmanager
def host_tests(totals: Totals) -> Iterator[None]:
    """Run them beside the block: they and the start of a cold build need one core each."""
    folder, output = INNER_DOMAIN / "tests", BUILD / "host-tests"
    say("==> Running the host tests")
    output.mkdir(parents=True, exist_ok=True)
    command = ["make", "--no-print-directory", "-C", str(folder), f"O={output}", "test"]
    log, env = output / "results.tap", host.make_environment()
    with lock(output):
        with log.open("wb") as file, subprocess.Popen(command, stdout=file, env=env) as make:
            yield
        text = log.read_text(errors="replace")
    print(text, end="", flush=True)
    report = tap.parse(text)
    problems = report.failed + [f"unexpected skip: {name}" for name in report.skipped]
    if make.returncode and not problems:
        problems.append(f"make exited with status {make.returncode}")
    for problem in problems:
        say(f"FAILED host test: {problem}")
    totals.passed += len(report.passed)
    totals.failed += len(problems)


def prepare(totals: Totals, settings: Settings) -> list[object]:
    """Build what pytest boots. Return its plugins, or none if that failed."""
    try:
        images = build(settings)
        return [totals, Prebuilt(images)] if settings.images else [totals]
    except Error as error:
        say(f"error: {error}")
        totals.failed += 1
        return []


def run_pytest(totals: Totals, plugins: list[object], selection: str, *manner: str) -> None:
    failed_before = totals.failed
    options = ["-m", selection, *manner, "--verbose", "--tb=short", "--no-header"]
    status = pytest.main(options, plugins=plugins)
    # A selection by name may leave one of the runs empty. main() wants some test to pass.
    ended_well = status in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
    if not ended_well and totals.failed == failed_before:
        totals.failed += 1


def main() -> int:
    totals, settings = Totals(), Settings.from_make()
    matrix, levels = "--matrix" in sys.argv, "--levels" in sys.argv
    with nullcontext() if matrix or levels or settings.images else host_tests(totals):
        plugins = prepare(totals, settings)
    if plugins and levels:
        run_pytest(totals, plugins, "levels and not alone", *SIDE_BY_SIDE)
        run_pytest(totals, plugins, "levels and alone", *ONE_BY_ONE)
    elif plugins and (matrix or settings.images):
        run_pytest(totals, plugins, "matrix" if matrix else "not matrix", *ONE_BY_ONE)
    elif plugins:
        run_pytest(totals, plugins, "not matrix and not alone", *SIDE_BY_SIDE)
        run_pytest(totals, plugins, "not matrix and alone", *ONE_BY_ONE)
    print(f"{totals.passed} passed, {totals.failed} failed")
    return 1 if totals.failed or not totals.passed else 0


if __name__ == "__main__":
    sys.exit(main())
