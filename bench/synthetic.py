# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes profiles of a made-up program, for formats whose recorders do not run here. Seeds are fixed."""

import json
import random
import struct
from collections.abc import Iterator
from pathlib import Path

N_METHODS = 3000
N_CALLEES = 4
N_THREADS = 8
SAMPLE_INTERVAL_US = 1000
LABELED_DEPTH = 6  # so that labels, and not the number of stacks, decide the cost

# A call returns with this chance, plus so much for each level of depth. They set the number of stacks.
RETURN_CHANCE = 0.3
RETURN_CHANCE_PER_LEVEL = 0.02

CLASSES = ["ui.View", "net.Client", "store.Table"]
VERBS = ["load", "draw", "find", "merge", "close"]

# (class, method), and by method those that it calls.
METHODS = [(f"org.example.{CLASSES[i % 3]}{i // 60}", f"{VERBS[i % 5]}{i % 60 // 5}")
           for i in range(N_METHODS)]
NAMES = [".".join(method) for method in METHODS]
CALLEES = [random.Random(i).sample(range(N_METHODS), N_CALLEES) for i in range(N_METHODS)]


def step(stack: list[int], entry: int, chance: random.Random) -> tuple[int, bool]:
    """Makes one call or return. Gives the method, and whether it returned. Early callees are the likelier."""
    if stack and chance.random() < RETURN_CHANCE + RETURN_CHANCE_PER_LEVEL * len(stack):
        return stack.pop(), True

    stack.append(CALLEES[stack[-1] if stack else entry][int(N_CALLEES * chance.random() ** 2)])
    return stack[-1], False


def write_android(path: Path, n_events: int) -> None:
    """Version 3, with both clocks."""
    chance = random.Random(1)
    record = struct.Struct("<HIII")
    stacks: list[list[int]] = [[] for _ in range(N_THREADS)]
    cpu_us = [0] * N_THREADS
    wall_us = thread = 0

    key = ["*version", "3", "data-file-overflow=false", "clock=dual", "vm=art", "*threads"]
    key += [f"{i + 1}\tworker-{i}" for i in range(N_THREADS)]
    key += ["*methods"] + [f"{4 * i + 4:#x}\t{owner}\t{name}\t()V\t{owner.rpartition('.')[2]}.java"
                           for i, (owner, name) in enumerate(METHODS)]

    with path.open("wb") as output:
        output.write("\n".join(key + ["*end", ""]).encode())
        output.write(struct.pack("<4sHHQH14x", b"SLOW", 3, 32, 0, record.size))
        for _ in range(n_events):
            if chance.random() < 0.03:
                thread = int(N_THREADS * chance.random() ** 2)
            spent_us = chance.getrandbits(4)
            cpu_us[thread] += spent_us
            wall_us += spent_us
            method, returned = step(stacks[thread], thread, chance)
            output.write(record.pack(thread + 1, 4 * method + 4 + returned, cpu_us[thread], wall_us))


def write_labeled_calls(path: Path, n_calls: int) -> None:
    """Trace Event JSON in which no two calls have the same arguments. Each is written when it ends."""
    chance = random.Random(1)
    stack: list[int] = []
    starts_us: list[int] = []
    now_us = n_written = 0

    with path.open("w") as output:
        while n_written < n_calls:
            now_us += 1 + chance.getrandbits(4)
            is_deepest = len(stack) == LABELED_DEPTH
            method, returned = (stack.pop(), True) if is_deepest else step(stack, 0, chance)
            if not returned:
                starts_us.append(now_us)
                continue

            start_us = starts_us.pop()
            event = {"ph": "X", "name": NAMES[method], "pid": 1, "tid": 1, "ts": start_us,
                     "dur": now_us - start_us,
                     "args": {"id": n_written, "path": f"/item/{chance.getrandbits(32):08x}"}}
            output.write((",\n" if n_written else "[") + json.dumps(event, separators=(",", ":")))
            n_written += 1
        output.write("]\n")


def sample(n_samples: int) -> Iterator[tuple[int, ...]]:
    chance = random.Random(1)
    stack: list[int] = []
    for _ in range(n_samples):
        step(stack, 0, chance)
        yield (0, *stack)


