# SPDX-License-Identifier: GPL-2.0-only
"""`make lint`: every linter on every file of ours. Each check returns its complaints."""

import re
import subprocess
import sys
import tempfile
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from harness import Error, Settings, backports, hooks, host, levels, links, probe, quilt, sodium
from harness.files import read_or_empty, walk
from harness.kernel import Kernel, environment
from harness.paths import BUILD, INNER_DOMAIN, LEVELS, PATCHES, ROOT
from harness.settings import DEFAULT_LINUX
from harness.steps import Command, lock, say, step

FOLDERS = (
    ".ci",
    "benchmarks",
    "buildroot-external",
    "ci",
    "inner-domain",
    "levels",
    "patches",
    "tools",
)
# Advice to use what freestanding code and user programs do not have
NEEDS_KERNEL_HEADERS = "BIT_MACRO,NR_CPUS,PREFER_DEFINED_ATTRIBUTE_MACRO,VOLATILE"
# More that checkpatch ignores, by the end of a file's name
EXCUSES = {
    # Assembler macros, read as if they were C
    (".S", "/asm.h", "/asm/hilps.h", "/hilps_compat.h", "-as-macros.patch"): "SPACING,LINE_SPACING",
    ("/landings.h",): "LINE_SPACING",
    ("-as-macros.patch",): "LINE_CONTINUATIONS,PREFER_FALLTHROUGH",
    # Stand-ins for what an older kernel lacks
    ("/hilps_compat.h",): "LINUX_VERSION_CODE,CONSTANT_COMPARISON",
    ("/older.h",): "MACRO_WITH_FLOW_CONTROL",
    # Names of a port's, which its own headers may or may not declare
    ("/hilps_call.c", "/hilps_image.c"): "AVOID_EXTERNS",
}
DIAGNOSTIC = re.compile(r"^(\S+?):\d+:\d+: (?:warning|error): .*", re.MULTILINE)


def our_files(suffixes: tuple[str, ...], interpreter: str = "(?!)") -> list[str]:
    """Find files by their suffix or by their #! line."""
    names = [f"{folder}/{name}" for folder in FOLDERS for name in walk(ROOT / folder)]
    shebang = re.compile(rf"#!.*\b{interpreter}\b".encode())
    return [n for n in names if n.endswith(suffixes) or shebang.match(read_or_empty(ROOT / n))]


def complaints(command: Command) -> str:
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")
    return (done.stdout + done.stderr or f"{command[0]} failed") if done.returncode else ""


def patched_kernel() -> Kernel:
    return Kernel(replace(Settings.from_make(), hilps=True))


def ruff() -> str:
    files, tool = our_files((".py",), "python3"), [sys.executable, "-m", "ruff"]
    return complaints([*tool, "check", *files]) + complaints([*tool, "format", "--diff", *files])


def mypy() -> str:
    files = [name for name in our_files((".py",)) if "/tests/" not in name]
    return complaints([sys.executable, "-m", "mypy", *files])


def shellcheck() -> str:
    return complaints(["shellcheck", *our_files((".sh",), "(ba)?sh")])


def checkpatch_options(name: str) -> tuple[str, ...]:
    # A hook is indented like the file that it goes into.
    options = ["--ignore=LEADING_SPACE" if name.endswith(".patch") else "--file"]
    if not name.endswith(".patch") and not name.startswith("patches/files/arch/"):
        options.append(f"--ignore={NEEDS_KERNEL_HEADERS}")
    options += [f"--ignore={kinds}" for ends, kinds in EXCUSES.items() if name.endswith(ends)]
    return tuple(options)


def checkpatch() -> str:
    kernel = patched_kernel()
    # It takes any file that git tracks for source, even a patch.
    script = ["env", "GIT_DIR=/nonexistent", str(kernel.tree.src / "scripts/checkpatch.pl")]
    files = sorted(our_files((".patch", ".c", ".h", ".S")), key=checkpatch_options)
    with kernel.locked():
        groups = groupby(files, checkpatch_options)
        return "".join(complaints([*script, *options, *names]) for options, names in groups)


