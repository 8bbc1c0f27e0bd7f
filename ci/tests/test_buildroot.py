# SPDX-License-Identifier: GPL-2.0-only
"""The scripts of buildroot-external/, and IMAGES=DIR. None of this needs Buildroot."""

import gzip
import os
import re
import runpy
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import Error, Settings, host, images, links, prebuilt
from harness.cpio import Archive
from harness.files import walk
from harness.paths import PATCHES, ROOT
from harness.settings import DEFAULT_LINUX

EXTERNAL = ROOT / "buildroot-external"
BLOB = f"{links.GLUE}/inner-domain.out/inner-domain.bin"
SCANNER = f"{links.GLUE}/scan/hilps-scan"
ARM64_HEADER = bytes(0x38) + b"ARM\x64"


def call(*command, typed="", **variables):
    """Run a command without the make variables of this test run."""
    env = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "HARNESS_", "PYTEST_"))}
    env |= {name: str(value) for name, value in variables.items()}
    return subprocess.run(command, cwd=ROOT, env=env, input=typed, capture_output=True, text=True)


def put(file, content):
    """Write a file, and never through a link to the real build."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.unlink(missing_ok=True)
    file.write_bytes(content if isinstance(content, bytes) else content.encode())


# The kernel extension


def prepare(tree, version=DEFAULT_LINUX, apply="echo"):
    put(tree / "Makefile", "VERSION = {}\nPATCHLEVEL = {}\n".format(*version.split(".")))
    return call(EXTERNAL / "scripts/prepare-kernel.sh", tree, apply)


def test_a_tree_gets_its_series_and_the_files_that_the_harness_links(tmp_path):
    assert prepare(tmp_path).stdout == f"{tmp_path} {PATCHES / DEFAULT_LINUX}\n"
    ours = links.project_files()
    assert set(walk(tmp_path)) == {*ours, "Makefile", ".hilps-files", ".hilps-sources"}
    assert set((tmp_path / ".hilps-files").read_text().splitlines()) == set(ours)
    for name, file in ours.items():
        assert (tmp_path / name).read_bytes() == file.read_bytes()
        assert os.access(tmp_path / name, os.X_OK) == os.access(file, os.X_OK)

    assert call("sha256sum", "--check", tmp_path / ".hilps-sources").returncode == 0
    assert "has a series already" in prepare(tmp_path).stdout


@pytest.mark.parametrize(
    ("arguments", "own_file", "cause"),
    [
        ({"version": "4.19"}, "README", "no series for Linux 4.19; supported: .*6.12"),
        ({"apply": "false"}, "README", "does not apply"),
        ({}, "arch/arm64/Makefile.postlink", "has its own arch/arm64/Makefile.postlink"),
    ],
    ids=["version", "conflict", "clash"],
)
def test_a_tree_that_cannot_be_prepared_gets_no_file(tmp_path, arguments, own_file, cause):
    put(tmp_path / own_file, "theirs")
    done = prepare(tmp_path, **arguments)
    assert done.returncode
    assert re.search(cause, done.stderr)
    assert set(walk(tmp_path)) - {".hilps-files"} == {"Makefile", own_file}


def test_the_defconfig_names_only_what_exists():
    text = (EXTERNAL / "configs/hilps_qemu_defconfig").read_text()
    for name in re.findall(r'\$\(BR2_EXTERNAL_HILPS_PATH\)/([^\s"]+)', text):
        assert (EXTERNAL / name).exists()
    version = re.search(r'CUSTOM_VERSION_VALUE="(.*)"', text)[1]
    assert (PATCHES / version.rpartition(".")[0] / "series").exists()
    for package in ("linux", "linux-headers"):
        hashes = EXTERNAL / f"board/qemu/patches/{package}/{package}.hash"
        assert f"  linux-{version}.tar.xz\n" in hashes.read_text()


# The post-image check


@dataclass
class Output:
    """Buildroot's output folder, as far as the check looks at it."""

    linux: Path
    images: Path
    target: Path
    kernel: bytes
    format: str = "Image"

    def check(self):
        return call(
            EXTERNAL / "scripts/post-image.sh",
            self.images,
            TARGET_DIR=self.target,
            HILPS_LINUX_DIR=self.linux,
            HILPS_IMAGE=self.linux / "arch/arm64/boot" / self.format,
            HILPS_CROSS=host.CROSS_COMPILE,
        )

    def edit(self, name, pattern, replacement):
        file = self.linux / name
        put(file, re.sub(pattern, replacement, file.read_text()))

    def set_option(self, name, value):
        for file in (".config", "include/config/auto.conf"):
            self.edit(file, rf"(?m)^CONFIG_{name}=.*\n", "")
            self.edit(file, r"\Z", f"CONFIG_{name}={value}\n")

    def objcopy(self, *options):
        file = self.linux / "vmlinux"
        changed = file.with_name("changed")
        subprocess.run([f"{host.CROSS_COMPILE}objcopy", *options, file, changed], check=True)
        changed.replace(file)

    def add_module(self, name, instruction):
        source = f'{instruction}\n.section .modinfo\n.asciz "vermagic=6.12"\n'
        (self.target / name).parent.mkdir(parents=True)
        command = [f"{host.CROSS_COMPILE}as", "-o", self.target / name]
        subprocess.run(command, input=source, text=True, check=True)


