# SPDX-License-Identifier: GPL-3.0-or-later
"""Times emberline-cli as a whole process: beside its peers, and on a tenth of each input."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import inputs
from commands import CLI, Command, Unavailable, measure_peak_bytes, time_in_turn
from inputs import Input
from report import Row, Target, at_least, at_most, format_ms

PEER_TITLES = ["Input", "Emberline", "Peer", "Its time", "Speed", "Target", ""]
GROWTH_TITLES = ["Loader", "Small input", "Its time", "Large input", "Its time", "Growth", "Target", ""]
GROWTH_TARGET = at_most(11)
GROWTH_ENOUGH_S = 4  # for each of some twenty loaders
MEMORY_TITLES = ["Input", "Peak memory", "Of its size", "Target", ""]
PATTERN = "std::.*<.*>::find"

MakeCommand = Callable[[Path], Command]


def table(path: Path) -> Command:
    return [CLI, "table", path]


def table_with_symbols(path: Path) -> Command:
    return [*table(path), "--symbols", path.with_name("formulas")]


def export_svg(path: Path) -> Command:
    return [CLI, "export", "--format", "svg", path]


def uftrace_report(path: Path) -> Command:
    return ["uftrace", "report", "--data", path]


def perf_script(path: Path) -> Command:
    return ["perf", "script", "--input", path]


def json_verify(path: Path) -> Command:
    return ["sh", "-c", 'exec json_verify -q <"$0"', path]


def protoc_decode(path: Path) -> Command:
    return ["sh", "-c", 'exec protoc --decode_raw <"$0"', path]


def fprof_analyse(path: Path) -> Command:
    quoted = json.dumps(str(path), ensure_ascii=False)
    return ["erl", "-noshell", "-eval", f"ok = fprof:profile(file, {quoted}), ok = fprof:analyse(), halt()."]


@dataclass(frozen=True)
class Race:
    label: str
    input: Input
    peer_label: str
    peer: MakeCommand
    target: Target
    ours: MakeCommand = table


RACES = {
    "uftrace": Race("uftrace, 10 M events", inputs.UFTRACE_10M, "uftrace report", uftrace_report,
                    at_least(20)),
    "uftrace-100m": Race("uftrace, 100 M events", inputs.UFTRACE_100M, "uftrace report", uftrace_report,
                         at_least(20)),
    "android": Race("Android, 10 M events", inputs.ANDROID, "dmtracedump",
                    lambda path: ["dmtracedump", path], at_least(3)),
    "trace-event": Race("Trace Event JSON", inputs.TRACE_EVENT, "json_verify -q", json_verify, at_least(2)),
    "labels": Race("1 M calls with unique arguments", inputs.LABELED_CALLS, "json_verify -q", json_verify,
                   at_least(1)),
    "perfetto": Race("Perfetto", inputs.PERFETTO, "protoc --decode_raw", protoc_decode, at_least(10)),
    "perf": Race("perf script text", inputs.PERF, "perf script",
                 lambda path: perf_script(path.with_name("perf.data")), at_least(6)),
    "perf-fp": Race("perf.data, frame pointers", inputs.PERF_CHAINS, "perf script", perf_script, at_least(6)),
    "perf-dwarf": Race("perf.data, DWARF", inputs.PERF_DUMPS, "perf script", perf_script, at_least(25)),
    "perf-zstd": Race("perf.data, DWARF, compressed", inputs.PERF_COMPRESSED, "perf script", perf_script,
                      at_least(25)),
    "folded": Race("folded to SVG", inputs.FOLDED, "stackprof-flamegraph.pl",
                   lambda path: ["stackprof-flamegraph.pl", path], at_least(15), export_svg),
    "stackprof": Race("stackprof dump", inputs.STACKPROF, "stackprof --text",
                      lambda path: ["stackprof", "--text", path], at_least(15)),
    "fprof": Race("fprof trace", inputs.FPROF, "fprof:profile, analyse", fprof_analyse, at_least(6)),
    "ctf": Race("CTF, 2 M events", inputs.CTF, "babeltrace2 -o dummy",
                lambda path: ["babeltrace2", "--output-format", "dummy", path], at_least(1.3),
                table_with_symbols),
    "jfr": Race("JFR, 5 M allocation samples", inputs.JFR, "jfr summary",
                lambda path: ["jfr", "summary", path], at_least(1)),
    "pattern": Race("a pattern on long names", inputs.LONG_NAMES, "grep -P",
                    lambda path: ["sh", "-c", 'grep -cP "$0" "$1" | cat', PATTERN, path], at_least(1),
                    lambda path: [*table(path), "--hide", PATTERN]),
}

LOADERS: dict[str, tuple[Input, MakeCommand]] = {
    "uftrace": (inputs.UFTRACE_100M, table),
    "android": (inputs.ANDROID, table),
    "trace-event": (inputs.TRACE_EVENT, table),
    "perfetto": (inputs.PERFETTO, table),
    "systrace": (inputs.SYSTRACE, table),
    "scheduler alone": (inputs.SCHEDULER, table),
    "simpleperf": (inputs.SIMPLEPERF, table),
    "sysprof": (inputs.SYSPROF, table),
    "dtrace": (inputs.DTRACE, table),
    "bpftrace": (inputs.BPFTRACE, table),
    "jstack": (inputs.JSTACK, table),
    "callgrind": (inputs.CALLGRIND, table),
    "pstats": (inputs.PSTATS, table),
    "perf": (inputs.PERF, table),
    "perf.data": (inputs.PERF_DUMPS, table),
    "folded": (inputs.FOLDED, table),
    "functions": (inputs.MANY_FUNCTIONS, table),
    "stackprof": (inputs.STACKPROF, table),
    "erlang": (inputs.FPROF, table),
    "ctf": (inputs.CTF, table_with_symbols),
    "jfr": (inputs.JFR, table),
    "pprof": (inputs.PPROF, table),
    "speedscope": (inputs.SPEEDSCOPE, table),
    "cpuprofile": (inputs.CPUPROFILE, table),
    "gecko": (inputs.GECKO, table),
}


def measure_race(race: Race, quick: bool) -> list[Row]:
    source = race.input.tenth() if quick else race.input
    path = source.get()
    label = f"{'a tenth of ' if quick else ''}{race.label}, {source.describe()}"

    try:
        our_s, peer_s = time_in_turn(race.ours(path), race.peer(path))
    except Unavailable as reason:
        our_s, = time_in_turn(race.ours(path))
        return [[label, format_ms(1000 * our_s), str(reason)]]

    return [[label, format_ms(1000 * our_s), f"`{race.peer_label}`", format_ms(1000 * peer_s),
             *race.target.judge(peer_s / our_s)]]


def measure_label_memory(quick: bool) -> list[Row]:
    source = inputs.LABELED_CALLS.tenth() if quick else inputs.LABELED_CALLS
    peak = measure_peak_bytes(table(source.get()))

    return [[f"calls with unique arguments, {source.describe()}", f"{peak / 1e6:.0f} MB",
             *at_most(1).judge(peak / source.count_bytes())]]


def measure_android_memory(quick: bool) -> list[Row]:
    source = inputs.ANDROID.tenth() if quick else inputs.ANDROID
    peak = measure_peak_bytes(table(source.get()))

    return [[f"Android, {source.describe()}", f"{peak / 1e6:.0f} MB",
             *at_most(2.5).judge(peak / source.count_bytes())]]


def measure_perfetto_memory(quick: bool) -> list[Row]:
    source = inputs.PERFETTO.tenth() if quick else inputs.PERFETTO
    peak = measure_peak_bytes(table(source.get()))

    return [[f"Perfetto, {source.describe()}", f"{peak / 1e6:.0f} MB",
             *at_most(1.5).judge(peak / source.count_bytes())]]


def measure_dump_memory(quick: bool) -> list[Row]:
    """More samples bring more rows and stacks, but nothing of their dumps may be kept."""
    large = inputs.PERF_DUMPS.tenth() if quick else inputs.PERF_DUMPS
    small = large.tenth()
    added = measure_peak_bytes(table(large.get())) - measure_peak_bytes(table(small.get()))

    return [[f"perf.data, DWARF, from {small.describe()} to {large.describe()}", f"{added / 1e6:+.0f} MB",
             *at_most(0.05).judge(added / (large.count_bytes() - small.count_bytes()))]]


def measure_growth(name: str, quick: bool) -> list[Row]:
    large, command = LOADERS[name]
    small = large.tenth()
    small_s, large_s = time_in_turn(command(small.get()), command(large.get()), enough_s=GROWTH_ENOUGH_S)

    # A recording cannot be made to an exact size.
    growth = large_s / small_s * 10 * small.count_bytes() / large.count_bytes()

    return [[name, small.describe(), format_ms(1000 * small_s), large.describe(), format_ms(1000 * large_s),
             *GROWTH_TARGET.judge(growth)]]
