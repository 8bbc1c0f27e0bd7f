# SPDX-License-Identifier: GPL-2.0-only
"""Change many files in someone else's tree: all of them, or none."""

import os
import shutil
import signal
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from .steps import Error

INTERRUPTS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT}


class File(NamedTuple):
    content: bytes
    mode: int

    @classmethod
    def read(cls, path: Path) -> "File":
        return cls(path.read_bytes(), path.stat().st_mode & 0o7777)


def commit(tree: Path, changes: Mapping[str, File | None], prune: Iterable[str] = ()) -> None:
    """Write or remove each file in order, then remove the folders in `prune` that are empty.

    Each file changes in one step, so even a kill leaves it either old or new.
    """
    with _interrupts_held():
        with ExitStack() as undo:
            for name, file in changes.items():
                try:
                    _change(tree / name, file, undo)
                except OSError as error:
                    cause = f"cannot change {tree / name}: {error.strerror}"
                    raise Error(f"{cause}; the tree is as it was") from None
            if signal.sigpending() & INTERRUPTS:
                raise KeyboardInterrupt
            undo.pop_all()
        for name in changes:
            _sweep(tree / name)
        for name in prune:
            for folder, _, _ in os.walk(tree / name, topdown=False):
                with suppress(OSError):
                    os.rmdir(folder)


def _sweep(path: Path) -> None:
    for temporary in _temporaries(path):
        with suppress(OSError):
            temporary.unlink()


def _temporaries(path: Path) -> tuple[Path, Path]:
    return path.with_name(f".{path.name}.hilps-old"), path.with_name(f".{path.name}.hilps-new")


@contextmanager
def _interrupts_held() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, INTERRUPTS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _change(path: Path, file: File | None, undo: ExitStack) -> None:
    old, new = _temporaries(path)
    if file:
        _make_folder(path.parent, undo)
    _sweep(path)  # after a run that was killed
    undo.callback(_sweep, path)
    if existed := path.exists():
        _keep(path, old)
    if file:
        new.write_bytes(file.content)
        _copy_owner(path if existed else path.parent, new)
        new.chmod(file.mode)
        new.replace(path)
    elif existed:
        path.unlink()
    if existed:
        undo.callback(old.replace, path)
    elif file:
        undo.callback(path.unlink)


def _keep(path: Path, old: Path) -> None:
    """Keep the old file in a form that can be put back on a full disk."""
    try:
        os.link(path, old)
    except OSError:
        shutil.copy2(path, old)


def _make_folder(folder: Path, undo: ExitStack) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent, undo)
        folder.mkdir()
        undo.callback(folder.rmdir)
        _copy_owner(folder.parent, folder)


def _copy_owner(model: Path, path: Path) -> None:
    """Leave a user's tree to that user, even under sudo."""
    status = model.stat()
    with suppress(OSError):
        os.chown(path, status.st_uid, status.st_gid)
