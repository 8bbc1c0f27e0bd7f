# SPDX-License-Identifier: GPL-2.0-only
"""Protected processes in a guest: the kselftests, and Debian's own programs."""

import shutil
import subprocess
from pathlib import Path

import pytest
from support import assert_clean, numbers

from harness import Settings, protect
from harness.kernel import COMPILER

KSELFTESTS = "/usr/lib/kselftests/hilps"
SAMPLES = Path(__file__).parent / "samples"
NGINX_CONF = """
    user root;
    worker_processes 4;
    pid nginx.pid;
    events {}
    http {
        access_log off;
        client_body_temp_path temp; fastcgi_temp_path temp; proxy_temp_path temp;
        scgi_temp_path temp; uwsgi_temp_path temp;
        server { listen 127.0.0.1:8091 reuseport; root /tmp/pages; }
    }
"""
PRELUDE = """
    set -e
    export LD_LIBRARY_PATH=/share/lib
    await() { for _ in $(seq 300); do "$@" >/dev/null 2>&1 && return; sleep 0.2; done; false; }
    cd /tmp
"""


@pytest.fixture(scope="module")
def debian(tmp_path_factory):
    """A folder to share, with each program in bin/ and, protected, in protected/."""
    folder = tmp_path_factory.mktemp("debian")
    shutil.copytree(protect.debian_programs().parent, folder, dirs_exist_ok=True)
    (folder / "protected").mkdir()
    (folder / "nginx.conf").write_text(NGINX_CONF)
    for name in ("busybox", "nginx", "redis-server"):
        protect.adapt(Settings.from_make(), folder / "bin" / name, folder / "protected" / name)
    return folder


@pytest.fixture
def both_ways(run, debian):
    """Run a script with $bin as each of the two folders. Return what both have printed."""

    def both_ways(script):
        outputs = []
        for kind in ("bin", "protected"):
            command = (
                f"{PRELUDE}\nbin=/share/{kind}\n{script}\necho ==\ncat /sys/kernel/hilps/stats"
            )
            result = run(command, share=debian, timeout=600, smp=2)
            assert_clean(result)
            output, _, stats = result.output.partition("==\n")
            assert bool(numbers(stats)["run"]) == (kind == "protected")
            outputs.append(output)
        assert outputs[0] == outputs[1]
        return outputs[0]

    return both_ways


@pytest.mark.parametrize(
    ("switch", "cpu", "smp"),
    [
        ("asid", "max", 2),
        pytest.param("asid", "max", 4, marks=pytest.mark.matrix),
        pytest.param("tlbi", "cortex-a53", 2, marks=pytest.mark.matrix),
        pytest.param("asid", "cortex-a76", 1, marks=pytest.mark.matrix),
    ],
)
def test_kselftests(run, check_tap, switch, cpu, smp):
    machine = {"cpu": cpu, "smp": smp, "append": f"hilps.switch={switch}"}
    result = run(f"{KSELFTESTS}/protect", timeout=900, **machine)
    report = check_tap(result)
    assert {"page.migrations", "page.swap", "secret.core_dump.control"} <= set(report.passed)
    assert "WARNING:" not in result.log


def test_busybox(both_ways):
    script = r"""
        $bin/busybox sh -ec '
            b=$0
            $b mkdir -p tree/a; $b seq 20000 >tree/a/numbers; $b ln -s a tree/link
            $b sort -r tree/a/numbers | $b awk "{ s += \$1 } END { print s }"
            $b tar -cz tree | $b tar -tz | $b sort
            $b gzip <tree/a/numbers | $b gunzip | $b sha256sum
            $b find tree -type f -exec $b wc -l {} +
            trap "echo caught" USR1; kill -USR1 $$
            $b sleep 100 & kill $!; wait $! 2>/dev/null || echo ended $?
            $b cat missing 2>&1 || echo failed $?
        ' $bin/busybox
    """
    output = both_ways(script)
    assert output.startswith("200010000\ntree/\n")
    assert "caught\nended 143\n" in output


