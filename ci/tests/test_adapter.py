# SPDX-License-Identifier: GPL-2.0-only
"""The adapter on the host, and what the inner domain's container.c makes of its output."""

import ctypes
import hashlib
import os
import resource
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import pytest

from harness import Error, Settings, host, protect, sodium
from harness.kernel import COMPILER
from harness.paths import INNER_DOMAIN, ROOT
from harness.steps import capture

SAMPLES = Path(__file__).parent / "samples"
KEY, PUBLIC, SIGNER, CONTAINER = (
    SAMPLES / name
    for name in ("key-1.key", "public-key-1.pub", "signer-key-1.key", "container-1.protected")
)
TOOLCHAIN_ROOT = Path("/usr/aarch64-linux-gnu")
PAGE, HEADER_SIZE, TAG_SIZE = 4096, 216, 16
PROGRAM = 1
GOOD, MALFORMED, TOO_NEW, OTHER_DEVICE, FORGED = range(5)
WORDS = ("version", "kind", "pages", "text_pages", "entry", "sigreturn", "crc", "zero")
SECRET = b"the plain text of a program"
MAIN = f'int puts(const char *); int main(void) {{ return puts("{SECRET.decode()}"); }}'
# In place of keys.c, which needs the rest of the inner domain
KEYS = """
#include "crypto/keys.h"
struct key seed;
struct key key_derive(const char *purpose) { return seed; }
"""


class Device:
    """The real container.c, with a device key."""

    def __init__(self, library, key_file):
        self.library, key = library, key_file[16:]
        self.seed = hashlib.blake2b(b"hilps container", key=key, digest_size=32).digest()

    def open(self, container):
        (ctypes.c_char * 32).in_dll(self.library, "seed").raw = self.seed
        key = ctypes.create_string_buffer(32)
        return self.library.container_open(container[:HEADER_SIZE], PROGRAM, key), key.raw

    def page(self, container, index, nonce=None):
        """Return whether it is accepted, and what is left in its place."""
        verdict, key = self.open(container)
        assert verdict == GOOD
        page = ctypes.create_string_buffer(container[(1 + index) * PAGE :][:PAGE], PAGE)
        tag = container[(1 + word(container, "pages")) * PAGE + index * TAG_SIZE :][:TAG_SIZE]
        number = ctypes.c_uint64(index if nonce is None else nonce)
        return self.library.page_decrypt(page, key, number, tag), page.raw

    def image(self, container):
        pages = [self.page(container, index) for index in range(word(container, "pages"))]
        assert all(accepted for accepted, _ in pages)
        return b"".join(content for _, content in pages)


def word(container, name):
    return struct.unpack_from("<I", container, 8 + 4 * WORDS.index(name))[0]


def patched(content, offset, layout, value):
    new = struct.pack(layout, value)
    return content[:offset] + new + content[offset + len(new) :]


def flipped(content, offset):
    return patched(content, offset, "B", content[offset] ^ 1)


def compile_to(output, *flags, source=MAIN):
    output.parent.mkdir(parents=True, exist_ok=True)
    command = [COMPILER, "-x", "c", "-", "-o", output, "-Wl,--no-as-needed", *flags]
    subprocess.run(command, input=source.encode(), check=True)
    return output


def library(output, *flags):
    return compile_to(output, "-shared", "-fPIC", *flags, source="int nothing;")


def run_tool(*arguments, **options):
    done = subprocess.run([protect.build(), *arguments], capture_output=True, text=True, **options)
    return done.returncode, done.stdout, done.stderr


def adapt(source, out, *more, sysroot=TOOLCHAIN_ROOT, **options):
    return run_tool(
        "adapt", "-d", PUBLIC, "-s", SIGNER, "-r", sysroot, source, out, *more, **options
    )


