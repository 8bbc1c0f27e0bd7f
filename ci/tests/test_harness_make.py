# SPDX-License-Identifier: GPL-2.0-only
"""The Makefile's targets, as a user runs them."""

import os
import subprocess

import pytest

from harness.paths import ROOT
from harness.settings import variable

MODULE = """
#include <linux/module.h>

static bool oops;
module_param(oops, bool, 0);

static int __init sample_init(void)
{
	BUG_ON(oops);
	pr_info("sample module loaded\\n");
	return 0;
}
module_init(sample_init);

MODULE_DESCRIPTION("Sample");
MODULE_LICENSE("GPL");
"""


def make(target, typed="", **variables):
    """Run make for the kernel that the whole test run uses."""
    inherited = {name: variable(name) for name in ("LINUX", "KERNEL_SRC", "HILPS", "FRAGMENT")}
    words = [f"{name}={value}" for name, value in (inherited | variables).items()]
    env = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    command = ["make", target, *words]
    return subprocess.run(command, cwd=ROOT, env=env, input=typed, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LINUX", "2.6"),
        ("KERNEL_SRC", "/no/such/tree"),
        ("KERNEL_SRC", ROOT / "LICENSE"),
        ("KERNEL_SRC", ROOT / "docs"),
        ("VA", "52"),
        ("COMPILER", "icc"),
        ("CONFIG", "/no/such/file"),
        ("BOOT", "grub"),
        ("QEMU", "/no/such/program"),
        ("HILPS", "maybe"),
        ("FRAGMENT", "/no/such/file"),
        ("CPU", "z80"),
        ("SMP", "0"),
        ("MEM", "lots"),
        ("MEM", "1M"),
        ("MACHINE", "no-such-option=on"),
        ("QEMU_ARGS", "'unclosed"),
        ("SHARE", "/no/such/folder"),
        ("TIMEOUT", "soon"),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_bad_value_is_named_before_any_step(name, value):
    done = make("run", CMD="true", **{name: value})
    assert done.returncode
    assert done.stderr.startswith("error: ")
    assert f"{name}={value}" in done.stderr


def test_the_command_arrives_byte_for_byte():
    command = "cat /etc/command # $HOME $$ $(error x) $(shell false) `y` 'a' \"b\" \\ é %\n\t: ;  "
    done = make("run", CMD=command)
    assert (done.returncode, done.stdout) == (0, command)


def test_a_failing_command_fails():
    done = make("run", CMD="echo out; exit 42")
    assert done.returncode
    assert done.stdout == "out\n"
    assert "status 42" in done.stderr


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"CMD": "sleep 1000", "TIMEOUT": "1"}, "TIMEOUT=1"),
        ({"CMD": "true", "APPEND": "rdinit=/missing"}, "panicked"),
        ({"CMD": "echo 'hilps: stopped on request'"}, "stopped a core"),
        ({"CMD": "poweroff -f"}, "before the command ended"),
        ({"CMD": "true", "QEMU_ARGS": "-no-such-option"}, "-no-such-option"),
    ],
    ids=["timeout", "panic", "stopped", "poweroff", "qemu"],
)
def test_a_guest_that_does_not_finish_fails(variables, cause):
    done = make("run", **variables)
    assert done.returncode
    assert cause in done.stderr


def test_share_is_copied_with_its_modes(tmp_path):
    script = tmp_path / "a folder/inner/hello"
    script.parent.mkdir(parents=True)
    script.write_text("#!/bin/sh\necho shared\n")
    script.chmod(0o755)
    done = make("run", SHARE=tmp_path / "a folder", CMD="/share/inner/hello")
    assert (done.returncode, done.stdout) == (0, "shared\n")


def test_a_module_builds_and_loads_and_its_oops_is_noticed(tmp_path, run):
    (tmp_path / "Kbuild").write_text("obj-m := sample.o\n")
    (tmp_path / "sample.c").write_text(MODULE)
    assert make("modules", M=tmp_path).stdout == f"{tmp_path}/sample.ko\n"

    loaded = run("insmod /share/sample.ko", share=tmp_path)
    assert loaded.ok
    assert "sample module loaded" in loaded.log
    assert run("insmod /share/sample.ko oops=1; true", share=tmp_path).failure == "oops"


def test_a_module_path_with_a_space_is_refused(tmp_path):
    (tmp_path / "a b").mkdir()
    (tmp_path / "a b/Kbuild").touch()
    assert "contains ' '" in make("modules", M=tmp_path / "a b").stderr
