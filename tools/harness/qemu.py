# SPDX-License-Identifier: GPL-2.0-only
"""QEMU's command line, and its machine protocol."""

import json
import shutil
import socket
import subprocess
from pathlib import Path
from typing import Any

from . import device_key, host, levels
from .settings import LEVELS_MACHINE, Machine, require
from .steps import Error

QMP_SECONDS = 60
# Debian's package and its firmware, for each BOOT. Both take the kernel from QEMU's fw_cfg.
FIRMWARE = {
    "u-boot": ("u-boot-qemu", "/usr/lib/u-boot/qemu_arm64/u-boot.bin"),
    "uefi": ("qemu-efi-aarch64", "/usr/share/qemu-efi-aarch64/QEMU_EFI.fd"),
}
MACHINE_OPTIONS = {
    "uefi": "acpi=off",  # or it hides the device tree
    "levels": ",".join(map("=".join, LEVELS_MACHINE.items())),
}


def _firmware_options(machine: Machine) -> list[str]:
    if machine.boot not in FIRMWARE:
        return []
    package, file = FIRMWARE[machine.boot]
    host.need({package: file})
    return ["-bios", file]


def _machine_options(machine: Machine) -> list[str]:
    model, *features = machine.cpu.split(",")
    if model == "max" and "pauth" not in machine.cpu:
        features.append("pauth-impdef=on")  # the architected cipher is slow to emulate
    if machine.boot == "levels":
        features.append(f"cntfrq={levels.COUNTER_HZ}")
    needed = MACHINE_OPTIONS.get(machine.boot)
    return [
        machine.qemu,
        *("-M", ",".join(filter(None, ["virt,gic-version=3", needed, machine.machine]))),
        *_firmware_options(machine),
        *("-cpu", ",".join([model, *features])),
        *("-smp", str(machine.smp), "-m", machine.mem),
        *("-nic", "none", "-display", "none", "-no-reboot"),
    ]


def command(machine: Machine, folder: Path, logging: str) -> list[str]:
    """Return the command that boots the images in a folder; the caller adds a console."""
    images = ["-kernel", f"{folder}/Image", "-initrd", f"{folder}/initramfs"]
    cmdline = f"console=ttyAMA0 earlycon panic=-1 {logging}"
    if machine.boot == "levels":
        loaders, options = levels.load(machine.firmware or levels.build(), folder)
        images += loaders
        cmdline += f" {options}"
    if machine.key:
        images += device_key.hand_over(machine.key, folder)
        cmdline += f" hilps.key={device_key.ADDRESS:#x}"
    cmdline = f"{cmdline} {machine.append}".strip()
    return [*_machine_options(machine), *images, "-append", cmdline]


def check(machine: Machine) -> None:
    """Let QEMU judge the machine now, rather than after a long build."""
    require(shutil.which(machine.qemu), "QEMU", machine.qemu, "is not a program")
    probe = [*_machine_options(machine), "-S", "-serial", "none", "-monitor", "stdio"]
    done = subprocess.run(probe, input="quit\n", capture_output=True, text=True)
    if done.returncode:
        values = f"CPU={machine.cpu} SMP={machine.smp} MEM={machine.mem} MACHINE={machine.machine}"
        raise Error(f"QEMU refuses {values}\n{done.stderr.strip()}")


class Monitor:
    """A QMP session on a connected socket."""

    def __init__(self, connection: socket.socket) -> None:
        connection.settimeout(QMP_SECONDS)
        self._connection = connection
        self._replies = connection.makefile("rb")
        self._greeted = False

    def execute(self, name: str, arguments: dict[str, Any]) -> Any:
        if not self._greeted:
            self._greeted = True
            self.execute("qmp_capabilities", {})
        self._connection.sendall(json.dumps({"execute": name, "arguments": arguments}).encode())
        for reply in map(json.loads, self._replies):
            if "error" in reply:
                raise Error(f"QMP {name}: {reply['error']['desc']}")
            if "return" in reply:
                return reply["return"]
        raise Error(f"QMP {name}: QEMU has exited")

    def close(self) -> None:
        self._replies.close()
        self._connection.close()
