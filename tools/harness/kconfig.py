# SPDX-License-Identifier: GPL-2.0-only
"""Read and write Kconfig options, and check that Kconfig kept them."""

import codecs
import re
from pathlib import Path

from .steps import Error

Options = dict[str, str]


def read(file: Path) -> Options:
    """Parse a config or fragment. An option that is not set has the value n."""
    data = file.read_bytes()
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    options = {}
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if match := re.fullmatch(r"(CONFIG_\w+)=(.+)", line):
            options[match[1]] = match[2]
        elif match := re.fullmatch(r"# (CONFIG_\w+) is not set", line):
            options[match[1]] = "n"
        elif line and not line.startswith("#"):
            raise Error(f"{file}:{number}: not a Kconfig option: {line[:60]!r}")
    return options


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
