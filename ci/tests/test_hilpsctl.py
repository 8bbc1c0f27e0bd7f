# SPDX-License-Identifier: GPL-2.0-only
"""hilpsctl on the host: its command line, policies, keys, and logs that a guest once made."""

import hashlib
import json
import re
import subprocess
from pathlib import Path

import pytest

from harness import ctl, device_key

SAMPLES = Path(__file__).parent / "samples"
POLICY = (SAMPLES / "policy-1.policy").read_text()
KEY, LOG = SAMPLES / "key-1.key", SAMPLES / "log-1.jsonl"


@pytest.fixture(scope="module")
def hilpsctl():
    program = ctl.build("cc") / "usr/bin/hilpsctl"

    def hilpsctl(*arguments, given=b""):
        given = given if isinstance(given, bytes) else given.encode()
        done = subprocess.run([program, *arguments], input=given, capture_output=True)
        return done.returncode, done.stdout.decode("ascii"), done.stderr.decode("ascii")

    return hilpsctl


def test_the_manual_has_what_help_has(hilpsctl):
    status, text, _ = hilpsctl("policy", "--help")
    manual = (ctl.SOURCE / "hilpsctl.8").read_text().replace("\\-", "-")
    words = re.findall(r"^  ([a-z]+(?: [a-z]+)?) ", text, re.MULTILINE) + re.findall(r"--\w+", text)
    names = re.findall(r'\{ "(?!BINDER)([A-Z]\w+)",', (ctl.SOURCE / "names.c").read_text())
    assert status == 0
    assert {"policy lock", "--follow", "TIOCSTI"} <= {*words, *names}
    assert [word for word in words + names if word not in manual] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "usage:"),
        ("lock", "no command 'lock'"),
        ("policy", "check, load, show or lock"),
        ("policy load", "usage: hilpsctl policy load FILE"),
        ("status --json", "status does not take --json"),
        ("log --from x", "'x' is not a number"),
        ("log --colour", "--help"),
    ],
)
def test_a_wrong_command_line(hilpsctl, arguments, cause):
    status, output, complaint = hilpsctl(*arguments.split())
    assert (status, output) == (2, "")
    assert cause in complaint


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("block syscall ptrace", "expected allow, log or deny, not 'block'"),
        ("deny", "ends before syscall"),
        ("deny syscall", "does not say what"),
        ("deny syscall open", "no system call 'open'; did you mean openat"),
        ("deny syscall 511", "from 0 to 510"),
        ("deny syscall \x1b[2J", r"'\x1b[2j'"),
        ("deny syscall a\0b", "NUL"),
        ("deny syscall getpid", "never apply: 'log syscall getpid' on line 1"),
        ("deny ioctl 0x100000000", "32 bits"),
        ("deny ioctl 0x5402-0x5401", "backwards"),
        ("deny connect localhost", "not an IPv4 or IPv6 address"),
        ("deny connect 127.0.0.1:80", "[port PORT]"),
        ("deny connect 127.1", "not an IPv4"),
        ("deny connect 10.0.0.1/8", "bits set beyond"),
        ("deny connect 10.0.0.0/33", "from 0 to 32"),
        ("deny connect 0.0.0.0 port 1", "write 'any'"),
        ("deny connect ::/128", "write 'any'"),
        ("deny connect ::1 80", "expected 'port'"),
        ("deny connect any port", "needs a number"),
        ("deny connect any port 65536", "from 0 to 65535"),
        ("deny connect any port -1", "not a port"),
        ("deny write " + "x" * 32, "up to 31"),
        ("version 2", "only 'version 1'"),
        ("deny connect any port " + " ".join(map(str, range(512))), "more than 512 rules"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_wrong_policy_gets_its_line_and_cause(hilpsctl, line, cause):
    status, output, complaint = hilpsctl(
        "policy", "check", "-", given=f"log syscall getpid\r\n\r\n{line}\r\n"
    )
    assert (status, output) == (1, "")
    assert "standard input: line 3: " in complaint
    assert cause in complaint


def test_policy_files_that_cannot_be_read(hilpsctl, tmp_path):
    (tmp_path / "large").write_bytes(b"\n" * (1024 * 1024 + 1))
    for name, cause in (("large", "at most 1048576 bytes"), ("none", "No such"), ("", "directory")):
        status, _, complaint = hilpsctl("policy", "check", tmp_path / name)
        assert status == 1
        assert cause in complaint


def test_a_policy_that_stops_everything_gets_a_warning(hilpsctl):
    status, output, complaint = hilpsctl("policy", "check", "-", given="deny syscall all")
    assert (status, output[:7]) == (0, "1 rule,")
    assert "line 1: warning: with execve denied" in complaint


def test_keygen(hilpsctl, tmp_path):
    keys = tmp_path / "a key", tmp_path / "another"
    assert [hilpsctl("keygen", key)[0] for key in keys] == [0, 0]
    first = device_key.read(keys[0])
    assert first != device_key.read(keys[1])
    assert keys[0].stat().st_mode & 0o077 == 0
    assert "never overwritten" in hilpsctl("keygen", keys[0])[2]
    assert keys[0].read_bytes() == first


@pytest.fixture
def lines():
    return LOG.read_text().splitlines()


@pytest.fixture
def verify(hilpsctl):
    def verify(lines, *options, key=KEY, end="\n"):
        given = "".join(line + end for line in lines)
        return hilpsctl("log", "verify", "--key", key, *options, "-", given=given)

    return verify


def test_the_samples_open(hilpsctl, verify, lines):
    records = [json.loads(line) for line in lines]
    loads = [record for record in records if record["event"] == "policy"]
    summary = f"16 rules, digest {loads[-1]['digest']}\n"
    assert hilpsctl("policy", "check", "-", given=POLICY) == (0, summary, "")
    kinds = {"start", "policy", "syscall", "connect", "write", "refusal", "lost", "mark"}
    assert {record["event"] for record in records} == kinds
    lost = records[-1]["lost"]
    verdict = f"intact: {len(lines) - 1} records from 1 boot, {lost} lost to overflow\n"
    assert verify(lines, "--challenge", "7") == (0, verdict, "")
    assert verify(["\ufeff" + lines[0], "", *lines[1:]], end="\r\n") == (0, verdict, "")


def test_the_tags_are_as_documented(lines):
    key = hashlib.blake2b(b"hilps log 1", key=KEY.read_bytes()[16:], digest_size=32).digest()
    previous = bytes(16)
    for line in lines:
        sealed = bytes.fromhex(json.loads(line)["sealed"])
        assert sealed[16:32] == previous
        previous = hashlib.blake2b(sealed[16:], key=key, digest_size=16).digest()
        assert sealed[:16] == previous


def test_any_line_that_goes_or_moves_shows(verify, lines):
    for i in range(len(lines) - 1):
        status, _, complaint = verify(lines[:i] + lines[i + 1 :])
        assert status == 1
        assert f"line {i + 1}: gap: record {i} is missing" in complaint
        assert verify([*lines[:i], lines[i + 1], lines[i], *lines[i + 2 :]])[0] == 1
        assert "repeated" in verify(lines[: i + 1] + lines[i:])[2]
    assert "cut short" in verify(lines[:-1])[2]
    assert "no record" in verify([])[2]


def test_any_edit_shows(verify, lines):
    """Each character of one record, in turn."""
    at = next(i for i, line in enumerate(lines) if '"denied"' in line)
    line = lines[at]
    for i, old in enumerate(line):
        edited = line[:i] + ("1" if old != "1" else "2") + line[i + 1 :]
        status, _, complaint = verify([*lines[:at], edited, *lines[at + 1 :]], "--partial")
        assert status == 1
        assert f"line {at + 1}: " in complaint
        assert "NOT intact: 1 fault\n" in complaint


def test_partial_excuses_only_the_two_ends(verify, lines):
    status, _, complaint = verify(lines[2:-2], "--partial")
    assert status == 0
    assert "records 0 to 1 are missing" in complaint
    assert "cut short" in complaint
    assert verify(lines[:2] + lines[3:], "--partial")[0] == 1
    assert "stale" in verify(lines[:-1], "--partial", "--challenge", "7")[2]
    assert "stale" in verify(lines, "--challenge", "8")[2]


def test_the_wrong_key_or_form(hilpsctl, verify, lines, tmp_path):
    hilpsctl("keygen", tmp_path / "other")
    (tmp_path / "later").write_bytes(KEY.read_bytes().replace(b"KEY\x01", b"KEY\x02"))
    assert "another key" in verify(lines, key=tmp_path / "other")[2]
    assert "version 2" in verify(lines, key=tmp_path / "later")[2]
    assert "not a device key" in verify(lines, key=LOG)[2]
    assert "--json" in verify(["0   0.000000 cpu0  info    start"])[2]
    assert "--key FILE" in hilpsctl("log", "verify", LOG)[2]
