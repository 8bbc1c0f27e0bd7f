# SPDX-License-Identifier: GPL-2.0-only
"""The results as a table and as JSON."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from statistics import fmean

from .results import CHARGE, Cost, Results
from .rows import DELAYS, LOGGED, PAPER, PAPER_LOGGED, PAPER_SHARES, PROTECTED, ROWS, SEALED

FORMAT = 1
MODES = ("asid", "tlbi")
LEVELS = {"el3": "EL3", "sel1": "secure EL1", "el2": "EL2"}


@dataclass(frozen=True)
class Report:
    setup: Mapping[str, str]
    unpatched: Results
    modes: Mapping[str, Results]
    levels: Mapping[str, int] = field(default_factory=dict)  # instructions in a null call

    def names(self) -> list[str]:
        return [name for name in ROWS if name in self.modes["asid"].rows]

    def overhead(self, mode: str, name: str) -> float:
        base = self.unpatched.rows[name.removeprefix(LOGGED)]
        return self.modes[mode].rows[name].overhead(base)

    def mean(self, mode: str, prefix: str = "") -> float | None:
        """Over the paper's ten rows, if they were run."""
        if any(prefix + name not in self.modes[mode].rows for name in PAPER):
            return None
        return fmean(self.overhead(mode, prefix + name) for name in PAPER)

    def flushes(self, mode: str, name: str) -> float:
        """The tlbi mode adds a local one to each call."""
        cost = self.modes[mode].rows[name]
        return cost.flushes + (cost.calls if mode == "tlbi" else 0)

    def as_json(self) -> str:
        modes = {mode: self._mode_as_json(mode) for mode in self.modes}
        unpatched = {name: cost.instructions for name, cost in self.unpatched.rows.items()}
        whole = {"format": FORMAT, "setup": self.setup, "charge": CHARGE, "unpatched": unpatched}
        return json.dumps(whole | {"modes": modes, "levels": self.levels}, indent=1) + "\n"

    def _mode_as_json(self, mode: str) -> dict[str, object]:
        results = self.modes[mode]
        rows = {
            name: asdict(cost)
            | {"flushes": self.flushes(mode, name)}
            | ({} if name.startswith("scc_") else {"overhead": self.overhead(mode, name)})
            for name, cost in results.rows.items()
        }
        waits = {name: {"waits": n, "operations": of} for name, (n, of) in results.waits.items()}
        means = {"mean": self.mean(mode), "logged_mean": self.mean(mode, LOGGED)}
        counts = {"calls": results.calls, "waits": waits, "delays": results.delays}
        return means | {"rows": rows} | counts

    def as_table(self) -> str:
        tables = (*self._rows(), *self._logged_rows(), *self._protected_rows())
        sealed = (*self._sealed_rows(), *self._shares())
        return "\n".join([*tables, *sealed, *self._notes()]) + "\n"

    def _rows(self) -> Iterator[str]:
        if not self.names():
            return
        yield _line(
            "Row", "Unpatched", "Patched", "IDCs", "TLB flushes", "**Charged**", "Paper, A57",
            "`tlbi`: patched", "TLB flushes", "Charged",
        )  # fmt: skip
        yield _line("---", *["--:"] * 9)
        for name in self.names():
            yield self._row(name)
            if name == list(PAPER)[-1] and self.mean("asid") is not None:
                paper = fmean(a57 for a57, _ in PAPER.values())
                asid, tlbi = (f"{self.mean(mode):.1f}%" for mode in MODES)
                cells = (f"**{asid}**", f"{paper:.1f}%", "", "", tlbi)
                yield _line("**mean of these ten**", "", "", "", "", *cells)
        yield ""

    def _row(self, name: str) -> str:
        asid, tlbi = (self.modes[mode].rows[name] for mode in MODES)
        return _line(
            ROWS[name].title,
            _instructions(self.unpatched.rows[name]),
            _instructions(asid),
            _count(asid.calls),
            _count(self.flushes("asid", name)),
            f"**{self.overhead('asid', name):.1f}%**",
            f"{PAPER[name][0]:.1f}%" if name in PAPER else "",
            _instructions(tlbi),
            _count(self.flushes("tlbi", name)),
            f"{self.overhead('tlbi', name):.1f}%",
        )

    def _logged_rows(self) -> Iterator[str]:
        if self.mean("asid", LOGGED) is None:
            return
        yield _line(
            "Every call logged", "Unpatched", "Patched", "IDCs", "**Charged**", "Paper, A57",
            "`tlbi`: charged",
        )  # fmt: skip
        yield _line("---", *["--:"] * 6)
        for name, paper in PAPER_LOGGED.items():
            cost = self.modes["asid"].rows[LOGGED + name]
            asid, tlbi = (f"{self.overhead(mode, LOGGED + name):.1f}%" for mode in MODES)
            sizes = _instructions(self.unpatched.rows[name]), _instructions(cost)
            yield _line(
                ROWS[name].title, *sizes, _count(cost.calls), f"**{asid}**", f"{paper:.1f}%", tlbi
            )
        asid, tlbi = (f"{self.mean(mode, LOGGED):.1f}%" for mode in MODES)
        yield _line(
            "**mean**", "", "", "", f"**{asid}**", f"{fmean(PAPER_LOGGED.values()):.1f}%", tlbi
        )
        yield ""

    def _protected_rows(self) -> Iterator[str]:
        rows = self.modes["asid"].rows
        if not PROTECTED.keys() <= rows.keys():
            return
        yield _line(
            "Protected process", "Unpatched", "Protected", "IDCs", "TLB flushes", "**Charged**",
            "MProtect", "`tlbi`: charged",
        )  # fmt: skip
        yield _line("---", *["--:"] * 7)
        for name, row in PROTECTED.items():
            asid, tlbi = (f"{self.overhead(mode, name):,.1f}%" for mode in MODES)
            sizes = _instructions(self.unpatched.rows[name]), _instructions(rows[name])
            counts = _count(rows[name].calls), _count(rows[name].flushes)
            yield _line(row.title, *sizes, *counts, f"**{asid}**", row.paper, tlbi)
        yield ""

    def _sealed_rows(self) -> Iterator[str]:
        asid, tlbi = (self.modes[mode].rows for mode in MODES)
        if not SEALED.keys() <= asid.keys():
            return
        yield _line(
            "Sealed module", "Instructions", "IDCs", "**Charged**", "OSP", "`tlbi`: charged"
        )
        yield _line("---", *["--:"] * 5)
        for name, row in SEALED.items():
            cost = asid[name]
            charged = f"**{cost.charged:,.0f}**"
            if name.startswith("scc_crypt"):
                charged += f", or {1024e3 / cost.charged:.0f} MB/s at one a nanosecond"
            cells = _instructions(cost), _count(cost.calls), charged, row.paper
            yield _line(row.title, *cells, f"{tlbi[name].charged:,.0f}")
        yield ""

    def _shares(self) -> Iterator[str]:
        rows, full = self.modes["asid"].rows, max(PAPER_SHARES)
        if f"scc_share_{full}" not in rows:
            return
        yield _line("Share", "Pages", "IDCs", "Charged", "**Run time**", "Secure Pager")
        yield _line(*["--:"] * 6)
        for pages, paper in PAPER_SHARES.items():
            cost = rows[f"scc_share_{pages}"]
            ours = cost.charged / rows[f"scc_share_{full}"].charged
            cells = f"{pages / full:.1%}", str(pages), _count(cost.calls), f"{cost.charged:,.0f}"
            yield _line(*cells, f"**{ours:.1f}**", f"{paper / PAPER_SHARES[full]:.1f}")
        yield ""

    def _notes(self) -> Iterator[str]:
        asid, tlbi = (self.modes[mode] for mode in MODES)
        if asid.calls:
            null = asid.calls["null"], tlbi.calls["null"]
            yield "- A null IDC takes {} instructions, and {} in `tlbi` mode.".format(*null)
            calls = sorted(asid.calls.items(), key=lambda call: -call[1])[:-1]
            listed = ", ".join(f"`{name}` {count:,}" for name, count in calls)
            yield f"- The longest calls, in instructions: {listed}."
        if self.levels:
            listed = ", ".join(f"{count} at {LEVELS[name]}" for name, count in self.levels.items())
            yield f"- Below Linux, a null IDC takes, in instructions: {listed}."
        for name, delay in asid.delays.items():
            yield (
                f"- The longest time with interrupts off {DELAYS[name]}: {delay:,} instructions"
                f" if it is protected, and {self.unpatched.delays[name]:,} on the unpatched kernel."
            )
        for name, (waits, operations) in asid.waits.items():
            yield f"- Waits for a lock on 4 CPUs: {waits:,} in {operations:,} {_words(name)}."


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _instructions(cost: Cost) -> str:
    return f"{cost.instructions:,.0f}"


def _count(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{round(value, 4):.3g}"


def _words(name: str) -> str:
    return name.replace("_", " ")
