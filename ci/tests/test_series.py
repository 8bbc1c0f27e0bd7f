# SPDX-License-Identifier: GPL-2.0-only
"""The older series: that they follow the newest, boot, and fit each of Debian's point releases."""

from dataclasses import replace

import pytest
from support import CONFIGS, numbers
from trees import write

from harness import Settings, backports, debian, hooks, kconfig, quilt, source
from harness.apply import apply_to
from harness.kernel import Kernel
from harness.paths import PATCHES
from harness.steps import capture

SMALL = CONFIGS / "small.config"
HOOK = "Subject: Hook\n\nWhy.\n---\n{}\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n same\n-old\n+new\n"


@pytest.fixture
def patches(tmp_path):
    """Two series in step. The older has a patch of its own too."""
    write(tmp_path / "9.0", {"series": "a.patch\n", "a.patch": HOOK.format("")})
    port = HOOK.format(backports.follows(tmp_path / "9.0/a.patch")).replace("new", "ported")
    own = {"series": "a.patch\nown.patch\n", "a.patch": port, "own.patch": HOOK.format("")}
    write(tmp_path / "8.0", own)
    return tmp_path


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize(("old", "new"), [(" same", " other"), ("-1,2", "-7,2"), ("Why", "So")])
def test_a_refresh_needs_no_port(patches, old, new):
    edit(patches / "9.0/a.patch", old, new)
    assert backports.out_of_step(patches, "9.0") == []


def test_a_changed_hook_is_named_with_the_line_that_settles_it(patches):
    before = backports.follows(patches / "9.0/a.patch")
    edit(patches / "9.0/a.patch", "+new", "+newer")
    (complaint,) = backports.out_of_step(patches, "9.0")
    assert complaint.startswith("8.0/a.patch is behind 9.0")
    edit(patches / "8.0/a.patch", before, complaint.split("'")[3])
    assert backports.out_of_step(patches, "9.0") == []


def test_a_new_hook_and_a_dropped_one_are_named(patches):
    write(patches / "9.0", {"series": "b.patch\n", "b.patch": HOOK.format("")})
    missing, dropped = backports.out_of_step(patches, "9.0")
    assert missing.startswith("8.0/b.patch is missing")
    assert dropped == "8.0/a.patch follows a patch that 9.0 no longer has"


@pytest.mark.alone
def test_the_oldest_boots_enforcing(run, build, monkeypatch):
    """CI has time for little more than tinyconfig, and ccache only slows a first build."""
    usual = build()
    monkeypatch.setenv("CCACHE_DISABLE", "1")
    kernel = Kernel(Settings(linux="5.10", fragment=SMALL))
    kernel.options = kconfig.read(SMALL)
    with kernel.locked():
        kernel.build()
        images = replace(usual, kernel=kernel.image.read_bytes())

    map_unlisted_device = "devmem 0x09100000 >/dev/null 2>&1; cat /sys/kernel/hilps/stats"
    for mode, refusals in ("enforce", 1), ("off", 0):
        result = run(map_unlisted_device, images=images, smp=2, append=f"hilps={mode}")
        assert result.ok, f"{result}\n{result.log}"
        assert "Linux version 5.10." in result.log
        assert result.log.count("hilps: refused set_entry rule=frames") == refusals
        assert numbers(result.output)["frames"] == refusals


@pytest.mark.matrix
@pytest.mark.parametrize("linux", hooks.versions(PATCHES))
def test_it_fits_each_point_release(tmp_path, linux):
    package, fitted = f"linux-source-{linux}", []
    wanted = [f"{package}/{name}" for name in ("Makefile", *quilt.targets(PATCHES / linux))]
    with debian.each_version(package, source.home(linux)) as packages:
        for deb in packages:
            tree = tmp_path / deb.stem
            capture(["dpkg-deb", "--extract", deb, tree])
            tarball = tree / f"usr/src/{package}.tar.xz"
            capture(["tar", "-xf", tarball, "--strip-components=1", "-C", tree, *wanted])
            tarball.unlink()
            apply_to(tree, PATCHES, {})
            fitted.append(source.version(tree, "VERSION|PATCHLEVEL|SUBLEVEL"))
    print(*fitted)
    assert fitted