@pytest.fixture
def output(build, tmp_path):
    built = build()
    result = Output(tmp_path / "linux", tmp_path / "images", tmp_path / "target", built.kernel)
    for name in ("vmlinux", ".config", "include/config/auto.conf", BLOB, SCANNER):
        (result.linux / name).parent.mkdir(parents=True, exist_ok=True)
        (result.linux / name).symlink_to(built.objects / name)
    put(result.images / "Image", built.kernel)
    result.target.mkdir()
    return result


def test_a_hardened_kernel_passes(output):
    put(output.images / "Image.gz", gzip.compress(output.kernel, 0))
    put(output.target / "usr/share/vim/tutor.ko", "not a module")
    output.add_module("lib/modules/good.ko", "ret")
    done = output.check()
    assert (done.returncode, done.stderr) == (0, "")
    assert "set CONFIG_HILPS_ENFORCE_ONLY" in done.stdout


def test_boot_options_do_not_matter_to_a_kernel_that_always_enforces(output):
    put(output.images / "board.dtb", "\0hilps=off\0")
    output.set_option("HILPS_ENFORCE_ONLY", "y")
    done = output.check()
    assert (done.returncode, done.stdout) == (0, f"hilps: {output.images}/Image is hardened\n")


def test_a_service_that_is_off_is_named(output):
    for file in (".config", "include/config/auto.conf"):
        output.edit(file, "CONFIG_HILPS_SCC=y\n", "")
    done = output.check()
    assert (done.returncode, re.findall("lacks (.*)", done.stdout)) == (0, ["CONFIG_HILPS_SCC"])


@pytest.mark.parametrize("tail", [b"", b"older"])
def test_another_kernels_inner_domain_is_named(output, tail):
    put(output.images / "inner-domain.bin", (output.linux / BLOB).read_bytes() + tail)
    assert ("not this kernel's" in output.check().stdout) == bool(tail)


def another_format(output):
    output.format = "Image.lz4"
    put(output.linux / "arch/arm64/boot/Image.lz4", "new")
    put(output.images / "Image.lz4", "old")


def forbidden_text(output):
    """Without this symbol, the boot code's writes to MMU registers count as text."""
    output.objcopy("--strip-symbol=__boot_text_start")


FAULTS = {
    "no kernel": (lambda o: (o.linux / "vmlinux").unlink(), "no kernel was built"),
    "option": (lambda o: o.edit(".config", "CONFIG_HILPS=y", ""), "CONFIG_HILPS is off"),
    "config": (lambda o: o.edit(".config", "NR_CPUS=", "NR_CPUS=1"), "config has changed"),
    "sources": (lambda o: put(o.linux / ".hilps-sources", f"{0:064}  LICENSE\n"), "have changed"),
    "no blob": (lambda o: o.objcopy("--strip-symbol=hilps_blob"), "has no inner domain"),
    "other blob": (lambda o: put(o.linux / BLOB, "other"), "not the one that was built"),
    "no image": (lambda o: (o.images / "Image").unlink(), "has no Image"),
    "old image": (lambda o: put(o.images / "Image", o.kernel[:-1]), "Image was not made"),
    "left over": (lambda o: put(o.images / "Image.gz", gzip.compress(b"old")), "gz was not made"),
    "in boot": (lambda o: put(o.target / "boot/Image", "old"), "boot/Image was not made"),
    "format": (another_format, "lz4 was not made"),
    "text": (forbidden_text, "vmlinux does not pass"),
    "module": (lambda o: o.add_module("opt/bad.ko", "smc #0"), "a module does not pass"),
    "built in": (lambda o: o.set_option("CMDLINE", '"quiet hilps=off"'), "boot with hilps="),
    "loader": (lambda o: put(o.images / "cmdline.txt", "hilps=audit"), "boot with hilps="),
}
VARIANTS = ("left over", "in boot", "format", "loader")  # of a cause that another fault has


