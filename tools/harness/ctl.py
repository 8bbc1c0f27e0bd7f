# SPDX-License-Identifier: GPL-2.0-only
"""Build the C tools, for the guest or for the host."""

from collections.abc import Sequence
from pathlib import Path

from . import host, sodium
from .files import digest, staged, walk
from .paths import CACHE, INNER_DOMAIN, ROOT
from .steps import capture, lock, step

SOURCE = ROOT / "tools/ctl"
ADAPTER_SOURCE = ROOT / "tools/protect"


def build(compiler: str) -> Path:
    """Return a root that holds the program and its manual page."""
    return build_tool("hilpsctl", SOURCE, compiler)


def build_adapter(compiler: str) -> Path:
    return build_tool("hilps-protect", ADAPTER_SOURCE, compiler, host.CROSS_COMPILE)


def build_tool(
    tool: str, source: Path, compiler: str, cross_compile: str = "", words: Sequence[str] = ()
) -> Path:
    """Return a root into which a folder's Makefile has installed its tool. Make gets the words."""
    library = sodium.folder()
    folders = (source, *(INNER_DOMAIN / name for name in ("include", "crypto", "scc")))
    sources = [(folder / name).read_bytes() for folder in folders for name in walk(folder)]
    version = capture([compiler, "--version"])
    if cross_compile:
        version += capture([f"{cross_compile}gcc", "--version"])
    root = CACHE / f"{tool}-{digest(compiler, version, str(library), *words, *sources)}"
    with lock(root):
        if not root.exists():
            with staged(root) as partial:
                variables = [f"CC={compiler}", f"SODIUM={library}", f"O={partial}/objects"]
                variables += [f"CROSS_COMPILE={cross_compile}", f"DESTDIR={partial}"]
                command = ["make", host.jobs(), "-C", str(source), *variables, *words, "install"]
                step(f"Building {tool}", command, host.make_environment())
    return root
