# SPDX-License-Identifier: GPL-2.0-only
"""What runs below Linux with BOOT=levels: Trusted Firmware-A, its payload and the hypervisor."""

import shutil
import struct
from pathlib import Path

from . import host, quilt, upstream
from .device_key import preload
from .files import digest, fingerprint, remove, staged, write_atomically
from .kernel import COMPILER, check_path
from .paths import BUILD, INNER_DOMAIN, LEVELS, ROOT
from .steps import Stamp, capture, lock, step

HOME = BUILD / "levels"
SERIES = LEVELS / "tf-a/patches"
PROBE = LEVELS / "probe"
PACKAGES = {"libssl-dev": host.VENDOR_CONFIG_PACKAGES["libssl-dev"]}  # for fiptool

# QEMU's device tree takes the first MiB of RAM, and the device key the page below the kernel.
HYPERVISOR, HYPERVISOR_SIZE = 0x40100000, 0xC0000
GUEST = 0x40200000
FIP_OFFSET = 0x40000
BLOCK = 2 << 20
COUNTER_HZ = 62_500_000  # what TF-A tells the others; newer QEMUs have another default

TF_A_OPTIONS = (
    "PLAT=qemu",
    "SPD=tspd",
    "BUILD_STRING=hilps",
    "QEMU_USE_GIC_DRIVER=QEMU_GICV3",
    "ARM_LINUX_KERNEL_AS_BL33=1",
    f"PRELOADED_BL33_BASE={HYPERVISOR:#x}",
    f"QEMU_BL33_RESERVED_SIZE={HYPERVISOR_SIZE:#x}",
    f"HILPS_DIR={ROOT}",
)
HYPERVISOR_OPTIONS = (f"BASE={HYPERVISOR:#x}", f"SIZE={HYPERVISOR_SIZE:#x}", f"GUEST={GUEST:#x}")


def pristine() -> Path:
    """Return Trusted Firmware-A 2.8, downloading it if need be."""
    return upstream.take("arm-trusted-firmware", "TFA_SRC", LEVELS / "tf-a/take.sh", "bookworm")


def apply_series(tree: Path) -> None:
    """Fill an empty folder with the patched source."""
    shutil.copytree(pristine(), tree, dirs_exist_ok=True)
    shutil.copytree(SERIES, tree / "patches")
    quilt.push_all(tree)


def build(mode: str = "enforce", probe: bool = False, options: tuple[str, ...] = ()) -> Path:
    """Return a folder with flash.bin and hypervisor.bin. A probe adds its guest, driver.bin."""
    check_path(ROOT)
    host.need(host.BUILD_PACKAGES | PACKAGES)
    name = "-".join([mode, *["probe"] * probe, *[digest(*options)[:8]] * bool(options)])
    folder = HOME / name
    with lock(HOME):
        tree = _patched_tree()
        inputs = *map(fingerprint, (INNER_DOMAIN, LEVELS, tree.parent / "stamp")), *TF_A_OPTIONS
        stamp = Stamp(folder / "stamp", capture([COMPILER, "--version"]), *inputs)
        if not stamp.is_current():
            remove(folder)  # TF-A's makefiles do not notice other flags
            with stamp.renew():
                _build(tree, folder, mode, probe, options)
    return folder


def _patched_tree() -> Path:
    home = HOME / "tf-a"
    inputs = str(pristine()), repr(quilt.contents(SERIES))
    if not Stamp(home / "stamp", *inputs).is_current():
        with staged(home) as partial, Stamp(partial / "stamp", *inputs).renew():
            apply_series(partial / "src")
    return home / "src"


def _make(title: str, source: Path, *arguments: str) -> None:
    command = ["make", "-C", str(source), host.jobs(), f"CROSS_COMPILE={host.CROSS_COMPILE}"]
    step(title, [*command, *arguments], host.make_environment())


def _build(tree: Path, folder: Path, mode: str, probe: bool, options: tuple[str, ...]) -> None:
    def variables(port: str) -> list[str]:
        return [f"HILPS_MODE={mode}", *[f"EXTRA_MAKEFILE={PROBE}/{port}.mk"] * probe]

    arguments = *TF_A_OPTIONS, *variables("tf-a"), f"BUILD_BASE={folder}", *options, "all", "fip"
    _make(f"Building Trusted Firmware-A ({folder.name})", tree, *arguments)
    (output,) = folder.glob("qemu/*")
    flash = (output / "bl1.bin").read_bytes().ljust(FIP_OFFSET, b"\0")
    write_atomically(folder / "flash.bin", flash + (output / "fip.bin").read_bytes())

    title = f"Building the hypervisor ({folder.name})"
    _make(
        title, LEVELS / "hypervisor", f"O={folder}", *HYPERVISOR_OPTIONS, *variables("hypervisor")
    )


def load(firmware: Path, images: Path) -> tuple[list[str], str]:
    """Return the options with which QEMU stands in for a boot loader, and the kernel's own."""
    with lock(HOME):
        for name in "flash.bin", "hypervisor.bin":
            shutil.copy(firmware / name, images)
    kernel, initramfs = images / "Image", images / "initramfs"
    (size,) = struct.unpack_from("<Q", kernel.read_bytes(), 16)
    initrd = GUEST + (size + BLOCK - 1) // BLOCK * BLOCK
    options = [
        *("-bios", str(images / "flash.bin")),
        *preload(images / "hypervisor.bin", HYPERVISOR),
        *preload(kernel, GUEST),
        *preload(initramfs, initrd),
    ]
    # TF-A 2.8 leaves the instructions that copy memory undefined, on a core that has them.
    return options, f"initrd={initrd:#x},{initramfs.stat().st_size} arm64.nomops"
