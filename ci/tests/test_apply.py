# SPDX-License-Identifier: GPL-2.0-only
"""`make apply` and `make unapply`: on a toy, on a miniature kernel, and on whole ones."""

import errno
import itertools
import json
import os
import shutil
import signal
from pathlib import Path

import pytest
import trees
from trees import commit_all, differences, git, make, must_make, snapshot, write

from harness import Error, hooks, links, quilt, record
from harness.__main__ import TARGETS
from harness.apply import apply_to, unapply_from
from harness.files import plain_mode, walk

SAMPLES = Path(__file__).parent / "samples"
TEXT = "".join(f"line {number}\n" for number in range(1, 21))
HOOKED = TEXT.replace("line 10\n", "line 10\nhook\n")
VENDOR = {
    "Makefile": "VERSION = 6\nPATCHLEVEL = 12\n",
    "arch/arm64/a.c": TEXT,
    "b.sh": TEXT.encode() + b"caf\xe9\r\nno newline",
}
NEW = {"arch/arm64/hilps/new.c": "new\n", "deep/er/run.sh": "run\n", "arch/arm64/empty": ""}


def patch(name):
    context = [f" line {number}\n" for number in range(8, 14)]
    hunk = "".join(["@@ -8,6 +8,7 @@\n", *context[:3], "+hook\n", *context[3:]])
    message = f"Subject: [PATCH] Hook {name}\n\nIt guards {name}.\n\nSigned-off-by: A <a@b>\n"
    return f"{message}---\n--- a/{name}\n+++ b/{name}\n{hunk}"


def edit(file, old, new):
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))


@pytest.fixture
def toy(tmp_path):
    tree = write(tmp_path / "vendor tree", VENDOR)
    (tree / "b.sh").chmod(0o550)
    return tree


@pytest.fixture
def apply(tmp_path):
    """apply(tree) applies a toy series."""
    series = {"series": "a.patch\nb.patch\n", "a.patch": patch("arch/arm64/a.c")}
    write(tmp_path / "patches/6.12", series | {"b.patch": patch("b.sh")})
    files = write(tmp_path / "files", NEW)
    (files / "deep/er/run.sh").chmod(0o775)
    return lambda tree: apply_to(tree, tmp_path / "patches", {name: files / name for name in NEW})


@pytest.fixture
def kernel(tmp_path):
    return trees.miniature(tmp_path / "vendor's $tree")


def refused(action, tree):
    """Return the message of an error that leaves the tree as it was."""
    before = snapshot(tree)
    with pytest.raises(Error) as caught:
        action(tree)
    assert snapshot(tree) == before
    return str(caught.value)


def test_the_series_goes_in_and_comes_out(kernel):
    write(kernel, {".pc/applied-patches": "mine.patch\n", "patches/series": "mine.patch\n"})
    commit_all(kernel)
    before, ours = snapshot(kernel), links.project_files() | links.library_files()
    must_make("apply", TREE=kernel)
    changed = {n for n in differences(before, snapshot(kernel)) if not (kernel / n).is_dir()}
    assert changed == {record.NAME, *ours, *quilt.targets(trees.SERIES)}
    for name, file in ours.items():
        assert (kernel / name).lstat().st_mode == 0o100000 | plain_mode(file)
        assert (kernel / name).read_bytes() == file.read_bytes()
    must_make("unapply", TREE=kernel)
    assert snapshot(kernel) == before


def test_a_clone_of_the_result_is_whole_and_can_be_unapplied(kernel, tmp_path):
    before, clone = snapshot(kernel), tmp_path / "clone"
    apply_to(kernel, trees.SERIES.parent, links.shipped_files())
    commit_all(kernel)
    git(tmp_path, "clone", "-q", kernel, clone)
    hidden = set(walk(kernel)) - set(walk(clone))
    assert {Path(name).name for name in hidden} <= {".gitignore"}
    unapply_from(clone)
    assert set(differences(before, snapshot(clone, [".git"]))) <= hidden


