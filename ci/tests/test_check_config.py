# SPDX-License-Identifier: GPL-2.0-only
"""make check-config, and the check that the kernel's own build makes."""

import bz2
import gzip
import lzma
import os
import re
import shutil
import subprocess

import pytest
from trees import write

from harness import Error, Settings, debian, hooks, kconfig, links, resolver
from harness.conflicts import TABLE, conflicts, notices
from harness.files import fingerprint
from harness.paths import HARNESS, PATCHES, ROOT
from harness.settings import variable

SAMPLE = 'CONFIG_A=y\n# CONFIG_B is not set\nCONFIG_C="x # y"\nCONFIG_D=m # a remark\n'
VENDOR_KCONFIG = """
config ARM64
	def_bool y
config EXPERT
	bool "Expert"
config UNMAP_KERNEL_AT_EL0
	bool "KPTI" if EXPERT
	default y
config HARDEN_BY_DEFAULT
	bool "A defence that experts go without"
	default !EXPERT
config NOISE
	bool "What experts get"
	default EXPERT
config KEXEC_CORE
	bool
config MIDDLE
	bool
	select KEXEC_CORE
config RECOVERY
	bool "Selects it through another"
	select MIDDLE
config BYSTANDER
	bool "Selects it on other boards"
	select KEXEC_CORE if !ARM64 || \\
		NO_SUCH_BOARD
config RECOVERY_SIG
	bool "Depends on it"
	depends on KEXEC_CORE
config VENDOR_CFI
	bool "A defence that depends on it"
	depends on KEXEC_CORE
config HOSTING
	bool "Leaves no choice"
config KVM
	def_bool HOSTING
"""


def check_config(config, out, **variables):
    inherited = {name: variable(name) for name in ("LINUX", "KERNEL_SRC")}
    variables = inherited | {"CONFIG": config, "OUT": out} | variables
    words = [f"{name}={value}" for name, value in variables.items()]
    env = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    command = ["make", "check-config", *words]
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)


def build_verdict(config):
    script = TABLE.with_name("check_config.sh")
    return subprocess.run(["sh", script, config], capture_output=True, text=True)


@pytest.fixture(scope="module")
def linux():
    return resolver.default_tree(Settings.from_make())


@pytest.fixture
def check(tmp_path):
    """check(text, **variables) returns make's result, and the fragment's options if it has any."""

    def check(text, **variables):
        config, out = tmp_path / "my config", tmp_path / "fix"
        config.write_text(text)
        done = check_config(config, variables.pop("OUT", out), **variables)
        assert config.read_text() == text
        return done, kconfig.read(out) if out.exists() else None

    return check


@pytest.fixture
def vendor(tmp_path, linux):
    """A tiny, unpatched tree that has been built in."""
    tree = tmp_path / "vendor tree"
    for folder in ("arch/arm64/include/generated", "arch/x86", "include/config"):
        (tree / folder).mkdir(parents=True)
    for name in ("Makefile", "arch/arm64/Makefile"):
        shutil.copy(linux / name, tree / name)
    (tree / "scripts").symlink_to(linux / "scripts")
    (tree / ".config").write_text("CONFIG_HOSTING=y\n")
    (tree / "Kconfig").write_text('source "arch/$(SRCARCH)/Kconfig"\n')
    (tree / "arch/arm64/Kconfig").write_text(VENDOR_KCONFIG)
    (tree / "arch/x86/Kconfig").write_text('config X86_MSR\n\tbool "MSR"\n')
    return tree


@pytest.mark.parametrize(
    "data",
    [
        SAMPLE.replace("\n", "\r\n").encode("utf-8-sig"),
        SAMPLE.encode("utf-16"),
        gzip.compress(SAMPLE.encode("utf-8-sig")),
        lzma.compress(SAMPLE.encode()),
        bz2.compress(SAMPLE.encode()),
        # A zstd frame with one raw block.
        b"\x28\xb5\x2f\xfd\0\0" + (len(SAMPLE) << 3 | 1).to_bytes(3, "little") + SAMPLE.encode(),
    ],
    ids=["windows", "utf-16", "gz", "xz", "bz2", "zst"],
)
def test_each_form_of_a_file_reads_the_same(tmp_path, data):
    file = tmp_path / "config"
    file.write_bytes(data)
    assert kconfig.read(file) == {
        "CONFIG_A": "y",
        "CONFIG_B": "n",
        "CONFIG_C": '"x # y"',
        "CONFIG_D": "m",
    }


