# SPDX-License-Identifier: GPL-2.0-only
"""Read and write Kconfig options, and check that Kconfig kept them."""

import bz2
import codecs
import gzip
import lzma
import re
import subprocess
import zlib
from collections.abc import Callable
from pathlib import Path

from . import host
from .steps import Error

Options = dict[str, str]


def _unzstd(data: bytes) -> bytes:
    host.need({"zstd": "zstd"})
    return subprocess.run(["zstd", "-dc"], input=data, capture_output=True, check=True).stdout


DECOMPRESSORS: dict[bytes, Callable[[bytes], bytes]] = {
    b"\x1f\x8b": gzip.decompress,
    b"\xfd7zXZ\x00": lzma.decompress,
    b"BZh": bz2.decompress,
    b"\x28\xb5\x2f\xfd": _unzstd,
}
DAMAGE = (OSError, EOFError, ValueError, lzma.LZMAError, zlib.error, subprocess.CalledProcessError)


def read_text(file: Path) -> str:
    """Return the text of a file that may be compressed."""
    data = file.read_bytes()
    for magic, decompress in DECOMPRESSORS.items():
        if data.startswith(magic):
            try:
                data = decompress(data)
            except DAMAGE:
                raise Error(f"{file}: the compressed data is damaged or cut short") from None
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8-sig", errors="replace")


def read(file: Path) -> Options:
    """Parse a config or fragment. An option that is not set has the value n."""
    options: Options = {}
    for number, line in enumerate(map(str.strip, read_text(file).splitlines()), 1):
        if match := re.fullmatch(r"(CONFIG_\w+)=([ymn](?=\s+#)|.*).*", line):
            name, value = match.groups()
        elif match := re.fullmatch(r"# (CONFIG_\w+) is not set", line):
            name, value = match[1], "n"
        elif line and not line.startswith("#"):
            raise Error(f"{file}:{number}: not a Kconfig option: {line[:60]!r}")
        else:
            continue
        options.pop(name, None)
        options[name] = value
    return options


def merge(base: Options, fragment: Options) -> Options:
    """Put the fragment last: of two members of a choice, Kconfig takes the later one."""
    return {name: value for name, value in base.items() if name not in fragment} | fragment


def is_on(options: Options, name: str) -> bool:
    return options.get(name) in ("y", "m")


def render(options: Options) -> str:
    return "".join(
        f"# {name} is not set\n" if value == "n" else f"{name}={value}\n"
        for name, value in options.items()
    )


def verify(wanted: Options, config: Path) -> None:
    actual = read(config)
    lost = [
        f"  {name}: asked for {value}, got {actual.get(name, 'n')}"
        for name, value in wanted.items()
        if actual.get(name, "n") != value
    ]
    if lost:
        heading = "these options did not hold (unknown, or at odds with another):"
        raise Error("\n".join([heading, *lost]))
