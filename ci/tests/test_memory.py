# SPDX-License-Identifier: GPL-2.0-only
"""Memory management works as before, under load and when memory runs out."""

import re

import older
import pytest
from support import assert_clean, numbers

THP = "/sys/kernel/mm/transparent_hugepage"
SWAP = "echo 256M >/sys/block/zram0/disksize; mkswap /dev/zram0; swapon /dev/zram0"
RECLAIM = (
    "echo 8M >stress/memory.reclaim"
    if older.has("memory.reclaim")
    else "echo $(($(cat stress/memory.current) - (8 << 20))) >stress/memory.high;"
    "echo max >stress/memory.high"
)
STRESSORS = {
    "vm": "--vm-bytes 24M",
    "mmap": "--mmap-bytes 4M",
    "mremap": "--mremap-bytes 4M",
    "mprotect": "",
    "fork": "",
    "fault": "",
    "tlb-shootdown": "",
}


def stress(run, **machine):
    """Regular reclaim keeps the stressors swapping, without starving them."""
    options = " ".join(f"--{name} 1 {size}" for name, size in STRESSORS.items())
    script = f"""
        set -e
        {SWAP}
        echo always >{THP}/enabled
        # At its own priority it can starve within an RCU read section, on a busy host.
        renice 0 -p $(pidof khugepaged)
        mount -t cgroup2 none /sys/fs/cgroup
        cd /sys/fs/cgroup
        echo +memory >cgroup.subtree_control
        mkdir stress
        echo $$ >stress/cgroup.procs
        (while sleep 2; do {RECLAIM} || :; done) 2>/dev/null &
        (while sleep 5; do echo 1 >/proc/sys/vm/compact_memory; done) &
        cd /tmp
        stress-ng {options} --verify --timeout 60 --metrics-brief
        cat /proc/vmstat
    """
    result = run(script, smp=4, timeout=400, **machine)
    assert_clean(result)
    # stress-ng can report a failure and still exit with 0.
    assert not re.search(r"stress-ng: (fail|error)", result.output), result.output
    done = dict(re.findall(r"metrc: \[\d+\] ([a-z-]+) +(\d+) +[\d.]+ ", result.output))
    assert [name for name in STRESSORS if not int(done[name])] == [], result.output
    counters = numbers(result.output)
    assert counters["pswpout"] > 0
    assert counters["pswpin"] > 0


@pytest.mark.alone
def test_stressors_together(run):
    stress(run)


@pytest.mark.matrix
def test_stressors_with_tlbi_switch(run):
    stress(run, cpu="cortex-a53", append="hilps.switch=tlbi")


@pytest.mark.parametrize("cpu", ["cortex-a53", "max"])
def test_lists_lose_no_data(run, programs, cpu):
    """Only the second core dirties its entries itself."""
    assert_clean(run("/share/listed_stores", share=programs, cpu=cpu, smp=2))


def test_huge_pages(run, programs):
    script = f"""
        set -e
        for shift in 16 21 25; do /share/huge_pages $shift; done
        echo always >{THP}/enabled
        /share/huge_pages
        cat /proc/vmstat
    """
    pools = " ".join(f"hugepagesz={size} hugepages=2" for size in ("64K", "2M", "32M"))
    result = run(script, share=programs, append=pools)
    assert_clean(result)
    counters = numbers(result.output)
    assert min(counters[name] for name in ("thp_fault_alloc", "thp_split_pmd")) > 0


@older.needing("multi-size THP")
def test_contiguous_pages(run, programs):
    script = f"""
        set -e
        echo never >{THP}/enabled
        echo always >{THP}/hugepages-64kB/enabled
        /share/huge_pages
        echo contiguous $(cat {THP}/hugepages-64kB/stats/anon_fault_alloc)
    """
    result = run(script, share=programs)
    assert_clean(result)
    assert numbers(result.output)["contiguous"] > 0


@pytest.mark.matrix
def test_gigantic_pages(run, programs):
    result = run(
        "/share/huge_pages 30", share=programs, mem="5G", append="hugepagesz=1G hugepages=2"
    )
    assert_clean(result)


@pytest.mark.parametrize("limit", ["machine", "cgroup"])
def test_running_out_of_memory_for_tables(run, programs, limit):
    confine = (
        "mount -t cgroup2 none /sys/fs/cgroup; cd /sys/fs/cgroup;"
        "echo +memory >cgroup.subtree_control; mkdir small; echo 16M >small/memory.max;"
        "echo $$ >small/cgroup.procs"
    )
    script = f"""
        free_kib() {{
            sleep 1
            echo 3 >/proc/sys/vm/drop_caches
            awk '/^MemFree/ {{ kib += $2 }} /count:/ {{ kib += 4 * $2 }} END {{ print kib }}' \\
                /proc/meminfo /proc/zoneinfo
        }}
        {confine if limit == "cgroup" else ""}
        echo before $(free_kib)
        /share/eat_tables
        echo status $?
        echo after $(free_kib)
        cat /sys/kernel/hilps/stats
    """
    result = run(script, share=programs, mem="128M", smp=2)
    assert result.ok, result.log
    assert "hilps: refused" not in result.log
    eaten = int(re.search(r"Killed process \d+ \(eat_tables\).* pgtables:(\d+)kB", result.log)[1])
    values = numbers(result.output)
    assert values["status"] == 128 + 9
    assert eaten > (12 if limit == "cgroup" else 48) * 1024
    assert values["before"] - values["after"] < 1024
    assert values["release_tables"] > 0
