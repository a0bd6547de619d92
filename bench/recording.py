# SPDX-License-Identifier: GPL-3.0-or-later
"""Measures how much the recorder slows a program, at each level that the system grants."""

import subprocess
import tempfile
from pathlib import Path

from commands import CLI, Command, run, time_in_turn
from recorded import compile_workload
from report import Row, format_ms

LEVELS = ["exact", "snapshots", "polling"]
TITLES = ["Recorded program", "Alone", *LEVELS]

FORMULAS_ROUNDS = 20_000
PIPE_WRITES = 500_000


def record(level: str, data: Path, command: Command) -> Command:
    return [CLI, "record", "--method", level, "--output", data, "--", *command]


def is_granted(level: str, data: Path) -> bool:
    run(record(level, data, ["sleep", "0.05"]), good_statuses=(0, 125))
    return data.exists() and f'"{level}"'.encode() in run(
        [CLI, "info", "--format", "json", data], output=subprocess.PIPE, good_statuses=(0, 1))


def measure(quick: bool) -> list[Row]:
    divisor = 10 if quick else 1
    rows = []

    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "perf.data"
        levels = [level for level in LEVELS if is_granted(level, data)]
        programs: dict[str, Command] = {
            "four threads that compute":
                [compile_workload("formulas", data.parent, "-O2"), str(FORMULAS_ROUNDS // divisor)],
            "small writes through a pipe":
                ["sh", "-c", f"dd if=/dev/zero bs=512 count={PIPE_WRITES // divisor} | cat"],
        }

        for name, command in programs.items():
            alone_s, *recorded_s = time_in_turn(command, *(record(level, data, command) for level in levels))
            cells = {level: f"{seconds / alone_s:.2f}×" for level, seconds in zip(levels, recorded_s)}
            rows.append([name, format_ms(1000 * alone_s), *(cells.get(level, "refused") for level in LEVELS)])

    return rows
