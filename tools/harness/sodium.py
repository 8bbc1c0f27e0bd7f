# SPDX-License-Identifier: GPL-2.0-only
"""The few files of libsodium that we compile: from Debian's source package, or SODIUM_SRC."""

from pathlib import Path

from . import upstream
from .paths import INNER_DOMAIN

PICKER = INNER_DOMAIN / "crypto/take-sodium.sh"


def folder() -> Path:
    """Return the folder that holds them, downloading if need be."""
    return upstream.take("libsodium", "SODIUM_SRC", PICKER)
