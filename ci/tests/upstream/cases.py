# SPDX-License-Identifier: GPL-2.0-only
"""Turn what programs print into named cases, and compare two sets of them."""

import re
from collections import Counter

from . import lkdtm

_RESULT = re.compile(r"^(ok|not ok) \d+ ?(.*)", re.MULTILINE)
_DIRECTIVE = re.compile(r"# (SKIP|XFAIL)\b ?")
_ADDRESS = re.compile(r"0x[0-9a-f]{6,}")
# mrelease_test races its child's exit, and tries again with more memory until it wins.
# An older compaction_test says how many pages it got, which depends on the free memory.
_AMOUNT = re.compile(r"(?<=reaping a child) with \d+MB.*|(?<=huge pages allocated) = \d+")
_STATUS = {0: "pass", 4: "skip"}


def of_runs(runs):
    """Return {program: {case: outcome}}."""
    return {str(program): _of_run(program, run) for program, run in runs.items()}


def _of_run(program, run):
    if program.folder == "lkdtm":
        return {"log": lkdtm.outcome(program.file, run.output)}
    return of_output(run.output, run.status)


def of_output(output, status):
    """The exit status is a case too, unless it only says that the printed cases went well."""
    cases, seen = {}, Counter()
    for verdict, text in _RESULT.findall(output):
        name = _ADDRESS.sub("ADDRESS", _AMOUNT.sub("", _DIRECTIVE.sub("", text))).strip()
        seen[name] += 1
        directive = _DIRECTIVE.search(text)
        outcome = "fail" if verdict == "not ok" else directive[1].lower() if directive else "pass"
        cases[f"{name} #{seen[name]}" if seen[name] > 1 else name] = outcome
    if status == 0 and cases:
        return cases
    return cases | {"exit status": _STATUS.get(status, f"fail ({status})")}


def count(results):
    return Counter(outcome.split()[0] for cases in results.values() for outcome in cases.values())


def differences(ours, theirs):
    """Name each case that has another outcome, or that only one side has."""
    return [
        f"{program}: {name}: {ours[program].get(name)}, unpatched {theirs[program].get(name)}"
        for program in theirs
        for name in theirs[program] | ours[program]
        if ours[program].get(name) != theirs[program].get(name)
    ]


def departures(results, record):
    """Compare with a record that may come from another point release.

    Cases may have come, gone or been renamed since. So those on both sides must agree, a new one
    must not fail, and each program must still pass nine tenths as many as it did.
    """
    found = [f"{program}: on one side only" for program in sorted(results.keys() ^ record.keys())]
    for program in sorted(results.keys() & record.keys()):
        now, then = results[program], record[program]
        for name, outcome in now.items():
            changed = outcome != then[name] if name in then else outcome.startswith("fail")
            if changed:
                found.append(f"{program}: {name}: {outcome}, recorded {then.get(name)}")
        passed, recorded = (list(cases.values()).count("pass") for cases in (now, then))
        if 10 * passed < 9 * recorded:
            found.append(f"{program}: {passed} cases pass, recorded {recorded}")
    return found
