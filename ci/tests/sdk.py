# SPDX-License-Identifier: GPL-2.0-only
"""Build sealed modules and their applications, as a user of `make sdk` would."""

import os
import subprocess

from harness import host
from harness.kernel import COMPILER
from harness.steps import capture


def try_module(sdk, folder, name, source, **variables):
    """Write NAME.c, and run make for NAME.scc."""
    (folder / f"{name}.c").write_text(source)
    words = [f"{variable}={value}" for variable, value in variables.items()]
    command = ["make", "-s", "-f", sdk / "lib/scc/scc.mk", f"{name}.scc", *words]
    env = host.make_environment()
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


def make_module(sdk, folder, name, source, **variables):
    done = try_module(sdk, folder, name, source, **variables)
    assert (done.returncode, done.stderr) == (0, "")
    return folder / f"{name}.scc"


def make_program(sdk, source, out, static=False):
    host.need({"pkgconf": "pkg-config"})
    kind = ["--static"] if static else []
    env = os.environ | {"PKG_CONFIG_PATH": str(sdk / "lib/pkgconfig")}
    command = ["pkg-config", *kind, "--cflags", "--libs", "scc"]
    flags = subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout
    capture([COMPILER, "-O2", "-Wall", "-Werror", *kind, source, *flags.split(), "-o", out])