@pytest.mark.parametrize(
    ("target", "files", "complaint"),
    [
        ("apply", None, "make apply TREE=DIR"),
        ("apply", {}, "is not a directory"),
        ("apply", {"Makefile": "VERSION = 2024\nPATCHLEVEL = 01\n"}, "holds no Linux source"),
        ("apply", VENDOR | {"Makefile": "VERSION = 4\nPATCHLEVEL = 9\n"}, "4.9; supported: "),
        ("apply", VENDOR | {"arch/arm64/hilps/Kconfig": ""}, "not by 'make apply'"),
        ("unapply", VENDOR, "is not applied"),
    ],
    ids=["no-tree", "no-folder", "no-kernel", "version", "by-other-means", "not-applied"],
)
def test_the_wrong_tree_is_named(tmp_path, monkeypatch, target, files, complaint):
    monkeypatch.setenv("HARNESS_TREE", "" if files is None else str(write(tmp_path / "t", files)))
    with pytest.raises(Error, match=complaint):
        TARGETS[target]()


def test_every_conflict_is_reported_with_its_purpose(toy, apply):
    edit(toy / "arch/arm64/a.c", "line 8\n", "one line of fuzz would do\n")
    (toy / "b.sh").unlink()
    write(toy, {"deep/er/run.sh": "the vendor's\n"})
    message = refused(apply, toy)
    assert "a.patch\n  arch/arm64/a.c: hunk 1 does not match near line 8" in message
    assert "b.patch\n  b.sh: is missing" in message
    assert "It guards arch/arm64/a.c." in message
    assert "deep/er/run.sh is a new file of Hilps" in message
    assert "Signed-off-by" not in message


def test_each_real_hook_can_say_what_it_is_for():
    for hook in hooks.read_series(trees.SERIES):
        assert hook.diffs and "\n\n" in hook.purpose, hook.name


def test_a_refresh_keeps_the_context_that_a_patch_asks_for(toy):
    short = patch("arch/arm64/a.c").replace("\n---\n", "\n---\nContext: 1\n\n")
    write(toy / "patches", {"series": "a.patch\n", "a.patch": short})
    quilt.refresh_all(toy)
    assert (toy / "patches/a.patch").read_text().endswith("@@\n line 10\n+hook\n line 11\n")


def test_moved_lines_modes_and_odd_bytes_survive(toy, apply):
    edit(toy / "arch/arm64/a.c", "line 1\n", "more\nlines\n")
    (toy / "deep").mkdir()
    before = snapshot(toy)
    apply(toy)
    modes = [(toy / name).stat().st_mode & 0o777 for name in ("b.sh", "deep/er/run.sh")]
    assert modes == [0o550, 0o755]
    assert "already applied" in refused(apply, toy)
    unapply_from(toy)
    assert snapshot(toy) == before


def test_a_read_only_folder_changes_nothing(kernel):
    (kernel / "arch/arm64/mm").chmod(0o555)
    before = snapshot(kernel)
    mortal = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    done = make("apply", prefix=mortal if os.geteuid() == 0 else (), TREE=kernel)
    assert "Permission denied; the tree is as it was" in done.stderr
    assert snapshot(kernel) == before


def full_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


def interrupt():
    signal.raise_signal(signal.SIGINT)


def disturb(patcher, tree, step, trouble):
    """Make trouble just before the given change to the tree, counting from 0."""
    steps = itertools.count()

    def wrap(function):
        def wrapped(path, *arguments, **options):
            if path.is_relative_to(tree) and path.exists() and next(steps) == step:
                trouble()
            return function(path, *arguments, **options)

        return wrapped

    for name in ("replace", "unlink"):
        patcher.setattr(Path, name, wrap(getattr(Path, name)))


CHANGES = range(len(NEW) + 3)  # with the two hooks and the record


@pytest.mark.parametrize("trouble", [full_disk, interrupt])
def test_trouble_at_any_step_changes_nothing(toy, apply, monkeypatch, trouble):
    for action in (apply, unapply_from):
        before = snapshot(toy)
        for step in CHANGES:
            with monkeypatch.context() as patcher, pytest.raises((Error, KeyboardInterrupt)):
                disturb(patcher, toy, step, trouble)
                action(toy)
            assert snapshot(toy) == before
        action(toy)


