# SPDX-License-Identifier: GPL-2.0-only
"""The benchmarks' arithmetic, and the counts that they rest on. Nothing here is timed."""

import json

import pytest
from support import assert_clean, numbers
from trees import make, must_make

from bench import kit
from bench.report import Report
from bench.results import Cost, Results
from bench.rows import PAPER, PAPER_SHARES, PROTECTED, SEALED
from harness import Settings


def results(output):
    read = Results()
    read.read(output)
    return read


def report_of(names):
    base = results("".join(f"row {name} 1000 0 0\n" for name in names))
    ours = results("noise\n" + "".join(f"row {name} 1034 1 0.5\n" for name in names))
    return Report({"cpu": "any"}, base, {"asid": ours, "tlbi": ours})


def test_each_call_is_charged():
    report = report_of(PAPER)
    modes = json.loads(report.as_json())["modes"]
    assert modes["asid"]["mean"] == pytest.approx(20)
    assert [modes[mode]["rows"]["pipe"]["flushes"] for mode in modes] == [0.5, 1.5]
    assert "| pipe | 1,000 | 1,034 | 1 | 0.5 | **20.0%** | 11.4% |" in report.as_table()


def test_logged_rows_stand_beside_the_papers():
    base = results("".join(f"row {name} 1000 0 0\n" for name in PAPER))
    ours = results("".join(f"row logged_{name} 1134 1 0\n" for name in PAPER))
    report = Report({}, base, {"asid": ours, "tlbi": ours})
    assert json.loads(report.as_json())["modes"]["asid"]["logged_mean"] == pytest.approx(30)
    assert "| null | 1,000 | 1,134 | 1 | **30.0%** | 84.1% |" in report.as_table()
    assert "| **30.0%** | 33.2% |" in report.as_table()
    assert report.mean("asid") is None


def test_protected_rows_stand_beside_the_papers():
    report = report_of(PROTECTED)
    report.modes["asid"].read("delay start 4000\n")
    report.unpatched.read("delay start 30\n")
    table = report.as_table()
    assert "| Redis, per request | 1,000 | 1,034 | 1 | 0.5 | **20.0%** | +35.4% |" in table
    assert "starts: 4,000 instructions if it is protected, and 30 on the unpatched" in table


def test_sealed_modules_need_no_unpatched_row():
    ours = results("".join(f"row {name} 858 1 0\n" for name in SEALED))
    ours.read("".join(f"row scc_share_{n} {1000 * (46 - n)} 0 0\n" for n in PAPER_SHARES))
    report = Report({}, Results(), {"asid": ours, "tlbi": ours})
    assert json.loads(report.as_json())["modes"]["asid"]["rows"]["scc_null"]["calls"] == 1
    assert "per KiB | 858 | 1 | **1,024**, or 1000 MB/s" in report.as_table()
    assert "| 75.6% | 34 | 0 | 12,000 | **12.0** | 153.1 |" in report.as_table()


def test_there_is_no_mean_of_some_rows():
    report = report_of(["mmap", "boot"])
    assert report.mean("asid") is None
    assert "mean" not in report.as_table()


@pytest.mark.parametrize(
    ("name", "value"),
    [("ROWS", "lmbench,speed"), ("HILPS", "n"), ("OUT", "/dev/null"), ("APPEND", "hilps=off")],
)
def test_a_bad_value_is_named_before_any_step(name, value):
    done = make("bench", **{name: value})
    assert done.returncode
    assert done.stderr.startswith(f"error: {name}={value}")


def test_fault_around_unmapping_and_fork_use_lists(run):
    """The shell holds 2,048 pages, so a call for each would show in one fork and exit."""
    script = """
        set -e
        echo never >/sys/kernel/mm/transparent_hugepage/enabled
        text=$(yes | head -c 8388608)
        calls() { while read -r _ n; do last=$n; done </sys/kernel/hilps/stats; }
        calls; before=$last
        (:)
        calls; echo forks $((last - before))
        cat /sys/kernel/hilps/stats
    """
    result = run(script, smp=1)
    assert_clean(result)
    counts = numbers(result.output)
    assert counts["forks"] < 1000
    assert min(counts[f"{verb}_entries"] for verb in ("set", "clear", "fork")) > 0


@pytest.mark.matrix
def test_faults_on_four_cpus_seldom_wait(run, build, tmp_path):
    """Only a new table takes a shared lock, and one serves 512 faults."""
    build()
    kit.build(Settings.from_make(), tmp_path / "kit", workloads=False)
    result = run("/share/hilps-bench contention", share=tmp_path / "kit", smp=4)
    assert_clean(result)
    waits = results(result.output).waits
    assert waits["faults"][0] < waits["faults"][1] / 200
    assert waits["kernel_mappings"][0] > 0


def test_a_board_without_the_module_is_told_and_goes_on(run):
    result = run("sh /share/hilps-bench kernel contention", share=kit.SOURCE, smp=1)
    assert result.status == 1
    assert "mode enforce asid" in result.output
    assert "skipped contention: build hilps_bench.ko for this kernel" in result.output


@pytest.mark.matrix
def test_make_bench_writes_its_files(tmp_path):
    must_make("bench", ROWS="boot,kernel", OUT=tmp_path / "an out folder")
    written = json.loads((tmp_path / "an out folder/results.json").read_text())
    assert set(written["unpatched"]) == {"boot", "module", "vmalloc"}
    assert written["modes"]["asid"]["rows"]["vmalloc"]["calls"] >= 32
    calls = written["modes"]["asid"]["calls"]
    assert calls["null"] <= 75
    assert max(calls.values()) <= 20000
    assert "| boot to init |" in (tmp_path / "an out folder/results.md").read_text()


@pytest.mark.levels
@pytest.mark.matrix
def test_the_null_call_at_each_level(tmp_path):
    must_make("bench", ROWS="levels", OUT=tmp_path)
    counts = json.loads((tmp_path / "results.json").read_text())["levels"]
    assert list(counts) == ["el3", "sel1", "el2"]
    assert all(50 < count < 150 for count in counts.values())
    assert f"{counts['sel1']} at secure EL1" in (tmp_path / "results.md").read_text()


@pytest.mark.matrix
def test_sealed_modules_keep_to_their_counts(tmp_path):
    must_make("bench", ROWS="scc", OUT=tmp_path)
    rows = json.loads((tmp_path / "results.json").read_text())["modes"]["asid"]["rows"]
    charged = {name: Cost(**row).charged for name, row in rows.items()}
    assert charged["scc_null"] < 2000
    assert max(charged["scc_idle"], charged["scc_first"]) < 5000
    assert rows["scc_share_45"]["calls"] < 10 < rows["scc_share_44"]["calls"]
