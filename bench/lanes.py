# SPDX-License-Identifier: GPL-3.0-or-later
"""Measures whether the time to draw the timeline's lanes follows the pixels, with bench-lanes."""

from commands import BUILD, read_medians
from dragging import compare, judge_ratio
from report import Row

# What bench-lanes calls it, what people do, and how many.
CROWDS = [("markers", "markers", 10_000_000), ("values", "counter values", 10_000_000),
          ("threads", "threads", 50_000)]


def measure(quick: bool) -> list[Row]:
    rows = []

    for name, label, count in CROWDS:
        count //= 10 if quick else 1
        large, small = read_medians([BUILD / "bench/bench-lanes", name, str(count)],
                                    [BUILD / "bench/bench-lanes", name, str(count // 100)])
        rows += [judge_ratio(f"Drawing the lanes: {count:,} {label}, a hundredth",
                             large["draw_median_ms"], small["draw_median_ms"], 3),
                 compare("The first drawing of those, with its indexes",
                         large["first_ms"], small["first_ms"])]

    return rows
