# SPDX-License-Identifier: GPL-2.0-only
"""What a vendor meets at build time: the scan of vmlinux, and the options for a product."""

import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from support import CONFIGS, assert_clean, build_module

from harness.host import CROSS_COMPILE

PRODUCT = CONFIGS / "product.config"


def file_offset(vmlinux, function):
    command = [f"{CROSS_COMPILE}objdump", "-F", f"--disassemble={function}", "-j.text", vmlinux]
    listing = subprocess.check_output(command, text=True)
    return int(re.search(rf"<{function}> \(File Offset: (\w+)\):", listing)[1], 16)


def test_stray_instruction_fails_the_build(build, tmp_path):
    """Run Kbuild's last step on a vmlinux in which one function writes TTBR1."""
    objects = build().objects
    tree = objects.parent / "src"
    for name in ("arch", "include"):
        (tmp_path / name).symlink_to(objects / name)
    vmlinux = shutil.copy(objects / "vmlinux", tmp_path)

    def postlink():
        rules = tree / "arch/arm64/Makefile.postlink"
        command = ["make", "-f", rules, f"srctree={tree}", "vmlinux"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert postlink().returncode == 0
    with open(vmlinux, "r+b") as file:
        file.seek(file_offset(vmlinux, "pl011_probe") + 8)
        file.write(struct.pack("<I", 0xD5182020))
    result = postlink()
    assert result.returncode != 0
    assert "(msr ttbr1_el1) in pl011_probe+0x8" in result.stderr


@pytest.mark.matrix
@pytest.mark.parametrize("mode", ["audit", "off"])
def test_enforce_only(run, build, mode):
    images = build(fragment=PRODUCT)
    result = run("cat /sys/kernel/hilps/mode", images=images, smp=1, append=f"hilps={mode}")
    assert_clean(result)
    assert result.output == "enforce\n"
    assert f"hilps={mode} is ruled out" in result.log


@pytest.mark.matrix
def test_listed_firmware_calls(run, build, tmp_path):
    images = build(fragment=PRODUCT)
    shutil.copytree(Path(__file__).parent / "firmware_call", tmp_path, dirs_exist_ok=True)
    build_module(tmp_path, fragment=PRODUCT)

    listed = ["0x82000001", "0xc2000100", "0xc20001ff"]
    unlisted = ["0x82000002", "0xc20000ff", "0xc2000200"]
    script = f"""
        set -e
        insmod /share/firmware_call.ko
        for id in {" ".join(listed + unlisted)}; do
            echo $id >/sys/module/firmware_call/parameters/id
        done
    """
    result = run(script, images=images, share=tmp_path, smp=1)
    assert result.ok, result.log
    assert re.findall(r"refused firmware rule=entry \S+ value=(\w+)", result.log) == unlisted
