# SPDX-License-Identifier: GPL-2.0-only
"""A series of patches, and quilt run on it without the user's preferences."""

import os
import re
import subprocess
from pathlib import Path

from .files import read_or_empty
from .steps import Error

PATCH_FORM = ("-p", "ab", "--no-timestamps", "--no-index")


def quilt(tree: Path, *arguments: str) -> str:
    env = {name: value for name, value in os.environ.items() if not name.startswith("QUILT_")}
    done = subprocess.run(
        ["quilt", "--quiltrc", "-", *arguments],
        cwd=tree,
        env=env | {"LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise Error(done.stdout.strip())
    return done.stdout


def _names_in(listing: Path) -> list[str]:
    lines = (line.partition("#")[0].split() for line in read_or_empty(listing).decode().split("\n"))
    return [words[0] for words in lines if words]


def series(folder: Path) -> list[str]:
    return _names_in(folder / "series")


def applied(tree: Path) -> list[str]:
    return _names_in(tree / ".pc/applied-patches")


def contents(folder: Path) -> dict[str, bytes]:
    """Return the series file and each patch that it names."""
    return {name: read_or_empty(folder / name) for name in ("series", *series(folder))}


def targets(folder: Path) -> set[str]:
    """Return the kernel files that a series changes."""
    text = b"\n".join(contents(folder).values()).decode(errors="replace")
    return set(re.findall(r"^--- .*\n\+\+\+ [^/\s]+/(\S+)", text, re.MULTILINE))


def push_all(tree: Path) -> None:
    """Apply the rest of the series with no fuzz."""
    for name in series(tree / "patches")[len(applied(tree)) :]:
        if not (tree / "patches" / name).is_file():
            raise Error(f"the series names {name}, which does not exist")
        try:
            quilt(tree, "push", "--fuzz=0")
        except Error as error:
            raise Error(f"{name} does not apply:\n{error}") from None


def refresh_all(tree: Path) -> None:
    """Rewrite every patch. An edit joins the last applied patch that has its file."""
    for name in applied(tree):
        _refresh(tree, name)
    done = len(applied(tree))
    push_all(tree)
    for name in applied(tree)[done:]:
        _refresh(tree, name)


def _refresh(tree: Path, name: str) -> None:
    """A patch that must fit differing point releases can ask for less context in its header."""
    asked = re.search(rb"(?m)^Context: (\d+)$", read_or_empty(tree / "patches" / name))
    context = ["-U", asked[1].decode()] if asked else []
    quilt(tree, "refresh", "-f", *PATCH_FORM, *context, name)
