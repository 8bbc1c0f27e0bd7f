# SPDX-License-Identifier: GPL-2.0-only
"""The paper's ten rows as a bar chart, with ours beside them."""

from pathlib import Path
from statistics import fmean

from matplotlib import rc_context
from matplotlib.figure import Figure

from .report import Report
from .results import CHARGE
from .rows import PAPER, ROWS

BAR = 0.27
# Text stays text, and the same figures give the same file.
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "hilps", "font.family": "sans-serif"}


def draw(report: Report, file: Path) -> None:
    series = {
        ("Paper, measured on Cortex-A57", "#8c8c8c"): [a57 for a57, _ in PAPER.values()],
        ("Paper, measured on Cortex-A53", "#cccccc"): [a53 for _, a53 in PAPER.values()],
        (f"Hilps for Linux, modelled: QEMU's instructions + {CHARGE} per IDC", "#1f6fb2"): [
            report.overhead("asid", name) for name in PAPER
        ],
    }
    titles = [*(ROWS[name].title.replace(" ", "\n", 1) for name in PAPER), "mean"]

    with rc_context(STYLE):
        figure = Figure(figsize=(10, 4), layout="constrained")
        axes = figure.subplots()
        for place, ((label, colour), values) in enumerate(series.items()):
            at = [row + (place - 1) * BAR for row in range(len(titles))]
            bars = axes.bar(at, [*values, fmean(values)], BAR, label=label, color=colour)
            axes.bar_label(bars, fmt="%.1f", fontsize=7)
        axes.set_xticks(range(len(titles)), titles)
        axes.set_ylabel("Overhead in lmbench (%)")
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(loc="upper left", frameon=False)
        figure.savefig(file, metadata={"Date": None, "Creator": None})
