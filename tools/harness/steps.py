# SPDX-License-Identifier: GPL-2.0-only
"""Long steps: run them with progress and a log, one at a time, and only when needed."""

import fcntl
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from .files import digest, write_atomically
from .paths import CACHE, LOGS

Command = Sequence[str | Path]

PROGRESS_SECONDS = 20
TAIL_LINES = 40
# A parallel build goes on printing these long after the error.
KBUILD_PROGRESS = re.compile(r"^  [A-Z]{2,}( \[M\])? +\S+\n", re.MULTILINE)


class Error(Exception):
    """A failure whose message tells the user all that they need."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def tail(text: str) -> str:
    return "\n".join(text.splitlines()[-TAIL_LINES:])


def capture(command: Command, cwd: Path | None = None) -> str:
    """Run a quick command and return its output."""
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise Error(f"{command[0]} failed:\n{tail(done.stdout + done.stderr)}")
    return done.stdout


def step(title: str, command: Command, env: Mapping[str, str] | None = None) -> str:
    """Run a long command with its output in a log file, and return that output."""
    say(f"==> {title}")
    LOGS.mkdir(parents=True, exist_ok=True)
    log = LOGS / (re.sub(r"[^a-z0-9.]+", "-", title.lower()).strip("-") + ".log")
    with log.open("wb") as file:
        process = subprocess.Popen(
            command,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
            start_new_session=True,
        )
    try:
        _wait_with_progress(process, log)
    finally:
        _end_group(process)
    output = log.read_text(errors="replace")
    if process.returncode:
        messages = KBUILD_PROGRESS.sub("", output)
        raise Error(f"{title} failed:\n{tail(messages)}\nThe whole log is {log}")
    return output


def _wait_with_progress(process: subprocess.Popen[bytes], log: Path) -> None:
    start = time.monotonic()
    while process.returncode is None:
        try:
            process.wait(PROGRESS_SECONDS)
        except subprocess.TimeoutExpired:
            latest = log.read_text(errors="replace").rstrip().rpartition("\n")[2]
            say(f"    {time.monotonic() - start:4.0f} s  {latest.strip()[:66]}")


def _end_group(process: subprocess.Popen[bytes]) -> None:
    """Stop an interrupted step's children too, before its lock is released."""
    if process.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()


@contextmanager
def lock(resource: str | Path) -> Iterator[None]:
    """Exclude this user's other harness processes, in any checkout, from a resource."""
    path = CACHE / "locks" / digest(str(resource))
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"==> Waiting for another process to finish with {resource}")
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


class Stamp:
    """A file that records the inputs with which a step last ran to its end."""

    def __init__(self, path: Path, *inputs: str | bytes) -> None:
        self.path = path
        self.inputs = digest(*inputs).encode()

    def is_current(self) -> bool:
        return self.path.exists() and self.path.read_bytes() == self.inputs

    @contextmanager
    def renew(self) -> Iterator[None]:
        self.path.unlink(missing_ok=True)
        yield
        self.record()

    def record(self) -> None:
        write_atomically(self.path, self.inputs)
