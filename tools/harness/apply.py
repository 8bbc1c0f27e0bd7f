# SPDX-License-Identifier: GPL-2.0-only
"""`make apply` and `make unapply`. Each works out every change before it makes the first."""

import os
import textwrap
from collections.abc import Mapping
from fnmatch import fnmatch
from pathlib import Path

from . import diffs, hooks, host, links, record, source
from .files import plain_mode, walk
from .paths import PATCHES
from .record import Record, checksum
from .settings import flag_variable, path_variable, require
from .steps import Error, lock, say
from .transaction import File, commit

PACKAGES = {"patch": "patch"}
SIGN = f"{links.GLUE}/Kconfig"  # there, however the series was applied
# What the kernel's `make clean` would remove too. The inner domain is built in a *.out folder.
BUILD_PRODUCTS = ("*.[oa]", "*.ko", "*.mod.c", "*.gcno", "*.dwo", "*/.*.cmd", "*/.*.d", "*.out/*")
# As in a git merge, the lines next to a hook must be unchanged, and no others.
REVERSE_FUZZ = 2


def apply() -> None:
    tree = _tree("apply")
    with lock(tree):
        apply_to(tree, PATCHES, links.shipped_files())
    say(f"Applied Hilps to {tree}. Next: make check-config CONFIG=FILE")


def unapply() -> None:
    tree, force = _tree("unapply"), flag_variable("FORCE", "n")
    with lock(tree):
        unapply_from(tree, force)
    say(f"Removed Hilps from {tree}")


def _tree(target: str) -> Path:
    tree = path_variable("TREE")
    if not tree:
        raise Error(f"name the kernel's source tree: make {target} TREE=DIR")
    require(tree.is_dir(), "TREE", tree, "is not a directory")
    is_kernel = source.version(tree) and (tree / "arch/arm64").is_dir()
    require(is_kernel, "TREE", tree, "holds no Linux source with arch/arm64")
    return tree


def apply_to(tree: Path, patches: Path, files: Mapping[str, Path]) -> None:
    linux, known = source.version(tree), hooks.versions(patches)
    require(linux in known, "TREE", tree, f"is Linux {linux}; supported: {', '.join(known)}")
    _refuse_second_time(tree)
    host.need(PACKAGES)
    hooked, conflicts = _add_hooks(tree, hooks.read_series(patches / linux))
    taken = [name for name in files if os.path.lexists(tree / name)]
    conflicts += [f"{name} is a new file of Hilps, but the tree has one already" for name in taken]
    if conflicts:
        heading = f"Hilps does not apply to {tree}, which is unchanged."
        raise Error("\n\n".join([heading, *conflicts, "See docs/porting.md for how to rebase."]))

    added = {name: File(file.read_bytes(), plain_mode(file)) for name, file in files.items()}
    # The record goes in first and comes out last, so unapply can clear up after a kill.
    commit(tree, {record.NAME: File(_record(tree, added, hooked).encode(), 0o644)} | added | hooked)


def _refuse_second_time(tree: Path) -> None:
    advice = "Hilps is already applied; to apply it afresh, run 'make unapply' first"
    require(not (tree / record.NAME).exists(), "TREE", tree, advice)
    advice = f"has {SIGN}, so Hilps is already applied, but not by 'make apply'"
    require(not (tree / SIGN).exists(), "TREE", tree, advice)


def _is_plain(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _add_hooks(tree: Path, series: list[hooks.Hook]) -> tuple[dict[str, File], list[str]]:
    """Return the patched files, and a report on each patch that conflicts."""
    hooked: dict[str, File] = {}
    conflicts = []
    for hook in series:
        problems = []
        for name, diff in hook.diffs:
            if not _is_plain(tree / name):
                problems.append(f"{name}: is missing, or not a regular file")
                continue
            file = hooked.get(name) or File.read(tree / name)
            content, complaints = diffs.apply(diff, file.content)
            hooked[name] = File(content, file.mode)
            problems += [f"{name}: {complaint}" for complaint in complaints]
        if problems:
            purpose = textwrap.indent(hook.purpose, "  ")
            details = "\n".join([*problems, "What the hook is for:", purpose])
            conflicts.append(f"{hook.name}\n{textwrap.indent(details, '  ')}")
    return hooked, conflicts


def _record(tree: Path, added: Mapping[str, File], hooked: Mapping[str, File]) -> Record:
    parents = {folder for name in (record.NAME, *added) for folder in Path(name).parents}
    return Record(
        folders=sorted(str(folder) for folder in parents if not (tree / folder).exists()),
        files={name: checksum(file.content) for name, file in added.items()},
        diffs={
            name: diffs.make((tree / name).read_bytes(), file.content, f"a/{name}", f"b/{name}")
            for name, file in hooked.items()
        },
    )


def unapply_from(tree: Path, force: bool = False) -> None:
    if not (tree / record.NAME).exists():
        advice = f"Hilps was not applied by 'make apply', or {record.NAME} is lost"
        require(not (tree / SIGN).exists(), "TREE", tree, advice)
        raise Error(f"TREE={tree}: Hilps is not applied")
    applied = record.read(tree)
    host.need(PACKAGES)
    restored, stuck = _remove_hooks(tree, applied)
    edited = [f"  {name}: has changed" for name in applied.files if _is_edited(tree, applied, name)]
    if (stuck or edited) and not force:
        heading = f"removing Hilps would lose edits, so {tree} is unchanged:"
        advice = "Undo them, or use FORCE=y to delete our files and leave those hooks to you."
        raise Error("\n".join([heading, *edited, *stuck, advice]))

    products = [name for name in _strangers(tree, applied) if _is_product(tree, applied, name)]
    doomed = dict.fromkeys([*products, *applied.files, record.NAME])
    commit(tree, restored | doomed, prune=applied.folders)
    if stuck:
        say("\n".join(["Take the hooks out of these files yourself:", *stuck]))
    for name in _strangers(tree, applied):
        say(f"Kept {name}, which is not ours")


def _remove_hooks(tree: Path, applied: Record) -> tuple[dict[str, File], list[str]]:
    """Return the files without their hooks, and a line for each hook that was edited."""
    restored, stuck = {}, []
    for name, diff in applied.diffs.items():
        if not _is_plain(tree / name):
            stuck.append(f"  {name}: is missing, or not a regular file")
            continue
        file = File.read(tree / name)
        content, complaints = diffs.apply(diff, file.content, reverse=True, fuzz=REVERSE_FUZZ)
        if not complaints:
            restored[name] = File(content, file.mode)
        elif content == file.content and not diffs.apply(diff, content)[1]:
            restored[name] = file  # its hooks are out already, as after `git checkout`
        else:
            stuck += [f"  {name}: {complaint}" for complaint in complaints]
    return restored, stuck


def _is_edited(tree: Path, applied: Record, name: str) -> bool:
    if _is_plain(tree / name):
        return checksum((tree / name).read_bytes()) != applied.files[name]
    return os.path.lexists(tree / name)


def _strangers(tree: Path, applied: Record) -> list[str]:
    """Return the files that others have put in the folders that we made."""
    names = {f"{folder}/{name}" for folder in applied.folders for name in walk(tree / folder)}
    return sorted(names - {record.NAME, *applied.files})


def _is_product(tree: Path, applied: Record, name: str) -> bool:
    path = tree / name
    return (
        any(fnmatch(name, pattern) for pattern in BUILD_PRODUCTS)
        or path.with_name(f".{path.name}.cmd").exists()  # Kbuild's note of how it made the file
        or f"{name}.c" in applied.files  # a kselftest
    )
