# SPDX-License-Identifier: GPL-2.0-only
"""What a resolved config does not tell: where a symbol is defined, its prompt, who selects it.

This only reads lines. Evaluating them is left to Kconfig itself.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from .files import read_or_empty

STATEMENT = re.compile(
    r"""^[ \t]*(?:
        (?:menu)?config [ \t]+ (?P<config>\w+)
      | (?P<choice>choice|endchoice)
      | source [ \t]+ "(?P<source>[^"\n]+)"
      | (?: select [ \t]+ (?P<select>\w+)
          | (?:bool|tristate|int|hex|string|prompt) [ \t]*
            (?P<quote>["']) (?P<prompt>.*?) (?P=quote)
        ) (?: [ \t]+ if\b (?P<condition>[^#\n]+) )?
    ) [ \t]* (?:\#.*)? $""",
    re.MULTILINE | re.VERBOSE,
)


@dataclass
class Symbol:
    file: str
    in_choice: bool = False
    prompt: str = ""
    needs_expert: bool = False


@dataclass(frozen=True)
class Select:
    selector: str
    condition: str


@dataclass
class Index:
    """The symbols of one architecture, by their names in a config."""

    symbols: dict[str, Symbol] = field(default_factory=dict)
    selects: dict[str, list[Select]] = field(default_factory=dict)
    files: set[Path] = field(default_factory=set)

    def has_prompt(self, name: str) -> bool:
        return name in self.symbols and bool(self.symbols[name].prompt)

    def add_file(self, tree: Path, file: str, in_choice: bool = False) -> None:
        """Add a Kconfig file and those that it sources."""
        if Path(file) in self.files:
            return
        self.files.add(Path(file))
        text = read_or_empty(tree / file).decode(errors="replace").replace("\\\n", " ")
        name = ""
        for line in STATEMENT.finditer(text):
            condition = (line["condition"] or "").strip()
            if line["config"]:
                name = f"CONFIG_{line['config']}"
                self.symbols.setdefault(name, Symbol(file, in_choice))
            elif line["choice"]:
                name, in_choice = "", line["choice"] == "choice"
            elif line["source"]:
                path = re.sub(r"\$\(\w+\)", "", line["source"].replace("$(SRCARCH)", "arm64"))
                self.add_file(tree, path, in_choice)
            elif name and line["select"]:
                selects = self.selects.setdefault(f"CONFIG_{line['select']}", [])
                selects.append(Select(name, condition))
            elif name:
                self.symbols[name].prompt = line["prompt"]
                self.symbols[name].needs_expert = "EXPERT" in condition

    def selects_behind(self, names: list[str]) -> set[Select]:
        """Return each select that can turn one of these on, however indirectly."""
        found: set[Select] = set()
        while names:
            new = {select for name in names for select in self.selects.get(name, [])} - found
            found |= new
            names = [select.selector for select in new]
        return found


def read(tree: Path, file: str = "Kconfig") -> Index:
    index = Index()
    index.add_file(tree, file)
    return index


def architectures(tree: Path) -> dict[str, set[str]]:
    """Map each architecture to the symbols that are defined in its folder."""
    names = {}
    for file in sorted(tree.glob("arch/*/Kconfig")):
        folder = f"arch/{file.parent.name}/"
        symbols = read(tree, f"{folder}Kconfig").symbols
        names[file.parent.name] = {n for n, s in symbols.items() if s.file.startswith(folder)}
    return names
