# SPDX-License-Identifier: GPL-2.0-only
"""Where things live."""

import os
from pathlib import Path

HARNESS = Path(__file__).resolve().parent
ROOT = HARNESS.parents[1]
PATCHES = ROOT / "patches"
NEW_FILES = PATCHES / "files"
INNER_DOMAIN = ROOT / "inner-domain"
LEVELS = ROOT / "levels"
BENCHMARKS = ROOT / "benchmarks"

BUILD = ROOT / "build"
LOGS = BUILD / "logs"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "hilps"
