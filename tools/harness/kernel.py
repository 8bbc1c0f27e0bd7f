# SPDX-License-Identifier: GPL-2.0-only
"""Configure and build one kernel, and modules for it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from . import host, kconfig, links, source
from .files import digest, fingerprint, staged, write_atomically
from .paths import BUILD, CACHE, HARNESS, PATCHES, ROOT
from .settings import Settings
from .steps import Error, Stamp, capture, lock, say, step
from .tree import Tree

# With no path or date left in a compilation, ccache hits across checkouts.
ENVIRONMENT = {
    "ARCH": "arm64",
    "CROSS_COMPILE": host.CROSS_COMPILE,
    "CCACHE_DIR": str(CACHE / "ccache"),
    "CCACHE_BASEDIR": str(BUILD),
    "CCACHE_NODEPEND": "1",  # that mode overlooks .incbin, and so a new blob or vDSO
    "CCACHE_NOHASHDIR": "1",
    "CCACHE_SLOPPINESS": "include_file_ctime,include_file_mtime,locale",
    "KBUILD_BUILD_TIMESTAMP": "Thu Jan  1 00:00:00 UTC 1970",
    "KBUILD_BUILD_USER": "hilps",
    "KBUILD_BUILD_HOST": "hilps",
    "KBUILD_BUILD_VERSION": "1",
}
COMPILER = f"{host.CROSS_COMPILE}gcc"


def check_path(path: Path) -> None:
    if bad := re.search(r"[^\w/.+@~-]", str(path)):
        raise Error(f"Kbuild cannot work in a path that contains {bad[0]!r}: {path}")


def _suffix(path: Path | None) -> str:
    return f"-{digest(str(path))[:8]}" if path else ""


def _variant(settings: Settings) -> str:
    """Name the folder of one configuration."""
    va = "" if settings.va == Settings.va else f"-va{settings.va}"
    compiler = "" if settings.compiler == Settings.compiler else f"-{settings.compiler}"
    return f"objects{va}{compiler}{_suffix(settings.config)}{_suffix(settings.fragment)}"


def _configs(linux: str) -> list[Path]:
    """The newest kernel's options, then what changes with each step back to this one."""
    steps = {
        source.numbers(file.stem.removeprefix("kernel-")): file
        for file in HARNESS.glob("kernel-*.config")
    }
    taken = sorted((v for v in steps if v >= source.numbers(linux)), reverse=True)
    return [HARNESS / "kernel.config", *(steps[version] for version in taken)]


def requested(settings: Settings) -> kconfig.Options:
    """Return the options that must hold, on top of tinyconfig or the user's CONFIG."""
    options = {"CONFIG_HILPS": "y"} if settings.hilps else {}
    if not settings.config:
        options |= {"CONFIG_ARM64_VA_BITS_39": "n", f"CONFIG_ARM64_VA_BITS_{settings.va}": "y"}
        for file in _configs(settings.linux):
            options |= kconfig.read(file)
    return options | (kconfig.read(settings.fragment) if settings.fragment else {})


class Kernel:
    """One configuration of one tree. Use it inside `with kernel.locked()`."""

    def __init__(self, settings: Settings) -> None:
        check_path(ROOT)
        self.settings = settings
        self.options = requested(settings)
        self.vendor_options = kconfig.read(settings.config) if settings.config else {}
        self.compiler = host.CLANG if settings.compiler == "clang" else COMPILER
        base = BUILD / f"linux-{settings.linux}{_suffix(settings.kernel_src)}"
        if settings.hilps:
            self.tree = Tree(base / "patched", PATCHES / settings.linux)
        else:
            self.tree = Tree(base / "stock")
        self.objects = self.tree.home / _variant(settings)
        self.image = self.objects / "arch/arm64/boot/Image"
        self.stamp = self.objects / "kernel.stamp"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Take the tree for ourselves, unpacking it if need be."""
        if self.tree.series and not (self.tree.series / "series").exists():
            raise Error(f"{self.tree.series}/series does not exist")
        host.need(host.BUILD_PACKAGES)
        if self.compiler == host.CLANG:
            host.need(host.CLANG_PACKAGES)
        if self.settings.config:
            host.need(host.VENDOR_CONFIG_PACKAGES)
        origin = source.locate(self.settings)
        with lock(self.tree.home):
            self.tree.unpack(origin, self.settings.linux)
            yield

    def update_tree(self, discard_edits: bool = False) -> None:
        self.tree.follow_series(discard_edits)
        if self.settings.hilps:
            files = links.project_files() | links.library_files()
            links.update(self.tree.src, files, self.tree.home / "links")

    def build(self) -> None:
        self.update_tree()
        options = kconfig.render(self.vendor_options), kconfig.render(self.options)
        compiler = capture([self.compiler, "--version"])
        stamp = Stamp(self.stamp, *options, compiler, fingerprint(self.tree.src))
        if stamp.is_current():
            return
        self._seed()
        with stamp.renew():
            self._configure()
            with lock("the kernel compiler"):
                self._compile()

    def _seed(self) -> None:
        """Start a FRAGMENT from the build without it: Kbuild knows what each option affects."""
        plain = self.tree.home / _variant(replace(self.settings, fragment=None))
        if plain.exists() and not self.objects.exists():
            with staged(self.objects) as partial:
                capture(["cp", "-aT", plain, partial])

    def _compile(self) -> None:
        if not self.settings.config:
            self.make("Building the kernel", "Image", "modules")
            return
        # A vendor's modules take hours, and the guest would not have them.
        self.make("Building the kernel", "Image", "modules_prepare")
        symbols = (self.objects / "vmlinux.symvers").read_bytes()
        write_atomically(self.objects / "Module.symvers", symbols)

    def build_module(self, folder: Path) -> None:
        self.make(f"Building the module in {folder.name}", f"M={folder}", "modules")

    def command(self, *arguments: str) -> list[str]:
        """Return the command for a Kbuild target; it needs environment()."""
        folders = ["-C", str(self.tree.src), f"O={self.objects}"]
        llvm = [f"LLVM={host.LLVM_SUFFIX}"] if self.compiler == host.CLANG else []
        return ["make", *folders, host.jobs(), *llvm, f"CC=ccache {self.compiler}", *arguments]

    def make(self, title: str, *arguments: str) -> None:
        """Run Kbuild, and pass on the compiler's warnings."""
        output = step(f"{title} ({self.tree.home.name})", self.command(*arguments), environment())
        for line in re.findall(r"^.*\bwarning: .*", output, re.MULTILINE | re.IGNORECASE):
            say(line)

    def _configure(self) -> None:
        """Resolve the options anew each time, since a patch may have changed Kconfig."""
        config = self.objects / ".config"
        start = self.vendor_options or self._tinyconfig()
        self.objects.mkdir(exist_ok=True)
        config.write_text(kconfig.render(kconfig.merge(start, self.options)))
        self.make("Configuring the kernel", "olddefconfig")
        kconfig.verify(self.options, config)

    def _tinyconfig(self) -> kconfig.Options:
        tiny = self.objects / "tiny.config"
        if not tiny.exists():
            self.make("Making tinyconfig", "tinyconfig")
            write_atomically(tiny, (self.objects / ".config").read_bytes())
        return kconfig.read(tiny)


def environment() -> dict[str, str]:
    return host.make_environment() | ENVIRONMENT
