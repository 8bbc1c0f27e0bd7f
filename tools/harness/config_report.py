# SPDX-License-Identifier: GPL-2.0-only
"""Put a Fix into words: the report, and the fragment's text."""

import textwrap
from collections.abc import Iterable, Iterator

from . import kconfig
from .config_fix import EXPERT, HILPS, Fix
from .conflicts import notices
from .kconfig import Options, is_on
from .kconfig_index import Index

WIDTH = 100


def wrap(text: str, label: str = "") -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _short(names: Iterable[str]) -> str:
    return ", ".join(name.removeprefix("CONFIG_") for name in names)


def _settings(options: Options) -> str:
    return " ".join(f"{name}={value}" for name, value in options.items())


def _section(title: str, lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    return f"{wrap(title)}\n{body}" if body else ""


def _conflicts(fix: Fix, given: Options) -> Iterator[str]:
    for row, found in fix.found.items():
        default = "" if any(is_on(given, name) for name in found) else " (not from the file)"
        yield wrap(_settings(found) + default, "  ")
        yield wrap(row.why, "    why:  ")
        yield wrap(row.lost, "    lost: ")
        remedy = fix.remedies[row]
        selectors = [name for name, value in remedy.items() if value == "n" and name not in found]
        reasons = [f"selected through {_short(selectors)}"] if selectors else []
        reasons += ["only EXPERT shows the prompt"] if EXPERT in remedy else []
        reason = f" ({'; '.join(reasons)})" if reasons else ""
        yield wrap(_settings(remedy) + reason if remedy else "none found", "    fix:  ")


def _consequences(fix: Fix, index: Index) -> Iterator[str]:
    defences, others, internal = [], [], []
    for name, (old, new) in fix.changes().items():
        line = f"  {name}: {old} -> {new}"
        if index.has_prompt(name):
            line += f"  ({index.symbols[name].prompt})"
        if fix.is_defence(name):
            defences.append(line)
        elif index.has_prompt(name):
            others.append(line)
        else:
            internal.append(f"{_short([name])}={new}")
    yield _section("Defences that change as a consequence:", defences)
    yield _section("Other options that change as a consequence:", others)
    yield _section("Symbols without a prompt that follow:", [wrap(" ".join(internal), "  ")])
    yield _section("Pinned, since the fix would move them:", [wrap(_settings(fix.pins), "  ")])


def _limits(fix: Fix) -> Iterator[str]:
    for row in notices():
        if found := row.found_in(fix.after):
            yield wrap(f"{_short(found)}: {row.limit}", "  - ")


def _dropped(fix: Fix, given: Options, index: Index) -> Iterator[str]:
    """Tell of what the file asks for, but does not get here with or without Hilps."""
    lost = [name for name in given if is_on(given, name) and not is_on(fix.before, name)]
    unknown = [name for name in lost if name not in index.symbols]
    unmet = [name for name in lost if index.has_prompt(name)]
    for names, text in (
        (unknown, "Unknown to this Kconfig; TREE=DIR checks against your own"),
        (unmet, "Lacking a dependency, or a tool on this host"),
    ):
        defences = [name for name in names if fix.is_defence(name)]
        if len(names) > 12:
            among = f"; the defences among them are {_short(defences)}" if defences else ""
            yield wrap(f"{text}: {len(names)} options{among}.", "  - ")
        elif names:
            yield wrap(f"{text}: {_short(names)}.", "  - ")


def report(fix: Fix, given: Options, index: Index) -> str:
    sections = [
        _section("Conflicts with CONFIG_HILPS:", _conflicts(fix, given)),
        *_consequences(fix, index),
        _section("Works, with a limit:", _limits(fix)),
        _section("On in the file, but off here even without Hilps:", _dropped(fix, given, index)),
    ]
    return "\n\n".join(filter(None, sections))


def fragment(fix: Fix) -> str:
    """No comment names an option in full, since merge_config.sh would take it for a setting."""
    parts = ["# Written by Hilps's 'make check-config'.\n" + kconfig.render({HILPS: "y"})]
    written = {HILPS}
    groups = [(f"Lost: {row.lost}", remedy) for row, remedy in fix.remedies.items()]
    for comment, options in [*groups, ("These keep the values that they had.", fix.pins)]:
        if new := {name: value for name, value in options.items() if name not in written}:
            lines = [f"# {line}\n" for line in textwrap.wrap(comment, 78)]
            parts.append("".join(lines) + kconfig.render(new))
            written.update(new)
    return "\n".join(parts)
