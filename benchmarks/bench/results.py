# SPDX-License-Identifier: GPL-2.0-only
"""What a guest reports, and the model that turns it into an overhead."""

from dataclasses import dataclass, field

# The paper's round trip on a Cortex-A53 takes 210 cycles, of which 44 are its gate's instructions.
CHARGE = 210 - 44


@dataclass(frozen=True)
class Cost:
    """Of one operation."""

    instructions: float
    calls: float
    flushes: float  # TLB invalidations on all cores, beyond those of an unpatched kernel

    @property
    def charged(self) -> float:
        return self.instructions + CHARGE * self.calls

    def overhead(self, base: "Cost") -> float:
        """In per cent."""
        return 100 * (self.charged / base.instructions - 1)


@dataclass
class Results:
    """Of one kernel."""

    rows: dict[str, Cost] = field(default_factory=dict)
    calls: dict[str, int] = field(default_factory=dict)  # instructions in a single call
    waits: dict[str, tuple[int, int]] = field(default_factory=dict)  # and in how many operations
    delays: dict[str, int] = field(default_factory=dict)  # instructions with interrupts off

    def read(self, output: str) -> None:
        """Take in what hilps-bench has printed."""
        for line in output.splitlines():
            match line.split():
                case ["row", name, *numbers]:
                    self.rows[name] = Cost(*map(float, numbers))
                case ["call", name, instructions]:
                    self.calls[name] = int(instructions)
                case ["delay", name, instructions]:
                    self.delays[name] = int(instructions)
                case ["waits", name, waits, operations]:
                    self.waits[name] = int(waits), int(operations)