def test_nginx_with_four_workers(both_ways):
    script = """
        mkdir pages
        for lines in 0 1 1000 100000; do seq $lines >pages/$lines; done
        $bin/nginx -p /tmp -c /share/nginx.conf -e stderr -g 'daemon off;' &
        master=$!
        await wget -q -O - http://127.0.0.1:8091/1
        workers() { test "$(cat /proc/[0-9]*/stat | awk "\\$4 == $master" | wc -l)" = 4; }
        await workers
        for round in 1 2 3; do
            for page in pages/*; do
                wget -q -O - http://127.0.0.1:8091/${page#*/} | cmp - $page && echo same
            done
        done
        kill -QUIT $master; wait $master
    """
    assert both_ways(script) == "same\n" * 12


def test_redis_benchmark_and_bgsave(both_ways):
    script = """
        cli() { /share/bin/redis-cli --raw -p 8092 "$@"; }
        start() {
            $bin/redis-server --bind 127.0.0.1 --port 8092 --save '' \\
                --enable-debug-command yes >log &
            await cli ping
        }
        saved() { cli info persistence | grep -q '^rdb_bgsave_in_progress:0'; }
        start
        /share/bin/redis-benchmark -p 8092 -q -n 500 -c 10 -t set,get,incr,lpush,hset >/dev/null
        cli get counter:__rand_int__
        cli flushall; cli debug populate 10000; cli debug digest
        cli bgsave; cli set later value
        await saved
        cli shutdown nosave; wait
        start
        await cli get key:1
        cli debug digest; cli dbsize
        cli shutdown nosave; wait
    """
    lines = both_ways(script).splitlines()
    assert (lines[0], lines[4], lines[-1]) == ("500", "Background saving started", "10000")
    assert lines[3] == lines[-2]


@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        ({"append": "hilps=off"}, "only enforce mode has the device key"),
        ({"append": "hilps=audit"}, "only enforce mode has the device key"),
        ({"key": None}, "it is for another device key"),
    ],
)
def test_nothing_starts_without_the_key(run, debian, machine, cause):
    result = run("/share/protected/busybox true", share=debian, smp=1, **machine)
    assert result.status == 126
    assert "Required key not available" in result.output
    assert f"hilps: cannot start busybox: {cause}" in result.log


def test_the_stored_sample_runs(run, tmp_path):
    shutil.copy(SAMPLES / "public-key-1.pub", tmp_path)
    Path(shutil.copy(SAMPLES / "container-1.protected", tmp_path)).chmod(0o755)
    command = "cmp /sys/kernel/hilps/public_key /share/*.pub && /share/*.protected"
    result = run(command, share=tmp_path, smp=1, key=SAMPLES / "key-1.key")
    assert_clean(result)


def test_a_static_program_loads_no_library(run, tmp_path):
    """One without code is enough to take a program over, through its relocations."""
    sources = {
        "library.so": ("int data = 1;", "-shared", "-nostdlib", "-Wl,-z,separate-code"),
        "plain": (
            '#include <dlfcn.h>\nint main() { return !dlopen("/share/library.so", RTLD_NOW); }',
            "-static",
        ),
    }
    for name, (source, *flags) in sources.items():
        command = [COMPILER, "-xc", "-", "-o", tmp_path / name, *flags]
        subprocess.run(command, input=source.encode(), capture_output=True, check=True)
    protect.adapt(Settings.from_make(), tmp_path / "plain", tmp_path / "protected")
    result = run("/share/plain; echo $?; /share/protected; echo $?", share=tmp_path, smp=1)
    assert result.output == "0\n1\n"


@pytest.mark.matrix
def test_one_gibibyte(run):
    script = f"""
        set -e
        cd /tmp
        hilps-protect signer-key signer
        hilps-protect adapt -s signer -d /sys/kernel/hilps/public_key {KSELFTESTS}/subject subject
        free() {{ awk '/^MemFree/ {{ print "'$1'", $2 }}' /proc/meminfo; }}
        free before; ./subject large 1024; free after
        cat /sys/kernel/hilps/stats
    """
    result = run(script, mem="2G", smp=1, timeout=1800)
    assert_clean(result)
    counts = numbers(result.output)
    assert counts["protect"] > 1 << 18
    assert counts["before"] - counts["after"] < 32 << 10
