# SPDX-License-Identifier: GPL-2.0-only
"""QEMU's device tree, with changes."""

import subprocess

from harness import host


class Tree:
    """The tree of the machine that these arguments of `run` describe."""

    def __init__(self, run, folder, machine="", **others):
        host.need({"device-tree-compiler": "dtc"})
        self._file = folder / "tree.dtb"
        run("", machine=",".join(filter(None, [machine, f"dumpdtb={self._file}"])), **others)
        self._source = subprocess.check_output(["dtc", "-q", "-O", "dts", self._file], text=True)

    def with_nodes(self, nodes):
        """Merge source text into the root node, and return the compiled file."""
        source = f"{self._source}\n/ {{ {nodes} }};"
        subprocess.run(["dtc", "-q", "-o", self._file], input=source, text=True, check=True)
        return self._file
