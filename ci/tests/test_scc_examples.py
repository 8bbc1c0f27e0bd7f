# SPDX-License-Identifier: GPL-2.0-only
"""scc-crypt and scc-otp, from the guest's shell. All but the first need nothing but the image."""

import base64
import random
import re

from support import assert_clean

PAGE, RAM, RAM_SIZE = 4096, 0x40000000, 512 << 20
# RFC 6238, appendix B. Each secret is the digits 1 to 0, over and over.
SECRET_SIZES = {"sha1": 20, "sha256": 32, "sha512": 64}
VECTORS = {
    59: "94287082 46119246 90693936",
    1111111109: "07081804 68084774 25091201",
    1111111111: "14050471 67062674 99943326",
    1234567890: "89005924 91819424 93441116",
    2000000000: "69279037 90698825 38618901",
    20000000000: "65353130 77737706 47863826",
}


def take_file(guest, path, scratch):
    """The guest has no disk, so read the file's frames out of its RAM."""
    guest.send(f"/share/frames_of {path}")
    guest.send("echo listed")
    guest.expect("listed$")
    frames, size = re.search(rb"(?m)^([0-9a-f ]+) size (\d+)$", guest.console.output).groups()
    guest.qmp("pmemsave", {"val": RAM, "size": RAM_SIZE, "filename": str(scratch)})
    content = bytearray()
    with scratch.open("rb") as ram:
        for frame in frames.split():
            ram.seek(int(frame, 16) * PAGE - RAM)
            content += ram.read(PAGE)
    scratch.unlink()
    assert 0 <= len(content) - int(size) < PAGE
    return content[: int(size)]


def test_64_mib_go_round_and_across_a_reboot(boot, run, programs, tmp_path):
    plain = random.Random(1).randbytes(64 << 20)
    (tmp_path / "plain").write_bytes(plain)
    (tmp_path / "frames_of").write_bytes((programs / "frames_of").read_bytes())
    (tmp_path / "frames_of").chmod(0o755)
    guest = boot(share=tmp_path, smp=1, mem="512M")
    guest.send("cd /tmp; scc-crypt encrypt /share/plain sealed && scc-crypt decrypt sealed back")
    guest.send("cmp back /share/plain; echo status $?; rm back")
    assert guest.expect(r"^status (\d+)$", 600)[1] == "0"
    sealed = take_file(guest, "sealed", tmp_path / "ram")
    assert plain[:16] not in sealed

    (tmp_path / "sealed").write_bytes(sealed)
    script = "cd /share; scc-crypt decrypt sealed /tmp/back && cmp /tmp/back plain"
    assert_clean(run(script, share=tmp_path, smp=1, mem="1G", timeout=600))


def test_any_size_goes_round(run):
    script = """
        set -e; cd /tmp
        for size in 0 1 4095 4096 4097 8192 70000; do
            head -c $size /dev/urandom >plain
            for chunk in 4096 65536; do
                cat plain | scc-crypt --chunk $chunk encrypt /dev/stdin file
                scc-crypt decrypt file file
                cmp plain file
            done
        done
        scc-crypt encrypt plain one; scc-crypt encrypt plain other
        cmp -s one other || ls -A | cat
    """
    result = run(script, smp=1)
    assert_clean(result)
    assert result.output.split() == ["file", "one", "other", "plain"]


def test_a_damaged_file_leaves_no_output(run):
    script = r"""
        cd /tmp; mkdir out; echo old >out/kept
        seq 3000 >plain; scc-crypt -c 4096 encrypt plain good; scc-crypt -c 4096 encrypt plain twin
        header=88 chunk=4124
        part() { tail -c +$(($2 + 1)) $1 | head -c $3; }
        try() { cat >bad; scc-crypt decrypt bad out/new; scc-crypt decrypt bad out/kept 2>&-; }
        raise() { part good $1 1 | tr '\0-\377' '\1-\377\0'; }
        change() { head -c $1 good; raise $1; part good $(($1 + 1)) 20000; }
        for at in 0 8 12 16 60 88 9000 $(($(wc -c <good) - 1)); do change $at | try; done
        for size in 0 50 $header $((header + chunk)) 10000; do head -c $size good | try; done
        { cat good; echo; } | try
        { head -c $header good; part good $((header + chunk)) 20000; } | try
        { head -c $header good; part twin $header 20000; } | try
        ls -A out | cat; cat out/kept
    """
    *errors, listing, kept = run(script, smp=1).output.splitlines()
    assert (listing, kept, len(errors)) == ("kept", "old", 16)
    causes = "was not made by|has version 2|is damaged"
    assert all(re.match(f"scc-crypt: bad ({causes})", line) for line in errors)


def test_a_full_disk_or_a_kill_leaves_no_output(run):
    script = """
        cd /tmp; mkdir small out; mount -t tmpfs -o size=64k small small
        head -c 100000 /dev/zero >plain; scc-crypt encrypt plain small/out
        mkfifo pipe; scc-crypt encrypt pipe out/out & exec 3>pipe
        cat plain plain >&3; kill -9 $!; wait $! 2>/dev/null
        scc-crypt encrypt plain out; scc-crypt encrypt missing out/out; scc-crypt -c 0 encrypt a b
        { ls -A small; ls -A out; } | cat
    """
    assert run(script, smp=1).output.splitlines() == [
        "scc-crypt: small/out: No space left on device",
        "scc-crypt: out is not a regular file",
        "scc-crypt: missing: No such file or directory",
        "scc-crypt: --chunk must be a number from 1 to 1048576, not '0'",
    ]


def test_the_generator_matches_rfc_6238(run):
    script = "set -e; cd /tmp\n"
    for name, size in SECRET_SIZES.items():
        secret = base64.b32encode((b"1234567890" * 7)[:size]).decode()
        script += f"echo {secret} | scc-otp add --hash {name} --digits 8 {name}\n"
    for time in VECTORS:
        script += f"echo $(for f in {' '.join(SECRET_SIZES)}; do scc-otp code -t {time} $f; done)\n"
    result = run(script + "! grep 1234567890 sha*", smp=1)
    assert_clean(result)
    assert result.output.splitlines() == list(VECTORS.values())


def test_the_generator_takes_secrets_as_services_show_them(run):
    script = """
        cd /tmp
        echo 'gezd gnbv gy3t qojq gezd gnbv gy3t qojq' | scc-otp add --period 60 token
        echo AAAA | scc-otp add token
        scc-otp code --time 119 token
        for secret in '' 'ABC1' 'AA=A' $(yes A | head -n 210 | tr -d '\\n'); do
            echo $secret | scc-otp add bad
        done
        head -c 100 token >short; scc-otp code short
        scc-otp add --hash md5 bad; scc-otp add --digits 9 bad
        scc-otp code token | wc -c; ls -A | cat
    """
    assert run(script, smp=1).output.replace("scc-otp: ", "").splitlines() == [
        "token: File exists",
        "287082",
        "there is no secret on standard input",
        *["the secret is not base32, which has only A to Z and 2 to 7"] * 2,
        "the secret is longer than 128 bytes",
        "short is damaged, or is not a token from this device and module",
        "--hash must be sha1, sha256 or sha512, not 'md5'",
        "--digits must be a number from 6 to 8, not '9'",
        *["7", "short", "token"],
    ]
