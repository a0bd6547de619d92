# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes the made-up program of synthetic.py as samplers, tracers and profilers of edges save it.

More samples meet more stacks, and a larger profile of edges has more functions.
"""

import marshal
import random
import struct
from collections.abc import Iterator
from pathlib import Path

from synthetic import N_CALLEES, N_METHODS, N_THREADS, NAMES, SAMPLE_INTERVAL_US, sample
from system_trace import integer, nested, varint

PID = 1000
INTERVAL_NS = 1000 * SAMPLE_INTERVAL_US
CODE_START = 0x400000
METHOD_BYTES = 64
FUNCTIONS_PER_FILE = 50


def write_simpleperf(path: Path, n_samples: int) -> None:
    frames = [nested(3, integer(2, 0), integer(3, method)) for method in range(N_METHODS)]

    def list_records() -> Iterator[bytes]:
        yield nested(5, nested(1, b"cpu-clock"), nested(1, b"sched:sched_switch"))
        for i, stack in enumerate(sample(n_samples)):
            yield nested(1, b"\x08" + varint(i * INTERVAL_NS), integer(2, PID + i % N_THREADS),
                         *(frames[method] for method in reversed(stack)),
                         integer(4, INTERVAL_NS), integer(5, int(i % 5 == 0)))
        yield nested(3, integer(1, 0), nested(2, b"/app.so"), *(nested(3, name.encode()) for name in NAMES))
        yield b""

    with path.open("wb") as output:
        output.write(b"SIMPLEPERF\x01\x00")
        output.writelines(struct.pack("<I", len(record)) + record for record in list_records())


def write_sysprof(path: Path, n_samples: int) -> None:
    """Two CPUs' samples come in runs, with a mark for each tenth. The names are those of compiled code."""
    def pack(kind: int, time_ns: int, body: bytes) -> bytes:
        body += bytes(-len(body) % 8)
        return struct.pack("<HhiqB7x", 24 + len(body), 0, PID, time_ns, kind) + body

    by_cpu: list[list[bytes]] = [[], []]
    with path.open("wb") as output:
        output.write(struct.pack("<IBB2x64sqq168x", 0xFDCA975E, 1, 1, b"", 1, n_samples * INTERVAL_NS))
        for i, stack in enumerate(sample(n_samples), 1):
            addresses = (CODE_START + METHOD_BYTES * method for method in reversed(stack))
            body = struct.pack(f"<Ii{len(stack)}Q", len(stack), PID + i % N_THREADS, *addresses)
            by_cpu[i % 2].append(pack(2, i * INTERVAL_NS, body))
            if i % 10 == 0:
                mark = struct.pack("<q24s40s8s", INTERVAL_NS, b"GTK", b"Layout", b"done")
                by_cpu[0].append(pack(10, i * INTERVAL_NS, mark))
            if i % 1000 == 0 or i == n_samples:
                output.writelines(by_cpu[0] + by_cpu[1])
                by_cpu = [[], []]

        for method, name in enumerate(NAMES):
            entry = struct.pack("<IQ", 1, CODE_START + METHOD_BYTES * method) + name.encode() + b"\0"
            output.write(pack(7, 1, entry))


def write_stacks(path: Path, n_stacks: int, frame: str, record: str) -> None:
    frames = [frame.format(name=name) for name in NAMES]
    with path.open("w") as output:
        for i, stack in enumerate(sample(n_stacks)):
            output.write(record.format(frames="".join(frames[method] for method in reversed(stack)),
                                       thread=i % N_THREADS))


def write_dtrace(path: Path, n_stacks: int) -> None:
    write_stacks(path, n_stacks, "    app`{name}+0x1a\n", "{frames}      7\n\n")


def write_bpftrace(path: Path, n_stacks: int) -> None:
    write_stacks(path, n_stacks, "    {name}+26\n", "@[\n{frames}, worker-{thread}]: 7\n")


def write_jstack(path: Path, n_stacks: int) -> None:
    write_stacks(path, n_stacks, "\tat {name}(App.java:12)\n",
                 '"worker-{thread}" #{thread} tid=0x7f\n   java.lang.Thread.State: RUNNABLE\n{frames}\n')


def list_edges(n_functions: int) -> list[list[tuple[int, int]]]:
    """By function, its callees and their weights. One may be anywhere, and the others are near the caller.

    They come later in the list, so nothing recurses.
    """
    chance = random.Random(1)
    reaches = [n_functions] + [FUNCTIONS_PER_FILE] * (N_CALLEES - 1)
    return [[(chance.randrange(caller + 1, min(caller + reach, n_functions)), 1 + chance.getrandbits(10))
             for reach in reaches if caller + 1 < n_functions] for caller in range(n_functions)]


def name_file(function: int) -> str:
    return f"part{function // FUNCTIONS_PER_FILE:05}"


def write_callgrind(path: Path, n_functions: int) -> None:
    """As Valgrind does, it gives each name once, and then only its number."""
    named: set[str] = set()

    def compress(number: int, name: str) -> str:
        is_new = name not in named
        named.add(name)
        return f"({number + 1}) {name}" if is_new else f"({number + 1})"

    def place(function: int, file_key: str, name_key: str) -> str:
        return (f"{file_key}={compress(function // FUNCTIONS_PER_FILE, name_file(function) + '.c')}\n"
                f"{name_key}={compress(function, f'step{function:07}')}\n")

    with path.open("w") as output:
        output.write("# callgrind format\nevents: Ir\n")
        for caller, callees in enumerate(list_edges(n_functions)):
            output.write(f"{place(caller, 'fl', 'fn')}10 {1 + caller % 1000}\n")
            for callee, weight in callees:
                output.write(f"{place(callee, 'cfi', 'cfn')}calls=1 10\n11 {weight}\n")


def write_pstats(path: Path, n_functions: int) -> None:
    keys = [(f"{name_file(i)}.py", 1 + i % FUNCTIONS_PER_FILE, f"step{i:07}") for i in range(n_functions)]
    callers: list[dict[tuple[str, int, str], tuple[int, int, float, float]]] = [{} for _ in keys]
    for caller, callees in enumerate(list_edges(n_functions)):
        for callee, weight in callees:
            callers[callee][keys[caller]] = (1, 1, weight / 4e6, weight / 1e6)

    def add_up(edges: list[tuple[int, int, float, float]]) -> tuple[int, int, float, float]:
        return (len(edges) or 1, len(edges) or 1,
                sum((edge[2] for edge in edges), 1e-6), sum((edge[3] for edge in edges), 1e-6))

    path.write_bytes(marshal.dumps({key: (*add_up(list(edges.values())), edges)
                                    for key, edges in zip(keys, callers)}))
