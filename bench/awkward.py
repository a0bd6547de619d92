# SPDX-License-Identifier: GPL-3.0-or-later
"""Measures how the time grows for inputs on which a careless search would be quadratic."""

import json
import tempfile
from pathlib import Path

from commands import CLI, time_in_turn
from report import Row, at_most, format_ms

TITLES = ["Awkward input", "Pieces", "Its time", "Pieces", "Its time", "Growth", "Target", ""]
TARGET = at_most(11)
COMMAND = ["export", "--format", "svg"]

# Ten times this still fits the limit on a name.
FEW_PIECES = 25000


def make_long_name(n_pieces: int) -> str:
    """Shortening a name looks ahead from each space and each dollar sign."""
    return f"main;{'a$B ' * n_pieces}shop.run<int>() 1\n"


def make_open_quotes(n_pieces: int) -> str:
    """Behind a hole, each quote could begin a string that lasts to the end."""
    thread = {"samples": {"stack": [0], "time": [0]}, "stackTable": {"frame": [0], "prefix": [None]},
              "frameTable": {"func": [0]}, "funcTable": {"name": [0]}, "stringArray": ["main"]}
    return '{"meta":{"interval":1},"threads":[' + json.dumps(thread) + ",\0\0" + '\\",' * n_pieces


INPUTS = {
    "one long name": make_long_name,
    "quotes behind a hole in JSON": make_open_quotes,
}


def measure(quick: bool) -> list[Row]:
    few = FEW_PIECES // 10 if quick else FEW_PIECES
    rows = []

    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small"), Path(folder, "large")
        for name, make in INPUTS.items():
            small.write_text(make(few))
            large.write_text(make(10 * few))
            small_s, large_s = time_in_turn([CLI, *COMMAND, small], [CLI, *COMMAND, large])
            rows.append([name, f"{few:,}", format_ms(1000 * small_s), f"{10 * few:,}",
                         format_ms(1000 * large_s), *TARGET.judge(large_s / small_s)])

    return rows