def unrefreshed(series: Path, tree: Path, advice: str) -> list[str]:
    """In a tree that has the series, refreshing changes no patch but for where its hunks are."""

    def hunks(patch: Path) -> bytes:
        return re.sub(rb"(?m)^@@ -\d+(\S*) \+\d+(\S*) @@.*", rb"@@ \1 \2", patch.read_bytes())

    quilt.refresh_all(tree)
    names, folder = quilt.series(series), series.relative_to(ROOT)
    stale = [name for name in names if hunks(series / name) != hunks(tree / "patches" / name)]
    unlisted = [patch.name for patch in series.glob("*.patch") if patch.name not in names]
    found = [f"{folder}/{name} changes when refreshed; {advice}" for name in stale]
    return found + [f"{folder}/{name} is not in the series" for name in unlisted]


def refreshed() -> str:
    found = []
    for linux in hooks.versions(PATCHES):
        kernel = patched_kernel()
        if linux != kernel.settings.linux:
            kernel = Kernel(Settings(linux=linux))
        with kernel.locked(), tempfile.TemporaryDirectory() as scratch:
            kernel.tree.rehearse(PATCHES / linux, Path(scratch))
            found += unrefreshed(
                PATCHES / linux, Path(scratch), f"run 'make refresh LINUX={linux}'"
            )
    with tempfile.TemporaryDirectory() as scratch:
        levels.apply_series(Path(scratch))
        advice = f"run 'quilt refresh {' '.join(quilt.PATCH_FORM)}'"
        found += unrefreshed(levels.SERIES, Path(scratch), advice)
    return "\n".join(found)


def in_step() -> str:
    return "\n".join(backports.out_of_step(PATCHES, DEFAULT_LINUX))


def sparse_in(title: str, folder: Path, *variables: str) -> list[str]:
    output = BUILD / "sparse"
    output.mkdir(parents=True, exist_ok=True)
    command = ["make", "-C", str(folder), f"O={output}", f"CROSS_COMPILE={host.CROSS_COMPILE}"]
    with lock(output):
        arguments = [*command, *variables, "sparse"]
        log = step(f"Running sparse on {title}", arguments, host.make_environment())
    return [match[0] for match in DIAGNOSTIC.finditer(log)]


def sparse_inner_domain() -> str:
    # Without libsodium the services would be left out.
    found = sparse_in("the inner domain", INNER_DOMAIN, f"SODIUM={sodium.folder()}")
    for level in probe.LEVELS:
        found += sparse_in(f"the inner domain for {level}", INNER_DOMAIN, f"LEVEL={level}")
    return "\n".join(found)


def sparse_levels() -> str:
    """The hypervisor and the ports' library. The glue for TF-A has only that tree's warnings."""
    return "\n".join(sparse_in("the hypervisor", LEVELS / "hypervisor", *levels.HYPERVISOR_OPTIONS))


def sparse_kernel() -> str:
    """Only our files count: the kernel's headers need a newer sparse than some hosts have."""
    kernel, ours = patched_kernel(), set(links.project_files().values())
    with kernel.locked():
        kernel.build()
        command = kernel.command("C=2", f"{links.GLUE}/")
        log = step("Running sparse on the kernel's side", command, environment())
    if not re.search(rf"^ +CHECK +\S*{links.GLUE}/", log, re.MULTILINE):
        return f"Kbuild did not run sparse:\n{log}"
    found = {m[0] for m in DIAGNOSTIC.finditer(log) if (kernel.objects / m[1]).resolve() in ours}
    return "\n".join(sorted(found))


def main() -> int:
    failed = []
    quick = (ruff, mypy, shellcheck, checkpatch, refreshed, in_step)
    for check in (*quick, sparse_inner_domain, sparse_levels, sparse_kernel):
        try:
            found = check()
        except Error as error:
            found = str(error)
        say(f"{check.__name__}: FAILED\n{found.rstrip()}" if found else f"{check.__name__}: ok")
        if found:
            failed.append(check.__name__)
    say(f"lint failed: {', '.join(failed)}" if failed else "lint passed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
