# SPDX-License-Identifier: GPL-2.0-only
"""The table of options that CONFIG_HILPS excludes or limits, which the kernel's build reads too."""

import re
from dataclasses import dataclass

from .kconfig import Options, is_on
from .links import GLUE
from .paths import NEW_FILES

TABLE = NEW_FILES / GLUE / "conflicts"


@dataclass(frozen=True)
class Row:
    """A conflict if it has a why, else a notice. The table's header explains the fields."""

    options: tuple[str, ...]
    beside: str = ""
    why: str = ""
    lost: str = ""
    fix: str = ""
    limit: str = ""

    def found_in(self, config: Options) -> list[str]:
        if self.beside and not is_on(config, self.beside):
            return []
        return [name for name in self.options if is_on(config, name)]


def _parse(paragraph: str) -> Row:
    fields = dict(re.findall(r"^(\w+): (.*)", paragraph.replace("\n\t", " "), re.MULTILINE))
    fields |= {key: f"CONFIG_{fields[key]}" for key in ("beside", "fix") if key in fields}
    return Row(tuple(f"CONFIG_{name}" for name in fields.pop("options").split()), **fields)


def _rows() -> list[Row]:
    return [_parse(text) for text in TABLE.read_text().split("\n\n") if text[0] != "#"]


def conflicts() -> list[Row]:
    return [row for row in _rows() if row.why]


def notices() -> list[Row]:
    return [row for row in _rows() if row.limit]
