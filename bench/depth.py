# SPDX-License-Identifier: GPL-3.0-or-later
"""Measures how the time for one deep recursion grows with its depth."""

import json
import tempfile
from pathlib import Path

from commands import CLI, time_in_turn
from report import Row, at_most, format_ms

TITLES = ["Deep recursion", "Depth", "Its time", "Depth", "Its time", "Growth", "Target", ""]
TARGET = at_most(11)

# Ten times this still fits the rows of a picture.
SMALL_DEPTH = 4000

COMMANDS = {
    "bottom-up tree": ["tree", "--bottom-up", "--max-depth", "3"],
    "chart as SVG": ["export", "--view", "chart", "--max-depth", "all", "--format", "svg"],
}


def write_recursion(folder: Path, depth: int) -> Path:
    """Three functions call each other in turn, and every call has time of its own."""
    path = folder / f"{depth}.json"
    path.write_text(json.dumps([{"name": ("handle", "query", "parse")[i % 3], "ph": "X", "pid": 1, "tid": 1,
                                 "ts": i, "dur": 2 * (depth - i) + 1} for i in range(depth)]))
    return path


def measure(quick: bool) -> list[Row]:
    depth = SMALL_DEPTH // 10 if quick else SMALL_DEPTH
    rows = []

    with tempfile.TemporaryDirectory() as folder:
        small, large = (write_recursion(Path(folder), size) for size in (depth, 10 * depth))
        for name, arguments in COMMANDS.items():
            small_s, large_s = time_in_turn([CLI, *arguments, small], [CLI, *arguments, large])
            rows.append([name, f"{depth:,}", format_ms(1000 * small_s), f"{10 * depth:,}",
                         format_ms(1000 * large_s), *TARGET.judge(large_s / small_s)])

    return rows
