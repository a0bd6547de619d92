# SPDX-License-Identifier: GPL-3.0-or-later
"""Measures following waits, with bench-waits."""

import statistics

import inputs
from commands import BUILD, MIN_ROUNDS, read_figures, say
from dragging import compare, judge_ratio
from inputs import Input
from report import Row, at_most


def run_waits(source: Input) -> dict[str, float]:
    """The median of each figure."""
    path = source.get()
    say(f"  waits of {path}")
    rounds = [read_figures([BUILD / "bench/bench-waits", path]) for _ in range(MIN_ROUNDS)]
    return {name: statistics.median(figures[name] for figures in rounds) for name in rounds[0]}


def measure(quick: bool) -> list[Row]:
    source, chain = (each.tenth() if quick else each for each in (inputs.PERFETTO, inputs.CHAIN))
    trace, long, short = run_waits(source), run_waits(chain), run_waits(chain.tenth())
    label = f"Perfetto, {source.describe()}"
    chains = f"A chain of {chain.size:,} threads, of {chain.tenth().size:,}"

    return [
        judge_ratio(f"{label}: first graph with waits followed, opening the file",
                    trace["followed_ms"], trace["load_ms"] + trace["plain_ms"], 1),
        compare(f"{label}: a range with waits followed, without",
                trace["followed_range_median_ms"], trace["plain_range_median_ms"]),
        [f"{label}: nodes with waits followed, without",
         f"{trace['followed_nodes']:,.0f}, {trace['plain_nodes']:,.0f}"],
        judge_ratio(f"{chains}: following", long["followed_ms"], short["followed_ms"], 11),
        [f"{chains}: peak memory",
         f"{long['followed_peak_bytes'] / 1e6:,.0f} MB, {short['followed_peak_bytes'] / 1e6:,.0f} MB",
         *at_most(11).judge(long["followed_peak_bytes"] / short["followed_peak_bytes"])],
    ]
