# SPDX-License-Identifier: GPL-2.0-only
"""Kernel trees for the tests of apply and dist: make them, and compare them."""

import hashlib
import os
import shutil
import stat
import subprocess
from dataclasses import replace
from pathlib import Path

from harness import Settings, host, links, quilt, record, source
from harness.files import plain_mode
from harness.kernel import Kernel
from harness.paths import PATCHES, ROOT

LINUX = Settings.from_make().linux
SERIES = PATCHES / LINUX
GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{who}_NAME": "Vendor" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "vendor@example.org" for who in ("AUTHOR", "COMMITTER")},
}
# What git, quilt and `make apply` each keep for themselves
BOOKKEEPING = (".git", ".pc", "patches", record.NAME)


def make(target, project=ROOT, prefix=(), **variables):
    command = [*prefix, "make", target, *(f"{name}={value}" for name, value in variables.items())]
    env = host.make_environment()
    return subprocess.run(command, cwd=project, env=env, capture_output=True, text=True)


def must_make(target, **variables):
    done = make(target, **variables)
    assert done.returncode == 0, done.stderr


def git(folder, *arguments):
    host.need({"git": "git"})
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    command = ["git", "-c", "gc.auto=0", "-c", "maintenance.auto=false", *arguments]
    done = subprocess.run(
        command, cwd=folder, env=env | GIT_ENVIRONMENT, capture_output=True, text=True, umask=0o022
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commit_all(folder):
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Save")


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def snapshot(tree, ignore=(), prefix=""):
    """Map every file, link and folder to its mode and its contents."""
    found = {}
    for entry in os.scandir(tree):
        name, mode = prefix + entry.name, entry.stat(follow_symlinks=False).st_mode
        if name in ignore:
            continue
        if stat.S_ISDIR(mode):
            found |= {name: stat.filemode(mode)} | snapshot(entry.path, ignore, f"{name}/")
        elif stat.S_ISLNK(mode):
            found[name] = os.readlink(entry.path)
        else:
            found[name] = stat.filemode(mode), hashlib.sha1(Path(entry).read_bytes()).hexdigest()
    return found


def differences(one, other):
    return sorted(name for name in one | other if one.get(name) != other.get(name))


def miniature(folder):
    """Copy from the harness's tree what the series touches, as it was, and git's rules for it."""
    kernel = Kernel(replace(Settings.from_make(), hilps=True))
    src = kernel.tree.src
    if not src.exists():
        with kernel.locked():
            pass
    backups = [src / ".pc" / patch for patch in quilt.applied(src)]
    parents = {parent for name in links.project_files() for parent in Path(name).parents}
    rules = {str(parent / ".gitignore") for parent in parents} - set(links.project_files())
    for name in {"Makefile", *quilt.targets(SERIES), *rules}:
        if copies := [home / name for home in (*backups, src) if (home / name).exists()]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(copies[0], folder / name)
            (folder / name).chmod(plain_mode(copies[0]))
    # Debian adds a rule that hides everything.
    return write(folder, {".gitignore": (src / ".gitignore").read_text().replace("\n/*\n", "\n")})


def full(folder, release=""):
    """Unpack Debian's newest source, or that of one of its releases."""
    source.unpack(source.download(LINUX, release), folder)
    print(f"Linux {source.version(folder, 'VERSION|PATCHLEVEL|SUBLEVEL')}")
    return folder
