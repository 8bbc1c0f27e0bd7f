# SPDX-License-Identifier: GPL-2.0-only
"""The patches of a series, taken apart into mail headers, message and diffs."""

import email
import re
from dataclasses import dataclass
from pathlib import Path

from . import quilt
from .steps import Error


@dataclass(frozen=True)
class Hook:
    name: str
    author: str
    date: str
    subject: str
    message: str
    diffs: list[tuple[str, bytes]]  # each with the file that it changes

    @property
    def purpose(self) -> str:
        reason = re.sub(r"(?m)^[\w-]+-by: .*\n?", "", self.message)
        return f"{self.subject}\n\n{reason}".strip()


def versions(patches: Path) -> list[str]:
    return sorted(listing.parent.name for listing in patches.glob("*/series"))


def read_series(folder: Path) -> list[Hook]:
    return [read(folder / name) for name in quilt.series(folder)]


def read(patch: Path) -> Hook:
    if not patch.is_file():
        raise Error(f"the series names {patch.name}, which does not exist")
    start = rb"(?m)^(--- .*\n\+\+\+ [^/\s]+/(\S+).*\n)"
    head, *parts = re.split(start, patch.read_bytes())
    mail = email.message_from_string(re.split(r"(?m)^---$", head.decode(errors="replace"))[0])
    author, date, subject = (" ".join(mail.get(n, "").split()) for n in ("From", "Date", "Subject"))
    files = zip(parts[0::3], parts[1::3], parts[2::3], strict=True)
    return Hook(
        name=patch.name,
        author=author,
        date=date,
        subject=re.sub(r"^\[PATCH.*?\] *", "", subject),
        message=str(mail.get_payload()).strip(),
        diffs=[(name.decode(), labels + hunks) for labels, name, hunks in files],
    )
