# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs other programs, and times them."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import IO

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "_build-release"
CLI = BUILD / "src/cli/emberline-cli"

MIN_ROUNDS = 3
MAX_ROUNDS = 11
ENOUGH_S = 10

Command = Sequence[str | Path]


class Unavailable(Exception):
    """A program is missing or has failed. The other measurements go on."""


def say(text: str) -> None:
    print(f"bench: {text}", file=sys.stderr, flush=True)


def run(command: Command, folder: Path | None = None, output: IO[bytes] | int = subprocess.DEVNULL,
        good_statuses: Sequence[int] = (0,)) -> bytes:
    """Returns what the command printed, if `output` is a pipe."""
    name = Path(command[0]).name
    if shutil.which(command[0]) is None:
        raise Unavailable(f"{name} is missing")

    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output,
                          stderr=subprocess.PIPE)
    if done.returncode not in good_statuses:
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Unavailable(f"{name} ended with status {done.returncode}: {reason}")
    return done.stdout


def run_into(path: Path, command: Command) -> None:
    with path.open("wb") as output:
        run(command, output=output)


def read_figures(command: Command) -> dict[str, float]:
    """Runs one of the programs that print a name and a number on each line."""
    lines = run(command, output=subprocess.PIPE).decode().splitlines()
    if not lines or any(len(line.split()) != 2 for line in lines):
        raise Unavailable(f"{Path(command[0]).name} printed no figures: {' '.join(lines)}")
    return {name: float(value) for name, value in map(str.split, lines)}


def read_medians(*commands: Command) -> list[dict[str, float]]:
    """The median of each figure of each command. They run in turn, so that a slow minute slows them all."""
    rounds = [[read_figures(command) for command in commands] for _ in range(MIN_ROUNDS)]
    return [{name: statistics.median(run[name] for run in runs) for name in runs[0]} for runs in zip(*rounds)]


def measure_peak_bytes(command: Command) -> int:
    """The most memory that the command has at once."""
    with tempfile.NamedTemporaryFile("r") as report:
        run(["time", "--format", "%M", "--output", report.name, *command])
        return 1024 * int(report.read())


def time_once(command: Command) -> float:
    """Times the second of two runs. The first warms the cache, and makes a virtual machine fetch the memory
    that it has given back to its host while another command ran."""
    run(command)
    began = time.perf_counter()
    run(command)
    return time.perf_counter() - began


def time_in_turn(*commands: Command, enough_s: float = ENOUGH_S) -> list[float]:
    """The median seconds of each command."""
    rounds = [[time_once(command) for command in commands]]
    n_rounds = max(MIN_ROUNDS, min(MAX_ROUNDS, int(enough_s / sum(rounds[0])) | 1))
    say(f"  {n_rounds} rounds of {sum(rounds[0]):.1f} s")
    rounds += [[time_once(command) for command in commands] for _ in range(n_rounds - 1)]
    return [statistics.median(times) for times in zip(*rounds)]


def build(*targets: str) -> None:
    """Makes targets of the release build. A failure here ends the run."""
    if not (BUILD / "build.ninja").exists():
        subprocess.run(["meson", "setup", BUILD, ROOT, "--buildtype=release", "-Dtests=false"],
                       stdout=sys.stderr, check=True)
    subprocess.run(["meson", "compile", "-C", BUILD, *targets], stdout=sys.stderr, check=True)
