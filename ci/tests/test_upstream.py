# SPDX-License-Identifier: GPL-2.0-only
"""The kernel's own selftests give the same results with and without the patches.

CI has no time to build the unpatched kernel, so on the default kernel `make test` compares a quick
part with a record.
"""

import json
import re
from pathlib import Path

import older
import pytest
from support import TROUBLE
from upstream import building, cases, catalogue, running

from harness.paths import LOGS
from harness.settings import DEFAULT_LINUX

RECORD = Path(__file__).parent / "upstream/unpatched.json"
OUR_COMPLAINT = re.compile(r"hilps: (refused|audited|stopped)")
FAILURE_LINES = 8
# Somewhat below what Debian's kernels pass. Many older programs count as one case.
MINIMUM = {
    "6.12": {"mm": 850, "exec": 80, "futex": 28, "cpu-hotplug": 2, "lkdtm": 35, "arm64": 155},
    "6.1": {"mm": 36, "exec": 32, "futex": 28, "cpu-hotplug": 2, "lkdtm": 35, "arm64": 120},
    "5.10": {"mm": 13, "exec": 9, "futex": 12, "cpu-hotplug": 1, "lkdtm": 33, "arm64": 19},
}


@pytest.fixture
def results(boot, tmp_path):
    """results(programs, images) runs the programs in a fresh guest and returns their cases."""
    building.copy_source()

    def results(programs, images):
        if not any(tmp_path.iterdir()):
            building.install(programs, tmp_path)
        with boot(images=images, share=tmp_path, **running.MACHINE) as guest:
            runs = running.run_all(guest, programs)
        for program, run in runs.items():
            trouble = OUR_COMPLAINT if program.folder == "lkdtm" else TROUBLE
            assert not trouble.search(run.log), f"{program}:\n{run.log}"
        found = cases.of_runs(runs)
        print(f"\n{images.objects.parent.name}: {dict(cases.count(found))}")
        for program, run in runs.items():
            if program.folder != "lkdtm" and cases.count({program: found[str(program)]})["fail"]:
                print(f"{program} fails:", *run.output.splitlines()[-FAILURE_LINES:], sep="\n  ")
        return found

    return results


@pytest.mark.alone
def test_quick_part(results, build):
    ours = results(catalogue.quick(), build())
    if older.LINUX == DEFAULT_LINUX:
        assert cases.departures(ours, json.loads(RECORD.read_text())) == []
    else:
        assert cases.count(ours)["pass"] > 0
        assert cases.differences(ours, results(catalogue.quick(), build(hilps=False))) == []


@pytest.mark.matrix
@older.needing("a record of its selftests")
def test_record_is_true(results, build):
    theirs = results(catalogue.quick(), build(hilps=False))
    fresh = LOGS / RECORD.name
    fresh.write_text(json.dumps(theirs, indent=1) + "\n")
    advice = f"to renew the record, copy {fresh} to {RECORD}"
    assert cases.departures(theirs, json.loads(RECORD.read_text())) == [], advice


@pytest.mark.matrix
@pytest.mark.parametrize("suite", building.SUITES)
def test_same_as_unpatched(results, build, suite):
    programs = catalogue.suite(suite)
    ours, theirs = (results(programs, build(hilps=hilps)) for hilps in (True, False))
    assert cases.differences(ours, theirs) == []
    assert cases.count(ours)["pass"] >= MINIMUM[older.LINUX][suite]


def tap(names, last="ok 99 last", status=0):
    lines = [f"ok {number} {name}" for number, name in enumerate(names, 1)]
    return {"program": cases.of_output("\n".join([*lines, last]), status)}


@pytest.mark.parametrize(
    ("now", "tolerated"),
    [
        (tap("aabcd"), True),
        (tap("aabX"), True),
        (tap("aab"), False),
        (tap("aabc", "ok 5 # SKIP last"), False),
        (tap("aabc", "not ok 5 renamed"), False),
        (tap("aabc", status=139), False),
    ],
    ids=["added", "renamed", "lost", "skipped", "failed", "crashed"],
)
def test_the_comparisons_notice(now, tolerated):
    then = tap("aabc")
    assert cases.differences(now, then) != []
    assert (cases.departures(now, then) == []) == tolerated