@pytest.fixture(scope="module")
def device(tmp_path_factory):
    folder, files = tmp_path_factory.mktemp("device"), sodium.folder()
    (folder / "keys.c").write_text(KEYS)
    ours = [INNER_DOMAIN / "crypto/container.c", INNER_DOMAIN / "crypto/support.c"]
    includes = [INNER_DOMAIN, INNER_DOMAIN / "include", files, files / "sodium"]
    flags = ["-shared", "-fPIC", "-Wl,-Bsymbolic", "-w", "-DCONFIGURED", "-DHAVE_TI_MODE"]
    flags += [f"-I{path}" for path in includes]
    capture(["cc", *flags, "keys.c", *ours, *files.rglob("*.c"), "-o", "device.so"], cwd=folder)
    loaded = ctypes.CDLL(str(folder / "device.so"))
    loaded.page_decrypt.restype = ctypes.c_bool
    return Device(loaded, KEY.read_bytes())


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compile_to(tmp_path_factory.mktemp("program") / "program")


@pytest.fixture
def refusal(tmp_path):
    """refusal(source, ...) returns the one line, having checked that nothing was written."""

    def refusal(source, *more, **options):
        out = tmp_path / "output/out"
        out.parent.mkdir(exist_ok=True)
        out.write_text("older")
        status, output, complaint = adapt(source, out, *more, **options)
        assert (status, output, complaint.count("\n")) == (1, "", 1), complaint
        assert (list(out.parent.iterdir()), out.read_text()) == ([out], "older")
        return complaint

    return refusal


@pytest.fixture
def sysroot(tmp_path):
    (tmp_path / "root/lib").mkdir(parents=True)
    for name in ("ld-linux-aarch64.so.1", "libc.so.6"):
        shutil.copy(TOOLCHAIN_ROOT / "lib" / name, tmp_path / "root/lib")
    return tmp_path / "root"


@pytest.mark.parametrize("flag", ["-static", "-static-pie", "-pie", "-no-pie"])
def test_the_device_opens_what_the_adapter_makes(device, tmp_path, flag):
    out = tmp_path / "out"
    assert adapt(compile_to(tmp_path / "in", flag), out, umask=0o077) == (0, "", "")
    container = out.read_bytes()
    image = device.image(container)

    assert out.stat().st_mode & 0o7777 == 0o755
    assert len(container) == PAGE + word(container, "pages") * (PAGE + TAG_SIZE)
    assert word(container, "crc") == zlib.crc32(container[HEADER_SIZE:])
    sigreturn = struct.unpack_from("<3I", image, word(container, "sigreturn") - 4)
    assert sigreturn == (0xD503201F, 0xD2801168, 0xD4000001)
    for plain in (SECRET, b"\x7fELF\x02\x01", b"GLIBC_TUNABLES"):
        assert plain in image
        assert plain not in container


def test_each_container_has_its_own_key(device, program, tmp_path):
    for name in "ab":
        adapt(program, tmp_path / name)
    first, second = (device.open((tmp_path / name).read_bytes()) for name in "ab")
    assert first[0] == second[0] == GOOD
    assert first[1] != second[1]


def test_the_stored_samples(device, tmp_path):
    assert b"a protected sample\n" in device.image(CONTAINER.read_bytes())
    assert run_tool("public-key", KEY, tmp_path / "public")[0] == 0
    assert (tmp_path / "public").read_bytes() == PUBLIC.read_bytes()

    status, shown, _ = run_tool("show", CONTAINER)
    assert status == 0
    assert f"size     {CONTAINER.stat().st_size}\n" in shown
    for key, label in ((KEY, "device"), (PUBLIC, "device"), (SIGNER, "signer")):
        line = run_tool("show", key)[1]
        assert line.startswith(label)
        assert line in shown