@pytest.mark.parametrize("module", [gzip, lzma, bz2])
def test_a_truncated_file_is_refused(tmp_path, module):
    file = tmp_path / "config"
    file.write_bytes(module.compress(SAMPLE.encode())[:-9])
    with pytest.raises(Error, match="damaged"):
        kconfig.read(file)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "has no Kconfig options"),
        ("BR2_aarch64=y\n", "my config:1: not a Kconfig option"),
        ("# Linux/arm 6.12.1 Kernel Configuration\nCONFIG_SMP=y\n", "is for arm, not arm64"),
        ("CONFIG_X86_MSR=y\nCONFIG_EXPERT_ONLY=y\n", "is for x86, not arm64"),
    ],
)
def test_a_wrong_file_is_named(check, vendor, text, complaint):
    done, fragment = check(text, TREE=vendor)
    assert done.returncode and complaint in done.stderr and fragment is None


def test_the_input_is_never_the_output(check, tmp_path):
    done, _ = check("CONFIG_KVM=y\n", OUT=tmp_path / "my config")
    assert "would overwrite the input" in done.stderr


def test_selectors_go_off_and_defaults_are_pinned(check, vendor):
    untouched = fingerprint(vendor)
    names = ("RECOVERY", "BYSTANDER", "RECOVERY_SIG", "VENDOR_CFI")
    done, fragment = check("".join(f"CONFIG_{name}=y\n" for name in names), TREE=vendor)
    assert done.returncode and "2 conflicts" in done.stdout, done
    assert fragment == {
        "CONFIG_HILPS": "y",
        "CONFIG_EXPERT": "y",
        "CONFIG_UNMAP_KERNEL_AT_EL0": "n",
        "CONFIG_RECOVERY": "n",
        "CONFIG_HARDEN_BY_DEFAULT": "y",
        "CONFIG_NOISE": "n",
    }
    order = "Defences.*VENDOR_CFI: y -> n.*Other options.*RECOVERY_SIG: y -> n"
    assert re.search(order, done.stdout, re.DOTALL)
    assert fingerprint(vendor) == untouched


def test_a_conflict_that_cannot_be_fixed_gets_no_fragment(check, vendor):
    text = "CONFIG_HOSTING=y\nCONFIG_EXPERT=y\nCONFIG_UNMAP_KERNEL_AT_EL0=n\n"
    done, fragment = check(text, TREE=vendor)
    assert "CONFIG_KVM, in arch/arm64/Kconfig" in done.stderr and fragment is None


def test_our_own_config_has_no_conflict(check):
    ours = HARNESS / "kernel.config"
    done, fragment = check("CONFIG_EXPERT=y\nCONFIG_ARM64_VA_BITS_39=y\n", FRAGMENT=ours)
    assert "comes from Kconfig's" in done.stdout
    assert "Nothing conflicts" in done.stdout, done.stdout
    assert done.returncode == 0 and fragment == {"CONFIG_HILPS": "y"}


def test_the_services_are_resolved_as_the_build_does(check):
    names = ("HILPS_PROTECT", "HILPS_SCC", "ARM_SMMU_V3")
    done, _ = check("".join(f"CONFIG_{name}=y\n" for name in names))
    assert "Lacking a dependency" not in done.stdout, done.stdout
    for name in ("WATCH", "DMA", "SMMU"):
        assert f"  - HILPS_{name}: " in done.stdout


@pytest.mark.parametrize("has_libsodium", [True, False])
def test_a_patched_tree_has_the_services_only_with_libsodium(check, vendor, has_libsodium):
    names = [f"{links.GLUE}/Kconfig", *[resolver.SODIUM_SIGN] * has_libsodium]
    done, _ = check("CONFIG_EXPERT=y\n", TREE=write(vendor, dict.fromkeys(names, "")))
    assert ("  - HILPS_WATCH: " in done.stdout) == has_libsodium, done


def test_the_build_lists_every_conflict(tmp_path):
    config = tmp_path / "auto.conf"
    names = [name for row in conflicts() for name in (*row.options, row.beside) if name]
    config.write_text("".join(f"{name}={'ym'[i % 2]}\n" for i, name in enumerate(names)))
    done = build_verdict(config)
    assert done.returncode == 1
    errors = "".join(re.findall("^error: .*", done.stderr, re.MULTILINE))
    assert re.findall(r"(\w+)=", errors) == names
    for row in conflicts():
        assert f"why: {row.why} lost: {row.lost} fix:" in " ".join(done.stderr.split())


