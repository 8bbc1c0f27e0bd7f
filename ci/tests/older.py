# SPDX-License-Identifier: GPL-2.0-only
"""What older kernels lack. Their tests leave out this, and nothing else."""

import pytest

from harness import Settings, source

LINUX = Settings.from_make().linux
# The first of our kernels that has each
SINCE = {
    "memory.reclaim": "6.1",
    "PR_PAC_SET_ENABLED_KEYS": "6.1",
    "feature overrides": "6.1",
    "ftrace's pointers in text": "6.12",
    "hVHE": "6.12",
    "io_uring commands on sockets": "6.12",
    "multi-size THP": "6.12",
    "generated system call tables": "6.12",
    "selftests/mm": "6.12",
    "a record of its selftests": "6.12",
}


def has(feature):
    return source.numbers(LINUX) >= source.numbers(SINCE[feature])


def needs(feature):
    """The marks for a test."""
    skip = pytest.mark.skip(reason=f"Linux {LINUX} lacks {feature}")
    return [] if has(feature) else [pytest.mark.may_skip, skip]


def needing(feature):
    """The same, as a decorator."""

    def mark(test):
        for each in needs(feature):
            test = each(test)
        return test

    return mark


PAC_KEYS = "pac_keys" if has("PR_PAC_SET_ENABLED_KEYS") else "pac_keys fixed"
# The kselftests that skip
ISOLATION_SKIPS = set() if has("PR_PAC_SET_ENABLED_KEYS") else {"pac.toggle_ia", "pac.toggle_da"}
WATCH_SKIPS = set() if has("io_uring commands on sockets") else {"uring.ioctl"}