@pytest.mark.parametrize(
    ("name", "value", "verdict"),
    [
        ("version", 0, MALFORMED),
        ("version", 2, TOO_NEW),
        ("kind", 2, MALFORMED),
        ("pages", 0, MALFORMED),
        ("pages", (1 << 20) + 1, MALFORMED),
        ("pages", 1 << 20, FORGED),
        ("text_pages", 0, MALFORMED),
        ("text_pages", 5, MALFORMED),
        ("text_pages", 4, FORGED),
        ("entry", 2, MALFORMED),
        ("entry", 2 * PAGE, MALFORMED),
        ("entry", 2 * PAGE - 4, FORGED),
        ("sigreturn", 6, MALFORMED),
        ("sigreturn", 0xFFFFFFFC, MALFORMED),
        ("sigreturn", 0, FORGED),
        ("crc", 0, FORGED),
        ("zero", 1, MALFORMED),
    ],
)
def test_a_changed_number(device, name, value, verdict):
    changed = patched(CONTAINER.read_bytes(), 8 + 4 * WORDS.index(name), "<I", value)
    assert device.open(changed) == (verdict, bytes(32))


@pytest.mark.parametrize(
    ("start", "end", "verdict"),
    [(0, 8, MALFORMED), (40, 72, OTHER_DEVICE), (72, HEADER_SIZE, FORGED)],
    ids=["magic", "device", "ephemeral-signer-tag-signature"],
)
def test_a_changed_byte(device, start, end, verdict):
    for offset in range(start, end):
        assert device.open(flipped(CONTAINER.read_bytes(), offset)) == (verdict, bytes(32))


def test_a_good_signature_by_another_signer(device):
    signer, secret, signature = (ctypes.create_string_buffer(size) for size in (32, 64, 64))
    device.library.crypto_sign_ed25519_seed_keypair(signer, secret, bytes(32))
    signed = patched(CONTAINER.read_bytes(), 104, "32s", signer.raw)[:152]
    size = ctypes.c_uint64(len(signed))
    device.library.crypto_sign_ed25519_detached(signature, None, signed, size, secret)
    assert device.library.crypto_sign_ed25519_verify_detached(signature, signed, size, signer) == 0
    assert device.open(signed + signature.raw)[0] == FORGED


def test_another_device(device):
    assert Device(device.library, bytes(48)).open(CONTAINER.read_bytes())[0] == OTHER_DEVICE


def test_a_changed_or_moved_page(device):
    container = CONTAINER.read_bytes()
    assert device.page(flipped(container, PAGE + 99), 0) == (False, bytes(PAGE))
    assert device.page(flipped(container, len(container) - 1), 3) == (False, bytes(PAGE))
    assert device.page(container, 1, nonce=0) == (False, bytes(PAGE))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda good: good[:100], "is truncated"),
        (lambda good: good[:-1], "is truncated"),
        (lambda good: good + b"\0", "is damaged"),
        (lambda good: flipped(good, PAGE), "is damaged"),
        (lambda good: flipped(good, 50), "wrong signature"),
        (lambda good: patched(good, 8, "<I", 2), "version 2"),
        (lambda good: b"", "neither"),
    ],
)
def test_show_finds_damage(tmp_path, change, cause):
    (tmp_path / "file").write_bytes(change(CONTAINER.read_bytes()))
    status, output, complaint = run_tool("show", tmp_path / "file")
    assert (status, output) == (1, "")
    assert cause in complaint


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda elf: b"", "is not an ELF file"),
        (lambda elf: b"MZ" + elf, "is not an ELF file"),
        (lambda elf: b"#!/bin/sh\n", "is a script"),
        (lambda elf: CONTAINER.read_bytes(), "is already protected"),
        (lambda elf: patched(elf, 18, "<H", 62), "is for x86-64, not arm64"),
        (lambda elf: patched(elf, 18, "<H", 40), "is for 32-bit Arm"),
        (lambda elf: patched(elf, 18, "<H", 243), "is for RISC-V"),
        (lambda elf: patched(elf, 18, "<H", 999), "is for ELF machine 999"),
        (lambda elf: patched(patched(elf, 5, "B", 2), 18, ">H", 22), "is for s390"),
        (lambda elf: patched(patched(elf, 5, "B", 2), 18, ">H", 183), "is big-endian"),
        (lambda elf: patched(elf, 4, "B", 1), "is a 32-bit ELF file"),
        (lambda elf: patched(elf, 16, "<H", 1), "is an object file"),
        (lambda elf: patched(elf, 24, "<Q", 1 << 40), "entry point"),
        (lambda elf: patched(elf, 32, "<Q", 2**64 - 8), "truncated"),
        (lambda elf: patched(elf, 54, "<H", 1), "damaged"),
        (lambda elf: patched(elf, 56, "<H", 0), "nothing to load"),
        (lambda elf: elf[:20], "truncated"),
        (lambda elf: elf[:2000], "truncated"),
        (lambda elf: elf[:-1], "truncated"),
        (lambda elf: elf.replace(b"libc.so.6", b"lib\n.so.6"), r"needs lib\x0a.so.6"),
    ],
)
def test_a_file_that_is_refused(refusal, program, tmp_path, change, cause):
    (tmp_path / "in").write_bytes(change(program.read_bytes()))
    assert cause in refusal(tmp_path / "in")


