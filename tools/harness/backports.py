# SPDX-License-Identifier: GPL-2.0-only
"""Keep the older series in step with the newest.

A patch of an older series has the name of the one that it is a port of. Below its ---, a
Follows line has a digest of what that one added and removed when the port was last checked.
"""

import re
from pathlib import Path

from . import hooks, quilt
from .files import digest


def follows(patch: Path) -> str:
    """Return the line for this patch's ports. Context, offsets and the message do not count."""
    diffs = b"".join(diff for _, diff in hooks.read(patch).diffs)
    return f"Follows: {digest(*re.findall(rb'(?m)^[-+].*', diffs))[:12]}"


def out_of_step(patches: Path, newest: str) -> list[str]:
    older = [linux for linux in hooks.versions(patches) if linux != newest]
    return [line for linux in older for line in _compare(patches / newest, patches / linux)]


def _compare(originals: Path, ports: Path) -> list[str]:
    wanted, present = quilt.series(originals), quilt.series(ports)
    edit = f"in 'make edit LINUX={ports.name}'"
    found = []
    for name in dict.fromkeys(wanted + present):
        port = f"{ports.name}/{name}"
        text = (ports / name).read_text() if name in present else ""
        claimed = re.findall(r"(?m)^Follows: .*", text)
        if name not in wanted:
            if claimed:
                found.append(f"{port} follows a patch that {originals.name} no longer has")
            continue
        line = follows(originals / name)
        if name not in present:
            found.append(f"{port} is missing. Add it {edit}, with '{line}' below its ---")
        elif claimed != [line]:
            found.append(
                f"{port} is behind {originals.name}. Make the same change {edit}, "
                f"and have '{line}' below its ---"
            )
    return found
