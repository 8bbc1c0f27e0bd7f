# SPDX-License-Identifier: GPL-2.0-only
"""The rows of the table, in order."""

from typing import NamedTuple


class Row(NamedTuple):
    title: str
    paper: tuple[float, float] | None = None  # its overhead on a Cortex-A57 and on an A53


# The paper is Cho, Kwon, Yi and Paek, NDSS 2017.
ROWS = {
    "null": Row("null", (0.0, 2.3)),
    "open_close": Row("open/close", (-0.3, 0.2)),
    "stat": Row("stat", (-0.4, 1.0)),
    "signal_install": Row("signal install", (0.0, 0.0)),
    "signal_catch": Row("signal catch", (0.3, -0.7)),
    "pipe": Row("pipe", (11.4, 6.9)),
    "page_fault": Row("page fault", (27.7, 31.3)),
    "fork_exit": Row("fork+exit", (19.2, 14.6)),
    "fork_exec": Row("fork+exec", (19.4, 12.4)),
    "mmap": Row("mmap 8 MiB", (20.4, 11.5)),
    "context_switch": Row("context switch"),
    "fork_100": Row("fork of 100 MiB, per page"),
    "fork_1024": Row("fork of 1 GiB, per page"),
    "munmap_100": Row("munmap of 100 MiB, per page"),
    "munmap_1024": Row("munmap of 1 GiB, per page"),
    "touch_100": Row("first write to 100 MiB, per page"),
    "touch_1024": Row("first write to 1 GiB, per page"),
    "processes_20": Row("20 processes of 1 MiB, per page"),
    "processes_200": Row("200 processes of 1 MiB, per page"),
    "vmalloc": Row("vmalloc and vfree of 64 KiB"),
    "module": Row("module load and unload"),
    "boot": Row("boot to init"),
    "nginx": Row("nginx, per request"),
    "redis": Row("Redis, per request"),
    "script": Row("shell script, per six programs"),
}
PAPER = {name: row.paper for name, row in ROWS.items() if row.paper}

# The same ten with every system call logged, and the big core's figures in the paper's Table V
LOGGED = "logged_"
PAPER_LOGGED = dict(
    zip(PAPER, (84.09, 14.29, 16.60, 60.29, 12.88, 55.04, 26.60, 23.04, 19.32, 19.93), strict=True)
)


class ProtectedRow(NamedTuple):
    title: str
    paper: str = ""  # what Li, Lee, Yun and Zhong measured for MProtect


# A protected process, against a plain one on the unpatched kernel
PROTECTED = {
    "protected_null": ProtectedRow("null system call", "about +2 µs"),
    "protected_stat": ProtectedRow("stat"),
    "protected_fault": ProtectedRow("first write and munmap, per page", "+84%, for a file's page"),
    "protected_switch": ProtectedRow("context switch, through a pipe", "+3.9 to 4.7 µs"),
    "protected_fork": ProtectedRow("fork+exit"),
    "protected_start": ProtectedRow("start and exit of a small program"),
    "protected_read": ProtectedRow("memory read, per 4 KiB", "negligible"),
    "protected_write": ProtectedRow("memory write, per 4 KiB", "negligible"),
    "protected_compute": ProtectedRow("arithmetic, per 1,000 rounds", "negligible"),
    "protected_nginx": ProtectedRow("nginx, per request", "plotted only"),
    "protected_redis": ProtectedRow("Redis, per request", "+35.4%"),
}
DELAYS = {"start": "while a program starts", "running": "while it pages, forks and exits"}
