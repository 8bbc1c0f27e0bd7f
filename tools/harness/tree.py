# SPDX-License-Identifier: GPL-2.0-only
"""A private kernel tree that follows a series, and in which quilt can be used.

The tree has its own copy of the patches. Two stamps record the series and the tree as they
were when they last agreed, which tells who has changed since.
"""

import json
import shutil
import zlib
from pathlib import Path

from . import quilt, source
from .files import fingerprint, read_or_empty, remove, staged, walk, write_atomically
from .steps import Error, Stamp, say


class Tree:
    """The source in home/src, with its records and object folders beside it."""

    def __init__(self, home: Path, series: Path | None = None) -> None:
        self.home = home
        self.series = series
        self.src = home / "src"
        self._pending = home / "pending"

    def unpack(self, origin: Path, linux: str) -> None:
        """Start again from pristine source, unless the tree came from this very one."""
        identity = fingerprint(origin)
        if Stamp(self.home / "origin.stamp", identity).is_current():
            return
        self.refuse_to_lose_edits()
        with staged(self.home) as home, Stamp(home / "origin.stamp", identity).renew():
            source.unpack(origin, home / "src")
            source.check_version(home / "src", origin, linux)
            if self.series:
                write_atomically(home / "pristine.json", _checksums(home / "src"))

    def follow_series(self, discard_edits: bool = False) -> None:
        """Bring the tree up to date with the series, unless it has edits of its own."""
        if not self.series:
            return
        self._install_pending()
        if self.is_edited() and not discard_edits:
            self._refuse_conflict()
            say(f"==> {self.src} has edits; 'make refresh' saves them")
        elif discard_edits or not _series_stamp(self.home, self.series).is_current():
            say("==> Applying the series")
            with staged(self._pending) as pending:
                self.rehearse(self.series, pending)
            self._install_pending()

    def write_back(self, overwrite: bool = False) -> list[str]:
        """Refresh the patches, copy them to the series, and return the changed names."""
        assert self.series
        if not overwrite:
            self._refuse_conflict()
        self._refuse_strays()
        quilt.refresh_all(self.src)
        old, new = quilt.contents(self.series), quilt.contents(self.src / "patches")
        for name, content in new.items():
            write_atomically(self.series / name, content)
        for name in old.keys() - new.keys():
            (self.series / name).unlink(missing_ok=True)
        self._record_agreement()
        return sorted(name for name in old | new if old.get(name) != new.get(name))

    def rehearse(self, series: Path, scratch: Path) -> None:
        """Apply a series to pristine copies of just the files concerned."""
        originals = self._originals()
        for name in quilt.targets(series) | set(originals):
            original = originals.get(name, self.src / name)
            if read_or_empty(original):
                write_atomically(scratch / name, original.read_bytes())
        shutil.copytree(series, scratch / "patches")
        quilt.push_all(scratch)

    def is_edited(self) -> bool:
        stamp = self._tree_stamp()
        return stamp.path.exists() and not stamp.is_current() and not self._pending.exists()

    def refuse_to_lose_edits(self) -> None:
        if self.is_edited():
            raise Error(
                f"{self.src} has edits that would be lost; "
                "save them with 'make refresh' or drop them with 'make edit FORCE=y'"
            )
        self._refuse_strays()

    def _refuse_conflict(self) -> None:
        assert self.series
        if self.is_edited() and not _series_stamp(self.home, self.series).is_current():
            raise Error(
                f"both {self.src} and {self.series} have changed. Keep the tree with "
                "'make refresh FORCE=y', or the series with 'make edit FORCE=y'"
            )

    def _refuse_strays(self) -> None:
        """Stop at kernel files that were changed behind quilt's back."""
        record = self.home / "pristine.json"
        if not record.exists():
            return
        unpacked, originals = record.stat().st_mtime_ns, self._originals()
        for name, checksum in json.loads(record.read_bytes()).items():
            file = self.src / name
            if name in originals or (file.exists() and file.stat().st_mtime_ns < unpacked):
                continue
            if zlib.crc32(read_or_empty(file)) != checksum:
                raise Error(
                    f"{file} has changed but is in no patch; "
                    "undo the change, run 'quilt add' on the file, and make it again"
                )

    def _originals(self) -> dict[str, Path]:
        """Map each patched file to quilt's backup from before the first patch to it."""
        backups = [self.src / ".pc" / patch for patch in reversed(quilt.applied(self.src))]
        return {
            name: folder / name
            for folder in backups
            for name in walk(folder)
            if name != ".timestamp"
        }

    def _install_pending(self) -> None:
        """Take over a rehearsal's result. If interrupted, this can simply run again."""
        if not self._pending.exists():
            return
        for name in self._originals():
            if not (self._pending / name).exists():
                (self.src / name).unlink(missing_ok=True)
        for folder in (".pc", "patches"):
            remove(self.src / folder)
        for name in walk(self._pending):
            write_atomically(self.src / name, (self._pending / name).read_bytes())
        self._record_agreement()
        remove(self._pending)

    def _tree_stamp(self) -> Stamp:
        patches = repr((quilt.contents(self.src / "patches"), quilt.applied(self.src)))
        files = (read_or_empty(self.src / name) for name in sorted(self._originals()))
        return Stamp(self.home / "tree.stamp", patches, *files)

    def _record_agreement(self) -> None:
        _series_stamp(self.home, self.src / "patches").record()
        self._tree_stamp().record()


def _series_stamp(home: Path, series: Path) -> Stamp:
    return Stamp(home / "series.stamp", repr(quilt.contents(series)))


def _checksums(src: Path) -> bytes:
    files = (name for name in walk(src) if not (src / name).is_symlink())
    return json.dumps({name: zlib.crc32((src / name).read_bytes()) for name in files}).encode()
