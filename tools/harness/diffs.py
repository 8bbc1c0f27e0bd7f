# SPDX-License-Identifier: GPL-2.0-only
"""Unified diffs of one file: make them, and apply them away from any tree."""

import difflib
import io
import os
import re
import subprocess
import tempfile
from pathlib import Path

from .steps import Error


def make(old: bytes, new: bytes, old_name: str, new_name: str) -> bytes:
    sides = io.BytesIO(old).readlines(), io.BytesIO(new).readlines()
    lines = difflib.diff_bytes(difflib.unified_diff, *sides, old_name.encode(), new_name.encode())
    unended = b"\n\\ No newline at end of file\n"
    return b"".join(line if line.endswith(b"\n") else line + unended for line in lines)


def apply(
    diff: bytes, content: bytes, reverse: bool = False, fuzz: int = 0
) -> tuple[bytes, list[str]]:
    """Return the content with the hunks that fit, and a complaint for each of the others."""
    options = ["--force", "--binary", "--reject-file=-", f"--fuzz={fuzz}"]
    options += ["--reverse"] if reverse else []
    with tempfile.TemporaryDirectory(prefix="hilps-") as scratch:
        Path(scratch, "old").write_bytes(content)
        done = subprocess.run(
            ["patch", *options, "--output=new", "old"],
            cwd=scratch,
            env={"PATH": os.environ.get("PATH", os.defpath), "TMPDIR": scratch},
            input=diff,
            capture_output=True,
        )
        output = (done.stdout + done.stderr).decode(errors="replace")
        failed = re.findall(r"^Hunk #(\d+) FAILED at (\d+)( \(.*\))?", output, re.MULTILINE)
        if done.returncode > 1 or (done.returncode and not failed):
            raise Error(f"patch failed: {output.strip()}")
        complaints = [f"hunk {n} does not match near line {at}{why}" for n, at, why in failed]
        return Path(scratch, "new").read_bytes(), complaints