def test_things_that_are_no_program(refusal, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "not a regular file" in refusal(tmp_path / "pipe")
    assert "is a folder" in refusal(tmp_path)
    assert "No such file" in refusal(tmp_path / "absent")
    assert "is a shared library" in refusal(library(tmp_path / "libx.so"))
    assert "is a shared library" in refusal(TOOLCHAIN_ROOT / "lib/ld-linux-aarch64.so.1")


def test_what_a_program_needs_is_missing_or_wrong(refusal, program, sysroot, tmp_path):
    musl = compile_to(tmp_path / "musl", "-Wl,--dynamic-linker=/lib/ld-musl-aarch64.so.1")
    assert "ld-musl-aarch64.so.1, and only glibc's" in refusal(musl)
    assert "needs libabsent.so" in refusal(program, "--dlopen=libabsent.so")
    assert "is static" in refusal(compile_to(tmp_path / "static", "-static"), "-llibm.so.6")
    assert "the sysroot" in refusal(program, sysroot=tmp_path / "absent")

    libc = sysroot / "lib/libc.so.6"
    libc.write_bytes(libc.read_bytes()[:9999])
    assert "libc.so.6 is a truncated" in refusal(program, sysroot=sysroot)
    for target in ("libc.so.6", TOOLCHAIN_ROOT / "lib/libc.so.6"):
        libc.unlink()
        libc.symlink_to(target)
        assert "needs libc.so.6" in refusal(program, sysroot=sysroot)
    library(sysroot / "lib/ld-linux-aarch64.so.1")
    assert "only glibc's" in refusal(program, sysroot=sysroot)


def test_libraries_are_found_as_on_the_target(sysroot, tmp_path):
    linked = library(sysroot / "opt/real/liblinked.so.1.2")
    (sysroot / "lib/liblinked.so").symlink_to("/../../opt/link/liblinked.so.1.2")
    (sysroot / "opt/link").symlink_to("real")
    inherited = library(sysroot / "opt/rpath/libinherited.so")
    near = library(tmp_path / "app/lib/libnear.so", f"-L{inherited.parent}", "-linherited")
    deep = library(sysroot / "opt/plugins/deep/libdeep.so")
    plugin = sysroot / "opt/plugins/plugin.so"
    library(plugin, f"-L{deep.parent}", "-ldeep", "-Wl,-rpath,${ORIGIN}/deep")
    shutil.copy(linked, tmp_path / "liblinked.so")
    flags = [f"-L{near.parent}", f"-L{tmp_path}", "-lnear", "-llinked"]
    flags += [f"-Wl,-rpath-link,{inherited.parent},-rpath,$ORIGIN/../lib:/opt/rpath"]
    source = compile_to(tmp_path / "app/bin/in", *flags, "-Wl,--disable-new-dtags")
    # One for another machine is passed over.
    (near.parent / "libc.so.6").write_bytes(patched(near.read_bytes(), 18, "<H", 62))

    more = ["--verbose", "--library-path=/opt/plugins", "--dlopen=plugin.so", f"--dlopen={linked}"]
    status, listed, complaint = adapt(source, tmp_path / "out", *more, sysroot=sysroot)
    interpreter, libc = sysroot / "lib/ld-linux-aarch64.so.1", sysroot / "lib/libc.so.6"
    expected = [source, interpreter, near, linked, libc, inherited, plugin, deep]
    assert (status, complaint) == (0, "")
    assert listed.splitlines() == [str(path) for path in expected]


def test_an_input_is_never_overwritten(program, sysroot, tmp_path):
    source = Path(shutil.copy(program, tmp_path / "in"))
    (tmp_path / "link").symlink_to(source)
    for out in (source, tmp_path / "link", sysroot / "lib/libc.so.6"):
        before = out.read_bytes()
        assert "both an input and the output" in adapt(source, out, sysroot=sysroot)[2]
        assert out.read_bytes() == before


def test_a_failed_write_leaves_nothing(refusal, program, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3 * PAGE, 3 * PAGE))

    assert "File too large" in refusal(program, preexec_fn=limit_files)
    assert "No such file" in adapt(program, tmp_path / "absent/out")[2]
    assert "is a folder" in adapt(program, tmp_path)[2]