@pytest.mark.parametrize("victim", ["apply", "unapply"])
def test_unapply_clears_up_after_a_kill(toy, apply, monkeypatch, victim):
    before = snapshot(toy)
    for step in CHANGES[1:]:
        if victim == "unapply":
            apply(toy)
        if not (child := os.fork()):
            try:
                disturb(monkeypatch, toy, step, lambda: os._exit(9))
                (apply if victim == "apply" else unapply_from)(toy)
            finally:
                os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
        unapply_from(toy)
        assert snapshot(toy) == before


def test_unrelated_edits_and_files_stay(toy, apply, capsys):
    apply(toy)
    for old, new in (("line 1\n", "two\nlines\n"), ("line 12\n", "close by\n")):
        edit(toy / "arch/arm64/a.c", old, new)
    write(toy, {"deep/er/board.c": "mine\n"})
    expected = (toy / "arch/arm64/a.c").read_text().replace("hook\n", "")
    unapply_from(toy)
    assert (toy / "arch/arm64/a.c").read_text() == expected
    assert list(walk(toy / "deep")) == ["er/board.c"]
    assert "Kept deep/er/board.c" in capsys.readouterr().err


def test_edits_to_our_lines_stop_unapply_unless_forced(toy, apply, monkeypatch, capsys):
    before = snapshot(toy)
    apply(toy)
    edit(toy / "arch/arm64/a.c", "hook", "better hook")
    edit(toy / "arch/arm64/hilps/new.c", "new", "newer")
    message = refused(unapply_from, toy)
    assert "arch/arm64/a.c: hunk 1" in message
    assert "arch/arm64/hilps/new.c: has changed" in message
    monkeypatch.setenv("HARNESS_TREE", str(toy))
    monkeypatch.setenv("HARNESS_FORCE", "y")
    TARGETS["unapply"]()
    assert "yourself:\n  arch/arm64/a.c" in capsys.readouterr().err
    assert differences(before, snapshot(toy)) == ["arch/arm64/a.c"]


def test_build_products_go_with_our_folders(toy, apply):
    before = snapshot(toy)
    apply(toy)
    products = ("new.o", ".new.o.cmd", "made.h", ".made.h.cmd", "new", "blob.out/core/x.c.d")
    write(toy / "arch/arm64/hilps", dict.fromkeys(products, ""))
    unapply_from(toy)
    assert snapshot(toy) == before


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("applied-*.json")), ids=lambda p: p.stem)
def test_the_record_of_any_release_is_enough(toy, sample):
    """No series of today has anything to do with this tree."""
    before = snapshot(toy)
    write(toy, NEW | {record.NAME: sample.read_bytes(), "arch/arm64/a.c": HOOKED})
    (toy / "b.sh").chmod(0o750)
    edit(toy / "b.sh", TEXT, HOOKED)
    (toy / "b.sh").chmod(0o550)
    unapply_from(toy)
    assert snapshot(toy) == before


def test_the_record_is_written_as_in_its_sample(toy, apply):
    apply(toy)
    assert (toy / record.NAME).read_text() == (
        SAMPLES / f"applied-{record.FORMAT}.json"
    ).read_text()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"format": record.FORMAT + 1}, "needs a later"),
        ({"diffs": None}, "is damaged"),
        ({"folders": ["../elsewhere"]}, "is not in the tree"),
    ],
    ids=["newer", "damaged", "outside"],
)
def test_a_record_that_cannot_be_used_changes_nothing(toy, apply, change, complaint):
    apply(toy)
    write(toy, {record.NAME: json.dumps(json.loads((toy / record.NAME).read_text()) | change)})
    assert complaint in refused(unapply_from, toy)


@pytest.mark.matrix
@pytest.mark.parametrize("release", ["", "bookworm-backports"], ids=["newest", "backports"])
def test_a_whole_kernel_is_patched_and_restored(tmp_path, release):
    tree = trees.full(tmp_path / "vendor tree", release)
    before = snapshot(tree)
    must_make("apply", TREE=tree)
    must_make("unapply", TREE=tree)
    assert differences(before, snapshot(tree)) == []
    shutil.rmtree(tree)
