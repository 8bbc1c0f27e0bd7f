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
    "disk_read_4": Row("virtio-blk behind the SMMU, read 4 KiB"),
    "disk_write_4": Row("the same, write 4 KiB"),
    "disk_read_128": Row("the same, read 128 KiB"),
    "disk_write_128": Row("the same, write 128 KiB"),
}
PAPER = {name: row.paper for name, row in ROWS.items() if row.paper}

# The same ten with every system call logged, and the big core's figures in the paper's Table V
LOGGED = "logged_"
PAPER_LOGGED = dict(
    zip(PAPER, (84.09, 14.29, 16.60, 60.29, 12.88, 55.04, 26.60, 23.04, 19.32, 19.93), strict=True)
)


class ServiceRow(NamedTuple):
    title: str
    paper: str = ""  # what the service's paper reports


# A protected process, against a plain one on the unpatched kernel, beside MProtect
# (Li, Lee, Yun and Zhong)
PROTECTED = {
    "protected_null": ServiceRow("null system call", "about +2 µs"),
    "protected_stat": ServiceRow("stat"),
    "protected_fault": ServiceRow("first write and munmap, per page", "+84%, for a file's page"),
    "protected_switch": ServiceRow("context switch, through a pipe", "+3.9 to 4.7 µs"),
    "protected_fork": ServiceRow("fork+exit"),
    "protected_start": ServiceRow("start and exit of a small program"),
    "protected_read": ServiceRow("memory read, per 4 KiB", "negligible"),
    "protected_write": ServiceRow("memory write, per 4 KiB", "negligible"),
    "protected_compute": ServiceRow("arithmetic, per 1,000 rounds", "negligible"),
    "protected_nginx": ServiceRow("nginx, per request", "plotted only"),
    "protected_redis": ServiceRow("Redis, per request", "+35.4%"),
}
DELAYS = {"start": "while a program starts", "running": "while it pages, forks and exits"}

# Sealed modules, beside OSP
SEALED = {
    "scc_null": ServiceRow("null invocation", "550 cycles, for the switch alone"),
    "scc_idle": ServiceRow("the first after a second's idle", "127,453 cycles"),
    "scc_first": ServiceRow("the first after registering"),
    "scc_register": ServiceRow("register and unregister a small module"),
    "scc_page_clean": ServiceRow("page-in, which drops a clean page"),
    "scc_page_dirty": ServiceRow("page-in, which writes a dirty page out"),
    "scc_crypt_4": ServiceRow("`scc-crypt` in 4 KiB chunks, per KiB"),
    "scc_crypt_64": ServiceRow("`scc-crypt` in 64 KiB chunks, per KiB"),
}
# The Secure Pager's Table 3: microseconds, for each share in pages
PAPER_SHARES = dict(
    zip(
        range(45, 33, -1),
        (1048, 1057, 2704, 5137, 5271, 6995, 8933, 27372, 30290, 56797, 82853, 160433),
        strict=True,
    )
)
