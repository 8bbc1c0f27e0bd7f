# SPDX-License-Identifier: GPL-2.0-only
"""Drive hilps_gate.ko, and bring the guest back when a jump has been the end of it."""

import re
import time
from bisect import bisect_left
from contextlib import suppress
from functools import cached_property

from gate_model import MASK, PSR_DAIF, PSR_I, SYNC_SLOT, Gate, Jump, Outcome

from harness import Error

MODULE = "/usr/lib/kselftests/hilps/hilps_gate.ko"
FILES = "/sys/kernel/debug/hilps_gate"
MACHINE = {"smp": 1, "mem": "128M"}
# Time passes by the instruction, so that the timer can interrupt a chosen one.
COUNTED_TIME = ("-icount", "shift=7")
PATIENCE = 60

ENDING = r"hilps_gate: back at=(\w+) (.*)|hilps: stopped rule=gate (.*)"
SYNC_CAUSES = {0x00: "sync", 0x21: "fault", 0x22: "fault", 0x33: "step"}  # by ESR_EL1.EC


def numbers(text):
    return {name: int(value, 16) for name, value in re.findall(r"(\w+)=(\w+)", text)}


class GateGuest:
    """A guest with the module loaded."""

    def __init__(self, guest):
        self.guest = guest
        guest.send(f"insmod {MODULE} && cat {FILES}/state")
        text, state = guest.expect(r"^(.*)\nstate (.*)", PATIENCE).groups()
        start, size, vbar, tcr, mmfr0 = numbers(state).values()
        words = {start + int(at, 16): int(w, 16) for at, w in re.findall(r"(\w+):(\w+) ", text)}
        self.gate = Gate(start, size, vbar, tcr, mmfr0, words)

    def command(self, name, *arguments):
        line = " ".join([name, *(f"{argument & MASK:x}" for argument in arguments)])
        self.guest.send(f"echo {line} >{FILES}/command")

    def nop(self, pc):
        """Try to replace an instruction with a NOP. Return 0 or a negative errno."""
        self.command("nop", pc)
        return int(self.guest.expect(r"hilps_gate: nop error=(\S+)", PATIENCE)[1])

    def sweep(self, address, fields):
        """Vary these bits of the TCR. Return the count, and PAR_EL1 wherever it met no hole."""
        self.command("sweep", address, fields)
        reached = {}
        while True:
            match = self.guest.expect(r"hilps_gate: (?:reached (.*)|swept shapes=(\d+))", PATIENCE)
            if match[2]:
                return int(match[2]), reached
            tcr, par = numbers(match[1]).values()
            reached[tcr] = par

    def frame(self, address):
        """Ask QEMU, rather than the guest, what an address maps to."""
        answer = self.guest.hmp(f"gva2gpa {address:#x}").strip()
        return None if answer == "Unmapped" else int(answer.removeprefix("gpa: "), 16)


class Jumper(GateGuest):
    """A guest, booted with COUNTED_TIME, that outlives any jump by means of a snapshot."""

    def __init__(self, guest, scratch):
        super().__init__(guest)
        self._add_disk(scratch)
        self._snapshot("savevm")

    def _add_disk(self, path):
        """Snapshots need a qcow2 image, which QEMU can make without qemu-img."""
        qmp, image = self.guest.qmp, {"driver": "qcow2", "file": "file"}
        path.touch()
        qmp("blockdev-add", {"driver": "file", "node-name": "file", "filename": str(path)})
        qmp("blockdev-create", {"job-id": "format", "options": {**image, "size": 0}})
        while qmp("query-jobs")[0]["status"] != "concluded":
            time.sleep(0.01)
        qmp("job-dismiss", {"id": "format"})
        qmp("blockdev-add", {**image, "node-name": "snapshots", "cache": {"no-flush": True}})

    def _snapshot(self, verb):
        complaint = self.guest.hmp(f"{verb} ready")
        assert not complaint

    def jump(self, jump):
        delay = {None: -1, 0: 0}.get(jump.irq_after)
        if delay is None:
            delay = self._delay_for(jump.irq_after)
        self.command("enter", jump.pc, jump.value, jump.pstate, delay)
        outcome = self._watch()
        if not outcome.linux_runs:
            self._snapshot("loadvm")
        return outcome

    def _watch(self):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            with suppress(Error):
                return self._ending(*self.guest.expect(ENDING, 0.05).groups())
            if self._is_faulting():
                return Outcome("faulting")
        log = "\n".join(self.guest.console.log[-30:])
        raise AssertionError(f"no known ending:\n{log}\n{self.guest.hmp('info registers')}")

    def _ending(self, landing, back, stopped):
        if stopped:
            return Outcome("stopped", numbers(stopped)["tcr"])
        seen = numbers(back)
        end = SYNC_CAUSES[seen["esr"] >> 26] if landing == "sync" else landing
        return Outcome(end, seen["tcr"])

    def _is_faulting(self):
        """A core that cannot fetch the vector for a failed fetch can do nothing else."""
        vector = self.gate.vector(SYNC_SLOT)[0]
        return f"PC={vector:016x}" in self.guest.hmp("info registers") and not self.frame(vector)

    def _delay_for(self, instructions):
        first, each = self._timing
        return first + each * (instructions - 1) + each // 2

    @cached_property
    def _timing(self):
        """Timer ticks until a jump has run one instruction, and for each further one."""
        write = self.gate.find("write_tcr", self.gate.code())[-1]
        harmless = Jump(write, self.gate.outer, PSR_DAIF & ~PSR_I)

        def progress(delay):
            self.command("enter", harmless.pc, harmless.value, harmless.pstate, delay)
            landing, back, _ = self.guest.expect(ENDING, PATIENCE).groups()
            return (numbers(back)["elr"] - write) // 4 if landing == "irq" else MASK

        one, two = (bisect_left(range(1 << 14), count, key=progress) for count in (1, 2))
        assert one < two
        return one, two - one
