# SPDX-License-Identifier: GPL-2.0-only
"""`make dist`: the tarball, and the series under git, quilt and `make apply`."""

import re
import shutil
import subprocess
import tarfile

import pytest
import trees
from trees import BOOKKEEPING, commit_all, differences, git, must_make, snapshot, write

from harness import Error, dist, export, hooks, host, links, quilt
from harness.apply import apply_to, unapply_from
from harness.files import walk
from harness.paths import PATCHES, ROOT

FOLDER = f"{dist.SERIES}{trees.LINUX}"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist") / "an out folder"
    must_make("dist", OUT=folder)
    return folder


@pytest.fixture
def unpacked(out, tmp_path):
    subprocess.run(["tar", "-xf", out / dist.TARBALL, "-C", tmp_path], check=True)
    return tmp_path / dist.NAME


def assert_all_ways_agree(tree, series, patches, files):
    """Apply the series to one tree in each way, taking it out again in between."""
    apply_to(tree, patches, files)
    expected = snapshot(tree, BOOKKEEPING)
    unapply_from(tree)

    # Git has to know only the files that change, which spares it a whole kernel.
    git(tree, "init", "-q")
    git(tree, "add", "-f", *quilt.targets(patches / trees.LINUX))
    git(tree, "commit", "-qm", "Vendor")
    git(tree, "tag", "vendor")
    git(tree, "am", *sorted(series.glob("*.patch")))
    assert differences(expected, snapshot(tree, BOOKKEEPING)) == []
    git(tree, "reset", "-q", "--hard", "vendor")

    host.need({"quilt": "quilt"})
    shutil.copytree(series, tree / "patches")
    quilt.quilt(tree, "push", "-a", "--fuzz=0")
    assert differences(expected, snapshot(tree, BOOKKEEPING)) == []


def test_git_quilt_and_apply_agree(out, tmp_path):
    tree = trees.miniature(tmp_path / "vendor tree")
    assert_all_ways_agree(tree, out / FOLDER, PATCHES, links.shipped_files())


def test_the_option_comes_after_every_hook():
    """Or the kernel would not build with it in between, for whoever bisects."""
    for series in PATCHES.glob("*/series"):
        names = quilt.series(series.parent)
        later = names[names.index("arm64-hilps-add-config-hilps.patch") + 1 :]
        patched = [name for patch in later for name, _ in hooks.read(series.parent / patch).diffs]
        assert [name for name in patched if not name.startswith("tools/")] == []


def test_they_agree_on_awkward_files(tmp_path):
    awkward = {"empty": "", "run": "#!/bin/sh\n", "ignored.s": "-- \n++ b/x\nFrom me", "z": ""}
    files = {f"new/{name}": write(tmp_path / "files", awkward) / name for name in awkward}
    files["new/run"].chmod(0o700)
    header = "From: A <a@example.org>\nDate: Mon, 1 Jan 2024 00:00:00 +0000\nSubject: Hook\n"
    hook = f"{header}\nWhy.\n---\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-old\n+new\n"
    folder = write(tmp_path / "patches" / trees.LINUX, {"series": "a.patch\n", "a.patch": hook})
    makefile = "VERSION = {}\nPATCHLEVEL = {}\n".format(*trees.LINUX.split("."))
    tree = write(tmp_path / "tree", {"Makefile": makefile, "a": "old\n", ".gitignore": "*.s\n"})
    (tree / "a").chmod(0o755)
    write(tree, {f"{links.GLUE}/theirs": ""})
    series = write(tmp_path / "series", export.series(folder, files))
    assert_all_ways_agree(tree, series, folder.parent, files)


def test_a_file_that_no_patch_can_carry_is_named(tmp_path):
    with pytest.raises(Error, match="blob is binary"):
        export.series(trees.SERIES, {"blob": write(tmp_path, {"blob": b"\0"}) / "blob"})


def test_every_patch_is_listed_in_order_and_signed(out):
    patches = sorted((out / FOLDER).glob("*.patch"))
    recipe = (out / FOLDER / export.RECIPE).read_text()
    names = [patch.name for patch in patches]
    assert quilt.series(out / FOLDER) == re.findall(r"file://(\S+)", recipe) == names
    for patch in patches:
        assert re.search(r"(?ms)^From: (.*?)\n.*^Signed-off-by: \1\n---$", patch.read_text())


def test_the_unpacked_tarball_makes_the_same_bytes(out, unpacked):
    junk = ("build/junk", "ci/__pycache__/junk", f"out/{dist.TARBALL}", f"out/{FOLDER}/series")
    write(unpacked, dict.fromkeys(junk, ""))
    must_make("dist", project=unpacked)
    assert snapshot(unpacked / "build/dist") == snapshot(out)


def test_what_lies_in_a_checkout_stays_out(tmp_path):
    commit_all(write(tmp_path / "checkout", {"docs/old.md": ""}))
    write(tmp_path / "checkout", {"docs/new.md": "", "docs/new.md~": "", "board.config": ""})
    write(tmp_path, {"made.tar.gz": dist.tarball(tmp_path / "checkout", 0)})
    with tarfile.open(tmp_path / "made.tar.gz") as tar:
        assert tar.getnames() == ["hilps/docs/new.md", "hilps/docs/old.md"]


def test_a_file_in_the_way_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_OUT", str(write(tmp_path, {f"{FOLDER}/mine.cfg": ""})))
    with pytest.raises(Error, match=r"would lose mine\.cfg"):
        dist.main()
    assert list(walk(tmp_path)) == [f"{FOLDER}/mine.cfg"]


@pytest.mark.matrix
@pytest.mark.parametrize("release", ["", "bookworm-backports"], ids=["newest", "backports"])
def test_they_agree_on_a_whole_kernel(out, tmp_path, release):
    tree = trees.full(tmp_path / "vendor tree", release)
    assert_all_ways_agree(tree, out / FOLDER, PATCHES, links.shipped_files())
    shutil.rmtree(tree)


@pytest.mark.matrix
def test_the_tarball_builds_and_boots(unpacked):
    must_make("run", project=unpacked, CMD="true")
    shutil.rmtree(unpacked)


@pytest.mark.matrix
def test_a_clone_builds_and_boots(unpacked, tmp_path):
    origin = ROOT
    if not (ROOT / ".git").exists():
        commit_all(origin := unpacked)
    git(tmp_path, "clone", "-q", origin, "clone")
    must_make("run", project=tmp_path / "clone", CMD="true")
    shutil.rmtree(tmp_path / "clone")
