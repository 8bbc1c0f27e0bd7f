# SPDX-License-Identifier: GPL-2.0-only
"""The inner domain, built alone: without its services, and with an application more."""

import re
import shutil
import subprocess

import pytest

from harness import host, sodium
from harness.paths import INNER_DOMAIN
from harness.steps import capture


@pytest.fixture
def build_blob(tmp_path):
    """build_blob(VARIABLE=...) returns the symbols of a copy's build."""
    shutil.copytree(INNER_DOMAIN, tmp_path, dirs_exist_ok=True)

    def build_blob(**variables):
        words = [f"{name}={value}" for name, value in variables.items()]
        command = ["make", f"CROSS_COMPILE={host.CROSS_COMPILE}", *words]
        env = host.make_environment()
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        if done.returncode or done.stderr:
            return done.stderr
        return capture([f"{host.CROSS_COMPILE}nm", tmp_path / "build/inner-domain.elf"])

    return build_blob


def test_the_service_and_an_application_come_and_go(build_blob, tmp_path):
    assert "needs libsodium's sources" in build_blob(WATCH="y")
    bare = build_blob()
    assert "W call_judge" in bare
    assert "blake2b" not in bare

    shutil.copy(tmp_path / "watch/examples/tripwire.c", tmp_path / "watch/apps")
    full = build_blob(SODIUM=sodium.folder())
    assert "T call_judge" in full
    assert all(f" {app}_entry\n" in full for app in ("monitor", "guard_app", "tripwire"))
    assert build_blob(SODIUM=sodium.folder(), WATCH="n") == bare


def test_the_protect_service_comes_and_goes(build_blob):
    assert "needs WATCH=y" in build_blob(PROTECT="y")
    without = build_blob(SODIUM=sodium.folder(), PROTECT="n")
    assert "T call_judge" in without
    assert not re.search("container|25519|chacha20|poly1305|sha512", without)

    full = build_blob(SODIUM=sodium.folder())
    assert "T container_open" in full
    assert "crypto_sign_ed25519_detached" not in full
    assert build_blob(SODIUM=sodium.folder(), PROTECT="n") == without


def test_sealed_modules_and_their_pager_come_and_go(build_blob):
    library = sodium.folder()
    assert "need PROTECT=y" in build_blob(SODIUM=library, PROTECT="n", SCC="y")
    assert "W call_scc" in build_blob(SODIUM=library, SCC="n")
    assert "W pager_evict" in build_blob(SODIUM=library, SCC_PAGER="n")
    assert "T pager_evict" in build_blob(SODIUM=library)


def test_applications_use_only_their_interface():
    sources = [*INNER_DOMAIN.glob("watch/apps/*.c"), *INNER_DOMAIN.glob("watch/examples/*.c")]
    lines = {line for file in sources for line in file.read_text().splitlines()}
    assert {line for line in lines if line.startswith(("#include", "extern"))} == {
        '#include "../app.h"',
        "#include <hilps/apps.h>",
    }