def test_the_build_passes_limits_and_near_misses(tmp_path):
    config = tmp_path / "auto.conf"
    names = [name for row in notices() for name in row.options]
    names += ["CONFIG_KVM_COMMON", "CONFIG_EDAC_DEBUG"]
    config.write_text(kconfig.render(dict.fromkeys(names, "y") | {"CONFIG_KVM": "n"}))
    done = build_verdict(config)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_table_names_only_real_options():
    """Some are in one version alone."""
    known = {""}
    for version in hooks.versions(PATCHES):
        with resolver.opened(resolver.default_tree(Settings(linux=version))) as kernel:
            known |= {*kernel.index.symbols}
    for row in conflicts() + notices():
        assert {*row.options, row.beside, row.fix} <= known


def test_the_series_hides_no_option_behind_hilps():
    """Kconfig would drop it silently, and check-config reads the unpatched Kconfig."""
    for patch in PATCHES.glob("*/*.patch"):
        for hunks in re.findall(
            r"^\+\+\+ \S*Kconfig.*\n((?:[-+ @].*\n)+)", patch.read_text(), re.M
        ):
            assert not re.search(r"^\+.*\bHILPS\b", hunks.split("\n--- ")[0], re.M), patch.name


def test_the_docs_have_each_row_of_the_table():
    lines = (ROOT / "docs/features.md").read_text().splitlines()
    for row in conflicts() + notices():
        names = [f"`{name.removeprefix('CONFIG_')}`" for name in row.options]
        texts = [*names, row.why, row.lost, row.limit, "| excluded |" if row.why else "| limit |"]
        assert any(all(text in line for text in texts) for line in lines), row
    assert sum("| excluded |" in line for line in lines) == len(conflicts())


def assert_fragment_fixes(config, folder, linux):
    """Merge as a vendor would, and return the config that results."""
    fragment = folder / "fix"
    done = check_config(config, fragment)
    assert done.returncode and "Kconfig leaves none" in done.stdout, done
    merge = [linux / "scripts/kconfig/merge_config.sh", "-m", config, fragment]
    subprocess.run(merge, cwd=folder, check=True, capture_output=True)
    with resolver.opened(linux) as kernel:
        options = kernel.resolve(kconfig.read(folder / ".config"))
    (folder / ".config").write_text(kconfig.render(options))
    kconfig.verify(kconfig.read(fragment), folder / ".config")
    assert build_verdict(folder / ".config").returncode == 0
    assert check_config(config, folder / "again", FRAGMENT=fragment).returncode == 0
    return options


@pytest.mark.matrix
@pytest.mark.parametrize(
    "names",
    [
        "SMP",
        "ARM64_16K_PAGES ARM64_VA_BITS_47 CPU_BIG_ENDIAN",
        "ARM64_64K_PAGES ARM64_VA_BITS_42 ARM64_PA_BITS_52",
        "EFI ACPI ACPI_APEI ACPI_APEI_GHES KEXEC_FILE ARCH_APPLE KASAN",
    ],
)
def test_the_fragment_fixes_a_defconfig(tmp_path, linux, names):
    config = tmp_path / "defconfig"
    config.write_text("".join(f"CONFIG_{name}=y\n" for name in names.split()))
    options = assert_fragment_fixes(config, tmp_path, linux)
    assert options["CONFIG_ARM64_VA_BITS"] == "48"
    assert options["CONFIG_MITIGATE_SPECTRE_BRANCH_HISTORY"] == "y"


@pytest.mark.matrix
def test_clang_keeps_its_defences(check):
    done, _ = check("CONFIG_CFI_CLANG=y\nCONFIG_SHADOW_CALL_STACK=y\n")
    assert "with clang" in done.stdout and "CFI_CLANG" not in done.stdout, done


@pytest.fixture(scope="module")
def debian_configs():
    package = f"linux-config-{Settings.from_make().linux}"
    with debian.unpacked(f"Downloading {package}", [package]) as root:
        yield root / "usr/src" / package


@pytest.mark.matrix
@pytest.mark.parametrize(
    "flavour", ["none_arm64", "none_cloud-arm64", "rt_arm64", "none_arm64-16k"]
)
def test_the_fragment_fixes_debians_config(tmp_path, linux, debian_configs, flavour):
    config = tmp_path / "debian.config"
    config.write_text(kconfig.read_text(debian_configs / f"config.arm64_{flavour}.xz"))
    options, before = assert_fragment_fixes(config, tmp_path, linux), kconfig.read(config)
    for name in ("RANDOMIZE_BASE", "PREEMPT_RT", "EFI", "ACPI", "SECURITY_LOCKDOWN_LSM"):
        assert options.get(f"CONFIG_{name}", "n") == before.get(f"CONFIG_{name}", "n")
