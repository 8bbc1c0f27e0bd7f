# SPDX-License-Identifier: GPL-2.0-only
"""Split the one serial console into the kernel's log and the command's output.

The kernel writes each line in one piece, with a level, a time and CR LF, but it may do so in
the middle of a line of output. The guest's init turns CR LF off for everything else.
"""

import re
from collections.abc import Callable

KERNEL_OPTIONS = "loglevel=8 printk.time=1 console_msg_format=syslog"
QUIET_LEVEL = 4

_KERNEL = re.compile(rb"<(\d+)>(\[ *\d+\.\d{6}\] .*)\r\n\Z", re.DOTALL)
_MARKER = re.compile(rb"<harness>(ready|exit (\d+))\r\n\Z")
_STOPPED = re.compile(rb"(^|\r)hilps: stopped|hilps: stopped.*\r\n")
_HALTED = re.compile(rb"hypervisor: halted .*\r\n")
_FATAL = {"panic": "Kernel panic - ", "oops": "Internal error: ", "stopped": "hilps: stopped"}

Sink = Callable[[bytes], None]


def _discard(_: bytes) -> None:
    pass


class Console:
    """What a guest has said so far."""

    def __init__(self, on_output: Sink | None = None, on_alert: Sink | None = None) -> None:
        self.raw = bytearray()
        self.output = bytearray()
        self.log: list[str] = []
        self.ready = False
        self.status: int | None = None
        self.crash: str | None = None
        self._line = b""
        self._on_output = on_output or _discard
        self._on_alert = on_alert or _discard

    def feed(self, data: bytes) -> None:
        self.raw += data
        *lines, rest = data.split(b"\n")
        for line in lines:
            self._line = self._take(self._line + line + b"\n")
        self._line += rest

    def flush(self) -> None:
        self._take_text(self._line)
        self._line = b""

    def _take(self, line: bytes) -> bytes:
        """Sort one line, and return the output that it cut short, if any."""
        if match := _KERNEL.search(line):
            self._take_message(int(match[1]) % 8, match[2])
            return line[: match.start()]
        if match := _MARKER.search(line):
            self._take_text(line[: match.start()])
            self.ready = True
            self.status = int(match[2]) if match[2] else None
        else:
            self._take_text(line)
        return b""

    def _take_message(self, level: int, message: bytes) -> None:
        self.log.append(message.decode(errors="replace"))
        text = self.log[-1].partition("] ")[2]
        for crash, start in _FATAL.items():
            if text.startswith(start):
                self.crash = self.crash or crash
        if level < QUIET_LEVEL and text != "reboot: Power down":
            self._on_alert(message + b"\n")

    def _take_text(self, text: bytes) -> None:
        """Take a line that did not come through printk, such as the inner domain's own."""
        stopped = _STOPPED.search(text)
        if stopped:
            self.crash = self.crash or "stopped"
        elif stopped := _HALTED.search(text):
            self.crash = self.crash or "halted"
        if self.ready and self.status is None and not stopped:
            self.output += text
            self._on_output(text)
        elif text.strip():
            self.log.append(text.decode(errors="replace").strip())
