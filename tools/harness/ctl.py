# SPDX-License-Identifier: GPL-2.0-only
"""Build hilpsctl, for the guest or for the host."""

from pathlib import Path

from . import host, sodium
from .files import digest, staged, walk
from .paths import CACHE, INNER_DOMAIN, ROOT
from .steps import capture, lock, step

SOURCE = ROOT / "tools/ctl"


def build(compiler: str) -> Path:
    """Return a root that holds the program and its manual page."""
    library = sodium.folder()
    folders = (SOURCE, INNER_DOMAIN / "include", INNER_DOMAIN / "crypto")
    sources = [(folder / name).read_bytes() for folder in folders for name in walk(folder)]
    version = capture([compiler, "--version"])
    root = CACHE / f"hilpsctl-{digest(compiler, version, str(library), *sources)}"
    with lock(root):
        if not root.exists():
            with staged(root) as partial:
                variables = [f"CC={compiler}", f"SODIUM={library}", f"O={partial}/objects"]
                command = ["make", "-C", str(SOURCE), *variables, f"DESTDIR={partial}", "install"]
                step("Building hilpsctl", command, host.make_environment())
    return root
