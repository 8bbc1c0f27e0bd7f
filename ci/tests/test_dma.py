# SPDX-License-Identifier: GPL-2.0-only
"""The dma rule in a guest: the kselftests, a disk behind the SMMU, and what is reported."""

import re
from array import array

import pytest
from firmware.tree import Tree
from support import CONFIGS, assert_clean, numbers

KSELFTESTS = "/usr/lib/kselftests/hilps"
SMMU = "iommu=smmuv3"
FW_CFG = "hilps.guard=24@0x9020000,fw_cfg"
VIRTIO_MMIO = "hilps.guard=16K@0xa000000"
EDU = ("-device", "edu,dma_mask=0xffffffff")
TRANSPORTS = "virtio_mmio@a000000 and 31 like it"
STATUS = "cat /sys/kernel/hilps/dma"


def disk(file, size):
    with file.open("wb") as content:
        content.truncate(size)
    device = "virtio-blk-pci,drive=disk,disable-legacy=on,iommu_platform=on,num-queues=4"
    return ("-drive", f"if=none,id=disk,format=raw,file={file}", "-device", device)


@pytest.mark.parametrize("mode", ["enforce", "off"])
def test_kselftests(run, check_tap, mode):
    append = f"hilps={mode} {FW_CFG}"
    result = run(f"{KSELFTESTS}/dma", machine=SMMU, qemu_args=EDU, append=append, smp=2)
    assert {"transfer.inner", "smmu.switch_off", "named.table"} <= set(check_tap(result).passed)
    assert re.search(r"hilps-smmu \S+ blocked stream 0x8 at", result.log)
    assert "WARNING:" not in result.log


def test_a_named_controller_needs_no_smmu(run, check_tap):
    check_tap(run(f"{KSELFTESTS}/dma named.", append=FW_CFG, smp=1))


def test_a_disk_with_msis_on_four_cpus(run, programs, tmp_path):
    """One CPU joins late, and the driver is bound twice, so the device's ITT is made anew."""
    script = """
        set -e
        echo 1 >/sys/devices/system/cpu/cpu3/online
        cd /sys/bus/pci/drivers/virtio-pci
        echo 0000:00:01.0 >unbind; echo 0000:00:01.0 >bind
        /share/disk_load /dev/vda
        cat /sys/kernel/iommu_groups/*/type /sys/kernel/hilps/stats
        grep 'ITS.*virtio0-req' /proc/interrupts
    """
    options = disk(tmp_path / "disk", 16 << 20)
    machine = {"machine": SMMU, "qemu_args": options, "append": "maxcpus=3 iommu.passthrough=1"}
    result = run(script, share=programs, smp=4, **machine)
    assert_clean(result)
    assert "blocked stream" not in result.log
    assert (tmp_path / "disk").read_bytes() == array("q", range(0, 16 << 20, 8)).tobytes()
    assert "identity" not in result.output
    queues = re.findall(r"^ *\d+:((?: +\d+){4}) ", result.output, re.MULTILINE)
    assert all(sum(int(queue.split()[cpu]) for queue in queues) >= 300 for cpu in range(4))


@pytest.mark.parametrize("mode", ["enforce", "audit"])
def test_a_disk_works_each_time_it_comes_back(run, tmp_path, mode):
    script = """
        set -e
        for round in $(seq 10); do
            echo 1 >/sys/bus/pci/devices/0000:00:01.0/remove; echo 1 >/sys/bus/pci/rescan
            dd if=/dev/vda of=/dev/null bs=4k count=1 iflag=direct status=none
        done
        cat /sys/bus/pci/devices/0000:00:01.0/iommu_group/type
    """
    options = disk(tmp_path / "disk", 1 << 20)
    result = run(script, machine=SMMU, qemu_args=options, append=f"hilps={mode}", smp=1)
    assert_clean(result)
    assert result.output == "DMA\n"
    assert "blocked stream" not in result.log


