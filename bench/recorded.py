# SPDX-License-Identifier: GPL-3.0-or-later
"""Records the programs in workloads/. Each function writes `path`, and may use the folder that it lies in."""

import os
import re
import shutil
import signal
import tempfile
from pathlib import Path

from commands import ROOT, run, run_into

WORKLOADS = ROOT / "bench/workloads"

# What the workloads give, as counted with Debian 12's packages.
LIBRARY_OPENING_EVENTS = 280_000
LIBRARY_EVENTS_PER_DAY = 79_000
FORMULAS_EVENTS_PER_ROUND = 16_328

UFTRACE_EVENT_BYTES = 16
ENDLESS_ROUNDS = 10**9
PERF_PERIOD_NS = 50_000
TID_LIMIT = 1 << 22


def compile_workload(name: str, folder: Path, *flags: str) -> Path:
    run(["gcc", WORKLOADS / f"{name}.c", "-o", folder / name, *flags, "-lm", "-pthread"])
    return folder / name


def record_uftrace(path: Path, n_events: int) -> None:
    program = compile_workload("library", path.parent, "-O1", "-l:libsqlite3.a")
    n_days = max(1, round((n_events - LIBRARY_OPENING_EVENTS) / LIBRARY_EVENTS_PER_DAY))
    run(["uftrace", "record", "--patch", ".", "--no-libcall", "--data", path, program, str(n_days)])


def count_uftrace_events(path: Path) -> int:
    return sum(file.stat().st_size for file in path.glob("[0-9]*.dat")) // UFTRACE_EVENT_BYTES


def multiply_uftrace(path: Path, original: Path, factor: int) -> None:
    """Each thread of the original comes `factor` times. The files are hard links, and take no space."""
    shutil.copytree(original, path, copy_function=os.link, ignore=shutil.ignore_patterns("task.txt"))
    lines = (original / "task.txt").read_text().splitlines()

    for line in list(lines):
        if task := re.fullmatch(r"(TASK .* tid=)(\d+)( .*)", line):
            for copy in range(1, factor):
                tid = int(task[2]) + copy * TID_LIMIT
                os.link(original / f"{task[2]}.dat", path / f"{tid}.dat")
                lines.append(f"{task[1]}{tid}{task[3]}")

    (path / "task.txt").write_text("\n".join(lines) + "\n")


def keep_one_uftrace_thread(path: Path, original: Path) -> None:
    """The thread of the original that has the most events. The files are hard links."""
    shutil.copytree(original, path, copy_function=os.link, ignore=shutil.ignore_patterns("[0-9]*.dat"))
    busiest = max(original.glob("[0-9]*.dat"), key=lambda file: file.stat().st_size)
    os.link(busiest, path / busiest.name)


def record_trace_event(path: Path, n_events: int) -> None:
    recording = path.with_suffix(".data")
    record_uftrace(recording, n_events)
    run_into(path, ["uftrace", "dump", "--chrome", "--data", recording])
    shutil.rmtree(recording)


def record_perf(path: Path, n_data_bytes: int) -> None:
    """Leaves perf.data and the program beside the text, so that `perf script` can write it again."""
    program = compile_workload("formulas", path.parent, "-O0", "-fno-omit-frame-pointer")
    data = path.with_name("perf.data")
    run(["perf", "record", "--quiet", "--no-buildid-cache", "-g", "--event", "cpu-clock:u",
         "--count", str(PERF_PERIOD_NS), "--max-size", f"{n_data_bytes}B", "--output", data,
         program, str(ENDLESS_ROUNDS)], good_statuses=(0, -signal.SIGTERM))
    run_into(path, ["perf", "script", "--input", data])


def record_perf_data(path: Path, cpu_ms: int, frames: str, options: str) -> None:
    """Leaves the program beside the recording."""
    program = path.with_name("indexer")
    run(["g++", "-std=c++17", "-O2", "-g", frames, "-pthread", WORKLOADS / "indexer.cc", "-o", program])
    run(["perf", "record", "--quiet", "--no-buildid-cache", "--no-bpf-event", "--user-callchains",
         "--mmap-pages", "512", "--event", "cpu-clock:u", *options.split(), "--output", path,
         program, str(cpu_ms)])


def record_perf_chains(path: Path, cpu_ms: int) -> None:
    record_perf_data(path, cpu_ms, "-fno-omit-frame-pointer", "-g --count 20000")


def record_perf_dumps(path: Path, cpu_ms: int, options: str = "") -> None:
    record_perf_data(path, cpu_ms, "-fomit-frame-pointer", f"--call-graph dwarf --count 100000 {options}")


def record_perf_compressed(path: Path, cpu_ms: int) -> None:
    record_perf_dumps(path, cpu_ms, "--compression-level --buildid-mmap")


def record_stackprof(path: Path, n_rounds: int) -> None:
    run(["ruby", WORKLOADS / "catalogue.rb", str(n_rounds), path])


def record_fprof(path: Path, n_rounds: int) -> None:
    run(["erlc", WORKLOADS / "words.erl"], path.parent)
    run(["erl", "-noshell", "-run", "words", "record", str(n_rounds), path], path.parent)


def record_jfr(path: Path, n_allocations: int) -> None:
    """With small allocation buffers and no throttle, every allocation is a sample."""
    settings = ["enabled=true", "stackTrace=true", "throttle=off"]
    options = ["settings=none", *(f"+jdk.ObjectAllocationSample#{setting}" for setting in settings),
               "maxsize=0", f"filename={path.name}"]
    run(["javac", "-d", path.parent, WORKLOADS / "Parcels.java"])
    run(["java", "-Xmx256m", "-XX:TLABSize=2k", "-XX:-ResizeTLAB",
         f"-XX:StartFlightRecording:{','.join(options)}", "Parcels", str(n_allocations)], path.parent)


def record_ctf(path: Path, n_events: int) -> None:
    """Leaves the program beside the trace, for its symbols."""
    program = compile_workload("formulas", path.parent, "-O0", "-g", "-finstrument-functions")
    n_rounds = round(n_events / FORMULAS_EVENTS_PER_ROUND)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(program, folder)
        shutil.copy(WORKLOADS / "record-ctf", folder)

        # The daemon listens on a TCP port, unless it has no network.
        command = ["unshare", "--map-current-user", "--net", "./record-ctf", "./formulas", str(n_rounds)]
        if os.getuid() == 0:
            shutil.chown(folder, "nobody")
            command = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", *command]

        run(command, folder)
        shutil.move(folder / "trace", path)
