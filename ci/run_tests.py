# SPDX-License-Identifier: GPL-2.0-only
"""`make test`: the host tests, then pytest, then one line with the totals."""

import subprocess
import sys
from dataclasses import dataclass

import pytest

from harness import Error, Settings, build, host, tap
from harness.paths import BUILD, INNER_DOMAIN
from harness.steps import lock, say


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

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            say(f"{report.nodeid} was not collected")
            self.failed += 1


def run_host_tests(totals: Totals) -> None:
    folder, output = INNER_DOMAIN / "tests", BUILD / "host-tests"
    if not folder.exists():
        return
    say("==> Running the host tests")
    output.mkdir(parents=True, exist_ok=True)
    command = ["make", "--no-print-directory", "-C", str(folder), f"O={output}", "test"]
    text, env = "", host.make_environment()
    with lock(output), subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as make:
        for line in make.stdout or ():
            text += line.decode(errors="replace")
            print(line.decode(errors="replace"), end="", flush=True)
    report = tap.parse(text)
    problems = report.failed + [f"unexpected skip: {name}" for name in report.skipped]
    if make.returncode and not problems:
        problems.append(f"make exited with status {make.returncode}")
    for problem in problems:
        say(f"FAILED host test: {problem}")
    totals.passed += len(report.passed)
    totals.failed += len(problems)


def run_pytest(totals: Totals, selection: str) -> None:
    failed_before = totals.failed
    try:
        build(Settings.from_make())
    except Error as error:
        say(f"error: {error}")
        totals.failed += 1
        return
    # Uncaptured, so that the guests' TAP and the progress of further builds show.
    options = ["-m", selection, "--capture=no", "--verbose", "--tb=short", "--no-header"]
    if pytest.main(options, plugins=[totals]) and totals.failed == failed_before:
        totals.failed += 1


def main() -> int:
    totals = Totals()
    if "--matrix" in sys.argv:
        run_pytest(totals, "matrix")
    else:
        run_host_tests(totals)
        run_pytest(totals, "not matrix")
    print(f"{totals.passed} passed, {totals.failed} failed")
    return 1 if totals.failed or not totals.passed else 0


if __name__ == "__main__":
    sys.exit(main())
