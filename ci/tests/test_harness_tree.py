# SPDX-License-Identifier: GPL-2.0-only
"""The edit loop, on a tiny kernel tree."""

import pytest

from harness import Error, links
from harness.files import fingerprint
from harness.quilt import quilt
from harness.tree import Tree

pytestmark = pytest.mark.usefixtures("capsys")  # hides the progress lines

HEADER = "From: A <a@example.org>\nSubject: Change a file\n\nWhy.\n---\n"


def patch(file, new, old="two"):
    return f"{HEADER}--- a/{file}\n+++ b/{file}\n@@ -1,3 +1,3 @@\n one\n-{old}\n+{new}\n three\n"


def edit(file, middle):
    file.write_text(f"one\n{middle}\nthree\n")


def middle(file):
    return file.read_text().split()[1]


@pytest.fixture
def origin(tmp_path):
    folder = tmp_path / "pristine source"
    folder.mkdir()
    (folder / "Makefile").write_text("VERSION = 6\nPATCHLEVEL = 12\n")
    for name in "abc":
        edit(folder / name, "two")
    return folder


@pytest.fixture
def tree(tmp_path, origin):
    series = tmp_path / "series"
    series.mkdir()
    (series / "series").write_text("a.patch\nb.patch\n")
    for name in "ab":
        (series / f"{name}.patch").write_text(patch(name, name.upper()))
    tree = Tree(tmp_path / "home", series)
    tree.unpack(origin, "6.12")
    tree.follow_series()
    return tree


def test_the_series_is_applied_to_a_copy(tree, origin):
    assert [middle(tree.src / name) for name in "abc"] == ["A", "B", "two"]
    assert middle(origin / "a") == "two"
    assert tree.write_back() == []


def test_a_changed_patch_touches_only_its_file(tree):
    untouched = fingerprint(tree.src / "b")
    (tree.series / "a.patch").write_text(patch("a", "new"))
    tree.follow_series()
    assert middle(tree.src / "a") == "new"
    assert fingerprint(tree.src / "b") == untouched


def test_a_dropped_patch_is_undone(tree):
    (tree.series / "series").write_text("b.patch\n")
    tree.follow_series()
    assert middle(tree.src / "a") == "two"


def test_a_patch_that_needs_fuzz_is_named_and_changes_nothing(tree):
    (tree.series / "a.patch").write_text(patch("a", "new"))
    (tree.series / "b.patch").write_text(patch("b", "B").replace(" one", " other"))
    with pytest.raises(Error, match=r"(?s)b\.patch does not apply.*file b"):
        tree.follow_series()
    assert middle(tree.src / "a") == "A"


def test_an_edit_stays_and_is_written_to_its_patch(tree):
    edit(tree.src / "a", "edited")
    tree.follow_series()
    assert tree.write_back() == ["a.patch"]
    assert (tree.series / "a.patch").read_text() == patch("a", "edited")
    assert not tree.is_edited()


def test_a_new_patch_in_the_middle_is_written_back(tree):
    quilt(tree.src, "pop")
    quilt(tree.src, "new", "c.patch")
    quilt(tree.src, "add", "c")
    edit(tree.src / "c", "C")
    assert tree.write_back() == ["c.patch", "series"]
    assert (tree.series / "series").read_text() == "a.patch\nc.patch\nb.patch\n"


def test_changes_on_both_sides_stop_until_one_is_chosen(tree):
    edit(tree.src / "a", "ours")
    (tree.series / "a.patch").write_text(patch("a", "theirs"))
    for action in (tree.follow_series, tree.write_back):
        with pytest.raises(Error, match="both"):
            action()
    assert middle(tree.src / "a") == "ours"
    tree.follow_series(discard_edits=True)
    assert middle(tree.src / "a") == "theirs"


def test_an_edit_outside_every_patch_is_reported(tree):
    edit(tree.src / "c", "stray")
    with pytest.raises(Error, match="in no patch"):
        tree.write_back()


def test_new_source_does_not_replace_an_edited_tree(tree, origin):
    edit(tree.src / "a", "edited")
    edit(origin / "c", "newer")
    with pytest.raises(Error, match="would be lost"):
        tree.unpack(origin, "6.12")


def test_links_follow_the_repository(tree, origin, tmp_path):
    record = tmp_path / "links"
    links.update(tree.src, {"new/x": origin / "a"}, record)
    assert (tree.src / "new/x").samefile(origin / "a")
    links.update(tree.src, {}, record)
    assert not (tree.src / "new/x").is_symlink()
    with pytest.raises(Error, match="should be a link"):
        links.update(tree.src, {"b": origin / "a"}, record)
