# SPDX-License-Identifier: GPL-3.0-or-later
"""Measures following waits, with bench-waits."""

import inputs
from commands import BUILD, read_medians
from dragging import compare, judge_ratio
from report import Row, at_most


def measure(quick: bool) -> list[Row]:
    source, chain = (each.tenth() if quick else each for each in (inputs.PERFETTO, inputs.CHAIN))
    trace, long, short = read_medians(*([BUILD / "bench/bench-waits", each.get()]
                                        for each in (source, chain, chain.tenth())))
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
