# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints the time from launch to the sample's first graph, and to an empty window. Needs a display."""

import os
import statistics
import subprocess
import time
from pathlib import Path

from commands import BUILD, ROOT

N_RUNS = 15


def time_ms(*command: Path) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, timeout=60, env={**os.environ, "GSETTINGS_BACKEND": "memory"})
    return (time.perf_counter() - began) * 1000


def main() -> None:
    runs = [(time_ms(BUILD / "bench/bench-first-graph", ROOT / "data/sample/shop.tar.xz"),
             time_ms(BUILD / "bench/bench-empty-window")) for _ in range(N_RUNS)]

    print("first_graph_ms", statistics.median(run[0] for run in runs))
    print("empty_window_ms", statistics.median(run[1] for run in runs))


if __name__ == "__main__":
    main()
