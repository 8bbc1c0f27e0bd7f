# SPDX-License-Identifier: GPL-2.0-only
"""A series that needs nothing else of ours: the new files as patches, and then the hooks."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from . import diffs, hooks
from .files import plain_mode
from .hooks import Hook
from .links import GLUE
from .steps import Error

RECIPE = "hilps.inc"

# A new file joins the patch with the longest prefix. None of them is built until a hook says so.
LEADING = {
    f"{GLUE}/inner-domain/libsodium/": (
        "arm64: hilps: add the files from libsodium",
        "These files are libsodium's, unchanged, under the ISC licence. The inner\n"
        "domain derives its keys, tags its log and opens containers with them.",
    ),
    f"{GLUE}/inner-domain/": (
        "arm64: hilps: add the inner domain",
        "The inner domain owns the page tables, the MMU registers and the way to\n"
        "the firmware, and checks each change that the kernel asks for. It uses\n"
        "no kernel header, and is linked alone.",
    ),
    "": (
        "arm64: hilps: add the kernel's side",
        "Add the loader, the calls into the inner domain, the scan of vmlinux and\n"
        "modules, and the headers that the hooks in the following patches use.",
    ),
    "tools/testing/selftests/": (
        "selftests: hilps: add the test programs and modules",
        "They try what the inner domain forbids, and check the evidence of each\n"
        "refusal. A later patch adds them to the kselftest targets.",
    ),
}

MAIL = """\
From 0000000000000000000000000000000000000000 Mon Sep 17 00:00:00 2001
From: {hook.author}
Date: {hook.date}
Subject: [PATCH {number:02}/{total:02}] {hook.subject}
MIME-Version: 1.0
Content-Type: text/plain; charset=UTF-8
Content-Transfer-Encoding: 8bit

{hook.message}
---
Upstream-Status: Inappropriate [maintained out of tree]

"""


def series(folder: Path, files: Mapping[str, Path]) -> dict[str, bytes]:
    """Return the contents of a self-contained copy of the series in this folder."""
    edits = hooks.read_series(folder)
    for hook in edits:
        if not (hook.author and hook.date and hook.subject):
            raise Error(f"{folder / hook.name} needs From, Date and Subject headers for git am")
    patches = [*_leading(files, edits[0]), *map(_in_git_form, edits)]
    mails = {
        f"{number:04}-{hook.name}": _mail(hook, number, len(patches))
        for number, hook in enumerate(patches, 1)
    }
    listing = "".join(f"{name}\n" for name in mails)
    return mails | {"series": listing.encode(), RECIPE: _recipe(list(mails)).encode()}


def _leading(files: Mapping[str, Path], model: Hook) -> list[Hook]:
    groups: dict[str, list[tuple[str, bytes]]] = {prefix: [] for prefix in LEADING}
    for name, file in sorted(files.items()):
        prefix = max(filter(name.startswith, LEADING), key=len)
        groups[prefix].append((name, _creation(name, file)))
    return [
        replace(
            model,
            name="-".join(subject.replace(":", "").replace("'", "").split()) + ".patch",
            subject=subject,
            message=f"{reason}\n\nSigned-off-by: {model.author}",
            diffs=groups[prefix],
        )
        for prefix, (subject, reason) in LEADING.items()
        if groups[prefix]
    ]


def _creation(name: str, file: Path) -> bytes:
    content = file.read_bytes()
    if b"\0" in content or b"\r" in content:
        raise Error(f"{file} is binary or has carriage returns, so no patch can carry it")
    # Of an empty file there is only this header, and GNU patch goes by its index line.
    blob = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
    header = f"new file mode 100{plain_mode(file):o}\nindex {0:012}..{blob[:12]}\n"
    return _git_line(name) + header.encode() + diffs.make(b"", content, "/dev/null", f"b/{name}")


def _git_line(name: str) -> bytes:
    return f"diff --git a/{name} b/{name}\n".encode()


def _in_git_form(hook: Hook) -> Hook:
    return replace(hook, diffs=[(name, _git_line(name) + diff) for name, diff in hook.diffs])


def _mail(hook: Hook, number: int, total: int) -> bytes:
    """Yocto looks for Upstream-Status anywhere, and git am drops what follows the dashes."""
    header = MAIL.format(hook=hook, number=number, total=total)
    return header.encode() + b"".join(diff for _, diff in hook.diffs)


def _recipe(names: list[str]) -> str:
    uris = "".join(f"    file://{name} \\\n" for name in names)
    return (
        "# Hilps for Linux. Require this file from the kernel's recipe or bbappend.\n"
        'FILESEXTRAPATHS:prepend := "${THISDIR}:"\n\n'
        f'SRC_URI:append = " \\\n{uris}"\n'
    )
