# SPDX-License-Identifier: GPL-3.0-or-later
"""Measures what a drag depends on, with bench-ranges and bench-window."""

import os
import statistics
import sys
import tempfile
from pathlib import Path

import inputs
from commands import BUILD, ROOT, Command, Unavailable, read_figures, read_medians, say
from recorded import count_uftrace_events, keep_one_uftrace_thread, multiply_uftrace
from report import Row, at_least, at_most, format_events, format_ms

TITLES = ["What", "Measured", "Result", "Target", ""]

ROW_BYTES = 8
ANDROID_ROW_BYTES = 16
ONE_THREAD_ROUNDS = 5

# A real trace with deep stacks. The corpus is not part of the project: it is looked for beside the checkout.
DEEP_TRACE = Path(os.environ.get("EMBER_BENCH_DEEP_TRACE",
                                 ROOT.parent / "shared/corpus/android/real/art-sampled-browser.trace.gz"))


def run_ranges(path: Path) -> dict[str, float]:
    say(f"  ranges of {path}")
    return read_figures([BUILD / "bench/bench-ranges", path])


def play(path: Path, *scenes: str, renderer: str = "cairo") -> Command:
    return [ROOT / "tests/ui/run-headless", "env", f"GSK_RENDERER={renderer}", BUILD / "bench/bench-window",
            path, *scenes]


def compare(what: str, one_ms: float, other_ms: float) -> Row:
    return [what, f"{format_ms(one_ms)}, {format_ms(other_ms)}"]


def judge_ratio(what: str, one_ms: float, other_ms: float, bound: float) -> Row:
    return compare(what, one_ms, other_ms) + at_most(bound).judge(one_ms / other_ms)


def judge_drag(label: str, figures: dict[str, float]) -> Row:
    """Beside the median repaint, since a few slow ones would make the ratio look good."""
    return judge_ratio(f"{label}: a drag, p95, a repaint", figures["drag_p95_ms"],
                       figures["repaint_median_ms"], 0.4)


def judge_index_size(label: str, figures: dict[str, float], row_bytes: int) -> Row:
    events_bytes = figures["rows"] * row_bytes
    return [f"{label}: size of the index, of the events",
            f"{figures['index_bytes'] / 1e6:,.0f} MB, {events_bytes / 1e6:,.0f} MB",
            *at_most(1).judge(figures["index_bytes"] / events_bytes)]


def describe_ranges(path: Path, figures: dict[str, float], is_judged: bool) -> list[Row]:
    """What a process needs anyway would count for much in a small recording, so that has no targets."""
    n_events = count_uftrace_events(path)
    label = f"{format_events(n_events)} events"
    rescanned_ms, indexed_ms = figures["rescanned_median_ms"], figures["indexed_median_ms"]
    n_cells = None if is_judged else 1

    return [
        compare(f"{label}: a range rescanned, indexed", rescanned_ms, indexed_ms)
        + at_least(20).judge(rescanned_ms / indexed_ms)[:n_cells],
        [f"{label}: peak memory, and for each event", f"{figures['peak_bytes'] / 1e6:,.0f} MB"]
        + at_most(12, " B").judge(figures["peak_bytes"] / n_events)[:n_cells],
        judge_index_size(label, figures, ROW_BYTES),
    ]


def describe_opening(label: str, figures: dict[str, float]) -> Row:
    return compare(f"{label}: first graph, index ready", figures["first_graph_ms"], figures["indexed_ms"])


def measure_ranges(quick: bool) -> list[Row]:
    source = inputs.UFTRACE_10M if quick else inputs.UFTRACE_100M
    small_path, large_path = source.tenth().get(), source.get()
    small, large = run_ranges(small_path), run_ranges(large_path)
    android_path = (inputs.ANDROID.tenth() if quick else inputs.ANDROID).get()
    program = BUILD / "bench/bench-ranges"
    android, beside = read_medians([program, android_path, "101", "0"], [program, large_path, "101", "0"])

    return [
        *describe_ranges(small_path, small, False),
        *describe_ranges(large_path, large, True),
        judge_ratio("An indexed range: of the larger, of the smaller",
                    large["indexed_median_ms"], small["indexed_median_ms"], 3),
        compare("Android: a range, and without idle time, scheduler and libraries",
                android["indexed_median_ms"], android["hiding_idle_median_ms"]),
        judge_ratio(f"A range: of Android's {android['stacks'] / 1e6:.1f} M stacks, of the larger",
                    android["indexed_median_ms"], beside["indexed_median_ms"], 8),
        judge_index_size("Android", android, ANDROID_ROW_BYTES),
    ]


