# SPDX-License-Identifier: GPL-2.0-only
"""Act as a faulty outer domain at EL3, secure EL1 or EL2, through levels/probe."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from . import levels
from .guest import Guest
from .images import Images
from .settings import Machine

ANSWER_SECONDS = 60
ARGUMENTS = 4
# The driver's targets. Besides the levels, it can itself use memory, or move to another core.
TARGETS = {"guest": 0, "sel1": 1, "el2": 2, "el3": 3}
OTHER_CPU = 4
LEVELS = ("el3", "sel1", "el2")


class Act(IntEnum):
    DESCRIBE = 0
    PEEK = 1
    POKE = 2
    CALL = 3
    JUMP = 4
    TIME = 5


class Registers(NamedTuple):
    tcr: int
    ttbr0: int
    sctlr: int
    mair: int
    vbar: int
    control: int  # SCR or HCR
    mdcr: int
    lower: int  # SCTLR_EL1 or VTTBR


@dataclass(frozen=True)
class Answer:
    words: list[int]

    @property
    def value(self) -> int:
        return self.words[0]

    @property
    def status(self) -> int:
        """A call's status, or the ESR of any other act's fault."""
        return self.words[1]

    @property
    def registers(self) -> Registers:
        return Registers(*self.words[-len(Registers._fields) :])


class Driver:
    """A machine whose guest passes requests on."""

    def __init__(self, guest: Guest, firmware: Path) -> None:
        self.guest = guest
        self.firmware = firmware
        self.answer()

    def send(self, target: int, act: int, *arguments: int) -> None:
        words = target, act, *arguments, *[0] * (ARGUMENTS - len(arguments))
        self.guest.send(" ".join(f"{word:x}" for word in words))

    def answer(self) -> Answer:
        line = self.guest.expect(r"^=((?: [0-9a-f]+)+)$", ANSWER_SECONDS)[1]
        return Answer([int(word, 16) for word in line.split()])

    def ask(self, level: str, act: Act, *arguments: int) -> Answer:
        self.send(TARGETS[level], act, *arguments)
        return self.answer()

    def move_to(self, cpu: int) -> int:
        """Start another core and turn this one off. Return the number of the one that answers."""
        self.send(OTHER_CPU, cpu)
        return self.answer().value


@contextmanager
def start(machine: Machine, mode: str = "enforce") -> Iterator[Driver]:
    firmware = levels.build(mode, probe=True)
    images = Images((firmware / "driver.bin").read_bytes(), b"", firmware)
    with Guest(images, replace(machine, boot="levels", firmware=firmware, key=None)) as guest:
        yield Driver(guest, firmware)
