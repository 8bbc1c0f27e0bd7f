# SPDX-License-Identifier: GPL-2.0-only
"""The SDK and `hilps-protect module`, on the host."""

import struct
import subprocess
from pathlib import Path

import pytest
from sdk import make_module, try_module
from trees import make

from harness import host, protect

SAMPLES = Path(__file__).parent / "samples"
KEYS = (f"-d{SAMPLES}/public-key-1.pub", f"-s{SAMPLES}/signer-key-1.key")
HEAD = "#include <scc_module.h>\n"
ENTRY = "SCC_ENTRY(run, SCC_IN_OUT, SCC_SHARED) { return 0; }\n"


def tool(*words):
    return subprocess.run([protect.build(), *words], capture_output=True, text=True)


def test_a_file_shows_its_ids_and_entry_points_and_hides_its_code(sdk, tmp_path):
    source = HEAD + ENTRY + 'SCC_ENTRY(text) { return (long)"the plain text"; }'
    signer = SAMPLES / "signer-key-1.key"
    file = make_module(sdk, tmp_path, "a", source, SCC_ID="an id", SCC_SIGNER=signer)
    shown = set(tool("show", file).stdout.splitlines())
    assert {"id       an id", "entry    run(in/out, shared)", "entry    text()"} <= shown
    assert tool("show", signer).stdout.strip() in shown
    assert b"the plain text" in file.with_suffix(".elf").read_bytes()
    assert b"the plain text" not in file.read_bytes()


def test_a_new_id_takes_effect_with_the_same_source(sdk, tmp_path):
    file = make_module(sdk, tmp_path, "a", HEAD + ENTRY)
    command = ["make", "-f", sdk / "lib/scc/scc.mk", "a.scc", "SCC_ID=new"]
    subprocess.run(command, cwd=tmp_path, env=host.make_environment(), check=True)
    assert "id       new\n" in tool("show", file).stdout


@pytest.mark.parametrize(
    ("source", "variables", "cause"),
    [
        ("int nothing;", {}, "has 0 entry points"),
        ("".join(f"SCC_ENTRY(e{n}) {{ return 0; }}" for n in range(33)), {}, "has 33 entry points"),
        (f"SCC_ENTRY({'n' * 24}) {{ return 0; }}", {}, "at most 23 characters"),
        (f"SCC_ENTRY(run{', SCC_IN' * 9}) {{ return 0; }}", {}, "at most 8 parameters"),
        ("SCC_ENTRY(run, SCC_IN | SCC_SHARED) { return 0; }", {}, "each parameter of run"),
        ('int puts(); SCC_ENTRY(run) { return puts(""); }', {}, "undefined reference to `puts'"),
        ("__thread int n; SCC_ENTRY(run) { return n++; }", {}, "no thread-local variables"),
        ("volatile int n; __attribute__((constructor)) void f(void) { n++; }", {}, "constructors"),
        ("char b[800 << 20]; SCC_ENTRY(run) { return (long)b; }", {}, "exceeds"),
        (ENTRY, {"SCC_ID": "i" * 32}, "is not 1 to 31 printable characters"),
        (ENTRY, {"SCC_ID": ""}, "is not 1 to 31 printable characters"),
        (ENTRY, {"SCC_STACK": "64k"}, "the stack size '64k'"),
        (ENTRY, {"SCC_STACK": "-1"}, "the stack size '-1'"),
        (ENTRY, {"SCC_DEVICE": ""}, "set SCC_DEVICE and SCC_SIGNER"),
        (ENTRY, {"SCC_DEVICE": "missing.pub"}, "missing.pub: No such file"),
        (ENTRY, {"SCC_DEVICE": SAMPLES / "key-1.key"}, "a device's secret key, not"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_mistake_is_named_and_leaves_no_file(sdk, tmp_path, source, variables, cause):
    done = try_module(sdk, tmp_path, "wrong", HEAD + source, **variables)
    assert done.returncode
    assert cause in done.stderr
    assert {path.name for path in tmp_path.iterdir()} <= {"wrong.c", "wrong.elf"}


def test_the_tool_takes_only_a_module_and_its_own_options(programs, tmp_path):
    out = tmp_path / "out"
    for words, status, cause in (
        (("module", *KEYS, "-ia", programs / "bti", out), 1, "is not linked as a sealed module"),
        (("module", *KEYS, "-ia", __file__, out), 1, "is not an ELF file"),
        (("module", *KEYS, programs / "bti", out), 2, "module needs --id NAME"),
        (("module", *KEYS, "-ia", "-v", programs / "bti", out), 2, "does not take --verbose"),
        (("adapt", *KEYS, "-ia", programs / "bti", out), 2, "does not take --id"),
    ):
        done = tool(*words)
        assert (done.returncode, cause in done.stderr, out.exists()) == (status, True, False)


def test_no_damage_to_the_program_headers_crashes_the_tool(sdk, tmp_path):
    source = HEAD + "int one = 1, zero; SCC_ENTRY(run) { return one++ + zero++; }"
    good = make_module(sdk, tmp_path, "a", source).with_suffix(".elf").read_bytes()
    start, count = struct.unpack_from("<Q", good, 32)[0], struct.unpack_from("<H", good, 56)[0]
    statuses = set()
    for at in range(start, start + 56 * count, 4):
        for word in (0, 7, 0x1000, 0x10001000, 0xFFFFFFFF):
            (tmp_path / "bad").write_bytes(good[:at] + struct.pack("<I", word) + good[at + 4 :])
            done = tool("module", *KEYS, "-ia", tmp_path / "bad", tmp_path / "out")
            statuses.add(done.returncode)
    assert statuses == {0, 1}


def test_make_sdk_keeps_what_else_is_in_its_folder(tmp_path):
    (tmp_path / "mine").write_text("kept")
    for _ in range(2):
        done = make("sdk", OUT=tmp_path, KEY=SAMPLES / "public-key-1.pub")
        assert done.stdout == f"include {tmp_path}/lib/scc/scc.mk\n"
    assert (tmp_path / "mine").read_text() == "kept"
    public = (tmp_path / "lib/scc/device.pub").read_bytes()
    assert public == (SAMPLES / "public-key-1.pub").read_bytes()


@pytest.mark.parametrize(
    ("name", "value"),
    [("OUT", "/dev/null"), ("KEY", "none"), ("KEY", "/dev/null"), ("SIGNER", "/missing")],
)
def test_make_sdk_names_a_bad_value(tmp_path, name, value):
    done = make("sdk", **{"OUT": tmp_path / "sdk", name: value})
    assert done.stderr.startswith(f"error: {name}={value}")
    assert not (tmp_path / "sdk").exists()
