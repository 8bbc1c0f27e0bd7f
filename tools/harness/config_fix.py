# SPDX-License-Identifier: GPL-2.0-only
"""Find the fragment that rids a config of its conflicts, and changes as little else as it can."""

import re

from . import kconfig
from .conflicts import Row, conflicts
from .kconfig import Options, is_on
from .resolver import Resolver

HILPS = "CONFIG_HILPS"
EXPERT = "CONFIG_EXPERT"
# With all that security/ defines, these are the options whose loss is named first.
DEFENCE = re.compile(
    r"""CONFIG_(?!ARCH_(HAS|SUPPORTS|WANTS?)_|HAVE_|CC_|AS_) (\w+_)?
    ( BTI | BPF_JIT_ALWAYS_ON | BPF_UNPRIV_DEFAULT_OFF | CFI | DEBUG_WX | E0PD | E?PAN | HARDEN(ED)?
    | IOMMU_DEFAULT_DMA_STRICT | KASAN | KFENCE | MITIGAT(E|IONS) | MMAP_MIN_ADDR | MODULE_SIG
    | MMAP_RND(_COMPAT)?_BITS(?!_) | MTE | PAGE_TABLE_CHECK | PKEYS | PTR_AUTH | RANDOMIZE
    | RANDOM_KMALLOC | RODATA_FULL | SECCOMP | SHADOW_CALL_STACK | SHUFFLE_PAGE | SLAB_BUCKETS
    | SLAB_FREELIST | STACKPROTECTOR | STRICT_(DEVMEM|KERNEL_RWX|MODULE_RWX) | UBSAN | VMAP_STACK
    ) (_\w+)?""",
    re.VERBOSE,
)


class Fix:
    """The conflicts of some options, the fragment for them, and the config before and after."""

    def __init__(self, resolver: Resolver, options: Options) -> None:
        self._resolver, self._index, self._table = resolver, resolver.index, conflicts()
        names = [name for row in self._table for name in row.options]
        resolver.watch(select.condition for select in self._index.selects_behind(names))

        self.found: dict[Row, Options] = {}  # each conflict's options, with their values
        self.remedies: dict[Row, Options] = {}
        self.pins: Options = {}
        self._options = options
        self._tried_pins: set[str] = set()
        self.before = self.after = resolver.resolve(kconfig.merge(options, {HILPS: "y"}))

        # The user's own tools may grant an option that this host's do not.
        asked = {name: options[name] for name in options if self._is_switch(name)}
        granted = {name: value for name, value in self.before.items() if value != "n"}
        resolved = {HILPS: "y"}
        self._remedy(asked | granted)
        while self.fragment != resolved:
            resolved = self.fragment
            self.after = resolver.resolve(kconfig.merge(options, resolved))
            self._remedy(self.after)
            if self.fragment == resolved:
                self._pin()

    @property
    def fragment(self) -> Options:
        remedies = {n: value for remedy in self.remedies.values() for n, value in remedy.items()}
        return {HILPS: "y"} | self.pins | remedies

    def unfixed(self) -> list[str]:
        """Name the conflicts that remain, and the fragment's lines that do not hold."""
        names = [name for row in self._table for name in row.found_in(self.after)]
        names += [name for name, want in self.fragment.items() if self.after.get(name, "n") != want]
        return list(dict.fromkeys(names))

    def changes(self) -> dict[str, tuple[str, str]]:
        """Map each option that the fragment changes without naming it to its two values."""
        named = set(self.fragment).union(*self.found.values())
        values = {
            name: (self.before.get(name, "n"), self.after.get(name, "n"))
            for name in self._index.symbols
            if name not in named
        }
        return {name: (old, new) for name, (old, new) in values.items() if old != new}

    def is_defence(self, name: str) -> bool:
        in_security = self._index.has_prompt(name) and "security/" in self._index.symbols[name].file
        return in_security or bool(DEFENCE.fullmatch(name))

    def _is_switch(self, name: str) -> bool:
        return self._index.has_prompt(name) and not self._index.symbols[name].in_choice

    def _selectors(self, name: str, config: Options) -> list[str]:
        return [
            select.selector
            for select in self._index.selects.get(name, [])
            if is_on(config, select.selector) and self._resolver.holds(select.condition, config)
        ]

    def _remedy(self, config: Options) -> None:
        for row in self._table:
            for name in row.found_in(config):
                self.found.setdefault(row, {})[name] = config[name]
                remedy = {name: "n", row.fix: "y"} if row.fix else self._turn_off(name, config)
                self.remedies[row] = self.remedies.get(row, {}) | remedy

    def _turn_off(self, name: str, config: Options) -> Options:
        """Kconfig has no cycles of selects, so this ends."""
        remedy: Options = {}
        for selector in self._selectors(name, config):
            remedy |= self._turn_off(selector, config)
        if self._index.has_prompt(name):
            if self._index.symbols[name].needs_expert and not is_on(self.before, EXPERT):
                remedy[EXPERT] = "y"
            remedy[name] = "n"
        return remedy

    def _pin(self) -> None:
        """Drop the pins that did not hold, and try one for each option that has drifted."""
        self.pins = {n: value for n, value in self.pins.items() if self.after.get(n) == value}
        drifted = {
            name: old
            for name, (old, new) in self.changes().items()
            if name not in self._tried_pins and self._should_pin(name, old, new)
        }
        # Restore what went off first: one such filter can be why a hundred drivers came on.
        pins = {name: old for name, old in drifted.items() if old != "n"} or drifted
        self._tried_pins.update(pins)
        self.pins |= pins

    def _should_pin(self, name: str, old: str, new: str) -> bool:
        if not self._index.has_prompt(name) or name not in self.after:
            return False
        if self._options.get(name) == new and not self.is_defence(name):
            return False
        if old == "n":
            free = self._is_switch(name) and not self._selectors(name, self.after)
            return new in ("y", "m") and free and not self.is_defence(name)
        if old.isdigit() and new.isdigit():
            # Other numbers rightly follow the page size.
            return self.is_defence(name) and int(new) < int(old)
        return old in ("y", "m")
