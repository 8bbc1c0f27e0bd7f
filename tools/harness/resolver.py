# SPDX-License-Identifier: GPL-2.0-only
"""Resolve options with a kernel tree's own Kconfig, and leave that tree as it is."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from . import host, kconfig, kconfig_index, source
from .files import digest, fingerprint, staged
from .kconfig import Options
from .kernel import check_path, environment
from .links import GLUE
from .paths import CACHE, NEW_FILES
from .settings import Settings
from .steps import Error, Stamp, lock, step, tail

PACKAGES = ("bison", "ccache", "flex", "gcc", "gcc-aarch64-linux-gnu", "libc6-dev", "xz-utils")
# Kbuild refuses O= if it sees the first three. We supply the others.
HIDDEN = (
    *(".config", "include/config", "arch/arm64/include/generated"),
    *("Makefile", "Kconfig", GLUE),
)
SODIUM_SIGN = f"{GLUE}/inner-domain/libsodium/LICENSE"


def default_tree(settings: Settings) -> Path:
    """Return as much of the source that 'make build' uses as Kconfig needs."""
    origin = source.locate(settings)
    if origin.is_dir():
        return origin
    folder, identity = CACHE / f"kconfig-{digest(str(origin))}", fingerprint(origin)
    with lock(folder):
        if not Stamp(folder / "stamp", identity).is_current():
            with staged(folder) as partial, Stamp(partial / "stamp", identity).renew():
                tar = ["tar", "-xf", str(origin), "-C", str(partial), "--strip-components=1"]
                wanted = ["--wildcards", "*/Kconfig*", "*/Makefile", "*/scripts/*"]
                step("Unpacking the Kconfig files", [*tar, "--no-same-owner", *wanted])
                source.check_version(partial, origin, settings.linux)
    return folder


def _mirror(tree: Path, view: Path, folder: str = "") -> None:
    """Make a view of the tree out of links, without what is HIDDEN."""
    (view / folder).mkdir()
    for entry in (tree / folder).iterdir():
        name = f"{folder}{entry.name}"
        if any(hidden.startswith(f"{name}/") for hidden in HIDDEN):
            _mirror(tree, view, f"{name}/")
        elif name not in HIDDEN:
            (view / name).symlink_to(entry)


def _add_glue(tree: Path, view: Path) -> None:
    """The services default to on beside libsodium, which applying the series brings."""
    (view / SODIUM_SIGN).parent.mkdir(parents=True)
    (view / GLUE / "Kconfig").symlink_to(NEW_FILES / GLUE / "Kconfig")
    if (tree / SODIUM_SIGN).exists() or not (tree / GLUE / "Kconfig").exists():
        (view / SODIUM_SIGN).touch()


def _probe(condition: str) -> str:
    return f"HILPS_PROBE_{digest(condition)}"


class Resolver:
    """A view of a tree that has CONFIG_HILPS, patched or not, and a folder to configure it in."""

    def __init__(self, tree: Path, scratch: Path) -> None:
        self.scratch = scratch
        self.view = scratch / "src"
        self.objects = scratch / "objects"
        self.objects.mkdir()
        _mirror(tree, self.view)
        # Kbuild finds its tree by the real path of this file.
        shutil.copyfile(tree / "Makefile", self.view / "Makefile")
        shutil.copyfile(tree / "Kconfig", self.view / "Kconfig")
        _add_glue(tree, self.view)
        if GLUE.encode() not in (tree / "arch/arm64/Kconfig").read_bytes():
            self._append(f'source "{GLUE}/Kconfig"')
        self.index = kconfig_index.read(self.view)
        self.compiler = "gcc"

    def _append(self, text: str) -> None:
        with (self.view / "Kconfig").open("a") as file:
            file.write(f"\n{text}\n")

    def watch(self, conditions: Iterable[str]) -> None:
        """Have Kconfig evaluate these expressions from now on, for holds()."""
        for condition in filter(None, set(conditions)):
            self._append(f"config {_probe(condition)}\n\tdef_bool {condition}")

    @staticmethod
    def holds(condition: str, config: Options) -> bool:
        return not condition or kconfig.is_on(config, f"CONFIG_{_probe(condition)}")

    def resolve(self, options: Options) -> Options:
        """Return the config that olddefconfig makes of these options."""
        host.need({name: host.BUILD_PACKAGES[name] for name in PACKAGES})
        command = ["make", "-C", str(self.view), f"O={self.objects}", host.jobs()]
        if self.compiler == "clang":
            host.need(host.CLANG_PACKAGES)
            command.append(f"LLVM={host.LLVM_SUFFIX}")
        config = self.objects / ".config"
        config.write_text(kconfig.render(options))
        done = subprocess.run(
            [*command, "HOSTCC=ccache gcc", "olddefconfig"],
            env=environment() | {"CCACHE_BASEDIR": str(self.scratch)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if done.returncode:
            raise Error(f"the tree's olddefconfig failed:\n{tail(done.stderr)}")
        return kconfig.read(config)


@contextmanager
def opened(tree: Path) -> Iterator[Resolver]:
    with tempfile.TemporaryDirectory(prefix="hilps-") as scratch:
        folder = Path(scratch).resolve()
        check_path(folder)
        yield Resolver(tree, folder)
