# SPDX-License-Identifier: GPL-2.0-only
"""The make variables, checked: what to build, and the machine to run it on."""

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from . import device_key, hooks
from .paths import PATCHES
from .steps import Error

DEFAULT_LINUX = "6.12"
DEFAULT_TIMEOUT = 300
MIN_MEM_MIB = 128
BOOT_METHODS = ("direct", "u-boot", "uefi", "levels")
# What TF-A's platform and the hypervisor know
LEVELS_CPUS = 4
LEVELS_MODELS = ("max", "cortex-a53", "cortex-a57", "cortex-a72")
LEVELS_MACHINE = {"secure": "on", "virtualization": "on", "highmem": "off", "gic-version": "3"}
# The slowest first, so that the guests finish together.
BENCH_GROUPS = (
    "memory",
    "lmbench",
    "watch",
    "workloads",
    "protect",
    "scc",
    "disk",
    "kernel",
    "boot",
    "levels",
    "contention",
)


def variable(name: str, default: str = "") -> str:
    """Return a make variable, as the Makefile hands it over."""
    return os.environ.get(f"HARNESS_{name}") or default


def path_variable(name: str) -> Path | None:
    value = variable(name)
    return Path(os.path.expanduser(value)).resolve() if value else None


def flag_variable(name: str, default: str) -> bool:
    value = variable(name, default)
    require(value in ("y", "n"), name, value, "must be y or n")
    return value == "y"


def number_variable(name: str, default: int) -> int:
    value = variable(name, str(default))
    require(re.fullmatch("[1-9][0-9]{0,8}", value), name, value, "must be a positive integer")
    return int(value)


def bench_groups() -> list[str]:
    chosen = variable("ROWS").replace(",", " ").split() or BENCH_GROUPS
    known = f"choose from {', '.join(BENCH_GROUPS)}"
    require(set(chosen) <= set(BENCH_GROUPS), "ROWS", variable("ROWS"), known)
    return [group for group in BENCH_GROUPS if group in chosen]


def require(condition: object, name: str, value: object, complaint: str) -> None:
    if not condition:
        raise Error(f"{name}={value}: {complaint}")


@dataclass(frozen=True)
class Settings:
    """What to build. Each field is the make variable of the same name."""

    linux: str = DEFAULT_LINUX
    kernel_src: Path | None = None
    va: int = 39
    hilps: bool = True
    fragment: Path | None = None
    compiler: str = "gcc"
    config: Path | None = None
    images: Path | None = None

    def __post_init__(self) -> None:
        known = sorted({DEFAULT_LINUX, *hooks.versions(PATCHES)})
        require(self.linux in known, "LINUX", self.linux, f"supported: {', '.join(known)}")
        require(self.va in (39, 48), "VA", self.va, "must be 39 or 48")
        require(
            self.compiler in ("gcc", "clang"), "COMPILER", self.compiler, "must be gcc or clang"
        )
        if self.kernel_src:
            require(self.kernel_src.exists(), "KERNEL_SRC", self.kernel_src, "does not exist")
        if self.fragment:
            require(self.fragment.is_file(), "FRAGMENT", self.fragment, "is not a file")
        if self.config:
            require(self.config.is_file(), "CONFIG", self.config, "is not a file")
        if self.images:
            require(self.images.is_dir(), "IMAGES", self.images, "is not a directory")

    @classmethod
    def from_make(cls) -> "Settings":
        if variable("CONFIG"):
            require(not variable("VA"), "VA", variable("VA"), "CONFIG sets the address bits")
        return cls(
            linux=variable("LINUX", cls.linux),
            kernel_src=path_variable("KERNEL_SRC"),
            va=number_variable("VA", cls.va),
            hilps=flag_variable("HILPS", "y"),
            fragment=path_variable("FRAGMENT"),
            compiler=variable("COMPILER", cls.compiler),
            config=path_variable("CONFIG"),
            images=path_variable("IMAGES"),
        )


@dataclass(frozen=True)
class Machine:
    """How to run it. Each field is the make variable of the same name."""

    cpu: str = "max"
    smp: int = 4
    mem: str = "512M"
    machine: str = ""
    append: str = ""
    qemu_args: tuple[str, ...] = ()
    share: Path | None = None
    boot: str = "direct"
    qemu: str = "qemu-system-aarch64"
    key: Path | None = device_key.DEFAULT
    firmware: Path | None = None  # for BOOT=levels, in place of the usual build; no make variable

    def __post_init__(self) -> None:
        require(self.boot in BOOT_METHODS, "BOOT", self.boot, f"must be {', '.join(BOOT_METHODS)}")
        size = re.fullmatch("([0-9]+)([MG]?)", self.mem, re.IGNORECASE)
        if not size:
            raise Error(f"MEM={self.mem}: must be a size such as 512M or 8G")
        mib = int(size[1]) * (1024 if size[2].upper() == "G" else 1)
        require(mib >= MIN_MEM_MIB, "MEM", self.mem, f"must be at least {MIN_MEM_MIB}M")
        if self.boot == "levels":
            self._check_levels()
        if self.share:
            require(self.share.is_dir(), "SHARE", self.share, "is not a directory")
        if self.key and self.key != device_key.DEFAULT:
            device_key.read(self.key)

    def _check_levels(self) -> None:
        """The firmware would hang with no word."""
        require(self.smp <= LEVELS_CPUS, "SMP", self.smp, f"BOOT=levels has {LEVELS_CPUS} CPUs")
        known = self.cpu.partition(",")[0] in LEVELS_MODELS
        require(known, "CPU", self.cpu, f"BOOT=levels knows {', '.join(LEVELS_MODELS)}")
        for name, _, value in (option.partition("=") for option in self.machine.split(",")):
            needed = LEVELS_MACHINE.get(name, value)
            require(value == needed, "MACHINE", self.machine, f"BOOT=levels needs {name}={needed}")

    @classmethod
    def from_make(cls) -> "Machine":
        try:
            qemu_args = tuple(shlex.split(variable("QEMU_ARGS")))
        except ValueError as error:
            raise Error(f"QEMU_ARGS={variable('QEMU_ARGS')}: {error}") from None
        return cls(
            cpu=variable("CPU", cls.cpu),
            smp=number_variable("SMP", cls.smp),
            mem=variable("MEM", cls.mem),
            machine=variable("MACHINE"),
            append=variable("APPEND"),
            qemu_args=qemu_args,
            share=path_variable("SHARE"),
            boot=variable("BOOT", cls.boot),
            qemu=os.path.expanduser(variable("QEMU", cls.qemu)),
            key=None if variable("KEY") == "none" else path_variable("KEY") or _default_key(),
        )


def _default_key() -> Path:
    """A Buildroot image comes with the key that its sealed modules are for."""
    images = path_variable("IMAGES")
    own = images / "device.key" if images else None
    return own if own and own.is_file() else device_key.DEFAULT