@pytest.mark.parametrize(
    ("machine", "append", "report"),
    [
        ("", "", f"not covered for fw-cfg@9020000, {TRANSPORTS}, pcie@10000000"),
        ("", f"{FW_CFG} {VIRTIO_MMIO}", "not covered for pcie@10000000"),
        (SMMU, FW_CFG, f"not covered for {TRANSPORTS}"),
        (SMMU, f"{FW_CFG} {VIRTIO_MMIO}", "covered for each master that the device tree shows"),
        (SMMU, f"{FW_CFG} {VIRTIO_MMIO} hilps=audit", "not covered, since the mode is not enforce"),
    ],
)
def test_what_is_not_covered_is_named(run, machine, append, report):
    result = run(f"{STATUS}; hilpsctl status | grep ^dma:", machine=machine, append=append, smp=1)
    assert_clean(result)
    assert result.output == f"{report}\ndma:     {report}\n"
    assert f"of inner memory; DMA is {report}\n" in result.log


@pytest.mark.parametrize(
    ("machine", "nodes", "report"),
    [
        ("", "/delete-node/ pcie@10000000;", "not covered, since there is no SMMU"),
        (
            SMMU,
            "soc { dma-coherent; }; usb@9100000 { reg = <0 0x9100000 0 4>; };",
            "not covered for soc, usb@9100000",
        ),
        (
            SMMU,
            "smmuv3@9050000 { resets = <0>; };",
            "not covered for smmuv3@9050000, pcie@10000000",
        ),
    ],
)
def test_a_board_is_not_called_covered_lightly(run, tmp_path, machine, nodes, report):
    machine = {"machine": machine, "smp": 1, "append": f"{FW_CFG} {VIRTIO_MMIO}"}
    file = Tree(run, tmp_path, **machine).with_nodes(nodes)
    assert run(STATUS, qemu_args=("-dtb", str(file)), **machine).output == f"{report}\n"


def test_a_wrong_guard_is_named(run):
    guards = ("fw_cfg", "4K@0x9020000,smmu", "4@0x9020010,fw_cfg", "1G@0x8000000000")
    append = " ".join(f"hilps.guard={guard}" for guard in guards)
    result = run(STATUS, append=append, smp=1)
    for line in (
        "hilps.guard=fw_cfg is not SIZE@ADDRESS; ignored",
        "hilps.guard: there is no checker 'smmu'; no write will pass",
        "cannot guard 0x4@0x9020010: it shares a page with another guard",
        "cannot guard 0x40000000@0x8000000000: it is too large",
    ):
        assert f"hilps: {line}" in result.log
    assert "fw-cfg" not in result.output


@pytest.mark.matrix
def test_gicv4_with_a_late_cpu(run):
    script = f"echo 1 >/sys/devices/system/cpu/cpu1/online && {STATUS}"
    result = run(script, machine="virtualization=on,gic-version=4", append="maxcpus=1", smp=2)
    assert_clean(result)
    assert "intc" not in result.output


@pytest.mark.matrix
def test_configured_out_leaves_the_smmu_to_linux(run, build, programs, tmp_path):
    images = build(fragment=CONFIGS / "no-dma.config")
    machine = {"machine": SMMU, "qemu_args": disk(tmp_path / "disk", 16 << 20), "share": programs}
    result = run(f"/share/disk_load /dev/vda && {STATUS}", images=images, **machine)
    assert_clean(result)
    assert result.output == "not covered, since CONFIG_HILPS_DMA is off\n"
    assert "arm-smmu-v3 9050000.smmuv3: ias" in result.log


@pytest.mark.matrix
def test_a_protected_process_swaps_to_the_disk(run, tmp_path):
    script = f"""
        set -e
        cd /tmp; mkswap /dev/vda >/dev/null; swapon /dev/vda
        hilps-protect signer-key signer
        hilps-protect adapt -s signer -d /sys/kernel/hilps/public_key {KSELFTESTS}/subject subject
        mount -t cgroup2 none /mnt; echo +memory >/mnt/cgroup.subtree_control
        mkdir /mnt/small; echo 8M >/mnt/small/memory.max; echo $$ >/mnt/small/cgroup.procs
        ./subject large 24
        cat /proc/vmstat
    """
    options = disk(tmp_path / "disk", 64 << 20)
    result = run(script, machine=SMMU, qemu_args=options, smp=2, timeout=900)
    assert_clean(result)
    assert min(numbers(result.output)[name] for name in ("pswpin", "pswpout")) > 2000
