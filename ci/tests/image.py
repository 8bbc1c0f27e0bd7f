# SPDX-License-Identifier: GPL-2.0-only
"""Look into a built kernel, and change a copy of it."""

import re
from dataclasses import replace

FTRACE_NOPS = 8


def link_address(images, symbol):
    symbols = (images.objects / "System.map").read_text()
    return int(re.search(rf"^(\w+) . {symbol}$", symbols, re.MULTILINE)[1], 16)


def with_instruction(images, function, word):
    """Return images in which a function starts with this instruction."""
    at = link_address(images, function) - link_address(images, "_text") + FTRACE_NOPS
    kernel = images.kernel[:at] + word.to_bytes(4, "little") + images.kernel[at + 4 :]
    return replace(images, kernel=kernel)
