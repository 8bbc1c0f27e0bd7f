# SPDX-License-Identifier: GPL-2.0-only
"""Boot a guest: for one command, for a test to drive, or for the user."""

import os
import re
import select
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import qemu
from .console import KERNEL_OPTIONS, Console
from .images import Images
from .settings import DEFAULT_TIMEOUT, Machine
from .steps import Error, tail

CRASH_REPORT_SECONDS = 2
SCRIPTED_SHELL = "exec sh /dev/console"


@dataclass(frozen=True)
class Result:
    """How a command ended."""

    status: int | None  # its exit status, if it got that far
    output: str  # its standard output and error
    log: str = field(repr=False)  # the kernel's messages at every level, from the first
    # "panic", "oops", "stopped", "halted", "timeout" or "exited" (QEMU, too soon)
    failure: str | None

    @property
    def ok(self) -> bool:
        return self.status == 0 and not self.failure


class Guest:
    """A running guest, to be used in a `with` block. By default it runs what send() sends."""

    def __init__(
        self,
        images: Images,
        machine: Machine,
        command: str = SCRIPTED_SHELL,
        console: Console | None = None,
    ) -> None:
        self.console = console or Console()
        self._matched = 0
        self._ended = False
        with ExitStack() as cleanup:
            self._folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="hilps-")))
            images.write(self._folder, command, machine.share)
            self._start(machine, cleanup)
            self._cleanup = cleanup.pop_all()

    def _start(self, machine: Machine, cleanup: ExitStack) -> None:
        ours, theirs = socket.socketpair()
        self._monitor = qemu.Monitor(ours)
        cleanup.callback(self._monitor.close)
        command = [
            *qemu.command(machine, self._folder, KERNEL_OPTIONS),
            *("-serial", "stdio", "-monitor", "none"),
            *("-chardev", f"socket,id=qmp,fd={theirs.fileno()}", "-mon", "qmp,mode=control"),
            *machine.qemu_args,
        ]
        with theirs, (self._folder / "errors").open("wb") as errors:
            self._qemu = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                pass_fds=[theirs.fileno()],
            )
        cleanup.enter_context(self._qemu)
        cleanup.callback(self._qemu.kill)

    def __enter__(self) -> "Guest":
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def send(self, line: str, timeout: float = DEFAULT_TIMEOUT) -> None:
        """Type a line once the guest has booted. The guest does not echo it."""
        self._await(lambda: self.console.ready, timeout, "the guest to boot")
        assert self._qemu.stdin
        self._qemu.stdin.write(line.encode() + b"\n")

    def expect(self, pattern: str, timeout: float = DEFAULT_TIMEOUT) -> re.Match[str]:
        """Wait for a regular expression on the console, after the previous match."""
        regex = re.compile(pattern, re.MULTILINE)

        def search() -> re.Match[str] | None:
            return regex.search(self._transcript(), self._matched)

        self._await(search, timeout, repr(pattern))
        match = search()
        assert match
        self._matched = match.end()
        return match

    def qmp(self, name: str, arguments: dict[str, Any] | None = None) -> Any:
        """Run a QMP command and return its result."""
        return self._monitor.execute(name, arguments or {})

    def hmp(self, line: str) -> str:
        """Run a command of QEMU's human monitor, such as "info registers -a"."""
        return str(self.qmp("human-monitor-command", {"command-line": line}))

    def wait(self, timeout: float = DEFAULT_TIMEOUT) -> Result:
        """Wait until the guest powers off or crashes."""
        console = self.console
        if self._read_until(lambda: console.crash, timeout):
            self._read_until(lambda: False, CRASH_REPORT_SECONDS)
        console.flush()
        failure = console.crash
        if not failure and not self._ended:
            failure = "timeout"
        elif not failure and console.status is None:
            failure = "exited"
        output = console.output.decode(errors="replace")
        return Result(console.status, output, "\n".join(console.log), failure)

    def _transcript(self) -> str:
        """Return the console's complete lines, so that no pattern matches half a number."""
        lines = self.console.raw[: self.console.raw.rfind(b"\n") + 1]
        return lines.decode(errors="replace").replace("\r", "")

    def _await(self, condition: Callable[[], object], timeout: float, what: str) -> None:
        if not self._read_until(condition, timeout):
            cause = "QEMU exited" if self._ended else "timed out"
            raise Error(f"{cause} while waiting for {what}:\n{tail(self._transcript())}")

    def _read_until(self, condition: Callable[[], object], timeout: float) -> bool:
        assert self._qemu.stdout
        deadline = time.monotonic() + timeout
        while not condition():
            left = deadline - time.monotonic()
            if self._ended or left <= 0 or not select.select([self._qemu.stdout], [], [], left)[0]:
                return False
            if data := os.read(self._qemu.stdout.fileno(), 1 << 16):
                self.console.feed(data)
            else:
                self._reap()
        return True

    def _reap(self) -> None:
        self._ended = True
        if self._qemu.wait():
            errors = (self._folder / "errors").read_text(errors="replace")
            raise Error(f"QEMU failed with status {self._qemu.returncode}:\n{tail(errors)}")


def run(images: Images, machine: Machine, command: str, timeout: float = DEFAULT_TIMEOUT) -> Result:
    """Run a shell command in a fresh guest."""
    with Guest(images, machine, command) as guest:
        return guest.wait(timeout)


def interact(images: Images, machine: Machine) -> int:
    """Give the terminal to a root shell in a fresh guest, and return QEMU's status."""
    with tempfile.TemporaryDirectory(prefix="hilps-") as folder:
        images.write(Path(folder), None, machine.share)
        command = qemu.command(machine, Path(folder), "quiet")
        return subprocess.call([*command, "-serial", "mon:stdio", *machine.qemu_args])