def time_scan_and_index(path: Path, n_cores: int) -> float:
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:n_cores]))
    figures = read_figures(["taskset", "--cpu-list", cores, BUILD / "bench/bench-ranges", path, "1", "0"])
    return figures["whole_ms"] + figures["index_ms"]


def measure_one_thread(quick: bool) -> list[Row]:
    original = (inputs.UFTRACE_10M if quick else inputs.UFTRACE_100M).get()

    with tempfile.TemporaryDirectory(dir=inputs.CACHE) as folder:
        path = Path(folder) / "uftrace.data"
        keep_one_uftrace_thread(path, original)
        label = f"{format_events(count_uftrace_events(path))} events of one thread"
        rounds = [[time_scan_and_index(path, n_cores) for n_cores in (1, 2)]
                  for _ in range(ONE_THREAD_ROUNDS)]

    one_ms, two_ms = (statistics.median(times[i] for times in rounds) for i in (0, 1))
    return [compare(f"{label}: scan and index on one core, on two", one_ms, two_ms)
            + at_least(1.6).judge(one_ms / two_ms)]


def measure_window(quick: bool) -> list[Row]:
    source = inputs.UFTRACE_10M if quick else inputs.UFTRACE_100M
    label = format_events(source.size)
    small, large, android, system = read_medians(
        play(inputs.UFTRACE_1M.get(), "pan", "zoom"),
        play(source.get(), "repaint", "drag", "pan", "zoom"),
        play((inputs.ANDROID.tenth() if quick else inputs.ANDROID).get(), "repaint", "sweep"),
        play((inputs.PERFETTO.tenth() if quick else inputs.PERFETTO).get(), "repaint", "drag"))
    with_gl = read_figures(play(inputs.UFTRACE_10M.get(), "repaint", "drag", renderer="gl"))

    return [
        judge_drag(f"{label} events", large),
        judge_drag("Perfetto, with markers and counters", system),
        judge_drag("10 M events, GL renderer", with_gl),
        *(judge_ratio(f"Chart {scene}, p95: on {label}, on 1 M", large[f"{scene}_p95_ms"],
                      small[f"{scene}_p95_ms"], 1.3) for scene in ["pan", "zoom"]),
        describe_opening(f"{label} events", large),
        describe_opening("Android", android),
        judge_ratio("Android: longest stall while opening, a repaint", android["opening_stall_ms"],
                    android["repaint_median_ms"], 1.5),
        ["Android: longest stall in a drag", format_ms(android["sweep_stall_ms"])],
    ]


def measure_deep_drag(quick: bool) -> list[Row]:
    if not DEEP_TRACE.exists():
        raise Unavailable(f"there is no {DEEP_TRACE}; set EMBER_BENCH_DEEP_TRACE")

    (in_software,) = read_medians(play(DEEP_TRACE, "repaint", "drag"))
    with_gl = read_figures(play(DEEP_TRACE, "repaint", "drag", renderer="gl"))
    return [judge_drag(DEEP_TRACE.name, in_software), judge_drag(f"{DEEP_TRACE.name}, GL renderer", with_gl)]


def measure_launch(quick: bool) -> list[Row]:
    figures = read_figures([ROOT / "tests/ui/run-headless", sys.executable, ROOT / "bench/launching.py"])
    return [judge_ratio("From launch: to the sample's graph, to an empty window", figures["first_graph_ms"],
                        figures["empty_window_ms"], 1.5)]


def measure_billion(quick: bool) -> list[Row]:
    original = (inputs.UFTRACE_10M if quick else inputs.UFTRACE_100M).get()

    with tempfile.TemporaryDirectory(dir=inputs.CACHE) as folder:
        path = Path(folder) / "uftrace.data"
        multiply_uftrace(path, original, 10)
        label = f"{format_events(count_uftrace_events(path))} events"
        rows = describe_ranges(path, run_ranges(path), True)
        window = read_figures(play(path, "drag"))

    return rows + [describe_opening(label, window),
                   compare(f"{label}: timeline drag, median and p95",
                           window["drag_median_ms"], window["drag_p95_ms"])]
