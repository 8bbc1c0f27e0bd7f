# SPDX-License-Identifier: GPL-2.0-only
"""What `make apply` did to a tree: all that any later release needs to undo it.

This is a stored format. A change to it takes a new FORMAT and a new sample in
ci/tests/samples, and the old samples must go on working.
"""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from .steps import Error

# The kernel's .gitignore does not hide this name, so a commit of the tree has the record.
NAME = "arch/arm64/hilps/applied.json"
FORMAT = 1


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class Record:
    folders: list[str]  # those that we made
    files: dict[str, str]  # those that we added, with their checksums
    diffs: dict[str, bytes]  # what the whole series did to each of the vendor's files

    def encode(self) -> bytes:
        diffs = {name: diff.decode("latin-1").split("\n") for name, diff in self.diffs.items()}
        fields = {"format": FORMAT, "folders": self.folders, "files": self.files, "diffs": diffs}
        return json.dumps(fields, indent="\t", sort_keys=True).encode() + b"\n"


def read(tree: Path) -> Record:
    path = tree / NAME
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] != FORMAT:
            raise Error(f"{path} has format {fields['format']}, which needs a later Hilps release")
        diffs = {name: "\n".join(d).encode("latin-1") for name, d in fields["diffs"].items()}
        record = Record(list(fields["folders"]), dict(fields["files"]), diffs)
        for name in map(PurePosixPath, (*record.folders, *record.files, *record.diffs)):
            if name.is_absolute() or not name.parts or ".." in name.parts:
                raise ValueError(f"{name} is not in the tree")
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise Error(f"{path} is damaged: {error}") from None
    return record