@pytest.mark.parametrize(
    "fault", [pytest.param(f, marks=pytest.mark.matrix if f in VARIANTS else ()) for f in FAULTS]
)
def test_each_fault_fails_the_check_and_is_the_only_cause_named(output, fault):
    spoil, cause = FAULTS[fault]
    spoil(output)
    done = output.check()
    assert done.returncode == 1
    (line,) = re.findall("hilps: NOT hardened: .*", done.stderr)
    assert cause in line


# IMAGES=DIR


def make(target, *variables, **options):
    return call("make", target, "SMP=1", "CPU=cortex-a53", *variables, **options)


@pytest.fixture
def folder(build, tmp_path):
    """The harness's own images under Buildroot's names, with an init that must not run."""
    theirs = Archive()
    theirs.add_file("init", b"#!/bin/sh\nexit 1\n", 0o755)
    theirs.add_file("etc/issue", b"prebuilt\n")
    put(tmp_path / "my images/Image", build().kernel)
    put(tmp_path / "my images/rootfs.cpio", build().initramfs + bytes(theirs).rstrip(b"\0") + b"\0")
    return tmp_path / "my images"


def test_images_boot_with_a_command_and_a_share_and_nothing_is_built(folder, tmp_path):
    put(tmp_path / "share/note", "shared\n")
    command = "CMD=cat /etc/issue /share/note /sys/kernel/hilps/mode"
    cache = tmp_path / "cache"
    done = make("run", f"IMAGES={folder}", f"SHARE={tmp_path}/share", command, XDG_CACHE_HOME=cache)
    assert (done.returncode, done.stdout) == (0, "prebuilt\nshared\nenforce\n")
    assert {path.name for path in (cache / "hilps").iterdir()} == {"locks", "qemu.key"}


@pytest.mark.matrix
def test_the_newer_kernel_is_taken(folder):
    put(folder / "Image.gz", gzip.compress((folder / "Image").read_bytes(), 1))
    put(folder / "Image", ARM64_HEADER)
    os.utime(folder / "Image", (0, 0))
    assert make("run", f"IMAGES={folder}", "CMD=true", "TIMEOUT=60").returncode == 0


@pytest.mark.matrix
def test_only_the_tests_that_ran_are_counted(folder):
    selection = "-k 'test_core_that_joins or test_tap'"
    done = make("test", f"IMAGES={folder}", PYTEST_ADDOPTS=selection)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "1 passed, 0 failed")


@pytest.mark.matrix
def test_images_without_the_kselftests_fail(folder):
    archive = (folder / "rootfs.cpio").read_bytes()
    put(folder / "rootfs.cpio", archive.replace(b"usr/lib/kselftests", b"usr/lib/other-name"))
    done = make("test", f"IMAGES={folder}", PYTEST_ADDOPTS="-k test_core_that_joins")
    assert done.returncode
    assert "set BR2_PACKAGE_HILPS_SELFTESTS" in done.stderr


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"images/Image": ARM64_HEADER}, "has no Image or Image.gz; did you mean"),
        ({"Image": "MZ"}, "Image is not an arm64 kernel"),
        ({"Image.gz": gzip.compress(b"cut")[:-4]}, "cannot be decompressed"),
        ({"Image": ARM64_HEADER}, "has no rootfs.cpio; set BR2_TARGET_ROOTFS_CPIO"),
        ({"Image": ARM64_HEADER, "rootfs.cpio": "070701"}, "is not a whole"),
    ],
    ids=["output", "not arm64", "bad gzip", "no rootfs", "cut short"],
)
def test_what_a_folder_lacks_is_named(tmp_path, monkeypatch, files, cause):
    monkeypatch.setattr(prebuilt, "variable", lambda _: "")  # not those of this test run
    for name, content in files.items():
        put(tmp_path / name, content)
    with pytest.raises(Error, match=f"^IMAGES=.*{cause}"):
        images.build(Settings(images=tmp_path))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run VA=39", "VA=39: cannot change the kernel in IMAGES"),
        ("test HILPS=n", "HILPS=n: cannot change the kernel in IMAGES"),
        ("build", "can only be run or tested"),
    ],
    ids=["VA", "HILPS", "build"],
)
def test_what_cannot_apply_to_images_is_refused_before_any_step(tmp_path, arguments, cause):
    done = make(*arguments.split(), f"IMAGES={tmp_path}")
    assert done.returncode
    assert re.match(f"error: .*{cause}", done.stderr)


def test_each_test_that_is_listed_for_images_exists():
    for name in runpy.run_path(str(ROOT / "ci/run_tests.py"))["PREBUILT_TESTS"]:
        file, function = name.split("::")
        assert f"\ndef {function}(" in (ROOT / "ci/tests" / file).read_text()
