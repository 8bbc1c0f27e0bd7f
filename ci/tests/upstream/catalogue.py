# SPDX-License-Identifier: GPL-2.0-only
"""Which programs run, and with which arguments. README.md lists those that do not."""

import re
from typing import NamedTuple

from . import lkdtm
from .building import MM, TESTS


class Program(NamedTuple):
    folder: str
    file: str
    arguments: str = ""

    def __str__(self):
        return f"{self.folder}/{self.file} {self.arguments}".strip()


def _programs(folder, lines):
    """Read commands that are separated by commas or line ends."""
    commands = filter(None, map(str.strip, re.split("[,\n]", lines)))
    return [Program(folder, *command.split(" ", 1)) for command in commands]


def _is_there(program):
    """Whether this kernel's selftests have it. Its Makefile may name it, or take any source."""
    folder = TESTS / program.folder
    if not (folder / "Makefile").exists():
        return False
    words = re.findall(r"[\w.%-]+", (folder / "Makefile").read_text())
    name = re.sub(r"0x\d+$", "0x%", program.file)
    return name in words or (folder / f"testcases/{name}.c").exists()


MEMORY = """
    cow, droppable, gup_longterm, gup_test -u, gup_test -a, gup_test -ct -F 0x1 0 19 0x1000
    hugepage-mmap, hugepage-mremap 20 {file}, hugepage-shm, hugepage-vmemmap, hugetlb-madvise {file}
    map_hugetlb 32, madv_populate, map_fixed_noreplace, map_populate, mdwe_test, mkdirty
    mlock-random-test, mlock2-tests, mrelease_test, mremap_dontunmap, mremap_test, mseal_test
    on-fault-limit
    uffd-stress anon 4 2, uffd-stress shmem 4 2, uffd-stress shmem-private 4 2
    uffd-stress hugetlb 32 2, uffd-stress hugetlb-private 32 2
    virtual_address_range, compaction_test
"""
OLDER_MEMORY = """
    gup_benchmark -U, gup_benchmark -b, userfaultfd anon 4 2, userfaultfd shmem 4 2
"""
EXEC = """
    execveat, non-regular, null-argv, recursion-depth
    load_address.0x1000, load_address.0x200000, load_address.0x1000000
    load_address.static.0x1000, load_address.static.0x200000, load_address.static.0x1000000
    load_address_4096, load_address_2097152, load_address_16777216
"""
FUTEX = """
    futex_requeue_pi, futex_requeue_pi -b, futex_requeue_pi -b -l, futex_requeue_pi -b -o
    futex_requeue_pi -l, futex_requeue_pi -o, futex_requeue_pi -b -l -t 500000
    futex_requeue_pi_mismatched_ops, futex_requeue_pi_signal_restart
    futex_wait, futex_wait_private_mapped_file, futex_wait_timeout
    futex_wait_uninitialized_heap, futex_wait_wouldblock, futex_waitv
"""
# Without the option that catches it, each of these corrupts memory or passes by chance.
UNSAFE_CRASHES = re.compile("SLAB_|BUDDY_|READ_.*AFTER_FREE|USERCOPY_|FORTIFY_")

QUICK = [
    *_programs(MM, "madv_populate, mdwe_test, mkdirty, mremap_dontunmap"),
    *_programs("exec", "execveat, null-argv"),
    *_programs("futex/functional", "futex_wait_wouldblock, futex_requeue_pi -b"),
    *_programs("cpu-hotplug", "cpu-on-off-test.sh -a"),
    *_programs("arm64/signal", "mangle_pstate_invalid_mode_el1h, mangle_pstate_invalid_daif_bits"),
    *_programs("arm64/bti", "btitest"),
]


def quick():
    """Return the quick part's programs. The source must have been copied."""
    return list(filter(_is_there, QUICK))


def suite(name):
    """The same for a whole suite."""
    if name == "lkdtm":
        wanted = [crash for crash in lkdtm.crashes() if not UNSAFE_CRASHES.match(crash)]
        return [Program("lkdtm", crash) for crash in wanted]
    return list(filter(_is_there, _of_any_kernel(name)))


def _of_any_kernel(name):
    if name == "arm64":
        signal = sorted(path.stem for path in TESTS.glob("arm64/signal/testcases/*.c"))
        return [
            *(Program("arm64/signal", file) for file in signal if file != "testcases"),
            *_programs("arm64/abi", "hwcap, ptrace, syscall-abi, tpidr2"),
            *_programs("arm64/pauth", "pac"),
            *_programs("arm64/bti", "btitest, nobtitest"),
        ]
    return {
        "mm": _programs(MM, MEMORY.format(file="huge/file" if MM == "vm" else "") + OLDER_MEMORY),
        "exec": _programs("exec", EXEC),
        "futex": _programs("futex/functional", FUTEX),
        "cpu-hotplug": _programs("cpu-hotplug", "cpu-on-off-test.sh, cpu-on-off-test.sh -a"),
    }[name]
