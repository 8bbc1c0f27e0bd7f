# SPDX-License-Identifier: GPL-2.0-only
"""Read TAP, with the nested results that the kselftest runner prefixes with "# "."""

import re
from collections import Counter
from dataclasses import dataclass, field

_RESULT = re.compile(r"((?:# |\s)*)(ok|not ok)(?: \d+| -|$)[ -]*(.*)")
_PLAN = re.compile(r"((?:# |\s)*)1\.\.(\d+)(.*)")
_SKIP = re.compile(r"\s*# SKIP.*", re.IGNORECASE)


@dataclass
class Report:
    """The names of the cases. A broken plan, or no case at all, counts as a failure."""

    passed: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def parse(text: str) -> Report:
    report = Report()
    planned: Counter[str] = Counter()
    seen: Counter[str] = Counter()
    for line in text.splitlines():
        if result := _RESULT.fullmatch(line):
            seen[result[1]] += 1
            _sort(report, result[2] == "ok", result[3])
        elif plan := _PLAN.fullmatch(line):
            planned[plan[1]] += int(plan[2])
            if _SKIP.search(plan[3]):
                report.skipped.append(plan[3].strip("# "))
        elif line.lstrip("# ").startswith("Bail out!"):
            report.failed.append(line)
    if not seen:
        report.failed.append("no test ran")
    elif planned != seen:
        report.failed.append(f"{planned.total()} tests were planned, {seen.total()} ran")
    return report


def _sort(report: Report, ok: bool, name: str) -> None:
    if not ok:
        report.failed.append(name)
    elif _SKIP.search(name):
        report.skipped.append(_SKIP.sub("", name))
    else:
        report.passed.append(name)