def write_folded(path: Path, n_stacks: int) -> None:
    """Distinct stacks in sorted order, as the collapsing scripts write them."""
    counts: dict[tuple[int, ...], int] = {}
    for stack in sample(100 * n_stacks):
        counts[stack] = counts.get(stack, 0) + 1
        if len(counts) == n_stacks:
            break

    lines = (f"{';'.join(NAMES[method] for method in stack)} {count}\n" for stack, count in counts.items())
    path.write_text("".join(sorted(lines)))


def sample_into_tree(n_samples: int) -> tuple[list[tuple[int, int]], list[int]]:
    """The nodes as (parent, method), with -1 above the root, and the node of each sample."""
    nodes: dict[tuple[int, int], int] = {}
    leaves = []
    for stack in sample(n_samples):
        node = -1
        for method in stack:
            node = nodes.setdefault((node, method), len(nodes))
        leaves.append(node)
    return list(nodes), leaves


def write_speedscope(path: Path, n_samples: int) -> None:
    path.write_text(json.dumps({
        "$schema": "https://www.speedscope.app/file-format-schema.json",
        "shared": {"frames": [{"name": name} for name in NAMES]},
        "profiles": [{"type": "sampled", "name": "main", "unit": "microseconds", "startValue": 0,
                      "endValue": n_samples * SAMPLE_INTERVAL_US, "samples": list(sample(n_samples)),
                      "weights": [SAMPLE_INTERVAL_US] * n_samples}],
    }))


def write_cpuprofile(path: Path, n_samples: int) -> None:
    nodes, leaves = sample_into_tree(n_samples)
    children: list[list[int]] = [[] for _ in nodes]
    for node, (parent, _) in enumerate(nodes[1:], 1):
        children[parent].append(node + 1)

    path.write_text(json.dumps({
        "nodes": [{"id": node + 1, "children": children[node],
                   "callFrame": {"functionName": NAMES[method] if node > 0 else "(root)", "scriptId": "1",
                                 "url": "app.js", "lineNumber": method, "columnNumber": 0}}
                  for node, (_, method) in enumerate(nodes)],
        "startTime": 0,
        "endTime": (n_samples + 1) * SAMPLE_INTERVAL_US,
        "samples": [leaf + 1 for leaf in leaves],
        "timeDeltas": [SAMPLE_INTERVAL_US] * n_samples,
    }))


def write_gecko(path: Path, n_samples: int) -> None:
    nodes, leaves = sample_into_tree(n_samples)
    interval_ms = SAMPLE_INTERVAL_US / 1000
    path.write_text(json.dumps({
        "meta": {"version": 24, "interval": interval_ms, "startTime": 0},
        "libs": [],
        "threads": [{
            "name": "main", "pid": 1, "tid": 1,
            "samples": {"schema": {"stack": 0, "time": 1},
                        "data": [[leaf, i * interval_ms] for i, leaf in enumerate(leaves)]},
            "stackTable": {"schema": {"prefix": 0, "frame": 1},
                           "data": [[parent if parent >= 0 else None, method] for parent, method in nodes]},
            "frameTable": {"schema": {"location": 0}, "data": [[method] for method in range(N_METHODS)]},
            "stringTable": NAMES,
        }],
    }))


def write_many_functions(path: Path, n_functions: int) -> None:
    """Folded stacks that each end in a function of their own. Most weights are small, so many are equal."""
    chance = random.Random(1)
    path.write_text("".join(f"main;{NAMES[i % 100]};org.example.Class{chance.getrandbits(32):08x}.run{i:06}"
                            f" {1 + int(1000 * chance.random() ** 4)}\n" for i in range(n_functions)))


def write_long_names(path: Path, n_names: int) -> None:
    """Folded stacks that end in 4 KB of nested C++ templates."""
    opening = "std::pair<const std::basic_string<char, std::char_traits<char>, std::allocator<char> >, " * 45
    path.write_text("".join(f"main;std::map<{opening}T{i}{' >' * 46}::{('find', 'at')[i % 100 > 0]} 1\n"
                            for i in range(n_names)))
