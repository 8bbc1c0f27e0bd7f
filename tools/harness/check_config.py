# SPDX-License-Identifier: GPL-2.0-only
"""make check-config: list what conflicts with CONFIG_HILPS, and write a fragment that fixes it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from . import config_report, kconfig, kconfig_index, resolver
from .config_fix import Fix
from .files import read_or_empty, write_atomically
from .kconfig import Options, is_on
from .paths import BUILD
from .settings import Settings, path_variable, require, variable
from .steps import Error

CLANG_OPTIONS = (
    "CC_IS_CLANG",
    "CFI_CLANG",
    "LTO_CLANG_FULL",
    "LTO_CLANG_THIN",
    "SHADOW_CALL_STACK",
)
# The header of a full config, and the one that Armbian gives a defconfig.
HEADER = re.compile(
    r"^# (?:Linux/(?P<arch>\w+)|.*defconfig generated with) (?P<version>\d+\.\d+)", re.MULTILINE
)


def main() -> None:
    settings = Settings.from_make()
    config = settings.config
    if not config:
        raise Error("name a config, a defconfig or a fragment: make check-config CONFIG=FILE")
    given = kconfig.read(config)
    require(given, "CONFIG", config, "has no Kconfig options")
    if settings.fragment:
        given = kconfig.merge(given, kconfig.read(settings.fragment))
    header = HEADER.search(kconfig.read_text(config))
    if header and header["arch"]:
        require(header["arch"] == "arm64", "CONFIG", config, f"is for {header['arch']}, not arm64")
    out, tree = _output(config, settings.fragment), _tree(settings)

    with resolver.opened(tree) as kernel:
        _require_arm64(config, given, tree, kernel.index)
        kernel.compiler = variable("COMPILER") or _compiler(given)
        linux = _version(tree)
        print(f"Checking {config} against Linux {linux}, with {kernel.compiler}.")
        for note in _notes(given, header["version"] if header else "", linux, settings.linux):
            print(config_report.wrap(note, "Note: "))
        sys.stdout.flush()
        fix = Fix(kernel, given)

    print(f"\n{config_report.report(fix, given, kernel.index)}\n", flush=True)
    if unfixed := fix.unfixed():
        symbols = kernel.index.symbols
        places = [f"  {n}, in {symbols[n].file}" if n in symbols else f"  {n}" for n in unfixed]
        heading = "no fragment was written, since this tree's Kconfig does not let one change:"
        raise Error("\n".join([heading, *places]))
    write_atomically(out, config_report.fragment(fix).encode())
    if not fix.found:
        print(f"Nothing conflicts. This fragment turns CONFIG_HILPS on: {out}")
        return
    count = "1 conflict" if len(fix.found) == 1 else f"{len(fix.found)} conflicts"
    print(f"{count}. With this fragment merged, Kconfig leaves none: {out}")
    sys.exit(1)


def _output(config: Path, fragment: Path | None) -> Path:
    name = (fragment or config).name.lstrip(".")
    out = path_variable("OUT") or BUILD / "check-config" / f"{name}.fragment"
    if out.exists():
        require(out.is_file(), "OUT", out, "is not a file")
        for file in filter(None, (config, fragment)):
            require(not out.samefile(file), "OUT", out, "would overwrite the input")
    return out


def _tree(settings: Settings) -> Path:
    tree = path_variable("TREE")
    if not tree:
        return resolver.default_tree(settings)
    is_kernel = all((tree / name).is_file() for name in ("Kconfig", "arch/arm64/Kconfig"))
    require(is_kernel and _version(tree), "TREE", tree, "is not a kernel tree with arch/arm64")
    return tree


def _version(tree: Path) -> str:
    makefile = read_or_empty(tree / "Makefile").decode(errors="replace")
    return ".".join(re.findall(r"^(?:VERSION|PATCHLEVEL|SUBLEVEL) *= *(\d+)", makefile, re.M))


def _require_arm64(config: Path, given: Options, tree: Path, index: kconfig_index.Index) -> None:
    """A defconfig names no architecture, so see whose symbols it has most of."""
    on = {name for name in given if is_on(given, name)}
    if "CONFIG_ARM64" in on or on <= index.symbols.keys():
        return
    own = {arch: on & names for arch, names in kconfig_index.architectures(tree).items()}
    arch = max(own, key=lambda arch: len(own[arch] - index.symbols.keys()))
    foreign = sorted(own[arch] - index.symbols.keys())
    complaint = f"is for {arch}, not arm64: it has {', '.join(foreign[:3])}"
    require(len(foreign) <= len(own["arm64"] - own[arch]), "CONFIG", config, complaint)


def _compiler(given: Options) -> str:
    wants_clang = any(is_on(given, f"CONFIG_{name}") for name in CLANG_OPTIONS)
    return "clang" if wants_clang and not is_on(given, "CONFIG_CC_IS_GCC") else "gcc"


def _notes(given: Options, made_for: str, linux: str, supported: str) -> Iterator[str]:
    if not is_on(given, "CONFIG_ARM64"):
        yield (
            "this is a defconfig or a fragment, so all that it does not set comes from Kconfig's "
            "defaults. To check it on top of another config, use CONFIG=BASE FRAGMENT=FILE."
        )
    if made_for and not f"{linux}.".startswith(f"{made_for}."):
        yield f"the file was made for Linux {made_for}. New options take their defaults."
    if not f"{linux}.".startswith(f"{supported}."):
        yield f"the series and its table of conflicts are for Linux {supported}."
    if _compiler(given) == "clang":
        yield "the file was made with clang, or asks for its options. Build it with COMPILER=clang."