def test_key_files(refusal, program, tmp_path):
    key = tmp_path / "key"
    assert run_tool("signer-key", key) == (0, "", "")
    made = key.read_bytes()
    assert key.stat().st_mode & 0o777 == 0o600
    assert "never overwrites" in run_tool("public-key", KEY, key)[2]
    assert key.read_bytes() == made != SIGNER.read_bytes()

    assert "secret key, not a device's public key" in refusal(program, "--device", KEY)
    assert "is not a signer's key" in refusal(program, "--signer", program)
    for content, cause in ((patched(made, 8, "<I", 2), "version 2"), (made[:-1], "damaged")):
        key.write_bytes(content)
        assert cause in refusal(program, "--signer", key)
    key.write_bytes(PUBLIC.read_bytes()[:16] + bytes(32))
    assert "damaged" in refusal(program, "--device", key)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "usage:"),
        ("seal", "no command 'seal'"),
        ("adapt a", "usage: hilps-protect adapt PROGRAM OUT"),
        ("adapt a b", "needs --device"),
        ("show -v a", "takes no options"),
        ("show --colour", "--help"),
    ],
)
def test_a_wrong_command_line(arguments, cause):
    status, output, complaint = run_tool(*arguments.split())
    assert (status, output) == (2, "")
    assert cause in complaint


@pytest.mark.parametrize("name", ["busybox", "nginx", "redis-server"])
def test_make_protect_with_debians_programs(device, tmp_path, name):
    command = ["make", "protect", f"IN={name}", f"OUT={tmp_path}/out", f"KEY={KEY}"]
    subprocess.run(command, cwd=ROOT, env=host.make_environment(), check=True)
    assert device.page((tmp_path / "out").read_bytes(), 0)[0]


def test_the_harness_takes_either_half_of_the_key(device, program, tmp_path):
    key, out = Path(shutil.copy(KEY, tmp_path)), tmp_path / "out"
    protect.adapt(Settings(), program, out, key=PUBLIC, signer=SIGNER, sysroot=TOOLCHAIN_ROOT)
    assert device.open(out.read_bytes())[0] == GOOD
    with pytest.raises(Error, match="is the device key"):
        protect.adapt(Settings(), program, key, key=key, sysroot=TOOLCHAIN_ROOT)
    with pytest.raises(Error, match="is already protected"):
        protect.adapt(Settings(), out, tmp_path / "again", key=key, sysroot=TOOLCHAIN_ROOT)
