# SPDX-License-Identifier: GPL-3.0-or-later
"""The inputs, each made when it is first needed and then kept."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import dumps
import recorded
import synthetic
import system_trace
from commands import CLI, ROOT, run, say

CACHE = Path(os.environ.get("EMBER_BENCH_INPUTS", ROOT / "_build-inputs")).resolve()


@dataclass(frozen=True)
class Input:
    file_name: str
    make: Callable[[Path, int], None]
    size: int  # in the unit that `make` takes

    def tenth(self) -> "Input":
        return replace(self, size=self.size // 10)

    def get(self) -> Path:
        folder = CACHE / f"{Path(self.file_name).stem}-{self.size}"
        stamp = folder / "complete"

        if not stamp.exists():
            say(f"  making {folder}")
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            self.make(folder / self.file_name, self.size)
            os.sync()  # or the writing goes on during the measurement
            stamp.touch()

        return folder / self.file_name

    def count_bytes(self) -> int:
        path = self.get()
        return sum(file.stat().st_size for file in (path.rglob("*") if path.is_dir() else [path]))

    def describe(self) -> str:
        megabytes = self.count_bytes() / 1e6
        return f"{megabytes:,.{0 if megabytes >= 10 else 1}f} MB"


def export_pprof(path: Path, n_stacks: int) -> None:
    run([CLI, "export", "--format", "pprof", "-o", path, replace(FOLDED, size=n_stacks).get()])


UFTRACE_100M = Input("uftrace.data", recorded.record_uftrace, 100_000_000)
UFTRACE_10M = UFTRACE_100M.tenth()
UFTRACE_1M = UFTRACE_10M.tenth()
ANDROID = Input("android.trace", synthetic.write_android, 10_000_000)
TRACE_EVENT = Input("trace-event.json", recorded.record_trace_event, 2_000_000)
LABELED_CALLS = Input("labeled-calls.json", synthetic.write_labeled_calls, 1_000_000)
PERFETTO = Input("perfetto.pftrace", system_trace.write_perfetto, 100_000_000)
SYSTRACE = Input("systrace.txt", system_trace.write_ftrace, 200_000_000)
SCHEDULER = Input("scheduler.txt", system_trace.write_scheduler, 100_000_000)
CHAIN = Input("chain.txt", system_trace.write_chain, 50_000)
PERF = Input("perf.txt", recorded.record_perf, 24_300_000)
PERF_CHAINS = Input("perf-chains.data", recorded.record_perf_chains, 10_000)
PERF_DUMPS = Input("perf-dumps.data", recorded.record_perf_dumps, 5000)
PERF_COMPRESSED = Input("perf-compressed.data", recorded.record_perf_compressed, 5000)
FOLDED = Input("folded.txt", synthetic.write_folded, 42_000)
MANY_FUNCTIONS = Input("functions.folded", synthetic.write_many_functions, 500_000)
LONG_NAMES = Input("long-names.folded", synthetic.write_long_names, 2000)
STACKPROF = Input("stackprof.dump", recorded.record_stackprof, 160)
FPROF = Input("fprof.trace", recorded.record_fprof, 43)
CTF = Input("ctf", recorded.record_ctf, 2_000_000)
JFR = Input("parcels.jfr", recorded.record_jfr, 5_000_000)
PPROF = Input("pprof.pb.gz", export_pprof, 420_000)
SPEEDSCOPE = Input("speedscope.json", synthetic.write_speedscope, 1_000_000)
CPUPROFILE = Input("cpuprofile.json", synthetic.write_cpuprofile, 1_000_000)
GECKO = Input("gecko.json", synthetic.write_gecko, 1_000_000)
SIMPLEPERF = Input("simpleperf.trace", dumps.write_simpleperf, 500_000)
SYSPROF = Input("sysprof.syscap", dumps.write_sysprof, 500_000)
DTRACE = Input("dtrace.txt", dumps.write_dtrace, 100_000)
BPFTRACE = Input("bpftrace.txt", dumps.write_bpftrace, 100_000)
JSTACK = Input("jstack.txt", dumps.write_jstack, 100_000)
CALLGRIND = Input("callgrind.out", dumps.write_callgrind, 100_000)
PSTATS = Input("pstats.prof", dumps.write_pstats, 100_000)
