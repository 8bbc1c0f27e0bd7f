# SPDX-License-Identifier: GPL-2.0-only
"""A vendor's own build, in the tree: after each patch in turn, and after `make apply`."""

import shutil
from pathlib import Path

import pytest
import trees
from trees import must_make

from harness import Settings, dist, host, kconfig, links, quilt
from harness.kernel import COMPILER, environment, requested
from harness.steps import capture, lock, step

pytestmark = pytest.mark.matrix

# What tinyconfig lacks to compile every patched file. A hook in a common header rebuilds nearly
# everything, so each option here is paid for several times.
OPTIONS = {
    "CONFIG_BPF_JIT": "y",
    "CONFIG_BPF_SYSCALL": "y",
    "CONFIG_COREDUMP": "y",
    "CONFIG_CPU_IDLE": "y",
    "CONFIG_DYNAMIC_FTRACE": "y",
    "CONFIG_EFI": "y",
    "CONFIG_FTRACE": "y",
    "CONFIG_FUNCTION_TRACER": "y",
    "CONFIG_IO_URING": "y",
    "CONFIG_KPROBES": "y",
    "CONFIG_KPROBE_EVENTS": "n",
    "CONFIG_MODULES": "y",
    "CONFIG_NET": "y",
    "CONFIG_PROC_FS": "y",
    "CONFIG_PROC_SYSCTL": "y",
    "CONFIG_UPROBE_EVENTS": "n",
}


@pytest.fixture
def tree(tmp_path):
    host.need(host.BUILD_PACKAGES)
    yield trees.full(tmp_path / "linux")
    shutil.rmtree(tmp_path / "linux")


def kbuild(tree, title, *targets):
    command = ["make", "-C", tree, host.jobs(), f"CC=ccache {COMPILER}", *targets]
    with lock("the kernel compiler"):
        step(title, command, environment() | {"CCACHE_BASEDIR": str(tree)})


def configure(tree, wanted):
    kbuild(tree, "Making tinyconfig in the tree", "tinyconfig")
    base = {n: value for n, value in kconfig.read(tree / ".config").items() if n not in wanted}
    (tree / ".config").write_text(kconfig.render(base | wanted))
    kbuild(tree, "Configuring in the tree", "olddefconfig")
    kconfig.verify(wanted, tree / ".config")


def test_each_patch_builds_in_turn(tree, tmp_path):
    must_make("dist", OUT=tmp_path)
    series = tmp_path / f"{dist.SERIES}{trees.LINUX}"
    configure(tree, OPTIONS)
    for name in quilt.series(series):
        capture(["patch", "-p1", "--fuzz=0", "--force", "--input", series / name], cwd=tree)
        kbuild(tree, "Answering new options", "olddefconfig")
        kbuild(tree, f"Building {name}", "vmlinux")

    sources = [Path(name) for name in quilt.targets(trees.SERIES) if name.endswith((".c", ".S"))]
    unbuilt = [str(s) for s in sources if not any((tree / s.parent).glob(f".{s.stem}.*cmd"))]
    assert unbuilt == [], "add the options that compile these to OPTIONS"


def test_our_folder_builds_in_the_tree_and_unapply_clears_it(tree):
    must_make("apply", TREE=tree)
    configure(tree, requested(Settings()))
    kbuild(tree, "Building our folder in the tree", f"{links.GLUE}/")
    assert (tree / links.GLUE / "built-in.a").exists()
    must_make("unapply", TREE=tree)
    assert not (tree / links.GLUE).exists()
