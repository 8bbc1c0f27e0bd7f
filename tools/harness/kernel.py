# SPDX-License-Identifier: GPL-2.0-only
"""Configure and build one kernel, and modules for it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import host, kconfig, links, source
from .files import digest, fingerprint, write_atomically
from .paths import BUILD, CACHE, PATCHES, ROOT
from .settings import Settings
from .steps import Error, Stamp, capture, lock, say, step
from .tree import Tree

# With no path or date left in a compilation, ccache hits across checkouts.
ENVIRONMENT = {
    "ARCH": "arm64",
    "CROSS_COMPILE": host.CROSS_COMPILE,
    "CCACHE_DIR": str(CACHE / "ccache"),
    "CCACHE_BASEDIR": str(BUILD),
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


class Kernel:
    """One configuration of one tree. Use it inside `with kernel.locked()`."""

    def __init__(self, settings: Settings) -> None:
        check_path(ROOT)
        self.settings = settings
        self.options = kconfig.requested(settings)
        base = BUILD / f"linux-{settings.linux}{_suffix(settings.kernel_src)}"
        if settings.hilps:
            self.tree = Tree(base / "patched", PATCHES / settings.linux)
        else:
            self.tree = Tree(base / "stock")
        self.objects = self.tree.home / f"objects{_suffix(settings.fragment)}"
        self.image = self.objects / "arch/arm64/boot/Image"
        self.stamp = self.objects / "kernel.stamp"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Take the tree for ourselves, unpacking it if need be."""
        if self.tree.series and not (self.tree.series / "series").exists():
            raise Error(f"{self.tree.series}/series does not exist")
        host.need(host.BUILD_PACKAGES)
        origin = source.locate(self.settings)
        with lock(self.tree.home):
            self.tree.unpack(origin, self.settings.linux)
            yield

    def update_tree(self, discard_edits: bool = False) -> None:
        self.tree.follow_series(discard_edits)
        if self.settings.hilps:
            links.update(self.tree.src, links.project_files(), self.tree.home / "links")

    def build(self) -> None:
        self.update_tree()
        inputs = (kconfig.render(self.options), capture([COMPILER, "--version"]))
        stamp = Stamp(self.stamp, *inputs, fingerprint(self.tree.src))
        if stamp.is_current():
            return
        with stamp.renew():
            self._configure()
            with lock("the kernel compiler"):
                self.make("Building the kernel", "Image", "modules")

    def build_module(self, folder: Path) -> None:
        self.make(f"Building the module in {folder.name}", f"M={folder}", "modules")

    def command(self, *arguments: str) -> list[str]:
        """Return the command for a Kbuild target; it needs environment()."""
        folders = ["-C", str(self.tree.src), f"O={self.objects}"]
        return ["make", *folders, host.jobs(), f"CC=ccache {COMPILER}", *arguments]

    def make(self, title: str, *arguments: str) -> None:
        """Run Kbuild, and pass on the compiler's warnings."""
        output = step(f"{title} ({self.tree.home.name})", self.command(*arguments), environment())
        for line in re.findall(r"^.*\bwarning: .*", output, re.MULTILINE | re.IGNORECASE):
            say(line)

    def _configure(self) -> None:
        """Resolve the options anew each time, since a patch may have changed Kconfig."""
        config, tiny = self.objects / ".config", self.objects / "tiny.config"
        if not tiny.exists():
            self.make("Making tinyconfig", "tinyconfig")
            write_atomically(tiny, config.read_bytes())
        base = {
            name: value for name, value in kconfig.read(tiny).items() if name not in self.options
        }
        # Of two members of a choice, Kconfig takes the later one.
        config.write_text(kconfig.render(base | self.options))
        self.make("Configuring the kernel", "olddefconfig")
        kconfig.verify(self.options, config)


def environment() -> dict[str, str]:
    return host.make_environment() | ENVIRONMENT
